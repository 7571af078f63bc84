"""What a section is made of. All text here is plain: each output escapes it in its own way."""

import itertools
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Literal, NamedTuple

import pandas as pd

from lyricsdb.process.terminal import printable
from versebase.pages import brief
from versebase.pages.measures import MEASURES

# The format of numbers whose size is not known beforehand.
BRIEF = "brief"
_MOST_INTERVALS_IN_LINE = 6
_MOST_ROWS_UNSEARCHED = 40
_MOST_CHARACTERS = 600
# As long as Spotify lets a playlist's name be. A longer one may be lyrics in the wrong column.
_LONGEST_NAME = 100
_WIDEST_TO_SHRINK = 440


def is_missing(value: object) -> bool:
    return value is None or value is pd.NA or value != value


def shortened(value: object, longest: int = _LONGEST_NAME) -> str:
    text = printable(value)
    return text if len(text) <= longest else text[:longest] + "…"


class Estimate(NamedTuple):
    """A value with its 95% interval, if it has one."""

    value: float | None
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True)
class Column:
    """`spec` formats a number. Neighbours with the same `group` share a heading above theirs."""

    heading: str
    spec: str | None = None
    group: str = ""
    is_prose: bool = False

    @property
    def kind(self) -> str:
        return "prose" if self.is_prose else "name" if self.spec is None else "number"

    def shown(self, cell: Any) -> tuple[str, str]:
        """The cell's text, and that of its interval."""
        if isinstance(cell, Estimate):
            value, low, high = (self.shown(part)[0] for part in cell)
            return value, "" if is_missing(cell.low) else f"[{low}, {high}]"
        if is_missing(cell):
            return "" if self.spec is None else "–", ""
        if self.spec is None:
            return shortened(cell, _MOST_CHARACTERS if self.is_prose else _LONGEST_NAME), ""
        text = brief(float(cell)) if self.spec == BRIEF else format(cell, self.spec)
        return text.replace("-", "−"), ""


def measure_column(name: str, group: str = "") -> Column:
    return Column(MEASURES[name], ".0f" if name.endswith("_count") else "z.3f", group)


@dataclass(frozen=True)
class Table:
    kind: ClassVar[str] = "table"
    caption: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[object]]
    # The row and column of each cell to set in bold.
    bold: Collection[tuple[int, int]] = ()

    @property
    def groups(self) -> list[tuple[str, int]]:
        """The upper row of headings, with the number of columns under each; empty if none."""
        names = [column.group for column in self.columns]
        return [(name, len(list(run))) for name, run in itertools.groupby(names) if any(names)]

    @cached_property
    def is_dense(self) -> bool:
        """True if a row fits the page only with each interval under its value."""
        counts = (sum(isinstance(cell, Estimate) for cell in row) for row in self.rows)
        return max(counts, default=0) > _MOST_INTERVALS_IN_LINE

    @property
    def is_long(self) -> bool:
        return len(self.rows) > _MOST_ROWS_UNSEARCHED


def highest(rows: Sequence[Sequence[object]]) -> set[tuple[int, int]]:
    """Where each column of estimates has its highest value."""
    places: set[tuple[int, int]] = set()
    for column, cells in enumerate(zip(*rows, strict=True)):
        values = {
            row: cell.value
            for row, cell in enumerate(cells)
            if isinstance(cell, Estimate) and cell.value is not None and not is_missing(cell.value)
        }
        best = max(values.values(), default=None)
        places |= {(row, column) for row, value in values.items() if value == best}
    return places


class Panel(NamedTuple):
    """One drawing. Its size is in CSS pixels."""

    title: str
    svg: str
    width: int
    height: int

    @property
    def is_wide(self) -> bool:
        return self.width > _WIDEST_TO_SHRINK


@dataclass(frozen=True)
class Figure:
    """Panels stand side by side where there is room, and one under another where there is not."""

    kind: ClassVar[str] = "figure"
    caption: str
    panels: Sequence[Panel]


@dataclass(frozen=True)
class Text:
    """Backticks enclose commands, but not in a heading or muted text, which hold users' names."""

    text: str
    kind: Literal["paragraph", "heading", "warning", "muted"] = "paragraph"


Block = Table | Figure | Text


class Section(NamedTuple):
    anchor: str
    title: str
    blocks: Sequence[Block]
