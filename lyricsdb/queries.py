"""Explaining an error in SQL that a user wrote."""

import contextlib
from collections.abc import Iterator

import psycopg

from lyricsdb.connection import Connection
from lyricsdb.database import Database
from lyricsdb.errors import UserError
from lyricsdb.privileges import missing_privilege


@contextlib.contextmanager
def explaining_sql_errors(connection: Connection) -> Iterator[None]:
    try:
        yield
    except psycopg.OperationalError:
        raise
    except psycopg.Error as error:
        cause = error.diag.message_primary or str(error)
        if isinstance(error, psycopg.errors.InsufficientPrivilege) and (
            missing := missing_privilege(Database.of(connection), cause)
        ):
            raise UserError(missing) from error
        step = error.diag.message_hint or "Correct the query."
        if isinstance(error, psycopg.errors.UndefinedTable):
            step = "Check its name and --db. `versebase run FILE` builds the marts."
        raise UserError(f"PostgreSQL says: {cause}.\n{step}") from error
