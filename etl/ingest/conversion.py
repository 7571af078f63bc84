"""Making a record of each row of one file."""

import collections
import contextlib
import functools
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from etl.ingest import values
from etl.ingest.addresses import is_address_column, without_addresses
from etl.ingest.columns import Columns, chosen_fields, column_key, is_row_number, recognise
from etl.ingest.files import File
from etl.ingest.layouts import ACOUSTIC_SHARES, GENRE_LEVELS
from etl.ingest.options import ImportOptions
from etl.ingest.rows import (
    MAX_LABEL_CHARACTERS,
    MAX_NAME_CHARACTERS,
    MAX_ROW_CHARACTERS,
    NOT_TEXT,
    TOO_LONG,
    Header,
    Rejection,
    Row,
    storable,
)
from etl.ingest.subjects import subject_of_table
from etl.ingest.values import UnusableError
from lyricsdb.songs.keys import without_spotify_prefix
from lyricsdb.songs.records import Record

_RECORD_FIELDS = {
    **dict.fromkeys(GENRE_LEVELS, "genres"),
    "year": "release_year",
    "rank": "chart_rank",
    "playlist_id": "playlist_external_id",
    "duration": "duration_ms",
}
# "NA" and "?" are real titles, and could be anyone's name for a playlist.
_NEVER_MISSING = {"artist", "title", "album", "playlist"}
_TRACK_NUMBER = re.compile(r"\d\d?(?:/\d\d?|\.0)?")
_COPY_NUMBER = re.compile(r" ?\(\d+\)$")  # what a browser adds to a second download


@dataclass
class Plan:
    """How to read the rows that share a header."""

    columns: Columns
    head: list[Sequence[str]]  # the first of them
    constants: dict[str, Any]
    # The column's place, the record's field, the parser, and whether "NA" means no value.
    cells: list[tuple[int, str, Callable[[str], Any], bool]] = field(default_factory=list)
    extras: list[tuple[int, str]] = field(default_factory=list)
    # The user's own columns that showed an IP address.
    addressed: list[str] = field(default_factory=list)
    genre_level: str | None = None
    artist_ids: int | None = None
    subject: str = "song"


def _numbers(columns: Columns, name: str, head: Sequence[Sequence[str]]) -> list[float]:
    found = []
    for cells in head:
        with contextlib.suppress(ValueError):
            found.append(values.number(cells[columns.places[name]]))
    return found


def _is_all_time_list(columns: Columns, head: Sequence[Sequence[str]]) -> bool:
    """One ranking that spans the years dates its songs; year-end charts repeat their ranks."""
    fields = columns.places.keys() & {"rank", "chart_year", "year", "lyrics"}
    if fields != {"rank", "chart_year"} or columns.find("year") is None:
        return False
    ranks = sorted(_numbers(columns, "rank", head))
    is_one_ranking = len(ranks) >= 10 and ranks == [ranks[0] + step for step in range(len(ranks))]
    years = set(_numbers(columns, "chart_year", head))
    return is_one_ranking and len(years) > 2


class Converter:
    """`head`, the file's first rows, settles what one row cannot show, such as a column's scale."""

    def __init__(
        self,
        file: File,
        options: ImportOptions,
        head: Sequence[Row],
        defaults: dict[str, str],
        *,
        needs_names: bool,
        owners: Mapping[tuple[str, str], str],
    ) -> None:
        """`owners` gives a new owner to a playlist, by its owner and name."""
        self._owners = owners
        # The fields and the user's own columns that the file has, with values or not.
        self.stated: set[str] = set()
        self._file, self._options, self._head = file, options, head
        self._defaults, self._needs_names = defaults, needs_names
        self._chosen = chosen_fields(options.columns)
        self.plan = functools.lru_cache(maxsize=1024)(self._make_plan)
        self._list_lengths: collections.Counter[object] = collections.Counter()
        # For each column with values that could not be read: how many, and the first.
        self.doubts: dict[str, tuple[int, int, str]] = {}

    def has_numbers_for_titles(self, header: Header) -> bool:
        """`Track` may be the number on the album, which would make one song of all first tracks."""
        plan = self.plan(header)
        place = plan.columns.places.get("title")
        if place is None or "title" in self._chosen or column_key(header[place]) != "track":
            return False
        titles = {cells[place].strip() for cells in plan.head} - {""}
        return bool(titles) and all(_TRACK_NUMBER.fullmatch(title) for title in titles)

    def _make_plan(self, header: Header) -> Plan:
        is_playlist = "playlist" in self._options.constants
        columns = recognise(header, self._chosen, is_playlist=is_playlist)
        head = [cells for _, other, cells in self._head if other == header]
        plan = Plan(columns, head, self._constants(columns, head))
        places = dict(columns.places)
        if self._needs_names:
            plan.subject, places = subject_of_table(columns, plan.constants, head)
        if "chart_year" in places.keys() - self._chosen.keys() and _is_all_time_list(columns, head):
            places["year"] = places.pop("chart_year")
        taken: set[str] = set()
        for name in sorted(places, key=lambda name: (name not in self._chosen, name != "genre")):
            target = _RECORD_FIELDS.get(name, name)
            if target in taken:
                del places[name]
                continue
            taken.add(target)
            plan.genre_level = GENRE_LEVELS.get(name, plan.genre_level)
            parser = self._parser(name, columns, head)
            plan.cells.append((places[name], target, parser, name not in _NEVER_MISSING))
        names: collections.Counter[str] = collections.Counter()
        for place, given in enumerate(columns.header):
            is_index = is_row_number(given) or (place == 0 and not given)
            if place in places.values() or is_index or is_address_column(column_key(given)):
                continue
            name = storable(given) or f"column {place + 1}"
            names[name] += 1
            name = name if names[name] == 1 else f"{name} {names[name]}"
            plan.extras.append((place, name))
            shown = "\n".join(cells[place][:MAX_NAME_CHARACTERS] for cells in head)
            if without_addresses(shown) != shown:
                plan.addressed.append(name)
        self.stated |= taken | plan.constants.keys() | {name.lower() for _, name in plan.extras}
        if columns.layout.artist_ids:
            plan.artist_ids = columns.find(columns.layout.artist_ids)
        return plan

    def _constants(self, columns: Columns, head: Sequence[Sequence[str]]) -> dict[str, Any]:
        constants: dict[str, Any] = {**self._defaults, **columns.layout.constants}
        if columns.layout.is_one_playlist:
            constants["playlist"] = _COPY_NUMBER.sub("", self._file.name.stem)
            if owner := _sole_adder(columns, head):
                constants["playlist_owner"] = owner
        constants |= self._options.constants
        constants = {name: storable(text) for name, text in constants.items()}
        if genre := constants.pop("genre", None):
            constants["genres"] = values.labels(genre)
        return constants

    def _parser(
        self, name: str, columns: Columns, head: Sequence[Sequence[str]]
    ) -> Callable[[str], Any]:
        if name == "chart_date":
            dates = (cells[columns.places[name]].strip() for cells in head)
            order = self._options.date_order or values.date_order(dates)
            return functools.partial(values.date, order=order)
        if name in ACOUSTIC_SHARES:
            numbers = [number for number in _numbers(columns, name, head) if number]
            if 2 * sum(1 < number <= 100 for number in numbers) > len(numbers):
                return functools.partial(values.share, scale=100)
        return values.PARSERS.get(name, values.name)

    def convert(self, row: Row) -> Record | Rejection:
        line, header, cells = row
        text = ",".join(cells)
        try:
            if len(text) > MAX_ROW_CHARACTERS:
                raise UnusableError(TOO_LONG)
            if "\0" in text:
                cells = [cell.replace("\0", "") for cell in cells]
            # First, so that a row which is not text keeps its place in a chart or playlist.
            record = self._record(self.plan(header), line, cells)
            text.encode()
        except UnicodeEncodeError:
            reason = NOT_TEXT
        except values.AmbiguousDateError as error:
            reason = f"the date {error} can be read two ways; give --date-order dmy or mdy"
        except UnusableError as error:
            reason = str(error)
        else:
            return record
        return Rejection(self._file.label, line, reason, text)

    def _record(self, plan: Plan, line: int, cells: Sequence[str]) -> Record:
        fields = plan.constants.copy()
        extra = {name: cell for place, name in plan.extras if (cell := cells[place].strip())}
        for name in plan.addressed:
            if name in extra:
                extra[name] = without_addresses(extra[name])
        unread = []
        for place, name, parse, may_be_missing in plan.cells:
            cell = cells[place].strip()
            if not cell or (may_be_missing and len(cell) < 5 and cell.lower() in values.MISSING):
                continue
            try:
                fields[name] = parse(cell)
            except ValueError:
                unread.append((storable(plan.columns.header[place]), cell))
        if fields.get("genres"):
            fields["genre_level"] = plan.genre_level or "song"
        if plan.artist_ids is not None and "artist" in fields:
            fields["artist"] = _part_artists(fields["artist"], cells[plan.artist_ids])
        if "chart" in fields or "chart_rank" in fields:
            self._complete_chart_entry(plan, fields)
        if "playlist" in fields or "playlist_external_id" in fields:
            self._complete_track(fields)
        if self._needs_names and not ("artist" in fields and "title" in fields):
            _check_nameless(plan, fields)
        for column, cell in unread:
            extra[column] = cell
            count, first_line, first = self.doubts.get(column, (0, line, cell))
            self.doubts[column] = (count + 1, first_line, first)
        fields["extra"], fields["line"] = extra or None, line
        return Record(**fields)

    def _complete_chart_entry(self, plan: Plan, fields: dict[str, Any]) -> None:
        if week := fields.get("chart_date"):
            fields.setdefault("chart_year", week.year)
        kind = "weekly chart" if week else "year-end chart" if "chart_year" in fields else None
        chart = fields.setdefault("chart", kind or "top songs")
        if "rank" not in plan.columns.places:
            self._list_lengths[chart, week] += 1
            fields["chart_rank"] = self._list_lengths[chart, week]

    def _complete_track(self, fields: dict[str, Any]) -> None:
        playlist_id = fields.get("playlist_external_id")
        name = fields.setdefault("playlist", playlist_id)
        if owner := self._owners.get((fields.get("playlist_owner", ""), str(name))):
            fields["playlist_owner"] = owner
        if "playlist_position" not in fields:
            key = (fields.get("playlist_owner"), name, playlist_id)
            self._list_lengths[key] += 1
            fields["playlist_position"] = self._list_lengths[key]


def _sole_adder(columns: Columns, head: Sequence[Sequence[str]]) -> str | None:
    """An export does not name its playlist's owner, but whoever added every track is that."""
    if (place := columns.find("Added By")) is None:
        return None
    adders = {without_spotify_prefix(cells[place].strip()) for cells in head} - {""}
    return adders.pop()[:MAX_LABEL_CHARACTERS] if len(adders) == 1 else None


def _check_nameless(plan: Plan, fields: dict[str, Any]) -> None:
    needed, missing = {
        "song": ("artist", "artist") if "title" in fields else ("title", "title"),
        "id": ("external_id", "title and no id"),
        "artist": ("artist", "artist"),
        "year": ("release_year", "year"),
    }[plan.subject]
    if not fields.get(needed):
        raise UnusableError(f"it has no {missing}")


def _part_artists(credit: str, ids: str) -> str:
    """Exportify joins artists with a comma, which names also hold; their ids count them."""
    names = re.split(r"(?<!\\), ", credit)
    for place in range(len(names) - 1, 0, -1):
        continues_a_name = re.search(r"^(?:the|jr|inc)\b| & | and ", names[place], re.IGNORECASE)
        if len(names) > ids.count(",") + 1 and (continues_a_name or "," not in ids):
            names[place - 1 : place + 1] = [", ".join(names[place - 1 : place + 1])]
    return "; ".join(names).replace("\\,", ",")
