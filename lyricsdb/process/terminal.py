"""Terminal output: data on standard output, progress and notes on standard error."""

import re
from collections.abc import Iterable, Mapping, Sequence

from rich.console import Console, JustifyMethod
from rich.progress import (
    BarColumn,
    MofNCompleteColumn,
    Progress,
    TextColumn,
    TimeRemainingColumn,
)
from rich.table import Table
from rich.text import Text

from lyricsdb.process.streams import escaped

# Markup and emoji codes are off, because titles such as "[red]" or ":fire:" are users' text.
out = Console(markup=False, highlight=False, emoji=False)
err = Console(markup=False, highlight=False, emoji=False, stderr=True)

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(value: object) -> str:
    """The value as text that cannot drive the terminal."""
    return "" if value is None else _CONTROL.sub("\ufffd", str(value))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun if count == 1 else noun + 's'}"


def clipped(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[: longest - 1] + "…"


def note(message: str) -> None:
    err.print(printable(message), soft_wrap=True)


def _cell(value: object) -> Text:
    """Escaped before the table is laid out, so that its columns stay straight."""
    return Text(escaped(printable(value), out.encoding))


def print_table(
    headers: Sequence[str],
    rows: Iterable[Sequence[object]],
    *,
    title: str | None = None,
    number_widths: Mapping[int, int] | None = None,
) -> None:
    """`number_widths` has the place and width of each column that is set to the right, unfolded."""
    table = Table(title=_cell(title) if title else None, title_justify="left")
    for place, header in enumerate(headers):
        width = (number_widths or {}).get(place)
        justify: JustifyMethod = "right" if width else "left"
        table.add_column(_cell(header), overflow="fold", justify=justify, width=width)
    for row in rows:
        table.add_row(*map(_cell, row))
    # A pipe or file has no width to fit, and folded cells would defeat grep.
    console = out if out.is_terminal else Console(width=10_000)
    console.print(table)


def progress() -> Progress:
    """Bars with a time estimate. They are drawn only on a terminal."""
    return Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeRemainingColumn(elapsed_when_finished=True),
        console=err,
        disable=not err.is_terminal,
        redirect_stdout=False,
    )
