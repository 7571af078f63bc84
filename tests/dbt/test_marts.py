import math
import statistics

import numpy as np
import pytest
from scipy import stats

from etl.registry import installed_versions
from lyricsdb import freshness
from lyricsdb.ownership import MARK
from tests.dbt.corpus import FORMULA, KITE, LOGGED_RUNS, MUSIC, ODD_LABEL, SONGS


def by_title(marts, relation, columns):
    rows = marts.execute(
        f"select songs.title, {', '.join(f'shown.{name}' for name in columns.split())} "
        f"from {relation} as shown join marts.songs using (song_id)"
    )
    return sorted(rows, key=str)


def labels(marts, view):
    return dict(by_title(marts, f"marts.{view}", "label"))


def test_a_plain_run_leaves_the_marts_current(marts):
    assert freshness.staleness(marts, installed_versions()) is None


def test_every_relation_and_column_has_a_comment(marts):
    rows = marts.execute(
        """
        select relname, attname, obj_description(attrelid), col_description(attrelid, attnum)
        from pg_class join pg_attribute on attrelid = pg_class.oid
        where relnamespace in ('marts'::regnamespace, 'staging'::regnamespace)
            and relkind in ('r', 'v') and attnum > 0
        """
    ).fetchall()
    assert [row for row in rows if not all(row) or row[2].strip() == MARK] == []
    comments = {(relation, column): comment for relation, column, _, comment in rows}
    assert comments["song_features", "hum_count"] == "It's hum_count."
    assert comments["song_features_zscore", "hum_count"] == "As a z-score: It's hum_count."


def test_songs_say_why_they_are_unusable(marts):
    songs = by_title(marts, "marts.songs", "status reason")
    assert [row for row in songs if row[1] != "ok"] == [
        ("Broken", "failed", "toy: It broke."),
        ("Unsung", "no_lyrics", None),
    ]
    assert ("Kite", KITE, "site", 11, 1) in by_title(
        marts, "marts.songs", "lyrics source length_in_words version_count"
    )


def test_song_features_holds_usable_songs_and_computed_families(marts):
    assert by_title(marts, "marts.song_features", "hum_count sweet_ratio") == sorted(
        (title, hums, sweet) for title, (_, hums, sweet) in SONGS.items() if title != "Broken"
    )
    columns = marts.execute("table marts.song_features").description
    assert [column.name for column in columns] == ["song_id", "hum_count", "sweet_ratio", "order"]


@pytest.mark.parametrize(
    "expected",
    [
        ("Kite", 1991, "release"),  # not the compilation's 2005, nor the slip 702
        ("Rope", 1992, "chart"),  # not the placeholder 1900
        ("Gull", 2001, "album"),
        (FORMULA, None, None),  # not 2099
    ],
)
def test_the_year_is_the_earliest_credible_one(marts, expected):
    assert expected in by_title(marts, "marts.songs", "year year_origin")


def test_single_genres(marts):
    assert labels(marts, "training_genres") == {
        "Kite": "rap",  # two spellings, and the artist's jazz does not count
        "Rope": "rap",
        "Gull": "metal",
        "Tide": "blues",  # its own label says nothing, so its album's counts
        FORMULA: ODD_LABEL.lower(),
    }


def test_ambiguous_and_unmapped_labels_are_kept_as_they_are(marts):
    rows = by_title(marts, "marts.training_multi_genres", "label")
    assert [row for row in rows if row[0] in ("Pier", "Rope")] == [
        ("Pier", "hip-hop/rnb"),
        ("Pier", "pop"),
        ("Rope", "rap"),
        ("Rope", "zydeco"),
    ]


def test_the_seed_keeps_distinct_genres_apart(marts):
    nine = ["pop/rock", "country", "metal", "reggae", "blues", "jazz", "rap", "electronic", "r&b"]
    classes = dict(marts.execute("table staging.genre_classes").fetchall())
    assert [classes[label] for label in nine] == nine
    assert classes["n/a"] is None


def test_periods_are_decades_and_leave_out_non_music(marts):
    assert labels(marts, "training_periods") == {
        **dict.fromkeys(["Kite", "Rope", "Pier"], "1990-1999"),
        **dict.fromkeys(["Gull", "Tide", "Mast"], "2000-2009"),
    }


def test_top_songs_reached_the_rank_or_are_on_an_undated_list(marts):
    assert labels(marts, "training_popularity") == {
        title: "top" if title in ("Gull", "Mast") else "other" for title in MUSIC
    }


def test_a_playlist_survives_a_second_export_and_namesakes_stay_apart(marts):
    tracks = by_title(marts, "marts.playlist_tracks", "playlist position")
    assert [track for track in tracks if track[0] in ("Kite", "Rope", "Unsung")] == [
        ("Kite", "Dawn (ann)", 1),
        ("Kite", "Dawn (bo)", 1),
        ("Rope", "Dawn (ann)", 2),
        ("Unsung", "Dawn (ann)", 3),
    ]
    assert len({playlist for _, playlist, _ in tracks if playlist.startswith("Dusk #")}) == 2
    assert ("Rope", "Dawn (ann)", 2) in by_title(
        marts, "marts.training_playlists", "label playlist_size"
    )


def test_staging_has_a_row_for_each_fact(marts):
    assert by_title(marts, "staging.stg_acoustic_values", "energy") == [("Kite", 0.5)]
    assert ("Gull", "weekly", 2003, 10) in by_title(marts, "marts.chart_entries", "chart year rank")
    assert by_title(marts, "marts.song_extras", "name value") == [
        ("Gull", "mood", "wild"),
        ("Kite", "mood", "calm"),
    ]


def test_scaling_uses_the_training_songs(marts):
    hums = [SONGS[title][1] for title in MUSIC]
    assert ("Pier", pytest.approx((5 - 1) / (13 - 1)), 0.5, None) in by_title(
        marts, "marts.song_features_minmax", "hum_count sweet_ratio order"
    )
    z_score = (4 - statistics.mean(hums)) / statistics.stdev(hums)
    assert (FORMULA, pytest.approx(z_score), None, None) in by_title(
        marts, "marts.song_features_zscore", "hum_count sweet_ratio order"
    )


@pytest.mark.parametrize(
    ("group", "titles"),
    [
        ("genre_profiles where genre = 'rap'", ["Kite", "Rope"]),
        ("playlist_profiles where playlist = 'Dawn (ann)'", ["Kite", "Rope"]),
        ("year_profiles where year = 2002", ["Tide"]),
        ("artist_profiles where artist = 'The Tin Larks'", MUSIC),
    ],
)
def test_profiles(marts, group, titles):
    corpus = [SONGS[title][1] for title in MUSIC]
    mean = statistics.mean(SONGS[title][1] for title in titles)
    z_score = (mean - statistics.mean(corpus)) / statistics.stdev(corpus)
    query = f"select song_count, mean, z_score from marts.{group} and feature = 'hum_count'"
    assert marts.execute(query).fetchall() == [
        pytest.approx((len(titles), mean, z_score), abs=1e-6)
    ]


def trend(marts, feature):
    return marts.execute(
        "select raw_value, value, ci_low, ci_high from marts.decade_trends "
        "where genre = 'all' and feature = %s order by decade",
        [feature],
    ).fetchall()


def test_a_count_trend_matches_least_squares_with_length_as_covariate(marts):
    words, hums = np.array([SONGS[title][:2] for title in MUSIC[:6]]).T
    design = np.column_stack([np.repeat(np.eye(2), 3, axis=0), words - words.mean()])
    fitted = np.linalg.lstsq(design, hums)[0]
    early, late = trend(marts, "hum_count")
    assert [early[0], late[0]] == pytest.approx([8 / 3, 35 / 3])
    assert [early[1], late[1]] == pytest.approx(fitted[:2])
    # The fourfold rise is length alone, so the intervals overlap.
    assert early[2] < late[1] < early[3]


def test_a_ratio_trend_is_the_mean_with_a_t_interval(marts):
    interval = stats.ttest_1samp([0, 0.25, 0.5], 0).confidence_interval()
    assert trend(marts, "sweet_ratio")[0] == pytest.approx((0.25, 0.25, *interval), abs=0.01)


def test_novelty_is_the_mean_idf_of_a_songs_lemmas(marts):
    # Three texts count, since the essay is not music. All have "sea", and one has "kite".
    rare_once_in_four = pytest.approx(math.log(3) / 4)
    assert by_title(marts, "marts.lexical_novelty", "novelty unshared_term_ratio") == [
        ("Kite", rare_once_in_four, 0.5),
        ("Pier", 0, 0),
        ("Rope", rare_once_in_four, 0.5),
    ]


def test_evidence_is_cut_from_the_lyrics_by_code_point(marts):
    assert by_title(marts, "marts.song_connectives", "connective sense_class sense_type line") == [
        ("Kite", "but", "Comparison", "Contrast", 1),
        ("Kite", "if", "Contingency", "Condition", 2),
    ]
    assert by_title(marts, "marts.song_rhymes", "kind first_words second_words second_line") == [
        ("Kite", "end", "stay", "fray", 2)
    ]
    assert ("Kite", 2, "if the rope should fray") in by_title(
        marts, "marts.song_lines", "line text"
    )
    assert ("Rope", "sea", 3) in by_title(marts, "marts.song_terms", "term term_count")


def test_the_leaderboard_ranks_the_latest_finished_run(marts):
    with marts.transaction(force_rollback=True):
        marts.execute(LOGGED_RUNS)
        best = "select run_id, metric, classifier from marts.leaderboard where place = 1 order by 2"
        assert marts.execute(best).fetchall() == [(1, "accuracy", "high"), (1, "mae", "low")]
        assert marts.execute("table marts.results").rowcount == 12

        marts.execute(
            """update ml.runs set settings = '{"shuffle_labels": true}' where run_id = 1"""
        )
        assert {run_id for run_id, *_ in marts.execute(best)} == {2}
        controls = marts.execute("select distinct run_id from marts.results where is_shuffled")
        assert controls.fetchall() == [(1,)]
