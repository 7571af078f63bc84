"""Bringing a database to this release's schema."""

import functools
from collections.abc import Callable

import psycopg

from lyricsdb import settings
from lyricsdb.connection import Connection, scalar
from lyricsdb.errors import UserError
from lyricsdb.ownership import refuse_others

# Not Alembic's default name: the database may also hold another program's migrations.
VERSION_TABLE = "versebase_schema_version"
# A user's view on what a migration alters, or another program's table under one of our names.
_IN_THE_WAY = (
    psycopg.errors.DependentObjectsStillExist,
    psycopg.errors.DuplicateTable,
    psycopg.errors.FeatureNotSupported,
)


@functools.cache
def revisions() -> list[str]:
    """Oldest first. Read from the file names, so that most commands never import Alembic."""
    files = (settings.bundled("alembic") / "versions").glob("[0-9]*.py")
    return sorted(file.name.partition("_")[0] for file in files)


def is_current(connection: Connection) -> bool:
    try:
        row = connection.execute(f"select version_num from public.{VERSION_TABLE}").fetchone()
    except psycopg.errors.UndefinedTable:
        return False
    if row and row[0] not in revisions():
        raise UserError(
            f"A newer release of versebase wrote this database (schema {row[0]}; this release "
            f"knows up to {revisions()[-1]}).\nUpgrade versebase, or choose another with --db."
        )
    return row is not None and row[0] == revisions()[-1]


def _refuse_taken_names(connection: Connection) -> None:
    """In a database that is new to us, name all that is in the way, and not only the first."""
    from lyricsdb.tables import metadata

    if not scalar(connection, "select to_regclass(%s)", [f"public.{VERSION_TABLE}"]):
        names = list(metadata.tables)
        for table in metadata.tables.values():
            indexes = [table.primary_key.name, *(index.name for index in table.indexes)]
            names += (f"{table.schema}.{index}" for index in indexes)
        refuse_others(connection, names)


def upgrade(open_connection: Callable[[], Connection], to: str = "head") -> None:
    """Apply the missing migrations, all in one transaction."""
    import sqlalchemy
    from alembic import command
    from alembic.config import Config

    def transactional() -> Connection:
        connection = open_connection()
        connection.autocommit = False
        return connection

    with open_connection() as plain:
        _refuse_taken_names(plain)
    config = Config()
    config.set_main_option("script_location", str(settings.bundled("alembic")).replace("%", "%%"))
    engine = sqlalchemy.create_engine(
        "postgresql+psycopg://", creator=transactional, poolclass=sqlalchemy.NullPool
    )
    try:
        with engine.begin() as connection:
            config.attributes["connection"] = connection
            command.upgrade(config, to)
    except sqlalchemy.exc.DBAPIError as error:
        if not isinstance(error.orig, _IN_THE_WAY):
            raise
        cause = error.orig.diag.message_detail or error.orig.diag.message_primary or ""
        raise UserError(
            f"The database cannot be migrated, and is unchanged: {'; '.join(cause.splitlines())}.\n"
            "Drop or rename that with psql, or choose another database with --db."
        ) from error
