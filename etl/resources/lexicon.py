"""A lexicon that has terms of its own, and so is downloaded only when a user asks."""

import os
import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Generic, TypeVar

from etl.family import Unavailable
from lyricsdb import settings

Content = TypeVar("Content")

GITHUB = "https://raw.githubusercontent.com"
_GZIP_TRAILER_BYTES = 8


def lexicon_folder() -> Path:
    return settings.folder_setting("VERSEBASE_RESOURCES") or settings.cache() / "lexicons"


def _place() -> tuple[str | None, ...]:
    """Changes whenever `lexicon_folder()` does, and is cheap enough to ask for every song."""
    return os.environ.get("VERSEBASE_RESOURCES"), os.environ.get("VERSEBASE_CACHE")


def _content_crc(path: Path) -> int:
    """A gzip file ends with the CRC-32 of its content, whichever program compressed it."""
    if path.suffix != ".gz" or path.stat().st_size < _GZIP_TRAILER_BYTES:
        return zlib.crc32(path.read_bytes())
    with path.open("rb") as file:
        file.seek(-_GZIP_TRAILER_BYTES, os.SEEK_END)
        return int.from_bytes(file.read(4), "little")


@dataclass(frozen=True, eq=False)
class Lexicon(Generic[Content]):
    name: str  # also that of the family that needs it
    title: str
    terms: str
    home: str
    url: str  # of the folder that holds the downloads
    downloads: Mapping[str, str]  # file name: SHA-256
    files: Sequence[str]  # as they are named in the lexicon folder
    parse: Callable[..., Content]  # given the bytes of each of `files`
    published_version: str
    # Makes the one file from the downloads. If None, the downloads are the files.
    combine: Callable[[Sequence[bytes]], bytes] | None = None
    # Values of the settings that choose the folder: the version and content read from there.
    _loaded: dict[tuple[str | None, ...], tuple[str, Content]] = field(
        default_factory=dict, init=False, repr=False
    )

    def version(self) -> str:
        """Follows from the content alone. Raises Unavailable if that is absent or damaged."""
        version = self._version_on_disk()
        place = _place()
        if place in self._loaded and self._loaded[place][0] != version:
            del self._loaded[place]
        if version != self.published_version:
            # Found now, damage skips one family. Found later, it would fail every song.
            self.load()
        return version

    def load(self) -> Content:
        place = _place()
        if place not in self._loaded:
            self._loaded[place] = self._version_on_disk(), self._read()
        return self._loaded[place][1]

    def _version_on_disk(self) -> str:
        folder = lexicon_folder()
        for name in self.files:
            if not (folder / name).is_file():
                raise self._unavailable(f"{name} is not in {folder}")
        return "-".join(f"{_content_crc(folder / name):08x}" for name in self.files)

    def _read(self) -> Content:
        from zipfile import BadZipFile

        folder = lexicon_folder()
        try:
            return self.parse(*((folder / name).read_bytes() for name in self.files))
        except (BadZipFile, EOFError, KeyError, OSError, ValueError, zlib.error) as error:
            names = " or ".join(self.files)
            raise self._unavailable(f"{names} in {folder} is damaged ({error})") from error

    def _unavailable(self, cause: str) -> Unavailable:
        return Unavailable(f"{cause}. Run `versebase resources fetch {self.name}`.")
