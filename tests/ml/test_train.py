"""Experiments from the marts to `marts.results`."""

import subprocess
import sys
import time
from pathlib import Path

import pytest

from etl.registry import installed_versions
from lyricsdb.connection import scalar
from lyricsdb.errors import UserError
from lyricsdb.frames import read_frame
from lyricsdb.freshness import mark_started, snapshot_for_readers
from lyricsdb.songs.records import Record, add_records
from ml.data.options import Options
from ml.data.selection import marts_digest
from ml.model.storage import latest_model
from tests.ml import invented
from tests.ml.running import train
from versebase.actions.pipeline import train_defaults

SCORES = """
    select target, protocol, feature_set, classifier, metric, score, ci_low, ci_high
    from marts.results order by 1, 2, 3, 4, 5
"""


def overall(connection, task, metric):
    """Scores by protocol and classifier."""
    query = """
        select protocol, classifier, score from marts.results
        where task = %s and metric = %s and target = 'all'
    """
    return {tuple(key): score for *key, score in connection.execute(query, [task, metric])}


@pytest.mark.parametrize("protocol", ["strict", "thesis"])
def test_default_models_learn_what_is_there_and_baselines_do_not(trained, protocol):
    genre, year = overall(trained, "genre", "macro_f1"), overall(trained, "year", "mae")
    playlist = overall(trained, "playlist", "accuracy")
    assert min(genre[protocol, "default"], genre[protocol, "linear_svm"]) > 0.95
    assert genre[protocol, "chance"] < 0.45
    assert year[protocol, "default"] < year[protocol, "chance"] / 2
    assert year[protocol, "artefact"] > year[protocol, "chance"] * 0.8
    assert playlist[protocol, "default"] > 0.8 > playlist[protocol, "chance"]


def test_strict_folds_keep_artists_and_covers_together(trained):
    query = """
        select count(*) from (
            select from ml.folds, unnest(song_ids, folds.folds) as tested (song_id, fold)
            join marts.songs using (song_id)
            where protocol = %s group by run_id, target, repeat, {} having count(distinct fold) > 1
        ) as divided
    """
    assert scalar(trained, "select count(*) - count(distinct group_id) from marts.songs") == 1
    assert scalar(trained, query.format("artist_id"), ["strict"]) == 0
    assert scalar(trained, query.format("group_id"), ["strict"]) == 0
    assert scalar(trained, query.format("artist_id"), ["thesis"]) > 0


def test_logged_predictions_give_the_logged_score(trained):
    error = scalar(
        trained,
        """
        select avg(abs(actual_value - predicted_value)) from ml.predictions
        join ml.runs using (run_id) where task = 'year' and protocol = 'strict'
        """,
    )
    assert error == pytest.approx(overall(trained, "year", "mae")["strict", "default"])


def test_each_draw_has_as_many_negatives_as_the_playlist_has_songs(trained):
    draws = trained.execute(
        """
        select count(tracks.song_id), count(*), array_agg(tested.song_id order by tested.song_id)
        from ml.folds cross join unnest(song_ids) as tested (song_id)
        left join marts.playlist_tracks as tracks
            on tracks.song_id = tested.song_id and playlist = target
        where target = 'Seaside' and protocol = 'thesis' group by repeat
        """
    ).fetchall()
    assert [draw[:2] for draw in draws] == [(18, 36)] * 5
    assert len({tuple(draw[2]) for draw in draws}) == 5


def test_what_mattered_and_what_was_skipped_are_logged(trained):
    best = "select name from ml.importances where target = %s and kind = 'word' and rank = 1"
    assert scalar(trained, best, ["metal"]) in invented.NOUNS["metal"]
    assert scalar(trained, best, ["Seaside"]) == "ocean"
    assert dict(trained.execute("select target, reason from ml.skips").fetchall()) == {
        "jazz": "a class needs 10 songs",
        "Tiny": "fewer than 8 usable songs",
    }


def test_a_finished_run_is_not_redone_but_a_lost_model_is_saved_again(trained, capsys):
    before = trained.execute("select xmin::text, * from ml.scores").fetchall()
    path = latest_model(trained, "year", installed_versions()).path
    path.write_bytes(b"")
    assert list(train_defaults(trained)) == ["genre", "year", "popularity", "playlist"]
    assert trained.execute("select xmin::text, * from ml.scores").fetchall() == before
    assert capsys.readouterr().err.count("scores already") == 4
    assert path.stat().st_size > 0


@pytest.mark.parametrize(
    ("task", "metric", "chance", "margin"),
    [
        ("genre", "balanced_accuracy", 1 / 3, 0.13),
        ("popularity", "balanced_accuracy", 0.5, 0.15),
        ("playlist", "accuracy", 0.5, 0.15),
        ("year", "mae", None, 1.5),
    ],
)
def test_shuffled_labels_score_at_chance(untrained, task, metric, chance, margin):
    """The margins are about three standard errors at this size."""
    train(untrained, Options.of(task, shuffle_labels=True, repeats=1))
    scores = overall(untrained, task, metric)
    for protocol in ("strict", "thesis"):
        expected = chance or scores[protocol, "chance"]
        assert scores[protocol, "default"] == pytest.approx(expected, abs=margin)
    assert latest_model(untrained, task, installed_versions()) is None


def test_a_killed_run_resumes_to_the_same_scores(untrained, untrained_name, new_database, capsys):
    # Holds the run where one protocol is committed and the other's scores are being written.
    untrained.execute(
        """
        create function hold() returns trigger language plpgsql
        as 'begin perform pg_advisory_xact_lock(42); return new; end';
        create trigger hold before insert on ml.scores
        for each row when (new.protocol = 'thesis') execute function hold();
        select pg_advisory_lock(42)
        """
    )
    is_held = (
        "select exists (select from pg_locks where pg_backend_pid() = any(pg_blocking_pids(pid)))"
    )
    with subprocess.Popen([sys.executable, "-m", "ml.train", "genre", "--repeats", "2"]) as process:
        while process.poll() is None and not scalar(untrained, is_held):
            time.sleep(0.05)
        process.kill()
    untrained.execute("select pg_advisory_unlock(42)")
    assert scalar(untrained, "select count(finished_at) from ml.runs") == 0
    assert train(untrained, Options.of("genre", repeats=2)) == 1
    assert "Resuming run 1" in capsys.readouterr().err
    assert latest_model(untrained, "genre", installed_versions()).path.exists()
    with new_database(untrained_name) as undisturbed:
        train(undisturbed, Options.of("genre", repeats=2))
        assert read_frame(undisturbed, SCORES).equals(read_frame(untrained, SCORES))


def test_an_imported_column_is_a_task_and_its_labels_stay_data(untrained, invoke):
    result = invoke("train", "MOOD", "--protocol", "strict", "--where", "title like 'Song%'")
    assert "120 songs: 21 fits" in result.stderr
    assert overall(untrained, "MOOD", "macro_f1")["strict", "default"] > 0.9
    targets = {row[0] for row in untrained.execute("select target from ml.scores")}
    assert targets == {"all", *invented.MOODS}


def test_random_folds_give_a_class_of_one_artist_an_interval_from_its_songs(untrained):
    labels = "select song_id, genre from songs where genre <> 'jazz'"
    untrained.execute("update marts.songs set artist_id = 1 where genre = 'pop'")
    train(untrained, Options.of("style", protocols=("thesis",), sets=("LEN",), labels=labels))
    low, high = untrained.execute(
        "select ci_low, ci_high from ml.scores "
        "where target = 'pop' and classifier = 'chance' and metric = 'recall'"
    ).fetchone()
    assert 0.2 < high - low < 0.4


def test_a_query_gives_labels_and_flags_pick_the_models(untrained, invoke):
    labels = "select song_id, year - 1960 from songs;"
    picks = ["--set", "LX+pronouns,tfidf", "--classifier", "knn", "--folds", 3]
    invoke("train", "age", "--labels", labels, *picks)
    cells = """
        select distinct feature_set, cardinality(fold_scores) from ml.scores
        where classifier = 'knn' and metric = 'mae'
    """
    assert set(untrained.execute(cells)) == {("LX+pronouns", 3), ("tfidf", 3)}
    assert latest_model(untrained, "age", installed_versions()) is None


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (
            Options.of("genre", where="artist in ('Band 1', 'Band 2')"),
            "Too few songs to learn genre",
        ),
        (Options.of("year", where="year = 1960"), "Too few songs to learn year"),
        (Options.of("playlist", min_size=50), "No playlist has 50 or more"),
        (Options.of("playlist", where="lyrics like '%ocean%'"), "--background"),
        (Options.of("playlist", background="absent"), "background 'absent' cannot be used"),
        (Options.of("genre", where="false"), "No usable song passes"),
        (Options.of("genre", where="yeer > 1"), 'column "yeer" does not exist'),
        (
            Options.of("genre", where="true)); delete from raw.records; select ((1"),
            "refused --where",
        ),
        (Options.of("x", labels="select 1, nextval('ml.runs_run_id_seq')"), "read-only"),
        (Options.of("x", labels="select song_id, null from songs"), "None of the chosen"),
        (Options.of("tempi"), "Choose from genre, .*, playlist, mood"),
        (Options.of("genre", sets=("LX+XY",)), "No feature set, family or feature is named 'XY'"),
        (Options.of("year", classifiers=("logistic",)), "No model of a quantity"),
    ],
)
def test_what_cannot_be_trained_gets_a_message_and_no_run(trained, options, message):
    with pytest.raises(UserError, match=message):
        train(trained, options)
    assert scalar(trained, "select count(*) from ml.runs") == 4


def test_outdated_marts_are_refused(untrained):
    add_records(untrained, [Record(source="file", artist="New", title="Song")])
    with pytest.raises(UserError, match="imported or crawled after"):
        train(untrained, Options.of("genre"))


def test_a_run_during_an_etl_is_stamped_with_the_data_that_it_read(untrained):
    stamp = marts_digest(untrained)
    with snapshot_for_readers(untrained) as snapshot_id:
        mark_started(untrained, snapshot_id)
        train(untrained, Options.of("genre", sets=("LEN",), folds=2))
    assert scalar(untrained, "select marts_digest from ml.runs") == stamp != marts_digest(untrained)


def test_the_log_keeps_a_presets_options_for_presets_alone():
    usual = """task protocols sets classifiers where labels folds repeats seed min_size max_size
        max_songs background embeddings shuffle_labels preset""".split()
    of_presets = "periods genre top_rank playlists cut_down".split()
    assert Options.of("year").settings().keys() == set(usual)
    assert Options.of("year", preset="fang-5.5").settings().keys() == {*usual, *of_presets}


def test_the_manuals_query_gives_a_confusion_matrix(trained):
    manual = (Path(__file__).parents[2] / "docs" / "experiments.md").read_text("utf-8")
    cells = trained.execute(manual.split("```sql")[1].split("```")[0]).fetchall()
    assert sum(songs for actual, _, songs in cells if actual == "metal") == 40
