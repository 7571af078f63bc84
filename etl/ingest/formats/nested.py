"""Making rows of JSON and Parquet objects, which may hold objects and lists."""

import datetime
import json
from collections.abc import Iterator, Mapping
from typing import Any

from etl.ingest.rows import MAX_DEPTH, Row

TOO_DEEP = f"it is nested more than {MAX_DEPTH} levels deep"
# Lists under these names hold rows; any other list is a value of its row.
ROW_LISTS = frozenset({"playlists", "tracks", "items", "songs", "data", "entries", "results"})


class TooDeepError(Exception):
    """An object is nested beyond the limit."""


def cell_text(value: object) -> str:
    """A typed value as a CSV file would have it, so that all formats are read alike."""
    match value:
        case str():
            return value
        case None:
            return ""
        case bool():
            return str(value).lower()
        case float():
            return "" if value != value else repr(value).removesuffix(".0")
        case bytes():
            return value.decode("utf-8", "surrogateescape")
        case datetime.datetime():
            return value.isoformat().removesuffix("T00:00:00")
        case list() if all(isinstance(item, dict) and "name" in item for item in value):
            return "; ".join(cell_text(item["name"]) for item in value)
        case list() if not any(isinstance(item, dict | list) for item in value):
            return "; ".join(map(cell_text, value))
        case list() | dict():
            return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)


def _refuse_if_deep(item: Mapping[str, Any]) -> None:
    level: list[Any] = [item]
    for _ in range(MAX_DEPTH + 1):
        inner = (part.values() if isinstance(part, dict) else part for part in level)
        level = [value for values in inner for value in values if isinstance(value, dict | list)]
        if not level:
            return
    raise TooDeepError


def _cells(item: Mapping[str, Any], prefix: str = "") -> dict[str, str]:
    cells: dict[str, str] = {}
    for name, value in item.items():
        if isinstance(value, dict):
            cells |= _cells(value, f"{prefix}{name}.")
        elif isinstance(value, list) and name in ("lyrics", "text", "lines"):
            cells[prefix + name] = "\n".join(map(cell_text, value))
        else:
            cells[prefix + name] = cell_text(value)
    return cells


def _row_list(item: Mapping[str, Any]) -> str | None:
    """The name of the object's list of rows; None if the object is a row itself."""
    for name in sorted(ROW_LISTS & item.keys()):
        rows = item[name]
        is_song = "lyrics" in item or ("artist" in item and not rows)
        if isinstance(rows, list) and all(type(row) is dict for row in rows) and not is_song:
            return name
    return None


def _flatten(item: Mapping[str, Any], kind: str) -> Iterator[dict[str, str]]:
    """The object's cells; or those of each object that it lists, with what they share."""
    listed = _row_list(item)
    if listed is None:
        yield _cells(item)
        return
    shared = inherited(item, kind, listed)
    for inner in item[listed]:
        for cells in _flatten(inner, listed):
            yield shared | cells


def inherited(item: Mapping[str, Any], kind: str, listed: str) -> dict[str, str]:
    """What a playlist, a chart or an artist tells of each song in its list."""
    if kind == "playlists" or (listed in ("tracks", "items") and "artist" not in item):
        names = {"name": "playlists.name", "pid": "playlists.pid", "owner": "playlist_owner"}
    elif listed == "songs":
        names = {"name": "artist.name"}
    else:
        names = {}
    names |= {name: name for name in ("artist", "album", "date", "year", "playlist", "chart")}
    return {
        column: cell_text(item[name])
        for name, column in names.items()
        if isinstance(item.get(name), str | int)
    }


def rows_of(
    item: Mapping[str, Any], line: int, kind: str = "", shared: Mapping[str, str] | None = None
) -> list[Row]:
    """`kind` is the name of the list that holds the object."""
    _refuse_if_deep(item)
    found = [{**(shared or {}), **cells} for cells in _flatten(item, kind)]
    return [(line, tuple(cells), list(cells.values())) for cells in found]
