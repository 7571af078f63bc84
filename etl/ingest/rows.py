"""What every format yields, and the limits that it keeps."""

from collections.abc import Sequence
from dataclasses import dataclass

# The longest real "lyric" seen, a scraped book, has half of this.
MAX_ROW_CHARACTERS = 1_000_000
MAX_NAME_CHARACTERS = 1_000
MAX_DEPTH = 32
TOO_LONG = f"it is longer than {MAX_ROW_CHARACTERS:,} characters"
NOT_TEXT = (
    "it has bytes that are not text in the file's encoding; "
    "save the file as UTF-8, or give --encoding"
)
_KEPT_CHARACTERS = 100_000

Header = tuple[str, ...]
# The line where the row starts, the columns' names, and a cell for each; "" for no value.
Row = tuple[int, Header, Sequence[str]]


@dataclass(frozen=True)
class Rejection:
    """A row that cannot be used. With no `line`, it is the file, or all that remains of it."""

    path: str
    line: int | None
    reason: str
    text: str = ""
    is_fatal: bool = False  # the user named this very file, rather than a folder that holds it

    def __post_init__(self) -> None:
        for name in ("path", "reason", "text"):
            object.__setattr__(self, name, storable(getattr(self, name)[:_KEPT_CHARACTERS]))

    def __str__(self) -> str:
        return f"{self.path}{f', line {self.line}' if self.line else ''}: {self.reason}"


class UnreadableError(Exception):
    """The rest of a file cannot be read. The message completes "FILE: ..."."""


def storable(text: str) -> str:
    """The text with an escape for each thing that PostgreSQL cannot hold."""
    return text.encode("utf-8", "backslashreplace").decode().replace("\0", "\\0")
