"""CSV that a spreadsheet opens without running users' text as a formula."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from numbers import Integral, Real
from typing import TextIO

from lyricsdb.process.terminal import printable
from versebase.tables import Table, is_missing

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?(e[+-]?\d+)?")


def _plain(value: object) -> object:
    if is_missing(value):
        return None
    # A whole number keeps every digit, as it may be an id.
    return f"{value:.10g}" if isinstance(value, Real) and not isinstance(value, Integral) else value


def _cells(table: Table, row: int) -> Iterator[object]:
    for place, cell in enumerate(table.rows[row]):
        yield from table.estimates[place][row] if place in table.estimates else [cell]


def write_table(stream: TextIO, table: Table) -> None:
    """Numbers keep ten digits, and an interval takes two more columns."""
    headers = []
    for place, column in enumerate(table.columns):
        ends = ("", ", 95% low", ", 95% high") if place in table.estimates else ("",)
        headers += [column.full_heading + end for end in ends]
    rows = ([_plain(cell) for cell in _cells(table, row)] for row in range(len(table.rows)))
    write_csv(stream, headers, rows)


def as_csv(table: Table) -> str:
    stream = io.StringIO()
    write_table(stream, table)
    return stream.getvalue()


def inert(cell: object) -> object:
    """Put an apostrophe, the spreadsheets' mark for text, before what looks like a formula."""
    if isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell):
        return f"'{cell}"
    return cell


def write_csv(stream: TextIO, headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """None is written as an empty cell. A terminal gets no control characters."""
    if stream.isatty():
        rows = (list(map(printable, row)) for row in rows)
    writer = csv.writer(stream, lineterminator="\n")
    writer.writerow(map(inert, headers))
    writer.writerows(map(inert, row) for row in rows)
