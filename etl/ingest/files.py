"""Finding the files in folders and archives, and opening them as bytes or text."""

import bz2
import contextlib
import gzip
import io
import lzma
import shutil
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import IO, Any

import chardet

from etl.ingest.rows import MAX_ROW_CHARACTERS, UnreadableError, explaining_damage
from lyricsdb.errors import UserError

_COMPRESSIONS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}
# Real lyrics expand about fivefold.
_EXPANSION_ALLOWANCE = 64 * 2**20
_EXPANSION_RATIO = 250
_HEAD_BYTES = 2**18
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
# Offered so that chardet does not take them for cp1252. They are read as UTF-8: an ASCII start may
# go on in it, and a guessed code page is too often wrong, so its rows ask for --encoding instead.
_LOOKALIKES = "ascii mac-roman cp1250 cp1251 cp1253 cp1254 cp932 cp949 gb18030".split()
_BLOCK_CHARACTERS = 2**16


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
    def open(self) -> Iterator[_Content]:
        """Damage ends the content early, and is raised on leaving, so what precedes it is used."""
        with contextlib.ExitStack() as stack:
            stream: IO[bytes]
            if self.archive and self.member:
                if self.member.flag_bits & 1:
                    raise UnreadableError("it is encrypted; unpack the archive first")
                size = self.member.compress_size
                check_expansion(self.member.file_size, size)
                stream = stack.enter_context(self.archive.open(self.member))
            else:
                size = self.path.stat().st_size
                stream = stack.enter_context(self.path.open("rb"))
            if self._decompress:
                stream = stack.enter_context(self._decompress(stream))
            yield (content := _Content(stream, size))
            if content.damage:
                raise content.damage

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


def _is_bomb(expanded: int, compressed: int) -> bool:
    return expanded > _EXPANSION_ALLOWANCE + _EXPANSION_RATIO * compressed


def check_expansion(expanded: int, compressed: int) -> None:
    if _is_bomb(expanded, compressed):
        raise UnreadableError(
            f"it expands to over {_EXPANSION_RATIO} times its size, like a zip bomb; "
            "if it is genuine, unpack it first"
        )


class _Content(io.RawIOBase):
    """A file's bytes, up to where it is truncated or expands like a bomb."""

    def __init__(self, stream: Any, compressed: int) -> None:
        self._stream, self._compressed, self._expanded = stream, compressed, 0
        self.damage: Exception | None = None

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            check_expansion(self._expanded, self._compressed)
            count: int = 0 if self.damage else self._stream.readinto1(buffer)
        except (EOFError, UnreadableError) as error:
            self.damage, count = error, 0
        self._expanded += count
        return count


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


def _archive(path: Path) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(path, metadata_encoding="utf-8")  # as macOS writes, without saying
    except UnicodeDecodeError as error:
        raise UnreadableError(
            "the names of its files are not UTF-8; unpack it and import the folder"
        ) from error


def members_of(file: File) -> Iterator[File]:
    with explaining_damage(), file.on_disk() as path, _archive(path) as archive:
        members = [
            member
            for member in sorted(archive.infolist(), key=lambda member: member.filename)
            if not member.is_dir() and not _is_hidden(PurePath(member.filename))
        ]
        # A member that is a bomb by itself is refused alone, when it is opened.
        sizes = [m.file_size for m in members if not _is_bomb(m.file_size, m.compress_size)]
        check_expansion(sum(sizes), path.stat().st_size)
        for member in members:
            is_named = file.is_named and len(members) == 1
            yield File(file.path, PurePath(member.filename), is_named, archive, member)


def detect_encoding(file: File) -> str:
    # Reading the rows reports any damage.
    with contextlib.suppress(EOFError), file.open() as content:
        head = io.BufferedReader(content).read(_HEAD_BYTES)
    found = chardet.detect(
        head,
        max_bytes=_HEAD_BYTES,
        include_encodings=[*_ENCODINGS, *_LOOKALIKES],
        compat_names=False,
    )["encoding"]
    return found if found in _ENCODINGS else "utf-8"


def text_blocks(file: File, encoding: str, *, whole_lines: bool = True) -> Iterator[str]:
    """The text, with `\\n` line ends, and a lone surrogate for each byte that is not text.

    With `whole_lines`, blocks end with a line, and an endless line is cut just past the limit.
    """
    with file.open() as content:
        buffered = io.BufferedReader(content, _HEAD_BYTES)
        text = io.TextIOWrapper(buffered, encoding, errors="surrogateescape")
        if not whole_lines:
            yield from iter(lambda: text.read(2**13), "")
            return
        while block := text.read(_BLOCK_CHARACTERS):
            block += (rest := text.readline(MAX_ROW_CHARACTERS + 1))
            while rest and not rest.endswith("\n"):
                rest = text.readline(MAX_ROW_CHARACTERS)
            # Half a line could pass for a whole row.
            yield block[: block.rfind("\n") + 1] if content.damage else block


def read_text(path: Path, name: str, limit: int) -> str:
    """A whole file as one text. Reading stops just past `limit` characters."""
    file, text = File(path, PurePath(path.name), is_named=True), ""
    try:
        with explaining_damage():
            for block in text_blocks(file, detect_encoding(file), whole_lines=False):
                text += block
                if len(text) > limit:
                    break
        text.encode()
    except UnreadableError as error:
        raise UserError(f"Cannot read {name}: {error}.") from error
    except UnicodeError as error:
        raise UserError(f"{name} holds bytes that are not text. Save it as UTF-8.") from error
    return text.removeprefix("\ufeff")
