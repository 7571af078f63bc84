"""CSV that a spreadsheet opens without running users' text as a formula."""

import csv
import re
from collections.abc import Iterable, Sequence
from typing import TextIO

from lyricsdb.process.terminal import printable

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?(e[+-]?\d+)?")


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
