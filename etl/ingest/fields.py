"""How the cell of each field is read: names, ids and genres here, numbers in `values`."""

import ast
import contextlib
import functools
import unicodedata
from collections.abc import Callable
from typing import Any

from etl.ingest import values
from etl.ingest.layouts import ACOUSTIC_SHARES
from etl.ingest.rows import (
    MAX_LABEL_CHARACTERS,
    MAX_NAME_CHARACTERS,
    storable,
)
from lyricsdb.songs.keys import without_spotify_prefix

GENRE_LEVELS = {
    "genre": "song",
    "album_genre": "album",
    "artist_genre": "artist",
    "playlist_genre": "playlist",
}
_MOST_GENRE_WORDS = 6


class UnusableError(Exception):
    """The row cannot be a record."""


def _name(cell: str) -> str:
    if len(cell) > MAX_NAME_CHARACTERS:
        raise UnusableError(f"a name in it is longer than {MAX_NAME_CHARACTERS:,} characters")
    return " ".join((cell if cell.isascii() else _mended(cell)).split())


@functools.lru_cache(maxsize=2**12)
def _mended(name: str) -> str:
    """A name that a spreadsheet once opened as cp1252 (`InÃ¨s`) must still join its song."""
    import ftfy

    return unicodedata.normalize("NFC", ftfy.fix_encoding(name))


def _artist(cell: str) -> str:
    name = _name(cell)
    if name.startswith(("['", '["')):  # a list, as pandas saves one
        with contextlib.suppress(SyntaxError, ValueError, TypeError):
            return _name(storable("; ".join(ast.literal_eval(cell))))
    return name


@functools.lru_cache(maxsize=2**10)
def _genres(cell: str) -> tuple[str, ...] | None:
    if len(cell) > MAX_NAME_CHARACTERS:
        raise ValueError(cell)
    labels = values.labels(cell if cell.isascii() else _mended(cell))
    # A longer one is no genre but some other column's text, which the report would print.
    if len(cell) > 2 * _MOST_GENRE_WORDS and any(
        len(label) > MAX_LABEL_CHARACTERS or len(label.split()) > _MOST_GENRE_WORDS or "\n" in label
        for label in labels or ()
    ):
        raise ValueError(cell)
    return labels


def _external_id(cell: str) -> str:
    if cell.isalnum() and cell.isascii() and len(cell) <= MAX_NAME_CHARACTERS:
        return cell
    return _name(without_spotify_prefix(cell))


_PARSERS: dict[str, Callable[[str], Any]] = {
    "artist": _artist,
    "lyrics": str,
    "url": str,
    "external_id": _external_id,
    "playlist_id": _external_id,
    "is_instrumental": values.boolean,
    **dict.fromkeys(GENRE_LEVELS, _genres),
    **dict.fromkeys(("year", "album_year", "chart_year"), values.year),
    "rank": functools.partial(values.whole, low=1, high=10_000),
    "playlist_position": values.whole,
    **dict.fromkeys(ACOUSTIC_SHARES, values.share),
    "tempo": values.tempo,
    "loudness": values.loudness,
    "duration_ms": values.milliseconds,
    "duration": values.duration,
}


def parser_of(field: str) -> Callable[[str], Any]:
    return _PARSERS.get(field, _name)
