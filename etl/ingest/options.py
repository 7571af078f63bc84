"""How to read and choose rows, as a value and as command-line options."""

import codecs
import functools
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import click

from lyricsdb.errors import UserError

_CONSTANTS = {
    "artist": "The artist of rows that name none.",
    "genre": "The genre of rows that have none.",
    "source": "The site that the lyrics came from.",
    "chart": "The rows are the entries of this chart, in order unless they have a rank.",
    "playlist": "The rows are the tracks of this playlist, in order.",
}


@dataclass(frozen=True)
class ImportOptions:
    """`columns` maps a field to a column's name, and `constants` to a value for every row."""

    columns: Mapping[str, str] = field(default_factory=dict)
    constants: Mapping[str, str] = field(default_factory=dict)
    encoding: str | None = None
    date_order: str | None = None
    where: tuple[str, ...] = ()
    sample: int | None = None
    per: tuple[str, ...] = ()
    seed: int = 0
    replace: bool = False
    separate: bool = False
    edition_of: int | None = None

    def __post_init__(self) -> None:
        if self.per and not self.sample:
            raise UserError("--per needs --sample N, the number of songs to take from each group.")
        if self.separate and (self.replace or self.edition_of):
            raise UserError("--separate corrects nothing. Leave out --replace and --edition-of.")
        if self.encoding:
            try:
                codecs.decode(b"", self.encoding)
                "".encode(self.encoding)
            except (LookupError, ValueError) as error:
                raise UserError(
                    f"{self.encoding!r} is not a text encoding. Try utf-8, cp1252 or utf-16."
                ) from error


def _column_names(_context: object, _option: object, pairs: tuple[str, ...]) -> dict[str, str]:
    if not all(re.match(r"[^=]+=", pair) for pair in pairs):
        raise click.BadParameter("write FIELD=COLUMN, such as artist=Band")
    parts = (pair.partition("=") for pair in pairs)
    return {name.strip().lower(): column for name, _, column in parts}


def _groups(_context: object, _option: object, names: str | None) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, (names or "").split(","))))


_READING = {
    "columns": click.option(
        "--column",
        "columns",
        metavar="FIELD=COLUMN",
        multiple=True,
        callback=_column_names,
        help="Read a field from this column, such as artist=Band. Repeatable.",
    ),
    "encoding": click.option("--encoding", metavar="NAME", help="Default: detected."),
    "date_order": click.option(
        "--date-order",
        type=click.Choice(["dmy", "mdy"]),
        help="How to read a chart date such as 01/02/2024.",
    ),
}
_CHOOSING = {
    **{
        name: click.option(f"--{name}", metavar="NAME", help=summary)
        for name, summary in _CONSTANTS.items()
    },
    "where": click.option(
        "--where",
        metavar="CONDITION",
        multiple=True,
        help="Take only such rows: genre=rap,pop or year=1990..1999 or 'views>=1000'. Repeatable.",
    ),
    "sample": click.option(
        "--sample", metavar="N", type=click.IntRange(1), help="Take N random songs."
    ),
    "per": click.option(
        "--per",
        metavar="COLUMNS",
        callback=_groups,
        help="Take N from each group, such as decade,genre.",
    ),
    "seed": click.option("--seed", type=int, default=0, help="Seed of random choices. Default: 0."),
    "replace": click.option(
        "--replace", is_flag=True, help="Also withdraw the songs that this edition no longer has."
    ),
    "edition_of": click.option(
        "--edition-of",
        metavar="ID",
        type=click.IntRange(1, 2**63 - 1),
        help="The file corrects this import, however unlike it. See `versebase edit log`.",
    ),
    "separate": click.option(
        "--separate", is_flag=True, help="The file is a source of its own, and corrects no other."
    ),
}


def _decorator(declared: Mapping[str, Any]) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(command)
        def with_options(*args: Any, **kwargs: Any) -> Any:
            given = {name: kwargs.pop(name) for name in declared}
            constants = {name: text for name in _CONSTANTS if (text := given.pop(name, None))}
            return command(*args, options=ImportOptions(**given, constants=constants), **kwargs)

        result: Callable[..., Any] = with_options
        for option in reversed(list(declared.values())):
            result = option(result)
        return result

    return decorate


# A decorated command receives `options: ImportOptions`.
reading_options = _decorator(_READING)
import_options = _decorator(_READING | _CHOOSING)
