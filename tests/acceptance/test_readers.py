"""Readers of the marts do not wait for one another, nor for an ETL."""

import contextlib
import threading

import pandas as pd
import psycopg
import pytest

import versebase
from etl import run
from etl.registry import installed_versions
from lyricsdb.connection import scalar
from lyricsdb.database import Database
from lyricsdb.errors import UserError
from lyricsdb.freshness import current_marts, mark_started
from lyricsdb.songs.records import Record, add_records
from versebase.actions.dbt import run_dbt

WAITING = "select count(*) from pg_locks where locktype = 'advisory' and not granted"
LYRICS = (
    "Rain on the roof and rain in the yard\nWe counted the buckets, the counting was hard\n"
    "So carry the coal from the shed to the door\nAnd tell me you love me a little bit more"
)
NEW = Record(source="test", artist="Ada Vale", title="Buckets", lyrics=LYRICS, extra={"mood": "x"})


@contextlib.contextmanager
def during_etl(connection, monkeypatch, **options):
    """The block runs in an ETL that has linked, cleaned and deleted, and has yet to compute."""
    reached, resumed = threading.Event(), threading.Event()
    compute = run._compute_backlog

    def paused(*arguments):
        reached.set()
        resumed.wait()
        return compute(*arguments)

    monkeypatch.setattr(run, "_compute_backlog", paused)
    with Database.of(connection).connect() as own:
        etl = threading.Thread(target=run.run_etl, args=[own], kwargs=options)
        etl.start()
        try:
            assert reached.wait(120)
            yield
        finally:
            resumed.set()
            etl.join()


def test_readers_and_an_etl_go_on_while_one_reads(built_db, cli, tmp_path):
    with current_marts(built_db, installed_versions()):
        assert "Waiting" not in cli("export", tmp_path / "out.csv", timeout=120).stderr
        assert "Waiting" not in cli("etl", "--recompute", "pace", timeout=120).stderr
        with pytest.raises(psycopg.errors.ReadOnlySqlTransaction), built_db.transaction():
            built_db.execute("delete from marts.songs")


def test_dbt_waits_for_a_reader(built_db):
    database = Database.of(built_db)
    dbt = threading.Thread(target=run_dbt, args=[database, "run", "-s", "songs"])
    with database.connect() as reader, current_marts(reader, installed_versions()):
        dbt.start()
        while not scalar(built_db, WAITING):
            assert dbt.is_alive()
            dbt.join(0.05)
    dbt.join()


def test_during_an_etl_the_last_complete_marts_are_read(built_db, cli, tmp_path, monkeypatch):
    names = ["songs", "song_features", "song_extras", "song_lines"]
    before = {name: versebase.load(name) for name in names}
    add_records(built_db, [NEW])
    with pytest.raises(UserError, match="after the features were computed"):
        versebase.load("songs")
    with during_etl(built_db, monkeypatch, recompute=["pace"]):
        assert scalar(built_db, "select count(*) from marts.song_extras where name = 'mood'") == 1
        for name in names:
            pd.testing.assert_frame_equal(versebase.load(name), before[name])
        told = cli("export", tmp_path / "out.csv", timeout=120).stderr
        assert "An ETL is running" in told and "Wrote 90 songs" in told
    with pytest.raises(UserError, match="older than the features"):
        versebase.load("songs")


def test_marts_of_an_earlier_release_are_not_read_during_an_etl(built_db, monkeypatch):
    built_db.execute("update features.builds set raw_digest = 'identity 3:1' where step = 'etl'")
    with during_etl(built_db, monkeypatch), pytest.raises(UserError, match="no complete marts"):
        versebase.load("songs")


def test_a_first_etl_leaves_nothing_to_read(db, monkeypatch):
    add_records(db, [NEW])
    with during_etl(db, monkeypatch), pytest.raises(UserError, match="no complete marts"):
        versebase.load("songs")


def test_a_killed_etl_is_not_taken_for_a_running_one(built_db):
    with Database.of(built_db).connect() as killed, killed.transaction():
        mark_started(built_db, scalar(killed, "select pg_export_snapshot()"))
    with pytest.raises(UserError, match="features are not complete"):
        versebase.load("songs")


def test_two_databases_can_be_used_side_by_side(new_database, built_template):
    with new_database(built_template) as built, new_database() as empty:
        add_records(built, [NEW])
        assert run.run_etl(built).computed_texts == 1
        assert scalar(empty, "select count(*) from features.annotations") == 0
