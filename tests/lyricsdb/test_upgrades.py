"""What the first release stored opens, whole, in this one and in a later one."""

import re
import shutil

import pytest
from psycopg import sql

from lyricsdb import migrations, settings
from lyricsdb.database import Database
from lyricsdb.errors import UserError
from lyricsdb.tables import SCHEMAS

FIRST_RELEASED_SCHEMA = "0008"
SAMPLES = {
    "ARRAY": "{1,2}",
    "boolean": "true",
    "date": "2001-02-03",
    "jsonb": '{"é": [1]}',
    "real": "0.25",
    "text": "it's 紙",
    "timestamp with time zone": "2001-02-03 04:05+00",
}


def fill(connection):
    """Put a row with no NULLs in every table. Returns each table's columns."""
    columns = {}
    for *table, column, type_ in connection.execute(
        "select table_schema, table_name, column_name, data_type from information_schema.columns "
        "where table_schema = any(%s)",
        [list(SCHEMAS)],
    ):
        columns.setdefault(".".join(table), {})[column] = SAMPLES.get(type_, "1")
    for table, check in connection.execute(
        "select conrelid::regclass::text, pg_get_constraintdef(oid) from pg_constraint "
        "where contype = 'c' and conrelid <> 0"
    ):
        if listed := re.search(r"(\w+) = ANY \(ARRAY\['(\w+)'", check):
            columns[table][listed[1]] = listed[2]
    connection.execute("set session_replication_role = replica")  # any order, despite foreign keys
    for table, row in columns.items():
        statement = sql.SQL(f"insert into {table} ({{}}) overriding system value values ({{}})")
        names, values = map(sql.Identifier, row), map(sql.Literal, row.values())
        connection.execute(statement.format(sql.SQL(",").join(names), sql.SQL(",").join(values)))
    return columns


def rows(connection, columns):
    return {
        table: connection.execute(
            sql.SQL(f"select {{}} from {table}").format(sql.SQL(",").join(map(sql.Identifier, row)))
        ).fetchall()
        for table, row in columns.items()
    }


@pytest.fixture
def first_release(request, monkeypatch):
    monkeypatch.setenv("VERSEBASE_DB", request.node.name[-40:])
    migrations.upgrade(
        lambda: Database.named().connect_unmigrated(create=True), FIRST_RELEASED_SCHEMA
    )
    with Database.named().connect_unmigrated(create=True) as connection:
        connection.execute("create view mine as select album from raw.records")
        yield connection, fill(connection)


@pytest.fixture
def later_release(tmp_path, monkeypatch):
    """Installs one more migration, which runs the given statement."""
    folder = shutil.copytree(settings.bundled("alembic"), tmp_path / "alembic")
    head = migrations.revisions()[-1]

    def install(statement):
        (folder / "versions" / "9000_later.py").write_text(
            f"from alembic import op\nrevision, down_revision = '9000', {head!r}\n"
            f"def upgrade(): op.execute({statement!r})"
        )
        monkeypatch.setattr(settings, "bundled", tmp_path.joinpath)
        migrations.revisions.cache_clear()

    yield install
    migrations.revisions.cache_clear()


def test_every_row_and_view_survives_migration(first_release, later_release):
    connection, columns = first_release
    before = rows(connection, columns)
    later_release("alter table raw.records add column mood text")
    with Database.named().connect(create=True) as migrated:
        assert rows(migrated, columns) == before
        assert migrated.execute("select mood from raw.records").fetchall() == [(None,)]
        assert migrated.execute("select * from mine").fetchall() == [(SAMPLES["text"],)]


def test_a_migration_stops_at_a_users_view_and_names_it(first_release, later_release):
    connection, columns = first_release
    before = rows(connection, columns)
    later_release("delete from ml.skips; alter table raw.records drop column album")
    with pytest.raises(UserError, match="view mine depends on column album"):
        Database.named().connect(create=True)
    assert rows(connection, columns) == before


@pytest.mark.parametrize(("rule", "stored"), [("thesis", [("thesis_rule", True)]), ("default", [])])
def test_the_rule_that_chose_the_lyrics_becomes_a_setting(rule, stored):
    database = Database(f"by_{rule}_rule")
    migrations.upgrade(lambda: database.connect_unmigrated(create=True), FIRST_RELEASED_SCHEMA)
    with database.connect_unmigrated() as released:
        fill(released)
        released.execute("update lyrics.choices set rule = %s", [f"{rule} rule, cleaner 3"])
    with database.connect() as migrated:
        assert migrated.execute("select * from lyrics.settings").fetchall() == stored
