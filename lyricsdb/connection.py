"""An open connection, and the locks by which commands take turns on it."""

import contextlib
from collections.abc import Iterator
from typing import Any

import psycopg
from psycopg import sql

from lyricsdb.process.terminal import note

Connection = psycopg.Connection[tuple[Any, ...]]


def scalar(connection: Connection, query: str | sql.Composed, values: Any = None) -> Any:
    """The first value of the first row; None if there is no row."""
    row = connection.execute(query, values).fetchone()
    return row[0] if row else None


def scalars(connection: Connection, query: str, values: Any = None) -> list[Any]:
    """The first value of every row."""
    return [row[0] for row in connection.execute(query, values)]


@contextlib.contextmanager
def _locked(connection: Connection, work: str, mode: str) -> Iterator[None]:
    key = [f"versebase.{work}"]
    if not scalar(connection, f"select pg_try_advisory_lock{mode}(hashtext(%s))", key):
        note(f"Waiting for another command's {work} to finish.")
        connection.execute(f"select pg_advisory_lock{mode}(hashtext(%s))", key)
    try:
        yield
    finally:
        # The lock ends with the session, so a broken connection needs no unlocking.
        with contextlib.suppress(psycopg.Error):
            connection.execute(f"select pg_advisory_unlock{mode}(hashtext(%s))", key)


def exclusive(connection: Connection, work: str) -> contextlib.AbstractContextManager[None]:
    """Let one command at a time do this kind of work in the database. The others wait."""
    return _locked(connection, work, "")


def shared(connection: Connection, work: str) -> contextlib.AbstractContextManager[None]:
    """Any number of commands may hold this together, but none while one holds it exclusively."""
    return _locked(connection, work, "_shared")
