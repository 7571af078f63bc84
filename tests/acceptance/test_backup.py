import pytest

from lyricsdb.backup import back_up, restore
from lyricsdb.connection import connect, database_folder, scalar
from lyricsdb.errors import UserError
from lyricsdb.freshness import staleness
from tests.acceptance.snapshots import snapshot


def test_a_backup_round_trips_rows_views_grants_and_models(built_db, cli, tmp_path, monkeypatch):
    built_db.execute("create view mine as select title from marts.songs")
    built_db.execute("grant select on mine to pg_monitor")
    (database_folder("models") / "genre.skops").write_bytes(b"weights")
    cli("db", "backup", tmp_path / "corpus.zip")
    monkeypatch.setenv("VERSEBASE_DB", "restored")
    connect().close()  # as any earlier command would have done
    cli("db", "restore", tmp_path / "corpus.zip")
    with connect() as restored:
        assert snapshot(restored, exact=True) == snapshot(built_db, exact=True)
        assert scalar(restored, "select count(*) from mine") == 99
        assert scalar(restored, "select has_table_privilege('pg_monitor', 'mine', 'select')")
        assert staleness(restored) is None
    assert (database_folder("models") / "genre.skops").read_bytes() == b"weights"


def test_nothing_is_overwritten_and_a_damaged_file_is_refused(db, tmp_path):
    file = tmp_path / "corpus.zip"
    back_up(file)
    with pytest.raises(UserError, match="exists"):
        back_up(file)
    db.execute("create table mine as select 1")
    with pytest.raises(UserError, match="never overwrites"):
        restore(file)
    file.write_bytes(file.read_bytes()[:-200])
    with pytest.raises(UserError, match="damaged"):
        restore(file)
