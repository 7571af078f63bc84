"""Taking a part of the rows: `--where`, and `--sample` with `--per`."""

import contextlib
import functools
import heapq
import itertools
import operator
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from etl.ingest import values
from etl.ingest.columns import Columns
from etl.ingest.layouts import ACOUSTIC_SHARES, GENRE_LEVELS
from lyricsdb.cells import GROUPED_BY_COMMAS, has_decimal_comma, number
from lyricsdb.errors import UserError
from lyricsdb.hashing import hash_id
from lyricsdb.songs import identity
from lyricsdb.songs.records import Record

_CONDITION = re.compile(r"([^<>=!]+)(!=|<=|>=|==?|<|>)(.*)", re.DOTALL)
_NUMBER = rf"(?:{GROUPED_BY_COMMAS.pattern}|-?\d+(?:\.\d+)?)"
_RANGE = re.compile(rf"({_NUMBER})?(?:\.\.|(?<=\d)[-:](?=\d))({_NUMBER})?")
# Such as 12,345. In 1,000 the comma cannot part two numbers.
_NUMBER_OR_LIST = re.compile(r"[1-9]\d{0,2}(?:,[1-9]\d\d)+")
_ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_YEAR_FIELDS = {"year", "album_year", "chart_year", "chart_date"}
_MEASURES = (*ACOUSTIC_SHARES, "tempo", "loudness", "duration")

Lookup = Callable[[Record, Sequence[str]], Sequence[str]]
# Of a value, and the function that reads its column's numbers.
Test = Callable[[str, Callable[[str], float]], bool]


def lookup(name: str, columns: Columns) -> Lookup | None:
    """How to get a row's values of a field or column; None if the table has no such thing."""
    if name.lower() in ("year", "decade") and columns.places.keys() & _YEAR_FIELDS:
        step = 10 if name.lower() == "decade" else 1

        def years(record: Record, _cells: Sequence[str]) -> list[str]:
            known = [y for y in (record.release_year, record.album_year, record.chart_year) if y]
            return [str(min(known) // step * step)] if known else []

        return years
    place = columns.find(name)
    genre_places = {columns.places[field] for field in columns.places.keys() & GENRE_LEVELS}
    if place is None and name.lower() in ("genre", "genres") and genre_places:
        return lambda record, _cells: record.genres or ()
    if place is None:
        return None
    if place in genre_places:
        return lambda _record, cells: _genres(cells[place].strip())
    return lambda _record, cells: [cell] if (cell := cells[place].strip()) else []


def _genres(cell: str) -> Sequence[str]:
    return () if not cell or cell.lower() in values.MISSING else values.labels(cell) or ()


def writes_decimal_commas(name: str, columns: Columns, head: Iterable[Sequence[str]]) -> bool:
    """Whether 1,234 is near one here: in a measure such as tempo, or as the first rows show."""
    place = columns.find(name)
    if place is None:
        return False
    measures = {columns.places[name] for name in columns.places.keys() & _MEASURES}
    if place in measures:
        return any("," in cells[place] for cells in head)
    return has_decimal_comma(cells[p].strip() for cells in head for p in (place, *measures))


def _test(sign: str, wanted: str) -> Test:
    if sign in _ORDERINGS:
        bound = number(wanted)
        return lambda value, read: _ORDERINGS[sign](read(value), bound)
    key = identity.normalise(wanted)
    if wanted != ".." and (span := _RANGE.fullmatch(wanted)):
        low, high = number(span[1] or "-1e300"), number(span[2] or "1e300")
    elif re.fullmatch(r"\d{3}0s", wanted):
        low, high = float(wanted[:4]), float(wanted[:4]) + 9
    elif re.fullmatch(_NUMBER, wanted):
        low = high = number(wanted)
    else:
        return lambda value, _read: identity.normalise(value[:1000]) == key
    return lambda value, read: value == wanted or low <= read(value) <= high


class Condition:
    """One `--where`: `genre=rap,pop`, `year=1990..1999`, `views>=1000` or `language!=en`."""

    def __init__(self, text: str) -> None:
        parts = _CONDITION.fullmatch(text)
        try:
            if parts is None or not parts[3].strip():
                raise ValueError(text)
            self.name, sign, wanted = (part.strip() for part in parts.groups())
            if sign not in _ORDERINGS and _NUMBER_OR_LIST.fullmatch(wanted):
                raise UserError(
                    f"--where {text!r} could mean one number or several.\n"
                    f"Write {wanted.replace(',', '')} or {wanted.replace(',', ', ')}."
                )
            is_one = sign in _ORDERINGS or re.fullmatch(_NUMBER, wanted) or _RANGE.fullmatch(wanted)
            choices = [wanted] if is_one else wanted.split(",")
            if any(map(str.isalpha, wanted)):  # a name may hold a comma
                choices.append(wanted)
            self._tests = [_test(sign, choice.strip()) for choice in dict.fromkeys(choices)]
        except ValueError as error:
            raise UserError(
                f"--where {text!r} is not a condition.\n"
                "Write one like genre=rap,pop or year=1990..1999 or 'views>=1000'."
            ) from error
        self._is_negated = sign == "!="

    def holds(self, found: Sequence[str], decimal_comma: bool) -> bool:
        read = functools.partial(number, decimal_comma=decimal_comma)
        for test, value in itertools.product(self._tests, found):
            with contextlib.suppress(ValueError):  # text is in no range
                if test(value, read):
                    return not self._is_negated
        return self._is_negated


def _song_key(record: Record) -> int:
    if record.artist and record.title:
        return identity.song_id(record.artist, record.title)
    return hash_id("external id", record.external_id or "")


@dataclass(frozen=True)
class Sample:
    """Whole songs, so that a song keeps its versions and labels; and all artists and years."""

    songs: frozenset[int]
    external_ids: frozenset[str]

    def __contains__(self, record: Record) -> bool:
        if _song_key(record) in self.songs or not (record.title or record.external_id):
            return True
        if record.artist and record.title:
            # The song may have been drawn from a file that knows it by id alone.
            return _song_key(Record(external_id=record.external_id)) in self.songs
        return record.external_id in self.external_ids


def draw_sample(
    rows: Iterable[tuple[Record, Sequence[Sequence[str]]]], size: int, seed: int
) -> Sample:
    """The `size` songs of each group whose seeded hash is greatest, which no order can change.

    Each record comes with its values for the groups. One with several genres counts under its
    first; one that lacks a value is in no group.
    """
    heaps: dict[tuple[str, ...], list[tuple[int, int]]] = defaultdict(list)
    drawn: dict[tuple[str, ...], dict[int, set[str]]] = defaultdict(dict)
    for record, found in rows:
        if not all(found) or not (record.title or (found and record.external_id)):
            continue
        group = tuple(identity.normalise(labels[0][:1000]) for labels in found)
        song, heap, songs = _song_key(record), heaps[group], drawn[group]
        if song not in songs:
            lot = (hash_id(str(seed), str(song)), song)
            if len(heap) < size:
                heapq.heappush(heap, lot)
            elif lot > heap[0]:
                del songs[heapq.heapreplace(heap, lot)[1]]
            else:
                continue
            songs[song] = set()
        if record.external_id:
            songs[song].add(record.external_id)
    groups = drawn.values()
    return Sample(
        frozenset(song for songs in groups for song in songs),
        frozenset(known for songs in groups for ids in songs.values() for known in ids),
    )
