"""Importing into a real database, and linking records to songs."""

import datetime
import subprocess
import sys
import time

import pytest

from etl.ingest.importer import import_files
from lyricsdb.connection import scalar
from lyricsdb.errors import UserError
from lyricsdb.songs import identity
from lyricsdb.songs.linking import link_songs
from lyricsdb.songs.records import Record, add_records
from tests.ingest.helpers import write

SONGS = "artist,title,explicit,score,lyrics\nAda,Boat,true,0.50,Rain\nBo,Tin,false,2,Wind\n"


def counts(accounts):
    return [(a.added_count, a.known_count, a.rejected_count) for a in accounts]


def rows(db, query):
    return db.execute(query).fetchall()


def test_a_renamed_and_resaved_file_adds_nothing(db, tmp_path):
    resaved = (
        "Title;Artist;Score;Explicit;Lyrics\r\nTin;Bo;2,0;FALSE;Wind\r\nBoat;Ada;0,5;TRUE;Rain"
    )
    paths = [write(tmp_path, "a.csv", SONGS), write(tmp_path, "copy.csv", resaved)]
    assert counts(import_files(db, paths)) == [(2, 0, 0), (0, 2, 0)]


def test_a_new_label_column_is_added_and_queryable(db, tmp_path):
    moods = 'artist,title,"mood\'; --"\nAda,Boat,calm\nAda,Boat,calm\n'
    paths = [write(tmp_path, "a.csv", SONGS), write(tmp_path, "b.csv", moods)]
    assert counts(import_files(db, paths))[1] == (1, 1, 0)
    assert scalar(db, "select max(extra ->> 'mood''; --') from raw.records") == "calm"


def test_every_field_is_stored_as_given(db):
    record = Record(
        *("site", "x1", "Ada", "Boat", "Harbour", "/boat", "a\\n\tb\nc", False, "song", 1999, 2001),
        *("hot", 2002, datetime.date(2002, 3, 4), 7, "Rain", "me", "p1", 3),
        *(0.5, 0.25, 0.125, 0.75, 1.0, 0.0, 120.5, 200_000, -7.5, 0.375),
        *(['r&b, "soul"', "{pop}"], {"mood": "calm"}, 12),
    )
    assert add_records(db, [record]) == 1
    assert rows(db, f"select {', '.join(Record._fields)} from raw.records") == [tuple(record)]


def test_the_command_gives_an_account_and_keeps_rejections(db, cli, tmp_path):
    path = write(tmp_path, "a.csv", SONGS + "Li,,,,Hum\0\n")
    result = cli("import", path, "--where", "artist=Ada")
    assert result.stdout == f"{path}: 1 added, 0 already there, 1 rejected, 1 not selected.\n"
    assert "line 4: it has no title" in result.stderr
    assert counts(import_files(db, [path])) == [(1, 1, 1)]
    assert rows(db, "select line, reason, text from raw.rejections") == [
        (4, "it has no title", "Li,,,,Hum\\0")
    ]


def test_an_unreadable_file_fails_after_the_others_are_in(db, tmp_path):
    paths = [write(tmp_path, "a.csv", "x,y\n1,2\n"), write(tmp_path, "b.csv", SONGS)]
    with pytest.raises(UserError, match=r"a\.csv: no title column"):
        import_files(db, paths)
    assert scalar(db, "select count(*) from raw.records") == 2


def test_a_kill_and_two_copies_at_once_end_with_every_row_once(db, tmp_path):
    lines = "".join(f"Ada,Song {number},Rain\n" for number in range(30_000))
    path = write(tmp_path, "a.csv", "artist,title,lyrics\n" + lines)
    command = [sys.executable, "-m", "versebase", "import", path]
    with subprocess.Popen(command) as killed:
        while not scalar(db, "select count(*) from raw.records") and killed.poll() is None:
            time.sleep(0.01)
        killed.kill()
    copies = [subprocess.Popen(command) for _ in range(2)]
    assert [copy.wait() for copy in copies] == [0, 0]
    assert rows(db, "select count(*), count(distinct title) from raw.records") == [(30_000, 30_000)]


def test_files_join_and_are_named_alike_in_any_order(db, tmp_path):
    song = "0009fFIM1eYThaPg"
    paths = [
        write(tmp_path, "id_information.csv", f"id\tartist\tsong\n{song}\tines-vale\tpaper-boat\n"),
        write(tmp_path, "id_genres.csv", f"id\tgenres\n{song}\tfolk,pop\nunknown\tjazz\n"),
        write(tmp_path, f"lyrics/{song}.txt", "Rain"),
        write(
            tmp_path,
            "top.csv",
            "rank,artist,title\n1,Ines Vale feat. Bo,Paper Boat\n2,Inès Valé,PAPER BOAT\n",
        ),
    ]
    for order in (paths[turn:] + paths[:turn] for turn in range(4)):
        with db.transaction(force_rollback=True):
            for path in order:
                import_files(db, [path])
                link_songs(db)
            assert rows(db, "select song_id, artist, title from lyrics.songs") == [
                (identity.song_id("Ines Vale", "Paper Boat"), "Inès Valé", "Paper Boat")
            ]
            assert rows(db, "select name from lyrics.artists") == [("Inès Valé",)]
            assert scalar(db, "select count(*) from lyrics.song_records") == 5
            written = rows(db, "select ctid from lyrics.songs")
            link_songs(db)
            assert rows(db, "select ctid from lyrics.songs") == written


def test_an_id_that_two_songs_share_links_nothing(db):
    label = Record("a", "7", genres=["pop"], genre_level="song")
    linked = f"select count(*) from lyrics.song_records where record_id = {label.record_id}"
    for title, expected in (("Boat", 1), ("Tin", 0)):
        add_records(db, [label, Record("a", "7", "Ada", title)])
        link_songs(db)
        assert scalar(db, linked) == expected


def test_a_later_answer_replaces_an_earlier_one(db):
    add_records(db, [Record("file", artist="Ada", title="Boat")])
    for text in ("Old", "New", "Old"):
        record = Record("site", artist="Ada", title="Boat", lyrics=text)
        add_records(db, [record])
        db.execute(
            "insert into raw.answers (source, artist, title, outcome, record_id) "
            "values ('site', 'Ada', 'Boat', 'found', %s)",
            [record.record_id],
        )
        link_songs(db)
        assert rows(db, "select lyrics from lyrics.statements where source = 'site'") == [(text,)]


def test_a_change_of_normalisation_leaves_aliases(db, monkeypatch):
    add_records(db, [Record("a", artist="Ada", title="Boat - Live")])
    link_songs(db)
    old = identity.song_id("Ada", "Boat - Live")
    monkeypatch.setattr(identity, "IDENTITY_VERSION", identity.IDENTITY_VERSION + 1)
    monkeypatch.setattr(identity, "bare_title", lambda title: title.partition(" - ")[0])
    link_songs(db)
    new = identity.song_id("Ada", "Boat")
    assert rows(db, "select old_song_id, song_id from lyrics.song_aliases") == [(old, new)]
    assert rows(db, "select song_id from lyrics.songs") == [(new,)]


@pytest.mark.parametrize(
    ("one", "other", "are_same"),
    [
        ("1", "1,000", False),
        ("1.5", "1,500", False),
        ("0.5", "0,500", True),
        ("1.234", "1,234", True),
    ],
)
def test_a_thousand_is_no_other_spelling_of_one(one, other, are_same):
    first, second = (Record(title="Kite", extra={"plays": cell}) for cell in (one, other))
    assert (first.record_id == second.record_id) == are_same
