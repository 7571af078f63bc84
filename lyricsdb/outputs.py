"""Writing a report or an export: whole or not at all, and never over a file of another kind."""

import contextlib
import os
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import psycopg

from lyricsdb.connection import Connection
from lyricsdb.errors import UserError

# By this list, `edit forget` names the files that held a song.
_NOTE = """
    insert into ml.outputs (path) values (%s) on conflict (path) do update set written_at = now()
"""


def check_destination(path: Path, kind: str, is_of_the_kind: Callable[[Path], bool]) -> None:
    """A file of another kind could be the very one that the songs were imported from."""
    if not path.parent.is_dir():
        raise UserError(f"The folder {path.parent} does not exist.\nMake it, or choose another.")
    if path.exists() and not is_of_the_kind(path):
        raise UserError(f"{path} exists and is not an earlier {kind}.\nChoose another name.")


@contextlib.contextmanager
def drafting(connection: Connection, path: Path) -> Iterator[Path]:
    """A draft to write. If the block ends well, any files beside it move into place, then it."""
    with tempfile.TemporaryDirectory(prefix=".draft.", dir=path.parent) as folder:
        draft = Path(folder, path.name)
        yield draft
        for companion in sorted(set(draft.parent.iterdir()) - {draft}):
            companion.replace(path.with_name(companion.name))
        draft.replace(path)
    # A reader who may not write to the database still gets the file.
    name = os.fsencode(path.resolve()).decode(errors="replace")
    refusals = psycopg.errors.InsufficientPrivilege, psycopg.errors.ReadOnlySqlTransaction
    with contextlib.suppress(*refusals), connection.transaction():
        connection.execute(_NOTE, [name])
