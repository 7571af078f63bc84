"""Lexicons with terms of their own, downloaded only when a user asks and checked against pins."""

import logging
import os
import shutil
import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from etl.resources.requirements import Unavailable
from lyricsdb import settings
from lyricsdb.errors import UserError

GITHUB = "https://raw.githubusercontent.com"
_GZIP_TRAILER_BYTES = 8
_LONGEST_STEM = 40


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
class Lexicon[Content]:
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


def _download(base_url: str, name: str, checksum: str, folder: Path) -> Path:
    import pooch

    # Its log repeats the address, which for a mirror may hold a password.
    pooch.get_logger().setLevel(logging.WARNING)
    downloader = pooch.HTTPDownloader(timeout=60)
    try:
        return Path(pooch.retrieve(f"{base_url}/{name}", checksum, name, folder, None, downloader))
    except OSError as error:
        if error.errno:  # the disk's, not the network's
            raise
        response = getattr(error, "response", None)
        cause = type(error).__name__ if response is None else f"HTTP {response.status_code}"
        raise UserError(
            f"Could not download {name} ({cause}).\n"
            "Check the network or --mirror, and run the command again."
        ) from error
    except ValueError as error:
        raise UserError(
            f"The download of {name} does not have the pinned checksum, and was discarded.\n"
            "Try again, or use another --mirror."
        ) from error


def fetch(lexicon: Lexicon[Any], mirror: str | None = None) -> None:
    """A file enters the lexicon folder whole or not at all, and a second run resumes."""
    from filelock import FileLock

    folder = lexicon_folder()
    folder.mkdir(parents=True, exist_ok=True)
    staging = folder / f".{lexicon.name}.partial"
    base_url = (mirror or lexicon.url).rstrip("/")
    with FileLock(folder / ".lock"):
        paths = [_download(base_url, *entry, staging) for entry in lexicon.downloads.items()]
        if lexicon.combine:
            combined = staging / lexicon.files[0]
            combined.write_bytes(lexicon.combine([path.read_bytes() for path in paths]))
        for name in lexicon.files:
            (staging / name).replace(folder / name)
        shutil.rmtree(staging)


def most_specific[Value](entries: Mapping[str, Value], word: str) -> Value | None:
    """The entry for the word itself, or else for its longest stem, such as `hear*`."""
    if word in entries:
        return entries[word]
    for end in range(min(len(word), _LONGEST_STEM), 0, -1):
        if (stem := word[:end] + "*") in entries:
            return entries[stem]
    return None
