import csv
import re

import pytest
from psycopg.conninfo import make_conninfo

from lyricsdb.connection import scalar
from lyricsdb.database import Database
from lyricsdb.errors import UserError
from lyricsdb.process.executor import Workers
from lyricsdb.songs.records import Record, add_records
from ml.data.options import Options
from tests.ml.running import train
from tests.report.reading import (
    DOLLARS,
    FORMULA,
    SCRIPT,
    csv_of,
    decoded,
    embedded_files,
    read,
    text_of,
)
from versebase.demo import demo_songs
from versebase.report import write_report
from versebase.report.experiments import skipped
from versebase.report.playlists import playlists
from versebase.results.runs import latest_runs
from versebase.tables import Table
from versebase.tables.spreadsheet import as_csv


@pytest.fixture(scope="module")
def page(report_file):
    return read(report_file)


def test_each_subject_has_its_figures(page):
    titles = {
        section.attrib["id"]: section.css("img::attr(alt)").getall()
        for section in page.css("section")
    }
    both = {"Models", "By artist (strict)", "Random folds (thesis)"}
    for subject in ("genres", "years", "popularity", "playlists"):
        assert both <= set(titles[subject])
    assert "Mean z-score" in titles["genres"] and "Mean z-score" in titles["playlists"]
    assert {"Repetitiveness", "Length in tokens"} <= set(titles["years"])
    assert "Coreferences per chain" in titles["popularity"]
    assert not re.search(r"\b(nan|None|inf)\b|<NA>", text_of(page, "td.number, p"))


def test_the_presets_are_laid_out_as_in_the_theses(trained, tmp_path):
    quick = {"folds": 3, "repeats": 1, "protocols": ("thesis",)}
    sweep = {"sets": ("AU", "LI"), "classifiers": ("naive_bayes",), "playlists": 2, **quick}
    fang, *_ = [
        train(trained, options, Workers(1))
        for options in (
            Options.of("genre", preset="fang-5.2", sets=("DR", "LEN"), **quick),
            Options.of("popularity", preset="fang-5.3"),
            Options.of("playlist", preset="wurzinger-6.4", **sweep),
            Options.of("playlist", preset="wurzinger-6.3", max_size=20, **sweep),
        )
    ]
    page = read(write_report(trained, tmp_path / "report.html"))
    rows = csv_of(page, "F-scores (%) of normalised")
    assert [row["Features"] for row in rows[-3:]] == ["Linear SVM: tf-idf", "LEN", "DR"]
    query = (
        "select score from ml.scores where run_id = %s and feature_set = 'DR' "
        "and target = %s and metric = 'macro_f1'"
    )
    for heading, target in {"Average": "all", SCRIPT: SCRIPT}.items():
        assert float(rows[-1][heading]) == pytest.approx(
            100 * scalar(trained, query, [fang, target])
        )
    assert csv_of(page, "Rank-sum tests")[0]["In the thesis"] == "yes"
    swept = csv_of(page, "mean accuracy (%) over 2 playlists")
    assert float(swept[0]["Naive Bayes"]) >= float(swept[1]["Naive Bayes"])
    assert sum(int(row["Playlists"]) for row in csv_of(page, "over all feature sets")) == 2


def test_the_demo_says_that_it_proves_nothing(page):
    assert "prove nothing" in text_of(page, "header")
    assert "out of date" not in text_of(page).lower()


def test_the_funnel_counts_the_demo(page):
    counts = {row["Step"]: int(row["Count"]) for row in csv_of(page, "From imported rows")}
    assert counts["Songs"] == len(demo_songs())
    assert counts["Usable"] == sum(song.status == "ok" for song in demo_songs())


@pytest.mark.parametrize(
    ("task", "metric", "heading", "scale"),
    [("popularity", "macro_f1", "Macro-F1 (%)", 100), ("year", "mae", "Mean absolute error", 1)],
)
def test_scores_are_those_of_the_log(page, trained, task, metric, heading, scale):
    rows = {row["Model"]: row for row in csv_of(page, f"{task.capitalize()}: cross-validated")}
    assert {"Chance", "Artefacts only"} <= rows.keys()
    for protocol, name in {
        "strict": "By artist (strict)",
        "thesis": "Random folds (thesis)",
    }.items():
        logged = trained.execute(
            "select score, ci_low, ci_high from marts.results where task = %s and metric = %s "
            "and protocol = %s and target = 'all' and feature_set = 'lyrics'",
            [task, metric, protocol],
        ).fetchone()
        row = rows["Default: lyrics"]
        shown = [float(row[f"{name}: {heading}{end}"]) for end in ("", ", 95% low", ", 95% high")]
        assert shown == pytest.approx([scale * value for value in logged])


def test_no_three_words_of_a_lyric_are_in_the_report(page):
    def triples(text):
        words = re.findall(r"[\w']+", text.lower())
        return set(zip(words, words[1:], words[2:], strict=False))

    def is_telling(triple):
        return min(map(len, triple)) > 3

    found = triples(" ".join([page.get(), *embedded_files(page)]))
    lyrics = set(filter(is_telling, triples(" ".join(song.lyrics or "" for song in demo_songs()))))
    assert len(lyrics) > 500
    assert not lyrics & found


def test_names_stay_text_in_tables_drawings_and_downloads(page):
    assert len(page.css("script")) == 1
    assert {SCRIPT, FORMULA, DOLLARS} <= set(page.css("#genres td").xpath("string()").getall())
    assert {row["Class"] for row in csv_of(page, "Genre: the default")} == {
        SCRIPT,
        f"'{FORMULA}",
        DOLLARS,
    }
    drawing = decoded(page.css("#genres img[alt^='By artist']::attr(src)").get())
    assert "&lt;script&gt;" in drawing and "$a_b^$" in drawing
    assert not any("\x1b" in text for text in [page.get(), *embedded_files(page)])


def test_a_run_is_out_of_date_once_its_labels_change(trained, tmp_path):
    trained.execute("update marts.songs set genre = 'polka' where title = %s", [SCRIPT])
    page = read(write_report(trained, tmp_path / "report.html"))
    assert "is out of date" in text_of(page, "#genres .warning")
    assert "Out of date" in decoded(page.css("#genres a[download$='.tex']::attr(href)").get())
    assert {row["State"] for row in csv_of(page, "The runs shown")} == {"out of date"}


def test_controls_and_unfinished_runs_do_not_replace_the_default_run(trained, tmp_path):
    plain = {"sets": ("LEN",), "protocols": ("strict",)}
    narrower = train(trained, Options.of("genre", where="year > 1985", **plain))
    train(trained, Options.of("genre", shuffle_labels=True, **plain))
    trained.execute("update ml.runs set finished_at = null where task <> 'genre'")
    default = scalar(trained, "select min(run_id) from ml.runs where task = 'genre'")
    assert [run.run_id for run in latest_runs(trained)] == [default, narrower]
    page = read(write_report(trained, tmp_path / "report.html"))
    assert "where: year > 1985" in text_of(page, "#genres")
    assert "versebase train year" in text_of(page, "#years")
    assert "4 runs, of which 3 unfinished" in text_of(page, "#provenance")


def test_sections_without_data_say_what_to_import(built_db, tmp_path, monkeypatch):
    built_db.execute(
        "delete from marts.songs where song_id <> (select min(song_id) from marts.training_songs);"
        "update marts.songs set genre = null, year = null;"
        "delete from marts.playlist_tracks"
    )
    secret = "correct-horse-battery"
    monkeypatch.setenv(
        "VERSEBASE_DATABASE_URL", make_conninfo(**Database.named().parameters(), password=secret)
    )
    with Database.named().connect(create=True) as connection:
        page = read(write_report(connection, tmp_path / "report.html"))
    for subject in ("genres", "years", "popularity", "playlists"):
        assert "Import " in text_of(page, f"#{subject}")
    assert "1 song with usable" in text_of(page, "#corpus")
    assert not page.css(".warning")
    everything = " ".join([page.get(), *embedded_files(page)])
    assert secret not in everything and built_db.info.host not in everything


def test_a_corpus_with_no_usable_song_still_has_its_funnel(built_db, invoke, tmp_path):
    built_db.execute("update marts.songs set status = 'no_lyrics'")
    path = tmp_path / "report.html"
    assert invoke("report", "-o", path).stdout == f"{path}\n"
    assert "No song is usable" in text_of(read(path), "#corpus")
    assert csv_of(read(path), "Profiles of")[0]["Usable"] == "0"
    assert write_report(built_db, path) == path  # an earlier report is replaced


def test_outdated_marts_are_refused(built_db, tmp_path):
    add_records(built_db, [Record(source="new.csv", artist="A", title="B")])
    with pytest.raises(UserError, match="versebase etl"):
        write_report(built_db, tmp_path / "report.html")
    assert not list(tmp_path.iterdir())


def test_another_file_is_never_overwritten(db, tmp_path):
    songs = tmp_path / "songs.csv"
    songs.write_text("artist,title\n")
    with pytest.raises(UserError, match="not an earlier report"):
        write_report(db, songs)
    with pytest.raises(UserError, match="does not exist"):
        write_report(db, tmp_path / "absent" / "report.html")
    assert songs.read_text() == "artist,title\n"


def test_a_saved_table_of_trends_says_which_means_are_adjusted(page, trained):
    rows = csv_of(page, "Length is held constant for: Repetitiveness.")
    query = """
        select avg(mattr) from marts.songs join marts.song_features using (song_id)
        group by year / 10 order by year / 10
    """
    plain = [mean for (mean,) in trained.execute(query)]
    assert [float(row["Lexical diversity"]) for row in rows] == pytest.approx(plain)


def test_a_playlists_year_says_how_many_songs_it_rests_on(built_db):
    built_db.execute("update marts.songs set year = null where title <> 'Five Stars'")
    (table,) = (part for part in playlists(built_db, []) if isinstance(part, Table))
    rows = csv.DictReader(as_csv(table).splitlines())
    assert {(row["Year: Songs"], bool(row["Year: Median"])) for row in rows} == {
        ("0", False),
        ("1", True),
    }


def test_an_overlong_name_is_cut_short(page, trained):
    assert "w" * 100 in page.get()
    assert not any("w" * 101 in text for text in [page.get(), *embedded_files(page)])
    run = latest_runs(trained)[0]
    query = "insert into ml.skips (run_id, target, reason) values (%s, %s, 'too small')"
    trained.execute(query, [run.run_id, "la " * 300])
    (note,) = skipped(trained, run)
    assert f": {'la ' * 33}l… (too small)" in note.text
