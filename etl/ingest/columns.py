"""Deciding which column of a table holds which field."""

import functools
import re
from collections.abc import Mapping
from dataclasses import dataclass

from etl.ingest import layouts
from etl.ingest.layouts import Layout
from etl.ingest.rows import MAX_NAME_CHARACTERS, Header
from lyricsdb.errors import UserError
from lyricsdb.songs.identity import name_words

_OTHER_SPELLINGS = {
    "genres": "genre",
    "release_year": "year",
    "chart_rank": "rank",
    "id": "external_id",
}


@functools.lru_cache(maxsize=4096)
def column_key(name: str) -> str:
    return "".join(name_words(name[:MAX_NAME_CHARACTERS]))


@dataclass(frozen=True)
class Columns:
    header: Header
    layout: Layout
    places: Mapping[str, int]  # of each field that has a column

    def find(self, name: str) -> int | None:
        """The place of the column with this name, or else of the field."""
        keys = [column_key(column) for column in self.header]
        key = column_key(name)
        return keys.index(key) if key in keys else self.places.get(name.lower())


def chosen_fields(chosen: Mapping[str, str]) -> dict[str, str]:
    """The user's `--column` choices, checked."""
    fields = {_OTHER_SPELLINGS.get(name, name): column for name, column in chosen.items()}
    for name in fields.keys() - layouts.COLUMN_NAMES.keys():
        raise UserError(
            f"--column: {name!r} is not a field.\nChoose from: {', '.join(layouts.COLUMN_NAMES)}."
        )
    return fields


def _in_english(header: Header) -> Header:
    english = layouts.EXPORTIFY_HEADER
    is_exportify = len(header) >= len(english) and all(
        ("URI" in name) == ("URI" in given) and ("ISRC" in name) == ("ISRC" in given)
        for name, given in zip(english, map(str.upper, header), strict=False)
    )
    return english + header[len(english) :] if is_exportify else header


def recognise(header: Header, chosen: Mapping[str, str], *, is_playlist: bool = False) -> Columns:
    """Fields take columns in the order of the evidence: the user's, the layout's, then names."""
    header = _in_english(tuple(name.strip() for name in header))
    free = {column_key(name): place for place, name in reversed(list(enumerate(header)))}
    free.pop("", None)
    layout = next(
        (
            layout
            for layout in layouts.LAYOUTS.values()
            if all(column_key(name) in free for name in layout.signature.split())
        ),
        Layout(""),
    )
    places: dict[str, int] = {}
    barred = {name for name, column in chosen.items() if not column}

    def assign(names: Mapping[str, str]) -> None:
        for field, candidates in names.items():
            for key in map(column_key, candidates.split()):
                if key in free and field not in places and field not in barred:
                    places[field] = free.pop(key)

    for field, column in chosen.items():
        if column.strip() in header:
            places[field] = header.index(column.strip())
        elif column_key(column) in free:
            places[field] = free[column_key(column)]
    free = {key: place for key, place in free.items() if place not in places.values()}
    assign(layout.columns)
    names = {field: f"{field} {others}" for field, others in layouts.COLUMN_NAMES.items()}
    year = {"year": names.pop("year")}
    assign(names)
    if is_playlist or "playlist" in places or "playlist_id" in places:
        assign(layouts.PLAYLIST_COLUMN_NAMES)
        free.pop("date", None)  # when the track was added, more likely than released
    elif "album" not in places:
        assign(layouts.LIST_COLUMN_NAMES)
    if "rank" in places:
        assign(layouts.CHART_COLUMN_NAMES)
    assign(year)
    return Columns(header, layout, places)


def isrc_place(header: Header) -> int | None:
    keys = (column_key(name).removeprefix("track").removesuffix("code") for name in header)
    return next((place for place, key in enumerate(keys) if key == "isrc"), None)


def header_score(cells: Header, chosen: Mapping[str, str]) -> float:
    """How many fields these cells would name as a header; 0 if they cannot be one."""
    if len(cells) > 5_000:
        return 0
    fields = recognise(cells, chosen).places.keys()
    if fields & {"title", "lyrics", "external_id"} or {"artist", "rank"} <= fields:
        return len(fields)
    # A table of artists or years, unless a header of songs follows.
    has_subject = fields & {"artist", "year"} or isrc_place(cells) is not None
    return 0.5 if has_subject and sum(bool(cell.strip()) for cell in cells) > 1 else 0


def is_row_number(name: str) -> bool:
    """Whether the column is the index that pandas or R writes, which says nothing of a song."""
    return re.fullmatch(r"unnamed\d*|indexlevel\d+", column_key(name)) is not None
