import io
import subprocess
import sys
import time
import zipfile

import pytest

from etl.registry import installed_versions
from lyricsdb import migrations
from lyricsdb.backup import back_up, restore
from lyricsdb.connection import scalar
from lyricsdb.database import Database
from lyricsdb.errors import UserError
from lyricsdb.freshness import staleness
from tests.acceptance.snapshots import snapshot


def test_a_backup_round_trips_rows_views_grants_and_models(built_db, cli, tmp_path, monkeypatch):
    built_db.execute("create view mine as select title from marts.songs")
    built_db.execute("grant select on mine to pg_monitor")
    (Database.named().folder("models") / "genre.skops").write_bytes(b"weights")
    cli("db", "backup", tmp_path / "corpus.zip")
    monkeypatch.setenv("VERSEBASE_DB", "restored")
    Database.named().connect(create=True).close()  # as any earlier command would have done
    cli("db", "restore", tmp_path / "corpus.zip")
    with Database.named().connect(create=True) as restored:
        assert snapshot(restored, exact=True) == snapshot(built_db, exact=True)
        assert scalar(restored, "select count(*) from mine") == 99
        assert scalar(restored, "select has_table_privilege('pg_monitor', 'mine', 'select')")
        assert staleness(restored, installed_versions()) is None
    assert (Database.named().folder("models") / "genre.skops").read_bytes() == b"weights"


def test_nothing_is_overwritten_and_a_damaged_file_is_refused(db, tmp_path):
    file = tmp_path / "corpus.zip"
    back_up(Database.named(), file)
    with pytest.raises(UserError, match="exists"):
        back_up(Database.named(), file)
    db.execute("create table mine as select 1")
    with pytest.raises(UserError, match="never overwrites"):
        restore(Database.named(), file)
    file.write_bytes(file.read_bytes()[:-200])
    with pytest.raises(UserError, match="damaged"):
        restore(Database.named(), file)


def zipped(dump, compression=zipfile.ZIP_STORED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", compression) as archive:
        archive.writestr("database.dump", dump)
        archive.writestr("models/genre.skops", b"weights")
    return file.getvalue()


def spoiled(content, start=100):
    return content[:start] + b"\xff" * 20 + content[start + 20 :]


@pytest.fixture(scope="module")
def dump(new_database, tmp_path_factory):
    """Its last part is a table's rows, and a role that no longer exists may read the table."""
    file = tmp_path_factory.mktemp("dump") / "corpus.zip"
    with new_database() as connection:
        connection.execute(
            "create schema z; create role departed;"
            "create table z.mine as select md5(n::text) from generate_series(1, 9000) as n;"
            "grant select on z.mine to departed"
        )
        back_up(Database.named(), file)
        connection.execute("drop owned by departed; drop role departed")
    return zipfile.ZipFile(file).read("database.dump")


def assert_no_trace_of(database):
    with Database("postgres").connect_unmigrated() as server:
        assert not server.execute("select from pg_database where datname = %s", [database]).rowcount
    assert not list(Database.named().folder("models").iterdir())


DAMAGES = {
    "empty": lambda dump: b"",
    "not_a_zip": lambda dump: dump,
    "truncated": lambda dump: zipped(dump)[:5000],
    "start_missing": lambda dump: zipped(dump)[5000:],
    "bad_checksum": lambda dump: spoiled(zipped(dump)),
    "bad_deflation": lambda dump: spoiled(zipped(dump, zipfile.ZIP_DEFLATED), start=43),
    "bad_model": lambda dump: zipped(dump).replace(b"weights", b"weighty"),
    "no_dump": lambda dump: zipped(dump).replace(b"database.dump", b"database.dumb"),
    "junk_dump": lambda dump: zipped(b"x" * 2000),
    "empty_dump": lambda dump: zipped(b""),
    "truncated_dump": lambda dump: zipped(dump[:-50_000]),
    "bad_rows": lambda dump: zipped(spoiled(dump, start=len(dump) - 50_000)),
}


@pytest.mark.parametrize("damage", DAMAGES)
def test_a_damaged_backup_is_named_and_leaves_nothing(damage, dump, tmp_path, monkeypatch):
    monkeypatch.setenv("VERSEBASE_DB", damage)
    (tmp_path / "damaged.zip").write_bytes(DAMAGES[damage](dump))
    with pytest.raises(UserError, match="It is damaged"):
        restore(Database.named(), tmp_path / "damaged.zip")
    assert_no_trace_of(damage)


def test_a_restore_that_the_server_refuses_leaves_nothing(dump, tmp_path, monkeypatch):
    monkeypatch.setenv("VERSEBASE_DB", "refused")
    file = tmp_path / "corpus.zip"
    file.write_bytes(zipped(dump))
    with pytest.raises(UserError, match=r'(?s)role "departed".*--no-grants'):
        restore(Database.named(), file)
    assert_no_trace_of("refused")
    restore(Database.named(), file, grants=False)
    with Database.named().connect(create=True) as connection:
        assert scalar(connection, "select count(*) from z.mine") == 9000


def test_a_failed_restore_keeps_the_database_and_models_that_were_there(db, dump, tmp_path):
    (Database.named().folder("models") / "year.skops").write_bytes(b"mine")
    (tmp_path / "corpus.zip").write_bytes(zipped(dump))
    with pytest.raises(UserError, match="departed"):
        restore(Database.named(), tmp_path / "corpus.zip")
    assert scalar(db, "select count(*) from raw.records") == 0
    assert [file.name for file in Database.named().folder("models").iterdir()] == ["year.skops"]


def test_a_draft_is_cleared_once_its_backup_is_killed_and_not_before(db, cli, tmp_path):
    mine = tmp_path / ".versebase-mine"
    mine.mkdir()
    for name in ("backup", "notes"):
        (mine / name).touch()
    with db.transaction():
        db.execute("lock table raw.records")  # holds pg_dump in the middle of its work
        command = [sys.executable, "-m", "versebase", "db", "backup", tmp_path / "corpus.zip"]
        with subprocess.Popen(command) as backup:
            try:
                while not (drafts := set(tmp_path.glob(".*/backup")) - {mine / "backup"}):
                    assert backup.poll() is None
                    time.sleep(0.02)
                cli("db", "backup", tmp_path / "other.zip", "--db", "migrated")
                assert drafts.pop().exists()
            finally:
                backup.kill()
    cli("db", "backup", tmp_path / "corpus.zip")
    assert {file.name for file in tmp_path.iterdir()} == {mine.name, "corpus.zip", "other.zip"}


def test_a_backup_restores_onto_the_oldest_server(built_db, shared_server, cli, tmp_path):
    lines = "\nSET transaction_timeout = 0;\n"
    built_db.execute(f"create function mine() returns text language sql as $$select '{lines}'$$")
    cli("db", "backup", tmp_path / "corpus.zip")
    owner = shared_server.new_role()
    database = shared_server.new_database(owner)
    environment = shared_server.environment(owner, database)
    cli("db", "restore", tmp_path / "corpus.zip", env=environment)
    with shared_server.connect(database) as restored:
        restored.execute("set timezone = 'UTC'")
        assert snapshot(restored, exact=True) == snapshot(built_db, exact=True)
        assert scalar(restored, "select mine()") == lines
    assert "up to date" in cli("status", env=environment).stdout


@pytest.mark.parametrize(
    "mine", ["view raw.mine as select", "function ml.mine() returns int return 1", "type ml.mine"]
)
def test_a_restore_drops_nothing_of_the_users(db, tmp_path, mine):
    back_up(Database.named(), tmp_path / "corpus.zip")
    db.execute(f"create {mine}")
    with pytest.raises(UserError, match="never overwrites"):
        restore(Database.named(), tmp_path / "corpus.zip")


def test_the_first_releases_backup_restores_into_a_later_schema(
    shared_server, cli, tmp_path, monkeypatch
):
    monkeypatch.setenv("VERSEBASE_DB", "released")
    migrations.upgrade(lambda: Database.named().connect_unmigrated(create=True), "0008")
    with Database.named().connect_unmigrated(create=True) as released:
        released.execute("create table mine as select 7")
    back_up(Database.named(), tmp_path / "corpus.zip")
    database = shared_server.new_database()
    environment = shared_server.environment("admin", database)
    cli("db", "start", env=environment)
    with shared_server.connect(database) as restored:
        assert scalar(restored, "select to_regclass('raw.in_force')")
        cli("db", "restore", tmp_path / "corpus.zip", env=environment)
        assert scalar(restored, "table mine") == 7
        assert migrations.is_current(restored)
