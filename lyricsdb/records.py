"""A statement about a song, as a file or a site made it, and how it is stored once."""

import datetime
import functools
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import orjson

from lyricsdb.bulk import copy_rows
from lyricsdb.connection import Connection, scalar
from lyricsdb.hashing import hash_id

_NUMBER = re.compile(r"-?\d{1,15}(?:[.,]\d+)?(?:e[-+]?\d+)?")


class Record(NamedTuple):
    """A row of `raw.records`, whose comments describe the fields. Text holds no NUL.

    Add new fields at the end of the content, so that stored records keep their ids.
    """

    source: str | None = None
    external_id: str | None = None
    artist: str | None = None
    title: str | None = None
    album: str | None = None
    url: str | None = None
    lyrics: str | None = None
    is_instrumental: bool | None = None
    genre_level: str | None = None
    release_year: int | None = None
    album_year: int | None = None
    chart: str | None = None
    chart_year: int | None = None
    chart_date: datetime.date | None = None
    chart_rank: int | None = None
    playlist: str | None = None
    playlist_owner: str | None = None
    playlist_external_id: str | None = None
    playlist_position: int | None = None
    danceability: float | None = None
    energy: float | None = None
    speechiness: float | None = None
    liveness: float | None = None
    acousticness: float | None = None
    valence: float | None = None
    tempo: float | None = None
    duration_ms: int | None = None
    loudness: float | None = None
    instrumentalness: float | None = None
    genres: Sequence[str] | None = None
    extra: Mapping[str, Any] | None = None
    line: int | None = None

    @property
    def record_id(self) -> int:
        """A hash of what is said, whatever the line, the column order or the number format."""
        parts = [f"{place} {value}" for place, value in enumerate(self[:-3]) if value is not None]
        parts += self.genres or ()
        if self.extra:
            parts += sorted(
                f"{name.lower()}={_plain_value(str(value))}" for name, value in self.extra.items()
            )
        return hash_id(*parts)


@functools.lru_cache(maxsize=256)
def _plain_value(value: str) -> str:
    """Spreadsheets save `true` as `TRUE`, and `0.50` as `0,5`."""
    plain = value.lower()
    if plain in ("true", "false"):
        return plain
    return str(float(plain.replace(",", "."))) if _NUMBER.fullmatch(plain) else value


_COLUMNS = ("record_id", "import_id", *Record._fields)


def add_records(
    connection: Connection,
    records: Iterable[Record],
    *,
    import_id: int | None = None,
    file_name: str | None = None,
) -> int:
    """Store the records that are new, all or none, and return how many they were.

    `file_name` stands in for a missing source. It is no part of the id, so a renamed file adds
    nothing.
    """
    new: dict[int, Record] = {}
    for record in records:
        new.setdefault(record.record_id, record)
    with connection.transaction():
        # With one writer at a time, new rows can be copied straight in: half the work of a merge.
        connection.execute("select pg_advisory_xact_lock(hashtext('versebase.records'))")
        known = "select array(select record_id from raw.records where record_id = any(%s::int8[]))"
        for record_id in scalar(connection, known, ["{" + ",".join(map(str, new)) + "}"]):
            del new[record_id]
        rows = (
            (
                record_id,
                import_id,
                record.source or file_name,
                *record[1:-3],
                list(record.genres) if record.genres else None,
                orjson.dumps(record.extra).decode() if record.extra else None,
                record.line,
            )
            for record_id, record in new.items()
        )
        copy_rows(connection, "raw.records", _COLUMNS, rows)
    return len(new)
