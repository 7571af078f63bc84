import socket

import pytest
import sqlalchemy

from lyricsdb.database import Database
from lyricsdb.errors import UserError
from lyricsdb.tables import SCHEMAS, metadata

DESCRIPTION = """
    select relnamespace::regnamespace::text, relname, obj_description(pg_class.oid),
        array(
            select concat_ws(' ', attname, format_type(atttypid, atttypmod), attnotnull,
                attidentity, pg_get_expr(adbin, adrelid), col_description(attrelid, attnum))
            from pg_attribute left join pg_attrdef on (adrelid, adnum) = (attrelid, attnum)
            where attrelid = pg_class.oid and attnum > 0 order by attname
        ),
        array(
            select pg_get_constraintdef(oid) from pg_constraint
            where conrelid = pg_class.oid order by 1
        ),
        array(select pg_get_indexdef(indexrelid) from pg_index where indrelid = pg_class.oid
              order by 1)
    from pg_class where relkind = 'r' and relnamespace::regnamespace::text = any(%s)
    order by 1, 2
"""


def test_migrations_build_the_declared_tables(db):
    engine = sqlalchemy.create_engine(
        "postgresql+psycopg://",
        creator=lambda: Database.named("declared").connect_unmigrated(create=True),
        poolclass=sqlalchemy.NullPool,
    )
    with engine.begin() as connection:
        for schema in SCHEMAS:
            connection.execute(sqlalchemy.schema.CreateSchema(schema))
        metadata.create_all(connection)
    with Database.named("declared").connect_unmigrated(create=True) as declared:
        expected = declared.execute(DESCRIPTION, [list(SCHEMAS)]).fetchall()
    assert len(expected) == len(metadata.tables)
    assert db.execute(DESCRIPTION, [list(SCHEMAS)]).fetchall() == expected


def test_a_database_from_a_newer_release_is_refused(db):
    db.execute("update versebase_schema_version set version_num = '9999'")
    with pytest.raises(UserError, match=r"newer release .*\nUpgrade versebase"):
        Database.named().connect(create=True)


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://ada:hunter2@127.0.0.1:{}/songs",
        "postgresql+psycopg://ada:hunter2@127.0.0.1:{}/songs",
        "postgresql://ada:x@hunter2@127.0.0.1:{}/songs",
        "postgresql://ada:hunter2%zz@127.0.0.1:{}/songs",
        "mysql://ada:hunter2@127.0.0.1:{}/songs",
    ],
)
def test_a_bad_url_is_explained_without_its_password(monkeypatch, url):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("VERSEBASE_DATABASE_URL", url.format(closed.getsockname()[1]))
        with pytest.raises(UserError, match="VERSEBASE_DATABASE_URL") as caught:
            Database.named().connect(create=True)
    assert "hunter2" not in str(caught.value)
    assert len(str(caught.value).splitlines()) == 2
