"""Data files of installed packages."""

import functools
import zlib
from importlib.util import find_spec
from pathlib import Path


def package_file(package: str, path: str) -> Path:
    """The file, found without importing the package, which may be slow or differently licensed."""
    spec = find_spec(package)
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError(f"No module named {package!r}", name=package)
    return Path(spec.origin).parent / path


@functools.cache
def packaged_version(package: str, path: str) -> str:
    """Changes with the file's content, and not with every release of its package."""
    return f"{zlib.crc32(package_file(package, path).read_bytes()):08x}"
