"""After `forget`, nothing of a song is in any table, and it does not come back."""

import gzip
import json

import pytest
from psycopg import sql

from crawler.answer import Answer, Outcome, Page, WantedSong, wrong_song
from crawler.ledger import store_answers
from etl.registry import installed_versions
from lyricsdb.errors import UserError
from lyricsdb.freshness import staleness
from lyricsdb.songs.identity import song_id
from tests.corrections.store import Store, label, song, songs, verse

MARKER = "quagga"
TEXT = f"I saw the {MARKER} walk along the shore\n{verse('secret')}"
ARTIST, TITLE = "Ada Vale", f"{MARKER.title()} Song"


def places_of(connection, needle):
    """Each column that holds the text, the planner's samples and stored responses included."""
    columns = connection.execute(
        "select table_schema, table_name, column_name from information_schema.columns "
        "join information_schema.tables using (table_schema, table_name) "
        "where table_type = 'BASE TABLE' and table_schema !~ '^pg_|^information'"
    ).fetchall()
    columns += [
        ("pg_catalog", "pg_stats", name) for name in ("histogram_bounds", "most_common_vals")
    ]
    found = set()
    for *table, column in columns:
        query = sql.SQL("select {0}::text from {1}").format(
            sql.Identifier(column), sql.Identifier(*table)
        )
        for (cell,) in connection.execute(query):
            if cell and cell.startswith("\\x"):
                data = bytes.fromhex(cell[2:])
                cell = (gzip.decompress(data) if data[:2] == b"\x1f\x8b" else data).decode(
                    "latin-1"
                )
            if cell and str(needle).lower() in cell.lower():
                found.add(".".join([*table, column]))
    return found


def page(*tracks):
    return Page("http://127.0.0.1/search", json.dumps(tracks))


def test_a_marker_word_is_left_in_no_column(built_db, tmp_path):
    store = Store(built_db, tmp_path)
    secret = song(TITLE, lyrics=TEXT, genre="metal", year=1999, id="T-0000001", note=MARKER)
    store.load("mine.csv", [*songs("Boat Kite"), {**secret, "title": f"{MARKER} Snog"}])
    store.load("mine.csv", [*songs("Boat Kite"), secret, {**secret, "artist": ""}])
    store.load("swapped.csv", [{"artist": "x", "title": "y", "words": TEXT}])
    store.edit("undo", store.rows("select max(import_id) from raw.imports")[0][0])
    store.load("labels.csv", [{"id": "T-0000001", "theme": MARKER}])
    store.load("lists.csv", [label(TITLE, playlist="Mine"), label("Boat", playlist="Mine")])
    store.load(f"{ARTIST} - {TITLE}.txt", TEXT + "\n[Verse]")
    store.edit("set", ARTIST, TITLE, f"mood={MARKER}")
    own = Answer(Outcome.FOUND, facts={"lyrics": TEXT}, page=page(TEXT))
    listing = Answer(Outcome.FOUND, facts={"lyrics": verse("Boat")}, page=page(verse("Boat"), TEXT))
    answers = [
        (WantedSong(ARTIST, TITLE, song_id(ARTIST, TITLE)), own),
        (WantedSong(ARTIST, "Boat", song_id(ARTIST, "Boat")), listing),
        (WantedSong("Bo", "Roof", 1), wrong_song(ARTIST, TITLE)),
    ]
    store_answers(built_db, "site", answers)
    store.build()
    store.command("train", "genre", "--protocol", "thesis", "--workers", 1)
    built_db.execute(
        "insert into ml.importances select max(run_id), 'metal', 'word', %s, 1, 1 from ml.runs",
        [f"the {MARKER}"],
    )
    store.command("report", "-o", tmp_path / "paper.html")
    store.command("export", tmp_path / "paper.csv")
    built_db.execute("analyze")
    before = places_of(built_db, MARKER)
    assert before >= {"raw.answers.response", "raw.rejections.text", "marts.term_frequencies.term"}
    count = store.rows("select count(*) from marts.songs")[0][0]

    said = store.edit("forget", ARTIST, TITLE, "--yes")
    assert "genre model" in said and "paper.html" in said and "paper.csv" in said
    assert places_of(built_db, MARKER) == set()
    assert places_of(built_db, song_id(ARTIST, TITLE)) <= {
        "raw.forgotten.hash",
        "pg_catalog.pg_stats.histogram_bounds",
        "pg_catalog.pg_stats.most_common_vals",
    }
    assert staleness(built_db, installed_versions())

    for name in ("mine.csv", "labels.csv", "lists.csv", f"{ARTIST} - {TITLE}.txt"):
        store.load(name)
        assert "1 forgotten" in store.said
    store_answers(built_db, "another", answers[:1])
    store.build()
    assert places_of(built_db, MARKER) == set()
    assert store.rows("select count(*) from marts.songs") == [(count - 1,)]
    assert store.stated("playlist")["Boat"] == ["Mine"]
    assert "cannot be brought back" in store.edit(
        "undo", store.rows("select max(edit_id) from raw.edits")[0][0], succeeds=False
    )


def test_an_artist_goes_with_every_song_and_those_to_come(store):
    name = f"The {MARKER.title()} Band"
    store.load("songs.csv", [song("Boat"), song("Kite", name), song("Roof", f"{name} feat. Bo")])
    store.load("other.csv", [song("Tide", f"{MARKER}s")])
    store.load(f"{name}.csv", [song("Mast", name)])
    store.load("artists.csv", [{"artist": name, "gender": "f"}, {"artist": ARTIST, "gender": "f"}])
    store.edit("merge", f"{MARKER}s", name)
    store.choose()
    store.edit("forget", name, "--yes")
    assert places_of(store.db, MARKER) == set()
    store.load("new.csv", [song("Pier", name.upper()), song("Gull", f"{MARKER}s"), song("Rope")])
    assert store.titles() == "Boat Rope"
    assert "forgotten already" in store.edit("forget", name, "--yes")


def test_one_namesake_goes_and_the_other_can_still_be_corrected(store):
    rows = [
        song("Intro", lyrics=TEXT, album="First", id="T1"),
        song("Intro", album="Second", id="T2"),
    ]
    store.load("songs.csv", rows)
    store.edit("forget", ARTIST, "Intro", "--id", "T1", "--yes")
    store.load("songs.csv", [{**row, "genre": "rock"} for row in rows])
    assert store.lyrics() == [("Intro", verse("Intro"))]
    assert store.stated("genres::text") == {"Intro": ["{rock}"]}
    assert places_of(store.db, MARKER) == set()


def test_a_withdrawn_song_can_be_forgotten_and_no_undo_brings_it_back(store):
    store.load("songs.csv", [*songs("Boat Kite"), song(TITLE, lyrics=TEXT)])
    store.load("songs.csv", songs("Boat Kite"), replace=True)
    store.edit("forget", ARTIST, TITLE, "--yes")
    store.edit("undo", 2)
    assert store.titles() == "Boat Kite"
    assert places_of(store.db, MARKER) == set()


def test_a_file_that_no_header_names_leaves_no_cells_behind(store):
    with pytest.raises(UserError, match=MARKER):
        store.load("bare.csv", f"I saw the {MARKER},b,c\n1,2,3\n")
    assert places_of(store.db, MARKER) == set()


@pytest.mark.parametrize("text", ["[Instrumental]", TEXT])
def test_another_artists_withdrawn_song_with_the_same_text_stays(store, text):
    rows = [*songs("Boat"), song("Dawn", lyrics=text), song("Dusk", "Bo Reed", lyrics=text)]
    store.load("songs.csv", rows)
    store.load("songs.csv", rows[:2], replace=True)
    store.edit("forget", ARTIST, "Dawn", "--yes")
    store.edit("undo", 2)
    assert store.titles() == "Boat Dusk"


def test_a_shared_credit_does_not_erase_its_lead_artist(store):
    store.load("songs.csv", [song("Boat"), song("Kite", "Ada Vale feat. Bo")])
    refusal = store.edit("forget", "Ada Vale feat. Bo", "--yes", succeeds=False)
    assert "filed under 'Ada Vale'" in refusal
    store.edit("split", "Ada Vale feat. Bo")
    store.edit("forget", "Ada Vale feat. Bo", "--yes")
    store.load("songs.csv")
    assert store.titles() == "Boat"
