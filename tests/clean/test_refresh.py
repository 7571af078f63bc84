"""The stored result, against a real database."""

import pytest

from etl.clean import batch, cleaner, refresh
from etl.clean.funnel import funnel
from etl.clean.refresh import refresh_lyrics
from lyricsdb.process.executor import Workers
from lyricsdb.songs.linking import link_songs
from lyricsdb.songs.records import Record, add_records


def verses(first, last):
    return "\n".join(
        f"you and I row{n} to the{n} light{n} tonight{n} with my love" for n in range(first, last)
    )


SONG = verses(0, 30)
RECORDS = [
    Record("a", artist="Ada", title="Boat", lyrics=f"[Verse]\n{SONG}", url="a/boat"),
    Record("b", artist="Ada", title="Boat", lyrics=SONG, url="b/boat"),
    Record("c", artist="Ada", title="Boat", lyrics=SONG, url="c/boat"),
    Record("d", artist="Ada", title="Boat", tempo=120.5),
    Record("a", artist="Bo", title="Boat", lyrics=verses(2, 31)),
    Record("a", artist="Cy", title="Roof", lyrics=verses(100, 130)),
    Record("a", artist="Di", title="Hum", is_instrumental=True),
    Record("a", artist="Ed", title="Wanted"),
]


def load(db, records=(), **options):
    add_records(db, records)
    link_songs(db)
    return refresh_lyrics(db, Workers(1), **options)


def column(db, name):
    query = f"select artist, {name} from lyrics.songs join lyrics.choices using (song_id)"
    return dict(db.execute(query).fetchall())


def dump(db):
    tables = ("texts", "versions", "choices")
    return [db.execute(f"select * from lyrics.{table} order by 1").fetchall() for table in tables]


def retire(db, artist):
    db.execute(
        """
        with gone as (delete from lyrics.songs where artist = %s returning song_id)
        delete from lyrics.song_records where song_id in (select song_id from gone)
        """,
        [artist],
    )
    refresh_lyrics(db, Workers(1))


def test_choices_context_and_groups(db):
    assert load(db, RECORDS) == 5
    assert column(db, "status") == {
        **dict.fromkeys(["Ada", "Bo", "Cy"], "ok"),
        "Di": "instrumental",
        "Ed": "no_lyrics",
    }
    assert column(db, "agreeing_source_count")["Ada"] == 3
    assert column(db, "context")["Ada"] == {
        "title": "Boat",
        "sections": [["verse", 0, 30]],
        "acoustic": {"tempo": 120.5},
    }
    groups = column(db, "group_id")
    assert groups["Ada"] == groups["Bo"] != groups["Cy"]
    assert groups["Di"] is None


def test_any_order_of_imports_gives_the_same_rows(new_database):
    with new_database() as db:
        load(db, RECORDS)
        at_once = dump(db)
    with new_database() as db:
        assert [load(db, [record]) for record in reversed(RECORDS)] == [1] * len(RECORDS)
        assert dump(db) == at_once


def test_only_what_changed_is_redone(db, monkeypatch):
    load(db, RECORDS)
    before = column(db, "input_id")
    monkeypatch.setattr(cleaner, "clean", None)  # stored versions must not be cleaned again
    assert load(db) == 0
    assert load(db, [Record("a", artist="Cy", title="Roof", energy=0.5)]) == 1
    assert column(db, "status")["Cy"] == "ok"
    assert {a for a, value in column(db, "input_id").items() if value != before[a]} == {"Cy"}


def test_a_new_cleaner_reads_everything_again(db, monkeypatch):
    load(db, RECORDS)
    for module in (batch, refresh):
        monkeypatch.setattr(module, "CLEANER_VERSION", "next")
    assert load(db) == 5
    assert {version[1] for version in dump(db)[1]} == {"next"}


def test_the_thesis_rule_notices_a_url_that_another_song_takes(db):
    load(db, RECORDS)
    default = dump(db)
    load(db, thesis_rule=True)
    assert [column(db, "status")[artist] for artist in ("Ada", "Bo")] == ["ok", "conflict"]
    load(db)
    assert dump(db) == default
    load(db, thesis_rule=True)
    thief = Record("c", artist="Fay", title="Raft", lyrics=SONG, url="c/boat")
    assert load(db, [thief], thesis_rule=True) == 2
    assert column(db, "status")["Ada"] == "conflict"


def test_a_retired_song_leaves_nothing_and_frees_its_group(db):
    spans = {"Ada": (0, 60), "Bo": (14, 74), "Cy": (28, 88)}
    load(db, [Record("a", artist=a, title="Boat", lyrics=verses(*s)) for a, s in spans.items()])
    assert len(set(column(db, "group_id").values())) == 1
    retire(db, "Bo")
    assert column(db, "group_id") == column(db, "text_id")
    assert list(map(len, dump(db))) == [2, 2, 2]


def test_one_bad_lyric_fails_alone(db, monkeypatch):
    def breaking(text, *, artist, title, clean=cleaner.clean):
        if artist == "Cy":
            raise ValueError("bad \0")
        return clean(text, artist=artist, title=title)

    monkeypatch.setattr(cleaner, "clean", breaking)
    load(db, [*RECORDS, Record("a", artist="Fay", title="Long", lyrics="la " * 400_000)])
    assert [column(db, "status")[a] for a in ("Ada", "Cy", "Fay")] == ["ok", "failed", "not_lyrics"]
    assert "ValueError" in column(db, "reason")["Cy"]


def test_an_interrupted_run_resumes(new_database, monkeypatch):
    with new_database() as db:
        load(db, RECORDS)
        undisturbed = dump(db)
    monkeypatch.setattr(refresh, "_BATCH_SONGS", 2)
    stores = iter([refresh._store])
    with new_database() as db:
        with monkeypatch.context() as patch, pytest.raises(StopIteration):
            patch.setattr(refresh, "_store", lambda *arguments: next(stores)(*arguments))
            load(db, RECORDS)
        assert load(db) == 3
        assert dump(db) == undisturbed


def test_status_shows_the_funnel_before_dbt(db, cli):
    assert funnel(db)[-1] == ("usable", 0, None)
    add_records(db, RECORDS, import_id=1)
    assert funnel(db)[1][:2] == ("waiting rows", 8)
    load(db)
    db.execute("insert into raw.rejections values (1, 1, 'a.csv', 2, 'no title', '')")
    failure = "insert into features.failures values (%s, 'rhyme', '1', 'too odd')"
    db.execute(failure, [column(db, "text_id")["Cy"]])
    assert funnel(db) == [
        ("rejected rows", 1, "no title"),
        ("imported rows", 8, None),
        ("songs", 5, None),
        ("no_lyrics", 1, "no source has given lyrics"),
        ("instrumental", 1, "the source says so"),
        ("failed", 1, "rhyme: too odd"),
        ("usable", 2, None),
    ]
    printed = cli("status").stdout
    assert "rhyme: too odd" in printed
    assert "Run `versebase etl`" in printed
