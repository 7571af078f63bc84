"""The list of reports and exports, by which `edit forget` names those that held a song."""

import contextlib
import os
from pathlib import Path

import psycopg

from lyricsdb.connection import Connection

_NOTE = """
    insert into ml.outputs (path) values (%s) on conflict (path) do update set written_at = now()
"""


def note_output(connection: Connection, path: Path) -> None:
    """A reader who may not write to the database still gets the file."""
    name = os.fsencode(path.resolve()).decode(errors="replace")
    refusals = psycopg.errors.InsufficientPrivilege, psycopg.errors.ReadOnlySqlTransaction
    with contextlib.suppress(*refusals), connection.transaction():
        connection.execute(_NOTE, [name])
