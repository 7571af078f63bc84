"""Reading one lyric from a text file, for `versebase analyze`."""

import sys
import tempfile
from pathlib import Path

from etl.clean.limits import RAW_CHARACTERS
from etl.ingest.files import File, detect_encoding, text_blocks
from etl.ingest.rows import UnreadableError
from lyricsdb.errors import UserError

_WIDEST_CHARACTER = 4  # bytes


def read_lyric(name: str) -> str:
    """The text of a file, or of standard input for `-`. Reading stops just past the limit."""
    if name == "-":
        with tempfile.NamedTemporaryFile() as copy:
            copy.write(sys.stdin.buffer.read(_WIDEST_CHARACTER * (RAW_CHARACTERS + 2)))
            copy.flush()
            return _text(Path(copy.name), "standard input")
    return _text(Path(name), name)


def _text(path: Path, name: str) -> str:
    file = File(path, path, is_named=True)
    text = ""
    try:
        for block in text_blocks(file, detect_encoding(file), whole_lines=False):
            text += block
            if len(text) > RAW_CHARACTERS:
                break
        text.encode()
    except (UnreadableError, EOFError) as error:
        raise UserError(f"Cannot read {name}: {error}.") from error
    except UnicodeError as error:
        raise UserError(f"{name} holds bytes that are not text. Save it as UTF-8.") from error
    return text.removeprefix("\ufeff")
