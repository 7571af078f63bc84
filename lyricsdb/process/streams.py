"""The encoding of standard output and standard error."""

import codecs
import io
import sys

_ESCAPING = "versebase.escape"
# Our own marks and common punctuation. A letter is never replaced by a look-alike.
_PLAIN_MARKS = {
    **dict(zip("┃‹›·§×–—‘’“”\ufffd", "|<>-#x--''\"\"?", strict=True)),
    **{mark: f"_{digit}" for digit, mark in enumerate("₀₁₂₃₄₅₆₇₈₉")},
    "…": "...",
}


def _escape(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    character = error.object[error.start]
    return _PLAIN_MARKS.get(character) or ascii(character)[1:-1], error.start + 1


codecs.register_error(_ESCAPING, _escape)


def escaped(text: str, encoding: str) -> str:
    """The text as a terminal with that encoding will show it."""
    return text.encode(encoding, _ESCAPING).decode(encoding)


def prepare_streams() -> None:
    """Data for a pipe or a file is UTF-8. People see an escape for what their terminal lacks."""
    for stream in (sys.stdout, sys.stderr):
        if not isinstance(stream, io.TextIOWrapper):
            continue
        if stream is sys.stdout and not stream.isatty():
            # The handler gives back the bytes of a file name that is not UTF-8.
            stream.reconfigure(encoding="utf-8", errors="surrogateescape")
        else:
            stream.reconfigure(errors=_ESCAPING)
