"""The files and packages that a family requires. Each is part of the family's version."""

import functools
import zlib
from dataclasses import dataclass
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path
from typing import Protocol


class Unavailable(Exception):
    """A family lacks a lexicon or an extra. The message says how to get it."""


class Requirement(Protocol):
    def version(self) -> str:
        """Quick, since most commands ask at their start. Raises Unavailable if it is absent."""


@dataclass(frozen=True)
class DataFile:
    """A word list or a model: at a path, or at a path within an installed package."""

    location: Path | str
    package: str | None = None

    @functools.cached_property
    def path(self) -> Path:
        """Found without importing the package, which may be slow or differently licensed."""
        if self.package is None:
            return Path(self.location)
        spec = find_spec(self.package)
        if spec is None or spec.origin is None:
            raise Unavailable(f"it needs the module {self.package}, which is not installed.")
        return Path(spec.origin).parent / self.location

    @functools.cached_property
    def _checksum(self) -> str:
        try:
            return f"{zlib.crc32(self.path.read_bytes()):08x}"
        except OSError as error:
            raise Unavailable(f"it cannot read {self.path} ({error.strerror}).") from error

    def version(self) -> str:
        """Changes with the file's content, and not with every release of its package."""
        return self._checksum


@dataclass(frozen=True)
class Package:
    """A library whose releases may change the values, by the name that pip knows."""

    name: str

    def version(self) -> str:
        try:
            return metadata.version(self.name)
        except metadata.PackageNotFoundError as error:
            raise Unavailable(f"it needs a package. Run `pip install {self.name}`.") from error
