"""The saved models, reports and exports that were made while a song was there."""

import datetime
from collections.abc import Sequence
from pathlib import Path

from etl.editions.rows import Row
from lyricsdb.connection import Connection, scalar, scalars
from lyricsdb.database import Database

_MODELS = """
    select file, task, run_id from ml.models join ml.runs using (run_id)
    where exists (
            select from ml.folds where run_id = models.run_id and song_ids && %(songs)s::int8[]
        )
        -- It learns from every song, also from those that it is not tested on.
        or task = 'playlist' and saved_at > %(since)s
    order by run_id
"""
_FORMER_IDS = "select old_song_id from lyrics.song_aliases where song_id = any(%s::int8[])"
_LIVE_IDS = "select song_id from lyrics.songs where song_id = any(%s::int8[])"


def former_ids(connection: Connection, song_ids: Sequence[int], rows: Sequence[Row]) -> list[int]:
    """The songs' ids, and those that they had before a correction."""
    former = {*scalars(connection, _FORMER_IDS, [song_ids]), *(row.name_id for row in rows)}
    return sorted({*song_ids, *former.difference(scalars(connection, _LIVE_IDS, [list(former)]))})


def files_that_saw(
    connection: Connection, song_ids: Sequence[int], rows: Sequence[Row]
) -> list[str]:
    first = "select min(added_at) from raw.records where record_id = any(%s::int8[])"
    since: datetime.datetime = scalar(connection, first, [[row.record_id for row in rows]])
    found = []
    wanted = {"songs": former_ids(connection, song_ids, rows), "since": since}
    for file, task, run_id in connection.execute(_MODELS, wanted):
        if (path := Database.of(connection).folder("models") / file).exists():
            found.append(f"{path} (the {task} model of run {run_id})")
    outputs = scalars(connection, "select path from ml.outputs where written_at > %s", [since])
    paths = set(map(Path, outputs))
    # Schema 0008 kept no list, so the usual report is judged by its date.
    reports = Database.of(connection).folder("reports").glob("*.html")
    paths.update(path for path in reports if path.stat().st_mtime > since.timestamp())
    return found + [str(path) for path in sorted(paths) if path.exists()]
