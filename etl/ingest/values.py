"""Reading the value of each field from its cell, as people and spreadsheets write it.

Each function raises ValueError where it would have to guess.
"""

import ast
import contextlib
import datetime
import functools
import re
import unicodedata
from collections.abc import Callable, Iterable
from typing import Any

from dateutil import parser as date_parser

from etl.ingest.layouts import ACOUSTIC_SHARES, GENRE_LEVELS
from etl.ingest.rows import MAX_LABEL_CHARACTERS, MAX_NAME_CHARACTERS, storable
from lyricsdb import cells
from lyricsdb.songs.keys import without_spotify_prefix

# Titles are never read so. In a column of the user's own, "none" and "Nat" may be classes.
MISSING = cells.NO_VALUE | {"nat", "none"}

_MOST_GENRE_WORDS = 6
_GROUPED = re.compile(r"\d{1,3}(?:[,. '’]\d{3})+")
_YEAR = re.compile(r"(?<!\d)(?:1\d{3}|20\d\d)(?!\d|'?s)")
_DAY_SERIAL = re.compile(r"[1-7]\d{4}(?:[.,]\d+)?")
_COMPACT_DATE = re.compile(r"(?:19|20)\d\d[01]\d[0-3]\d")
_YEAR_LAST = re.compile(r"(\d\d?)[/-](\d\d?)[/-]\d{4}")
_CLOCK = re.compile(r"(?:(\d{1,2}):)?(\d{1,3}):([0-5]\d(?:\.\d+)?)")
_SPREADSHEET_EPOCH = datetime.date(1899, 12, 30)
_BOOLEANS = dict.fromkeys(("true", "t", "yes", "y", "1", "1.0", "wahr", "vrai"), True) | (
    dict.fromkeys(("false", "f", "no", "n", "0", "0.0", "falsch", "faux"), False)
)


def number(cell: str, low: float = -1e300, high: float = 1e300) -> float:
    """For measures such as tempo, where 120,005 and 120.005 both lie near 120."""
    try:
        value = float(cell)
    except ValueError:
        value = cells.number(cell, decimal_comma="." not in cell)
    if not low <= value <= high:
        raise ValueError(cell)
    return value


def whole(cell: str, low: int = 0, high: int = 2**31 - 1) -> int:
    plain = cells.normalised(cell).removeprefix("#")
    value = number(re.sub(r"\D", "", plain) if _GROUPED.fullmatch(plain) else plain, low, high)
    if not value.is_integer():
        raise ValueError(cell)
    return int(value)


def share(cell: str, scale: int = 1) -> float:
    if scale == 1 or cell.endswith("%"):
        return number(cell, 0, 1)
    return round(number(cell, 0, scale) / scale, 12)


def tempo(cell: str) -> float | None:
    # Spotify writes 0 where it found no beat.
    return number(cell.lower().removesuffix("bpm"), 0, 1000) or None


def loudness(cell: str) -> float:
    return number(cell.lower().removesuffix("db"), -200, 50)


def milliseconds(cell: str) -> int | None:
    plain = cells.normalised(cell).removesuffix("ms").strip()
    value = whole(plain) if _GROUPED.fullmatch(plain) else round(number(plain, 0, 2**31 - 1))
    return value or None


def duration(cell: str) -> int | None:
    """Milliseconds from `3:45`, or from a number whose size shows its unit."""
    if clock := _CLOCK.fullmatch(cell):
        hours, minutes, seconds = (float(part or 0) for part in clock.groups())
        if hours and not seconds:
            raise ValueError(cell)  # a spreadsheet takes 3:45 for the time of day 03:45:00
        return round(((hours * 60 + minutes) * 60 + seconds) * 1000) or None
    value = number(cell, 0, 2**31 - 1)
    if 0 < value < 20:
        raise ValueError(cell)  # minutes, most likely, but 3.45 may be 3:45 or 3:27
    return round(value if value >= 10_000 else value * 1000) or None


def boolean(cell: str) -> bool:
    if cell.lower() not in _BOOLEANS:
        raise ValueError(cell)
    return _BOOLEANS[cell.lower()]


@functools.lru_cache(maxsize=2**14)
def year(cell: str) -> int | None:
    """The year of a date in any spelling, which needs no choice between day and month."""
    plain = cells.normalised(cell)
    if not plain.strip("0-."):
        return None
    if _DAY_SERIAL.fullmatch(plain) or _COMPACT_DATE.fullmatch(plain):
        return date(plain).year
    years = set(_YEAR.findall(plain))
    if len(years) == 1:
        return int(years.pop())
    return whole(plain, 1000, 2099)


def date_order(column: Iterable[str]) -> str | None:
    """The order that a column shows by a day past the 12th; None if it shows neither or both."""
    dates = filter(None, map(_YEAR_LAST.match, column))
    shown = {
        order
        for date in dates
        for order, day in (("dmy", date[1]), ("mdy", date[2]))
        if int(day) > 12
    }
    return shown.pop() if len(shown) == 1 else None


class AmbiguousDateError(Exception):
    """Day and month could be either way round."""


@functools.lru_cache(maxsize=2**14)
def date(cell: str, order: str | None = None) -> datetime.date:
    plain = cells.normalised(cell)
    if _DAY_SERIAL.fullmatch(plain):
        return _SPREADSHEET_EPOCH + datetime.timedelta(int(plain[:5]))
    if not (_YEAR.search(plain) or _COMPACT_DATE.fullmatch(plain)):
        raise ValueError(cell)
    orders = {"dmy": [True], "mdy": [False]}.get(order or "", [True, False])
    if plain[:4].isdigit():
        orders = [False]
    elif re.fullmatch(r"\d\d?\.\d\d?\.\d{4}", plain) and not order:
        orders = [True]  # no country puts dots after a leading month

    def parse(day_first: bool, default: int) -> datetime.date:
        missing = datetime.datetime(2000, default, default)
        try:
            return date_parser.parse(
                plain, default=missing, dayfirst=day_first, ignoretz=True
            ).date()
        except ArithmeticError as error:
            raise ValueError(cell) from error

    if parse(orders[0], 1) != parse(orders[0], 2):
        raise ValueError(cell)  # it lacks a day or a month
    readings = {parse(day_first, 1) for day_first in orders}
    if len(readings) > 1:
        raise AmbiguousDateError(cell)
    return readings.pop()


@functools.lru_cache(maxsize=2**10)
def labels(cell: str) -> tuple[str, ...] | None:
    """The labels of a cell such as `pop; soul` or `['pop', 'soul']`. A slash parts nothing."""
    is_list = cell[0] + cell[-1] in ("[]", "{}")
    parts = (part.strip() for part in re.split(r"[;|]|,(?! ?&)", cell[1:-1] if is_list else cell))
    found = (part.strip("'\"") if is_list else part for part in parts)
    return tuple(dict.fromkeys(filter(None, found))) or None


class UnusableError(Exception):
    """The row cannot be a record."""


def name(cell: str) -> str:
    if len(cell) > MAX_NAME_CHARACTERS:
        raise UnusableError(f"a name in it is longer than {MAX_NAME_CHARACTERS:,} characters")
    return " ".join((cell if cell.isascii() else _mended(cell)).split())


@functools.lru_cache(maxsize=2**12)
def _mended(cell: str) -> str:
    """A name that a spreadsheet once opened as cp1252 (`InÃ¨s`) must still join its song."""
    import ftfy

    return unicodedata.normalize("NFC", ftfy.fix_encoding(cell))


def _artist(cell: str) -> str:
    credit = name(cell)
    if credit.startswith(("['", '["')):  # a list, as pandas saves one
        with contextlib.suppress(SyntaxError, ValueError, TypeError):
            return name(storable("; ".join(ast.literal_eval(cell))))
    return credit


@functools.lru_cache(maxsize=2**10)
def _genres(cell: str) -> tuple[str, ...] | None:
    if len(cell) > MAX_NAME_CHARACTERS:
        raise ValueError(cell)
    found = labels(cell if cell.isascii() else _mended(cell))
    # A longer one is no genre but some other column's text, which the report would print.
    if len(cell) > 2 * _MOST_GENRE_WORDS and any(
        len(label) > MAX_LABEL_CHARACTERS or len(label.split()) > _MOST_GENRE_WORDS or "\n" in label
        for label in found or ()
    ):
        raise ValueError(cell)
    return found


def _external_id(cell: str) -> str:
    if cell.isalnum() and cell.isascii() and len(cell) <= MAX_NAME_CHARACTERS:
        return cell
    return name(without_spotify_prefix(cell))


# Any other field is read as a name.
PARSERS: dict[str, Callable[[str], Any]] = {
    "artist": _artist,
    "lyrics": str,
    "url": str,
    "external_id": _external_id,
    "playlist_id": _external_id,
    "is_instrumental": boolean,
    **dict.fromkeys(GENRE_LEVELS, _genres),
    **dict.fromkeys(("year", "album_year", "chart_year"), year),
    "rank": functools.partial(whole, low=1, high=10_000),
    "playlist_position": whole,
    **dict.fromkeys(ACOUSTIC_SHARES, share),
    "tempo": tempo,
    "loudness": loudness,
    "duration_ms": milliseconds,
    "duration": duration,
}
