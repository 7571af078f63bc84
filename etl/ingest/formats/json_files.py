"""JSON and JSON Lines, read an object at a time."""

import itertools
import json
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import ijson

from etl.ingest.files import File, text_blocks
from etl.ingest.formats.nested import ROW_LISTS, TOO_DEEP, TooDeepError, inherited, rows_of
from etl.ingest.rows import MAX_DEPTH, MAX_ROW_CHARACTERS, TOO_LONG, Rejection, Row, UnreadableError

# The C backends turn a lone surrogate into "?" or give up the whole file.
_parser = ijson.get_backend("python")
_MAX_OBJECT_CHARACTERS = 64 * MAX_ROW_CHARACTERS
_MAX_OBJECT_VALUES = 1_000_000
_HELD_ROWS = 1_000
# Python writes these for a missing number, though JSON has no such words.
_NOT_A_NUMBER = re.compile(r'(?<!\\)(": ?)(?:NaN|-?Infinity)\b')
_OPENING, _CLOSING = ("start_map", "start_array"), ("end_map", "end_array")

Event = tuple[str, Any]


def read_lines(file: File, encoding: str, _chosen: object) -> Iterator[Row | Rejection]:
    blocks = (block.removesuffix("\n").split("\n") for block in text_blocks(file, encoding))
    for line, given in enumerate(itertools.chain.from_iterable(blocks), 1):
        text = given.strip().lstrip("\ufeff").removesuffix(",")
        if not text or text.startswith("```"):
            continue
        if len(text) >= MAX_ROW_CHARACTERS:
            yield Rejection(file.label, line, TOO_LONG, text)
            continue
        try:
            item = json.loads(text, strict=False)
        except RecursionError:
            yield Rejection(file.label, line, TOO_DEEP, text)
        except ValueError as error:
            reason = f"it is not valid JSON ({getattr(error, 'msg', 'a number is too long')})"
            yield Rejection(file.label, line, reason, text)
        else:
            yield from _rows(file, line, item)


def _rows(
    file: File, line: int, item: Any, kind: str = "", shared: Mapping[str, str] | None = None
) -> list[Row] | list[Rejection]:
    if isinstance(item, _Refused):
        return [Rejection(file.label, line, item.reason)]
    if not isinstance(item, dict):
        text = "" if isinstance(item, list) else str(item)
        return [Rejection(file.label, line, "it is not a JSON object", text)]
    try:
        return rows_of(item, line, kind, shared)
    except TooDeepError:
        return [Rejection(file.label, line, TOO_DEEP)]


class _Refused(NamedTuple):
    reason: str


class _Feed:
    """The file as UTF-8 for the parser. An undecodable byte becomes a lone surrogate's escape."""

    def __init__(self, blocks: Iterator[str]) -> None:
        self._blocks = blocks
        self.characters = 0  # since the present object began

    def read(self, size: int) -> bytes:
        # Reading more as a value grows keeps the parser's copying of it linear.
        count = 1 + self.characters // 2**14 if size else 0
        block = "".join(itertools.islice(self._blocks, count))
        while size and '":' in block[-12:] + ":" and (more := next(self._blocks, "")):
            block += more  # so that no NaN is split between two reads
            if len(block) > MAX_ROW_CHARACTERS:
                break
        block = _NOT_A_NUMBER.sub(r"\1null", block)
        self.characters += len(block)
        if self.characters > _MAX_OBJECT_CHARACTERS:
            raise UnreadableError(f"an object in it has over {_MAX_OBJECT_CHARACTERS:,} characters")
        return block.removeprefix("\ufeff").encode("utf-8", "backslashreplace")


def _value(first: Event, events: Iterator[Event]) -> Any:
    """The value that starts with this event. One past the limits is read to its end and refused."""
    builder, depth, refusal = ijson.ObjectBuilder(), 0, None
    for count, (kind, value) in enumerate(itertools.chain([first], events)):
        depth += (kind in _OPENING) - (kind in _CLOSING)
        if depth > _MAX_OBJECT_VALUES:
            raise UnreadableError(TOO_DEEP)
        if depth > MAX_DEPTH:
            refusal = _Refused(TOO_DEEP)
        elif count > _MAX_OBJECT_VALUES:
            refusal = _Refused(f"it has more than {_MAX_OBJECT_VALUES:,} values")
        elif refusal is None:
            builder.event(kind, value)
        if not depth:
            break
    return refusal or builder.value


Item = tuple[Any, str, Mapping[str, str]]


def _listed(events: Iterator[Event], kind: str, shared: Mapping[str, str]) -> Iterator[Item]:
    for event in events:
        if event[0] == "end_array":
            return
        yield _value(event, events), kind, shared


def _of_outer_object(events: Iterator[Event]) -> Iterator[Item]:
    """Streams a long list of rows, such as `playlists`. Any other object is read whole."""
    outer: dict[str, Any] = {}
    # What the rows share, such as a chart's date, may come after them.
    held: list[Item] = []
    has_list = False
    for kind, name in events:
        if kind == "end_map":
            break
        first = next(events)
        if first[0] == "start_array" and name in ROW_LISTS and "columns" not in outer:
            has_list = True
            items = _listed(events, name, inherited(outer, "", name))
            held += itertools.islice(items, 0 if name == "playlists" else _HELD_ROWS)
            if name == "playlists" or len(held) >= _HELD_ROWS:
                yield from itertools.chain(held, items)
                held = []
        elif isinstance(value := _value(first, events), _Refused):
            has_list = True
            yield value, "", {}
        else:
            outer[name] = value
    for item, name, _ in held:
        yield item, name, inherited(outer, "", name)
    if not has_list:
        yield from ((item, "", {}) for item in _records(outer))


def _records(outer: dict[str, Any]) -> list[Any]:
    """The rows of an object in one of the shapes that pandas writes; else the object is the row."""
    parts = list(outer.values())
    match outer:
        case {"columns": list(names), "data": list(rows)} if all(type(r) is list for r in rows):
            return [dict(zip(map(str, names), row, strict=False)) for row in rows]
    lists = [part for part in parts if isinstance(part, list) and part and type(part[0]) is dict]
    if len(lists) == 1 and not outer.keys() & {"title", "lyrics"}:
        return lists[0]
    if parts and all(isinstance(part, list) for part in parts):
        return [dict(zip(outer, row, strict=True)) for row in itertools.zip_longest(*parts)]
    if parts and all(isinstance(part, dict) for part in parts):
        if all(label.isdigit() for label in parts[0]):
            return [{name: part.get(label) for name, part in outer.items()} for label in parts[0]]
        return parts
    return [outer]


def read_document(file: File, encoding: str, _chosen: object) -> Iterator[Row | Rejection]:
    """A document has no lines to speak of, so its objects are numbered instead."""
    feed = _Feed(text_blocks(file, encoding, whole_lines=False))
    events = _parser.basic_parse(feed, multiple_values=True, use_float=True)
    number = 0
    try:
        for kind, _ in events:
            if kind not in _OPENING:
                raise UnreadableError("it holds neither a JSON list nor an object")
            items = _listed(events, "", {}) if kind == "start_array" else _of_outer_object(events)
            for item in items:
                number += 1
                feed.characters = 0
                yield from _rows(file, number, *item)
    except (ijson.JSONError, ValueError) as error:
        place = f" after object {number}" if number else ""
        raise UnreadableError(f"it is not valid JSON{place} ({str(error)[:100]})") from error
