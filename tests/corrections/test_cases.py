"""Small files that each gave a wrong result, run as a user runs them."""

import shutil

import psycopg
import pytest

from etl.registry import installed_versions
from lyricsdb.backup import restore
from lyricsdb.database import Database
from lyricsdb.errors import UserError
from lyricsdb.freshness import staleness
from lyricsdb.songs.records import Record, add_records
from tests.corrections.store import CASES, RELEASED, Store, label, song, verse
from tests.report.reading import embedded_files, read

RAIN, LIGHT = "The rain is on the tin roof again", "I left the light on, but you never came"
CORRECTED = [
    ("Genre", LIGHT, "rock", 2000),
    ("Junk", RAIN, "pop", 2000),
    ("Misc", "We walked out at the low tide", "rock", 2000),
    ("Replaced", RAIN, "pop", 2000),
    ("Typo", "She keeps her letters in a drawer", "pop", 1999),
]
NAMESAKES = [
    ("Bo Finch", "Intro", 1980, "rock", None),
    ("Bo Finch", "Intro", 2015, None, LIGHT),
    ("Cy Marsh", "Intro", 1994, "rock", RAIN),
    ("Cy Marsh", "Intro", 2015, "rap", "We walked out at the low tide"),
    ("Di Lane", "Dance", None, None, LIGHT),
    ("Di Lane", "Dance (With the Devil)", None, None, RAIN),
    ("Di Lane", "Six", None, None, LIGHT),
    ("Di Lane", "Six Ft. Deep", None, None, RAIN),
]
TRACKS = [f"Track {chr(97 + n // 26)}{chr(97 + n % 26)}" for n in range(100)]
TITLES = "('Genre', 'Junk', 'Misc', 'Replaced', 'Typo')"


def corrected(db):
    return db.execute(
        "select title, lyrics, genre, year from marts.songs join marts.training_songs "
        f"using (song_id, genre, year) where title in {TITLES} order by 1"
    ).fetchall()


def namesakes(db):
    return db.execute(
        "select artist, title, year, genre, lyrics from marts.songs "
        "where artist in ('Bo Finch', 'Cy Marsh', 'Di Lane') order by 1, 2, 3"
    ).fetchall()


def liked_songs(db):
    return db.execute(
        "select playlist, title from marts.playlist_tracks join marts.songs using (song_id) "
        "where name = 'liked_songs' order by 1"
    ).fetchall()


@pytest.fixture(scope="module")
def built(new_database, tmp_path_factory):
    """All of the cases in one database, since each `run` takes seconds."""
    with new_database() as connection:
        store = Store(connection, tmp_path_factory.mktemp("cases"))
        for path in (RELEASED / "before/songs.csv", *sorted(CASES.glob("vote*.csv"))):
            store.load(path)
        store.load(CASES / "loose")
        store.load(CASES / "loose", constants={"artist": "Ed Moor"})
        with pytest.raises(UserError, match="no title column"):
            store.load(CASES / "no_header.csv")
        for titles in (TRACKS, TRACKS[:29:-1]):
            store.load("mix.csv", [label(title, "Fay Reed", playlist="Mix") for title in titles])
        text = verse("Mess") + "\nOh what a {} mess"
        store.load(
            "mess.csv",
            [
                song("Mess", lyrics=text.format("bloody"), track_id="T1"),
                song("Mess - Radio Edit", lyrics=text.format("b*****"), track_id="T2"),
            ],
        )
        long_name = "".join(chr(0x4E00 + 7 * n) for n in range(1000))
        store.load("long.csv", [label("Mess", playlist=long_name)])
        # As an earlier release let it in.
        add_records(connection, [Record("old", None, "Ada Vale", "Vote", genres=[long_name])])
        names = ["after/songs.csv", "namesakes.csv", *RELEASED.glob("*/liked_songs.csv")]
        files = [
            *(RELEASED / name for name in names),
            CASES / "long_genre.csv",
            CASES / "delete.csv",
        ]
        store.said = store.command("run", *files)
        yield store


def test_every_correction_wins(built):
    assert corrected(built.db) == CORRECTED


def test_the_fix_in_a_third_file_wins(built):
    query = "select lyrics, status, agreeing_source_count from marts.songs where title = 'Vote'"
    assert built.rows(query) == [(f"{RAIN}\nAnd I am counting slowly up to ten", "ok", 1)]


@pytest.mark.parametrize(
    "statement",
    [
        "delete from raw.records where title = 'Remove'",
        "update raw.records set lyrics = 'x' where title = 'Keep'",
        "truncate raw.answers",
        "delete from raw.holdings",
        "update raw.edits set is_undone = true",
    ],
)
def test_raw_refuses_a_direct_change_and_names_the_command(built, statement):
    with pytest.raises(psycopg.errors.RestrictViolation, match="versebase edit"):
        built.db.execute(statement)
    assert "versebase edit" in built.command("sql", statement, succeeds=False)
    assert staleness(built.db, installed_versions()) is None


def test_two_listeners_have_two_playlists(built):
    assert liked_songs(built.db) == [("liked_songs (alice)", "Boat"), ("liked_songs (bob)", "Roof")]


def test_namesakes_are_eight_songs(built):
    assert namesakes(built.db) == NAMESAKES


def test_naming_the_artist_of_loose_files_leaves_one_song(built):
    assert built.rows("select artist from marts.songs where title = 'Kite'") == [("Ed Moor",)]


def test_the_report_quotes_no_rejected_cell(built, tmp_path):
    built.db.execute(  # as an earlier release stored it
        "insert into raw.rejections values "
        "(1, 1, 'a.csv', null, 'no title column was recognised among: the zebra porch', '')"
    )
    built.command("report", "-o", tmp_path / "report.html")
    page = read(tmp_path / "report.html")
    everything = " ".join([page.get(), *embedded_files(page)])
    assert "no title column" in everything and "zebra" not in everything


def test_a_report_does_not_replace_a_songs_page(built, tmp_path):
    page = tmp_path / "song.html"
    page.write_text(built.command("show", "Ada Vale", "Typo", "--html"), encoding="utf-8")
    assert "not an earlier report" in built.command("report", "-o", page, succeeds=False)


def test_an_overlong_genre_is_refused_and_blocks_nothing(built):
    assert "1 of the values in 'genre' could not be read" in built.said
    query = "select status, genres from marts.songs where title in ('Boat', 'Vote')"
    assert built.rows(query) == [("ok", [])] * 2
    assert built.rows("select max(length(playlist)) from marts.playlist_tracks") == [(200,)]


def test_a_playlist_is_its_latest_export(built):
    tracks = built.rows(
        "select position, title from marts.playlist_tracks join marts.songs using (song_id) "
        "where playlist = 'Mix' order by 1"
    )
    assert tracks == list(enumerate(TRACKS[:29:-1], 1))


def test_each_id_has_its_own_words(built):
    assert built.rows(
        "select external_id, title, right(lyrics, 11) from marts.song_ids "
        "join marts.songs using (song_id) where external_id like 'T_' order by 1"
    ) == [("T1", "Mess", "bloody mess"), ("T2", "Mess - Radio Edit", "b***** mess")]


def test_a_damaged_backup_is_called_so(db):
    with pytest.raises(UserError, match="It is damaged"):
        restore(Database.named(), CASES / "damaged.zip")


def test_a_released_database_is_corrected_by_importing_again(released_db, cli, tmp_path):
    shutil.copytree(RELEASED, tmp_path / "imports")
    assert "Run `versebase run` once" in staleness(released_db, installed_versions())
    result = cli(
        "run", tmp_path / "imports/after/songs.csv", *tmp_path.glob("imports/*/liked_songs.csv")
    )
    assert "5 changed" in result.stderr
    assert corrected(released_db) == CORRECTED
    assert namesakes(released_db) == NAMESAKES
    assert liked_songs(released_db) == [
        ("liked_songs (alice)", "Boat"),
        ("liked_songs (bob)", "Roof"),
    ]
