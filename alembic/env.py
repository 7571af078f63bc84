"""Runs migrations on the connection handed in, or else on the database that versebase uses."""

import sqlalchemy
from alembic import context

from lyricsdb.database import Database
from lyricsdb.migrations import VERSION_TABLE
from lyricsdb.tables import SCHEMAS, metadata

COMMENTS = sqlalchemy.text(
    "select format('comment on schema %I is %L', nspname, obj_description(oid, 'pg_namespace')) "
    "from pg_namespace where nspname = any(:names)"
)


def is_fixed(name, kind, parents):
    """Leave dbt's schemas, the families' tables and users' tables out of comparisons."""
    if kind == "schema":
        return name in SCHEMAS
    return kind != "table" or parents["schema_qualified_table_name"] in metadata.tables


def transactional_connection():
    connection = Database.named().connect_unmigrated(create=True)
    connection.autocommit = False
    return connection


def migrate(connection):
    context.configure(
        connection=connection,
        target_metadata=metadata,
        include_schemas=True,
        include_name=is_fixed,
        version_table=VERSION_TABLE,
        version_table_schema="public",
    )
    # The first migration comments on our schemas. One that was there before is someone else's.
    is_new = context.get_context().get_current_revision() is None
    restoring = connection.scalars(COMMENTS, {"names": list(SCHEMAS)}).all() if is_new else []
    context.run_migrations()
    for statement in restoring:
        connection.connection.execute(statement)


if given := context.config.attributes.get("connection"):
    migrate(given)
else:
    engine = sqlalchemy.create_engine("postgresql+psycopg://", creator=transactional_connection)
    with engine.begin() as own:
        migrate(own)
