"""A table on standard output. `show_table` is how a command prints one."""

import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import rich.table
from rich.console import Console, JustifyMethod
from rich.text import Text

from lyricsdb.process.streams import escaped
from lyricsdb.process.terminal import out, printable
from versebase.tables import Column, Table
from versebase.tables.spreadsheet import write_csv, write_table

_WIDTH_OF_A_PIPE = 100
# A rule and a space on either side.
_GAP = 3
_NARROWEST_PROSE = 40
# Not every terminal's encoding has these.
_DASHES, _SPACES = str.maketrans({"−": "-", "–": ""}), str.maketrans("\xa0", " ")


class _Printed(NamedTuple):
    column: Column
    cells: list[str]

    @property
    def width(self) -> int:
        """The least that it can be read in. A number is never folded, and text between words."""
        pieces = self.cells if self.column.spec else " ".join(self.cells).split()
        longest = max(map(len, [*pieces, *self.column.full_heading.split()]), default=0)
        return _NARROWEST_PROSE if self.column.is_prose else longest


def _text(table: Table, row: int, place: int) -> str:
    column = table.columns[place]
    text, interval = column.shown(table.rows[row][place])
    if column.spec is None:
        return text.translate(_SPACES)
    mark = "*" if (row, place) in table.marked else ""
    return f"{mark}{text} {'' if table.is_dense else interval}".translate(_DASHES).strip()


def _parts(names: _Printed, others: list[_Printed]) -> Iterator[list[_Printed]]:
    """Runs of columns that fit, each with the rows' names. Where two groups meet, they part."""
    room = (out.width if out.is_terminal else _WIDTH_OF_A_PIPE) - 1
    part = [names]
    for printed in others:
        before, group = part[-1].column.group, printed.column.group
        is_full = sum(member.width + _GAP for member in [*part, printed]) > room
        if len(part) > 1 and (is_full or (before and group and before != group)):
            yield part
            part = [names]
        part.append(printed)
    yield part


def _cell(value: object) -> Text:
    """Escaped before the table is laid out, so that its columns stay straight."""
    return Text(escaped(printable(value), out.encoding))


def print_table(
    headers: Sequence[str],
    rows: Iterable[Sequence[object]],
    *,
    title: str | None = None,
    as_csv: bool = False,
    number_widths: Mapping[int, int] | None = None,
) -> None:
    """Plain rows. `number_widths` has the place and width of each column set to the right."""
    if as_csv:
        write_csv(sys.stdout, headers, rows)
        return
    table = rich.table.Table(title=_cell(title) if title else None, title_justify="left")
    for place, header in enumerate(headers):
        width = (number_widths or {}).get(place)
        justify: JustifyMethod = "right" if width else "left"
        table.add_column(_cell(header), overflow="fold", justify=justify, width=width)
    for row in rows:
        table.add_row(*map(_cell, row))
    # A pipe or file has no width to fit, and folded cells would defeat grep.
    console = out if out.is_terminal else Console(width=10_000)
    console.print(table)


def show_text(text: str) -> None:
    out.print(printable(text).translate(_SPACES), soft_wrap=not out.is_terminal)


def show_table(table: Table, *, as_csv: bool = False) -> None:
    """Print it for people, or as CSV. Numbers too wide for the terminal go on in a further part."""
    if as_csv:
        write_table(sys.stdout, table)
        return
    if caption := table.caption_with_key("A star", intervals=not table.is_dense):
        show_text(caption)
    names, *others = (
        _Printed(column, [_text(table, row, place) for row in range(len(table.rows))])
        for place, column in enumerate(table.columns)
        if not column.is_detail
    )
    has_numbers = any(printed.column.spec for printed in others)
    for part in _parts(names, others) if has_numbers else [[names, *others]]:
        groups = {printed.column.group for printed in part[1:]}
        title = groups.pop() if len(groups) == 1 else ""
        print_table(
            [column.heading if title else column.full_heading for column, _ in part],
            zip(*(printed.cells for printed in part), strict=True),
            title=title,
            number_widths={place: p.width for place, p in enumerate(part) if p.column.spec},
        )
