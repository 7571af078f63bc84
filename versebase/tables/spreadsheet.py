"""A table as CSV. Numbers keep ten digits, and an interval takes two more columns."""

import io
from collections.abc import Iterator
from numbers import Integral, Real
from typing import TextIO

from lyricsdb.process.spreadsheet import write_csv
from versebase.tables import Table, is_missing


def _plain(value: object) -> object:
    if is_missing(value):
        return None
    # A whole number keeps every digit, as it may be an id.
    return f"{value:.10g}" if isinstance(value, Real) and not isinstance(value, Integral) else value


def _cells(table: Table, row: int) -> Iterator[object]:
    for place, cell in enumerate(table.rows[row]):
        yield from table.estimates[place][row] if place in table.estimates else [cell]


def write_table(stream: TextIO, table: Table) -> None:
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
