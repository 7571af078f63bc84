"""What every format yields, and the limits that it keeps."""

import contextlib
import errno
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from etl.ingest.addresses import without_addresses

# The longest real "lyric" seen, a scraped book, has half of this.
MAX_ROW_CHARACTERS = 1_000_000
MAX_NAME_CHARACTERS = 1_000
MAX_LABEL_CHARACTERS = 100
MAX_DEPTH = 32
TOO_LONG = f"it is longer than {MAX_ROW_CHARACTERS:,} characters"
NOT_TEXT = (
    "it has bytes that are not text in the file's encoding; "
    "save the file as UTF-8, or give --encoding (Excel writes cp1252, or mac-roman on a Mac)"
)
KEPT_CHARACTERS = 100_000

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
            object.__setattr__(self, name, storable(getattr(self, name)[:KEPT_CHARACTERS]))
        for name in ("reason", "text"):
            object.__setattr__(self, name, without_addresses(getattr(self, name)))

    def __str__(self) -> str:
        return f"{self.path}{f', line {self.line}' if self.line else ''}: {self.reason}"


def unquoted(reason: str) -> str:
    """A reason without the cells that it may quote, which could be sung words."""
    return re.split(r" among: |\. Its columns: | \((?!Excel)", reason, maxsplit=1)[0]


class UnreadableError(Exception):
    """The rest of a file cannot be read. The message completes "FILE: ..."."""


@contextlib.contextmanager
def explaining_damage() -> Iterator[None]:
    """The formats' libraries fail in too many ways to list. Each becomes an UnreadableError."""
    try:
        yield
    except UnreadableError:
        raise
    except EOFError as error:
        raise UnreadableError(
            "it is truncated, so its last rows are missing. Download or copy it again"
        ) from error
    except PermissionError as error:
        raise UnreadableError("you have no permission to read it") from error
    except Exception as error:
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise
        detail = str(error).partition("\n")[0][:200] or type(error).__name__
        raise UnreadableError(
            f"it is damaged, or not what its name says ({detail}). Export or download it again"
        ) from error


def storable(text: str) -> str:
    """The text with an escape for each thing that PostgreSQL cannot hold."""
    return text.encode("utf-8", "backslashreplace").decode().replace("\0", "\\0")
