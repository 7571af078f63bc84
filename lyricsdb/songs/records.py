"""A statement about a song, as a file or a site made it, and how it is stored once."""

import contextlib
import datetime
import functools
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, MutableSequence, Sequence
from typing import Any, NamedTuple

import orjson
import xxhash

from lyricsdb.bulk import copy_rows, text_array
from lyricsdb.cells import GROUPED_BY_COMMAS
from lyricsdb.connection import Connection

# Held by an import, an undo or an erasure, each of which reads what the others write.
IMPORTING = "import"
# The source of every value that a user set, in raw.in_force.
EDIT_SOURCE = "edit"
# Stands for the path of a file that was named after an erased song or artist.
ERASED_PATH = "(forgotten)"

_NUMBER = re.compile(r"-?\d{1,15}(?:[.,]\d+)?(?:[eE][-+]?\d+)?")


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
        plain = [(name.lower(), comparable(str(v))) for name, v in (self.extra or {}).items()]
        plain.sort()
        content = orjson.dumps((self.genres or None, plain, self[:_SCALAR_COUNT]))
        content = content.rstrip(b",null]")  # so that empty fields at the end leave no trace
        return int.from_bytes(xxhash.xxh3_64_digest(content), signed=True)


_SCALAR_COUNT = Record._fields.index("genres")


def comparable(value: str) -> str:
    """Spreadsheets save `true` as `TRUE`, and `0.50` as `0,5`."""
    if value.isdigit():
        return value
    if value[-1:].isdigit() and _NUMBER.fullmatch(value):
        if GROUPED_BY_COMMAS.fullmatch(value):
            return value.replace(",", ".")  # its zeros stay, or 1,000 would be the same as 1
        return repr(float(value.replace(",", "."))).removesuffix(".0")
    return value.lower() if value in ("TRUE", "True", "FALSE", "False") else value


_COLUMNS = ("record_id", "import_id", *Record._fields)
_COPY_TYPES = {
    **dict.fromkeys(_COLUMNS, "text"),
    **dict.fromkeys(("record_id", "import_id", "line"), "int8"),
    **dict.fromkeys(("chart_rank", "playlist_position", "duration_ms"), "int4"),
    **dict.fromkeys(("release_year", "album_year", "chart_year"), "int2"),
    **{name: "float4" for name, kind in Record.__annotations__.items() if kind == float | None},
    "is_instrumental": "bool",
    "chart_date": "date",
    # Sent in their binary form, because psycopg adapts lists and JSON slowly.
    "genres": "bytea",
    "extra": "bytea",
}
_ONE_WRITER = "select pg_advisory_xact_lock(hashtext('versebase.records'))"
_LOOKUPS_A_TURN = 200  # what the server does in the time of one call of `meanwhile`
_JSONB_VERSION = b"\x01"
_text_array = functools.lru_cache(maxsize=2**12)(text_array)


@contextlib.contextmanager
def correcting(connection: Connection) -> Iterator[None]:
    """A transaction in which raw may be changed. Outside one, the database refuses that."""
    with connection.transaction():
        connection.execute(_ONE_WRITER)
        connection.execute("set local versebase.is_correcting = on")
        # A plan made without its values would search a long list of ids item by item.
        connection.execute("set local plan_cache_mode = force_custom_plan")
        yield


def add_records(
    connection: Connection,
    records: Iterable[Record],
    *,
    import_id: int | None = None,
    file_name: str | None = None,
    meanwhile: Callable[[], bool] = lambda: False,
    seen: MutableSequence[int] | None = None,
) -> int:
    """Store the records that are new, all or none, and return how many they were.

    `file_name` stands in for a missing source. It is no part of the id, so a renamed file adds
    nothing. `meanwhile` is as in `copy_rows`. Each record's id, new or not, is added to `seen`.
    """
    new: dict[int, Record] = {}
    seen = [] if seen is None else seen
    for record in records:
        seen.append(record_id := record.record_id)
        new.setdefault(record_id, record)

    def rows() -> Iterator[tuple[object, ...]]:
        for record_id, record in new.items():
            yield (
                record_id,
                import_id,
                record.source or file_name,
                *record[1:-3],
                _text_array(tuple(record.genres)) if record.genres else None,
                _JSONB_VERSION + orjson.dumps(record.extra) if record.extra else None,
                record.line,
            )

    with connection.transaction():
        # With one writer at a time, new rows can be copied straight in: half the work of a merge.
        connection.execute(_ONE_WRITER)
        known = "select record_id from raw.records where record_id = any(%s::int8[])"
        ids = "{" + ",".join(map(str, new)) + "}"
        with connection.pipeline():
            # A prepared plan made for the empty table would go on scanning all of it.
            stored = connection.execute(known, [ids], prepare=False)
            for _ in range(len(new) // _LOOKUPS_A_TURN):
                meanwhile()
        for (record_id,) in stored:
            del new[record_id]
        types = list(_COPY_TYPES.values())
        copy_rows(connection, "raw.records", _COLUMNS, rows(), types=types, meanwhile=meanwhile)
    return len(new)
