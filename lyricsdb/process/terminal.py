"""Terminal output: data on standard output, progress and notes on standard error."""

import re

from rich.console import Console
from rich.progress import (
    BarColumn,
    MofNCompleteColumn,
    Progress,
    TextColumn,
    TimeRemainingColumn,
)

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
