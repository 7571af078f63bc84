"""Finding the files in folders and archives, and opening them as bytes or text."""

import bz2
import contextlib
import gzip
import io
import lzma
import re
import shutil
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import IO, Any

import chardet

from etl.ingest.rows import MAX_ROW_CHARACTERS, UnreadableError

_COMPRESSIONS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}
# Real lyrics expand about fivefold.
_EXPANSION_ALLOWANCE = 64 * 2**20
_EXPANSION_RATIO = 250
_HEAD_BYTES = 2**18
_LEAST_CONFIDENCE = 0.05  # chardet gives a few random bytes 0.03, and two accented names 0.1
_BLOCK_CHARACTERS = 2**18


@dataclass(frozen=True)
class File:
    """A file on disk, or a member of an archive."""

    path: Path
    place: PurePath  # below the folder or archive that the user named
    is_named: bool  # by the user, rather than found in a folder or archive
    archive: zipfile.ZipFile | None = None
    member: zipfile.ZipInfo | None = None

    @property
    def label(self) -> str:
        return f"{self.path}/{self.member.filename}" if self.member else str(self.path)

    @property
    def name(self) -> PurePath:
        """The name without its compression: `songs.csv` for `songs.csv.gz`."""
        return PurePath(self.place.stem if self._decompress else self.place.name)

    @property
    def folder_name(self) -> str:
        return (self.place if self.member else self.path.absolute()).parent.name

    @property
    def _decompress(self) -> Callable[[IO[bytes]], Any] | None:
        return _COMPRESSIONS.get(self.place.suffix.lower())

    @contextlib.contextmanager
    def open(self) -> Iterator[io.BufferedReader]:
        with contextlib.ExitStack() as stack:
            stream: IO[bytes]
            if self.archive and self.member:
                if self.member.flag_bits & 1:
                    raise UnreadableError("it is encrypted; unpack the archive first")
                stream = stack.enter_context(self.archive.open(self.member))
                size = self.member.compress_size
            else:
                stream = stack.enter_context(self.path.open("rb"))
                size = self.path.stat().st_size
            if self._decompress:
                stream = stack.enter_context(self._decompress(stream))
            yield io.BufferedReader(_Expanding(stream, size), _HEAD_BYTES)

    @contextlib.contextmanager
    def on_disk(self) -> Iterator[Path]:
        """A plain file with the content, for the formats that are not read from start to end."""
        if not self.member and not self._decompress:
            yield self.path
            return
        with tempfile.TemporaryDirectory(prefix="versebase-") as folder:
            copy = Path(folder, f"unpacked{self.name.suffix}")
            with self.open() as source, copy.open("wb") as target:
                shutil.copyfileobj(source, target)
            yield copy


def check_expansion(expanded: int, compressed: int) -> None:
    if expanded > _EXPANSION_ALLOWANCE + _EXPANSION_RATIO * compressed:
        raise UnreadableError(
            f"it expands to over {_EXPANSION_RATIO} times its size, like a zip bomb; "
            "if it is genuine, unpack it first"
        )


class _Expanding(io.RawIOBase):
    """Stops a compression bomb, and gives all that is sound of a truncated file first."""

    def __init__(self, stream: Any, compressed: int) -> None:
        self._stream, self._compressed, self._expanded = stream, compressed, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._stream.read1(len(buffer))
        self._expanded += len(data)
        check_expansion(self._expanded, self._compressed)
        buffer[: len(data)] = data
        return len(data)


def check_archive(archive: zipfile.ZipFile) -> None:
    expanded = sum(member.file_size for member in archive.infolist())
    check_expansion(expanded, Path(str(archive.filename)).stat().st_size)


def _is_hidden(place: PurePath) -> bool:
    return any(part.startswith((".", "__MACOSX", "~$")) and part != ".." for part in place.parts)


def files_in(path: Path) -> Iterator[File]:
    """The file, or all that the folder holds, in the order of their names."""
    if not path.is_dir():
        yield File(path, PurePath(path.name), is_named=True)
        return
    for found in sorted(path.rglob("*")):
        place = found.relative_to(path)
        if not _is_hidden(place) and found.is_file():
            yield File(found, place, is_named=False)


def members_of(file: File) -> Iterator[File]:
    with file.on_disk() as path, zipfile.ZipFile(path) as archive:
        check_archive(archive)
        members = [
            member
            for member in sorted(archive.infolist(), key=lambda member: member.filename)
            if not member.is_dir() and not _is_hidden(PurePath(member.filename))
        ]
        for member in members:
            is_named = file.is_named and len(members) == 1
            yield File(file.path, PurePath(member.filename), is_named, archive, member)


def detect_encoding(file: File) -> str:
    head = b""
    with file.open() as stream, contextlib.suppress(EOFError):  # reading the rows reports it
        while len(head) < _HEAD_BYTES and (more := stream.read1()):
            head += more
    # Another encoding would garble every accent for the sake of a few stray bytes. As UTF-8,
    # only their rows are rejected.
    accents = re.findall(r"[^\0-\x7f]", head.decode("utf-8", "replace"))
    if accents and 2 * accents.count("\ufffd") <= len(accents):
        return "utf-8"
    found = chardet.detect(head, max_bytes=len(head) + 1)
    is_evident = (
        found["encoding"] not in (None, "ascii") and found["confidence"] > _LEAST_CONFIDENCE
    )
    return str(found["encoding"]) if is_evident else "utf-8"


def text_blocks(file: File, encoding: str, *, whole_lines: bool = True) -> Iterator[str]:
    """The text, with `\\n` line ends, and a lone surrogate for each byte that is not text.

    With `whole_lines`, blocks end with a line, and an endless line is cut just past the limit.
    """
    with file.open() as stream:
        text = io.TextIOWrapper(stream, encoding, errors="surrogateescape")
        if not whole_lines:
            yield from iter(lambda: text.read(2**13), "")
            return
        while block := text.read(_BLOCK_CHARACTERS):
            block += (rest := text.readline(MAX_ROW_CHARACTERS + 1))
            while rest and not rest.endswith("\n"):
                rest = text.readline(MAX_ROW_CHARACTERS)
            yield block
