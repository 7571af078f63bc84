"""A table as a value. Its text is plain, and each medium escapes it in its own way.

The media are `terminal.py`, `spreadsheet.py`, `latex.py` and `table.html`.
"""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

if TYPE_CHECKING:
    import pandas as pd

# The format of numbers whose size is not known beforehand.
BRIEF = "brief"
_MOST_INTERVALS_IN_LINE = 6
_MOST_ROWS_OF_A_SHORT_TABLE = 40


def brief(value: float) -> str:
    """Three significant digits, or all of a larger number's whole digits."""
    return format(value, ",.0f" if abs(value) >= 100 else "z.3g")


def is_missing(value: object) -> bool:
    """True of None and NaN."""
    return value is None or value != value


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
    # The terminal leaves it out.
    is_detail: bool = False

    @property
    def kind(self) -> str:
        return "prose" if self.is_prose else "name" if self.spec is None else "number"

    @property
    def full_heading(self) -> str:
        return f"{self.group}: {self.heading}" if self.group else self.heading

    def shown(self, cell: Any) -> tuple[str, str]:
        """The cell's text, and that of its interval."""
        if isinstance(cell, Estimate):
            value, low, high = (self.shown(part)[0] for part in cell)
            return value, "" if is_missing(cell.low) else f"[{low}, {high}]"
        if is_missing(cell):
            return "" if self.spec is None else "–", ""
        if self.spec is None:
            return str(cell), ""
        text = brief(float(cell)) if self.spec == BRIEF else format(cell, self.spec)
        return text.replace("-", "−"), ""


@dataclass(frozen=True)
class Table:
    """The first column names the rows. A cell is text, a number, an `Estimate` or None."""

    kind: ClassVar[str] = "table"
    caption: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[Any]]
    marks_highest: bool = False

    @classmethod
    def of_frame(cls, caption: str, columns: Mapping[str, Column], frame: pd.DataFrame) -> Table:
        """`columns` is keyed by the frame's names for them."""
        cells = frame[list(columns)].astype(object)
        rows = cells.mask(cells.isna(), None).to_numpy().tolist()
        return cls(caption, list(columns.values()), rows)

    @property
    def groups(self) -> list[tuple[str, int]]:
        """The upper row of headings, with the number of columns under each; empty if none."""
        names = [column.group for column in self.columns]
        return [(name, len(list(run))) for name, run in itertools.groupby(names) if any(names)]

    @cached_property
    def estimates(self) -> dict[int, list[Estimate]]:
        """The columns that hold an estimate, by their place, with every cell made into one."""
        return {
            place: [cell if isinstance(cell, Estimate) else Estimate(cell) for cell in cells]
            for place, cells in enumerate(zip(*self.rows, strict=True))
            if any(isinstance(cell, Estimate) for cell in cells)
        }

    @cached_property
    def marked(self) -> set[tuple[int, int]]:
        """The row and column of each estimate that is marked as its column's highest."""
        places: set[tuple[int, int]] = set()
        for column, cells in self.estimates.items() if self.marks_highest else ():
            values: list[Any] = [cell.value for cell in cells]
            best = max((value for value in values if not is_missing(value)), default=float("nan"))
            places |= {(row, column) for row, value in enumerate(values) if value == best}
        return places

    @property
    def is_dense(self) -> bool:
        """True if a row is too wide with each interval beside its value."""
        return len(self.estimates) > _MOST_INTERVALS_IN_LINE

    @property
    def is_long(self) -> bool:
        return len(self.rows) > _MOST_ROWS_OF_A_SHORT_TABLE

    def caption_with_key(self, mark: str = "Bold", *, intervals: bool = True) -> str:
        """The caption, then how to read the table in a medium that has this mark."""
        sentences = [self.caption]
        if self.estimates and intervals:
            sentences.append("Brackets hold 95% intervals.")
        if self.marks_highest:
            sentences.append(f"{mark} marks a column's highest value.")
        return " ".join(sentences).strip()
