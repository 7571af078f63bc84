"""Bringing a database to this release's schema."""

import functools
from collections.abc import Callable
from typing import Any

import psycopg

from lyricsdb import settings
from lyricsdb.errors import UserError

# Not Alembic's default name: the database may also hold another program's migrations.
VERSION_TABLE = "versebase_schema_version"


@functools.cache
def revisions() -> list[str]:
    """Oldest first. Read from the file names, so that most commands never import Alembic."""
    files = (settings.bundled("alembic") / "versions").glob("[0-9]*.py")
    return sorted(file.name.partition("_")[0] for file in files)


def is_current(connection: psycopg.Connection[Any]) -> bool:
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


def upgrade(open_connection: Callable[[], psycopg.Connection[Any]], to: str = "head") -> None:
    """Apply the missing migrations, all in one transaction."""
    import sqlalchemy
    from alembic import command
    from alembic.config import Config

    def transactional() -> psycopg.Connection[Any]:
        connection = open_connection()
        connection.autocommit = False
        return connection

    config = Config()
    config.set_main_option("script_location", str(settings.bundled("alembic")).replace("%", "%%"))
    engine = sqlalchemy.create_engine(
        "postgresql+psycopg://", creator=transactional, poolclass=sqlalchemy.NullPool
    )
    with engine.begin() as connection:
        config.attributes["connection"] = connection
        command.upgrade(config, to)
