"""Which reader a file needs."""

import pkgutil
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import PurePath

from etl.ingest.files import File, text_blocks
from etl.ingest.formats.delimited import DELIMITERS
from etl.ingest.formats.tables import HEADER_SEARCH_ROWS, find_header
from etl.ingest.rows import Rejection, Row, UnreadableError

Reader = Callable[[File, str, Mapping[str, str]], Iterator[Row | Rejection]]


@dataclass(frozen=True)
class Kind:
    function: str  # in etl.ingest.formats
    is_text: bool = True
    is_one_song: bool = False

    @property
    def reader(self) -> Reader:
        """Imported on first use, as the libraries behind some are slow to load."""
        reader: Reader = pkgutil.resolve_name(f"etl.ingest.formats.{self.function}")
        return reader


DELIMITED = Kind("delimited:read")
PLAIN_TEXT = Kind("song_files:read_text", is_one_song=True)
JSON = Kind("json_files:read_document")
JSON_LINES = Kind("json_files:read_lines")

_SUFFIXES = {
    DELIMITED: ".csv .tsv .tab .psv",
    JSON: ".json",
    JSON_LINES: ".jsonl .ndjson",
    PLAIN_TEXT: ".txt .lrc",
    Kind("song_files:read_chordpro", is_one_song=True): ".cho .chordpro .chopro .crd .pro",
    Kind("workbook:read", is_text=False): ".xlsx .xlsm",
    Kind("parquet:read", is_text=False): ".parquet .pq",
    Kind("lrclib:read", is_text=False): ".sqlite3 .sqlite .db",
    Kind("audio:read", is_text=False, is_one_song=True): (
        ".mp3 .flac .ogg .oga .opus .m4a .mp4 .wav .aif .aiff .wma .ape .wv"
    ),
}
_KINDS = {suffix: kind for kind, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
_SAVE_AS = {".xls", ".ods", ".numbers", ".pdf", ".doc", ".docx", ".rtf"}
_UNPACK = {".tar", ".tgz", ".7z", ".rar", ".zst", ".zip"}


def names_one_song(path: PurePath) -> bool:
    kind = _KINDS.get(path.suffix.lower())
    return kind is not None and kind.is_one_song


def kind_of(file: File) -> Kind | None:
    """None for a file in a folder or archive that is plainly not data, such as a cover."""
    suffix = file.name.suffix.lower()
    if not file.is_named:
        is_about = file.name.stem.lower() in ("readme", "license", "licence")
        return None if is_about else _KINDS.get(suffix)
    if suffix in _SAVE_AS:
        raise UnreadableError(f"{suffix} files are not read; save it as CSV, xlsx or plain text")
    if suffix in _UNPACK:
        raise UnreadableError("this archive is not read; unpack it and import the folder")
    return _KINDS.get(suffix, DELIMITED)


def by_content(file: File, kind: Kind, encoding: str, chosen: Mapping[str, str]) -> Kind:
    """A table is often saved as .txt, JSON Lines as .json, and JSON as .jsonl."""
    if kind not in (PLAIN_TEXT, JSON, JSON_LINES):
        return kind
    start = next(text_blocks(file, encoding, whole_lines=False), "").lstrip("\ufeff \t\n")
    first, _, rest = (part.strip() for part in start.partition("\n"))
    if kind == PLAIN_TEXT:
        # Below a title only tabs are evidence, as a sung line may have the other marks.
        rows = [first.split(mark) for mark in DELIMITERS]
        rows += [line.split("\t") for line in rest.split("\n")[:HEADER_SEARCH_ROWS] if "\t" in line]
        return DELIMITED if find_header(rows, chosen)[0] > 1 else kind
    if not first:
        raise UnreadableError("it is empty")
    if first in ("[", "{") or first.startswith("[{"):
        return JSON
    return JSON_LINES if first.endswith("}") and rest else kind
