"""A song whose row was damaged is not a song that the file lacks."""

import re

from etl.editions.rows import Row
from lyricsdb.hashing import hash_id
from lyricsdb.songs.forgotten import pieces

# Bytes that were not text are stored as escapes, so only ASCII letters can be compared.
_NOT_COMPARED = re.compile(r"\\u[0-9a-f]{4}|[^a-z0-9]")
_READ_CHARACTERS = 2_000


def traces(text: str) -> list[int]:
    found = pieces(text[:_READ_CHARACTERS].lower())
    return [hash_id("trace", _NOT_COMPARED.sub("", piece)) for piece in found]


def is_spared(row: Row, spared: set[int]) -> bool:
    if not spared:
        return False
    record = row.record
    name = record.title or record.external_id or record.artist or ""
    openings = [trace for text in (name, record.lyrics or "") for trace in traces(text)[:1]]
    return not spared.isdisjoint((row.record_id, *openings))
