"""The history of imports and edits, and how an edit is added to it."""

import contextlib
import datetime
from collections.abc import Iterator
from typing import Any, NamedTuple

from psycopg import sql

from lyricsdb import freshness
from lyricsdb.bulk import column_list
from lyricsdb.connection import Connection, exclusive, scalar
from lyricsdb.errors import UserError
from lyricsdb.songs.linking import link_songs
from lyricsdb.songs.records import IMPORTING, correcting

_NEXT_ID = "select nextval(pg_get_serial_sequence('raw.imports', 'import_id'))"
_HISTORY = """
    with editions as (
        select files.import_id, max(earlier.import_id) as earlier_id
        from raw.files
        join raw.files as earlier
            on earlier.first_file_id = files.first_file_id and earlier.import_id < files.import_id
        group by 1
    )
    select
        import_id, started_at, 'import',
        path || ': ' || concat_ws(
            ', ',
            added_count || ' added',
            nullif(changed_count, 0) || ' changed',
            nullif(withdrawn_count, 0) || ' withdrawn',
            nullif(known_count, 0) || ' already there',
            nullif(rejected_count, 0) || ' rejected',
            case when finished_at is null then 'not finished' end,
            'an edition of ' || earlier_id
        ),
        is_undone
    from raw.imports left join editions using (import_id)
    union all
    select edit_id, made_at, kind, summary, is_undone from raw.edits
    order by 1
"""


class AlreadyDone(UserError):
    """No fault: it is what a command finds that is run again after a kill."""


class Entry(NamedTuple):
    id: int
    time: datetime.datetime
    kind: str
    summary: str
    is_undone: bool


def history(connection: Connection) -> list[Entry]:
    return [Entry(*row) for row in connection.execute(_HISTORY)]


@contextlib.contextmanager
def editing(connection: Connection) -> Iterator[None]:
    """One transaction, in which the songs are up to date with all that was imported."""
    with exclusive(connection, IMPORTING), freshness.rebuilding_marts(connection):
        link_songs(connection)
        with correcting(connection):
            yield


def is_latest(connection: Connection, kind: str, **columns: Any) -> bool:
    """Whether the last edit of all says just this."""
    names = column_list(["kind", *columns])
    query = sql.SQL("select {} from raw.edits order by edit_id desc limit 1").format(names)
    return connection.execute(query).fetchone() == (kind, *columns.values())


def append_edit(connection: Connection, kind: str, summary: str, **columns: Any) -> Entry:
    row = {"edit_id": scalar(connection, _NEXT_ID), "kind": kind, "summary": summary, **columns}
    statement = sql.SQL("insert into raw.edits ({}) values ({}) returning made_at").format(
        column_list(row), sql.SQL(", ").join(sql.Placeholder() * len(row))
    )
    made_at = scalar(connection, statement, list(row.values()))
    if kind != "forget":  # which links them once it has erased
        link_songs(connection)
    return Entry(row["edit_id"], made_at, kind, summary, is_undone=False)
