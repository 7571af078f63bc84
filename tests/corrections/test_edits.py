"""Edits override every source, outlast what comes later, and can be taken back."""

import csv
import gzip
import io

import pytest

from crawler.answer import WantedSong, found
from crawler.ledger import store_answers
from etl.clean.refresh import refresh_lyrics
from lyricsdb.backup import back_up, restore
from lyricsdb.database import Database
from lyricsdb.process.executor import Workers
from lyricsdb.songs.identity import artist_id, song_id
from tests.corrections.store import Store, label, song, songs, verse

BOAT = ("Ada Vale", "Boat")


def last_id(store):
    return list(csv.DictReader(io.StringIO(store.edit("log", "--csv"))))[-1]["id"]


def test_a_set_value_outlasts_imports_crawls_and_a_backup(store, monkeypatch):
    rows = [
        song("Boat", genre="pop", album_year=1970, rank=1, chart_year=1960, energy=0.1, Mood="sad")
    ]
    store.load("songs.csv", rows)
    mine = store.write("mine.txt", "\ufeff" + verse("mine").replace("\n", "\r\n"))
    store.edit(
        "set", *BOAT, f"lyrics=@{mine}", "Genre=Rock", "year=1999", "energy=0,5", "mood=@calm"
    )
    store.load("songs.csv", [{**rows[0], "genre": "jazz"}])
    store.load("artists.csv", [{"artist": "Ada Vale", "genre": "folk", "mood": "wild"}])
    for site in ("a", "b"):
        answer = found(lyrics=verse("Boat"), release_year=1950)
        store_answers(store.db, site, [(WantedSong(*BOAT, song_id(*BOAT)), answer)])
    back_up(Database.named(), store.folder / "corpus.zip")
    monkeypatch.setenv("VERSEBASE_DB", "edited_copy")
    restore(Database.named(), store.folder / "corpus.zip")
    with Database.named().connect(create=True) as connection:
        copy = Store(connection, store.folder)
        copy.build()
        assert copy.rows(
            "select lyrics, genres, year, best_rank, energy, version_count, source "
            "from marts.songs join marts.song_features using (song_id)"
        ) == [(verse("mine"), ["rock"], 1999, 1, 0.5, 1, "edit")]
        assert copy.rows("select name, value from marts.song_extras") == [("Mood", "@calm")]
        copy.edit("set", *BOAT, "genre=", "mood=", "year=")
        assert "edited" in copy.command("status")
        copy.build()
        assert copy.rows("select genres, year, lyrics from marts.songs") == [
            ([], None, verse("mine"))
        ]
        assert copy.rows("table marts.song_extras") == []


def test_the_latest_edit_of_each_field_speaks_and_an_undo_can_be_undone(store):
    store.load("songs.csv", songs("Boat", genre="pop", year=1970))
    store.edit("set", *BOAT, "genre=rock", "year=1980")
    store.edit("set", *BOAT, "genre=jazz")
    facts = "coalesce(genres::text, '') || coalesce(release_year::text, '')"
    for expected in (["1980", "{jazz}"], ["{rock}1980"], ["1980", "{jazz}"], ["{rock}1980"]):
        assert [fact for fact in store.stated(facts)["Boat"] if fact] == expected
        store.edit("undo", last_id(store))


def test_an_undone_import_can_come_back(store):
    for genre in ("pop", "rock"):
        store.load("songs.csv", songs("Boat", genre=genre))
    store.edit("undo", 2)
    assert store.stated("genres::text") == {"Boat": ["{pop}"]}
    store.edit("undo", 3)
    assert store.stated("genres::text") == {"Boat": ["{rock}"]}


def test_answers_and_edits_do_not_keep_a_withdrawn_song(store):
    store.load("list.csv", [label("Boat")])
    store_answers(store.db, "a", [(WantedSong(*BOAT, song_id(*BOAT)), found(lyrics=verse("Boat")))])
    store.edit("set", *BOAT, "genre=rock")
    store.edit("undo", 1)
    assert store.lyrics() == []
    store.load("list.csv")
    assert store.lyrics() == [("Boat", verse("Boat"))]


def test_the_users_text_needs_no_three_sources_and_may_deny_an_instrumental(store):
    store.load("songs.csv", songs("Boat", instrumental="true"))
    assert store.lyrics() == [("Boat", "instrumental")]
    store.edit("set", *BOAT, "instrumental=no")
    assert store.lyrics() == [("Boat", verse("Boat"))]
    store.edit("undo", 2)
    assert store.lyrics() == [("Boat", "instrumental")]
    store.edit("set", *BOAT, f"lyrics={verse('mine')}")
    store.choose()
    refresh_lyrics(store.db, Workers(1), thesis_rule=True)
    assert store.rows("select status from lyrics.choices") == [("ok",)]


def test_new_names_give_the_id_that_a_corrected_file_would(store):
    store.load("songs.csv", [song("baot", "ada vale")])
    store.edit("set", "ada vale", "baot", "title=Boat", "genre=rock")
    store.edit("set", *BOAT, "artist=Ada VALE")
    store.load("labels.csv", [label("Boat", mood="calm")])
    store.choose()
    assert store.rows("select song_id, artist, title from lyrics.songs") == [
        (song_id(*BOAT), "Ada VALE", "Boat")
    ]
    assert store.rows("table lyrics.song_aliases") == [
        (song_id("Ada Vale", "baot"), song_id(*BOAT))
    ]
    assert store.stated("genres::text") == {"Boat": ["{rock}"]}


def test_merged_songs_are_one_until_split_or_undone(store):
    store.load("songs.csv", [song("Boat"), label("The Boat Song", "Bo", genre="folk")])
    for part in (["split", "Bo", "The Boat Song"], None):
        store.edit("merge", "Bo", "The Boat Song", *BOAT)
        assert store.stated("genres::text") == {"Boat": ["{folk}"]}
        assert store.rows("select old_song_id from lyrics.song_aliases") == [
            (song_id("Bo", "The Boat Song"),)
        ]
        store.edit(*part or ["undo", last_id(store)])
        assert store.stated("song_id") == {
            "Boat": [song_id(*BOAT)],
            "The Boat Song": [song_id("Bo", "The Boat Song")],
        }
        assert store.rows("table lyrics.song_aliases") == []


def test_merged_artists_share_songs_and_later_imports(store):
    store.load("songs.csv", [song("Boat"), label("Boat", "A. Vale", genre="folk")])
    store.edit("merge", "A. Vale", "Ada Vale")
    store.load("more.csv", [song("Kite", "A. Vale feat. Bo")])
    assert store.titles() == "Boat Kite"
    assert store.rows("table lyrics.artists") == [(artist_id("Ada Vale"), "Ada Vale")]
    store.edit("split", "A. Vale")
    assert store.titles() == "Boat Boat Kite"


def test_a_duo_is_split_from_its_first_member(store):
    store.load("songs.csv", [song("Boat"), song("Kite", "Ada Vale & Bo Finch")])
    store.edit("split", "Ada Vale & Bo Finch")
    store.edit("set", "Ada Vale & Bo Finch", "Kite", "year=1999")
    assert store.stated("release_year") == {"Kite": [1999]}
    names = store.rows("select name from lyrics.artists order by 1")
    assert names == [("Ada Vale",), ("Ada Vale & Bo Finch",)]


@pytest.mark.parametrize(
    "how",
    [
        ["Boat - Radio Edit"],
        ["Boat", "--album", "second"],
        ["Boat", "--source", "b"],
        ["Boat", "--id", "T2"],
    ],
)
def test_a_song_is_split_by_spelling_album_source_or_id(store, how):
    store.load("a.csv", [song("Boat", year=1980)])
    other = label("Boat - Radio Edit", year=2015, album="Second", source="b", id="T2")
    store.load("b.csv", [other])
    store.edit("split", "Ada Vale", *how)
    store.edit("set", "Ada Vale", "Boat - Radio Edit", "genre=rock")
    assert store.stated("release_year") == {"Boat": [1980], "Boat - Radio Edit": [2015]}
    assert store.stated("genres::text") == {"Boat - Radio Edit": ["{rock}"]}


def test_namesakes_are_edited_by_id_and_can_be_merged(store):
    rows = [song("Intro", lyrics=verse(n), album=f"Album {n}", id=f"T{n}") for n in (1, 2)]
    store.load("songs.csv", rows)
    refusal = store.edit("set", "Ada Vale", "Intro", "year=1999", succeeds=False)
    assert "2 songs are named" in refusal and "Album 2" in refusal
    store.edit("set", "Ada Vale", "Intro", "--id", "T2", "title=Second Intro", "year=1999")
    assert store.lyrics() == [("Intro", verse(1)), ("Second Intro", verse(2))]
    assert store.stated("release_year") == {"Second Intro": [1999]}
    store.edit("undo", 2)
    store.edit("merge", "Ada Vale", "Intro", "Ada Vale", "Intro")
    assert store.lyrics() == [("Intro", "conflict")]


def test_an_edit_stays_with_its_song_when_a_namesake_arrives(store):
    store.load("b.csv", [song("Intro", lyrics=verse(2), album="Second", year=2015)])
    store.edit("set", "Ada Vale", "Intro", "genre=rap")
    store.load("a.csv", [song("Intro", lyrics=verse(1), album="First", year=1980)])
    store.choose()
    assert store.rows(
        "select max(album) from lyrics.statements group by song_id having max(genres) is not null"
    ) == [("Second",)]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["set", "Ada Vale", "Baot", "year=1"], "Did you mean 'Ada Vale' Boat"),
        (["set", *BOAT, "year=soon"], "'soon' cannot be read as year"),
        (["set", *BOAT, "energy=7"], "cannot be read as energy"),
        (["set", *BOAT, "gnere=rock"], "Did you mean 'genre'"),
        (["set", *BOAT, "status=ok"], "cannot be set"),
        (["set", *BOAT, "rank=1"], "cannot be set"),
        (["set", *BOAT, "title="], "no title"),
        (["set", *BOAT, "genre"], "not FIELD=VALUE"),
        (["set", *BOAT, "lyrics=@absent.txt"], "not a file"),
        (["set", *BOAT, "mood=\udce9"], "not text"),
        (["merge", "Ada Vale", "Nobody"], "no artist 'Nobody'"),
        (["merge", "Ada Vale"], "Give two artists"),
        (["split", *BOAT], "All of the rows"),
        (["split", "Ada Vale"], "not a credit that was joined"),
        (["undo", 7], "no import or edit 7"),
        (["forget", *BOAT], "give --yes"),
        (["forget", "Ada Vale", "", "--yes"], "TITLE"),
        (["forget", "Ada Vail", "--yes"], "Did you mean 'Ada Vale'"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(store, arguments, cause):
    store.load("songs.csv", songs("Boat"))
    assert cause in store.edit(*arguments, succeeds=False)
    assert last_id(store) == "1"
    assert store.rows("select count(*) from raw.records") == [(1,)]


@pytest.mark.parametrize(
    "arguments",
    [
        ["set", *BOAT, "genre=rock"],
        ["set", *BOAT, "title=Ship", "year=1999"],
        ["merge", *BOAT, "Bo", "Kite"],
        ["merge", "Bo", "Ada Vale"],
        ["split", "Ada Vale", "Boat - Radio Edit"],
        ["split", "Ada Vale & Bo Finch"],
        ["undo", 1],
        ["forget", *BOAT, "--yes"],
    ],
)
def test_the_same_command_again_succeeds_and_adds_nothing(store, arguments):
    rows = [song("Boat"), label("Boat - Radio Edit"), song("Kite", "Bo")]
    store.load("songs.csv", [*rows, song("Roof", "Ada Vale & Bo Finch")])
    store.edit(*arguments)
    assert "already" in store.edit(*arguments)
    assert last_id(store) == "2"


def test_a_truncated_file_of_lyrics_is_named(cli, db, tmp_path):
    file = tmp_path / "boat.txt.gz"
    file.write_bytes(gzip.compress(verse("boat").encode())[:-20])
    assert "it is truncated" in cli("edit", "set", *BOAT, f"lyrics=@{file}", check=False).stderr
