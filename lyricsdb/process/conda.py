"""Programs and models from conda-forge, installed into the cache on first use."""

import asyncio
import contextlib
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from filelock import FileLock

from lyricsdb import settings
from lyricsdb.errors import UserError
from lyricsdb.process import disk
from lyricsdb.process.terminal import note

# Written last. It lists the files that must be there.
_MARK = ".complete"
# Three quarters of PostgreSQL's files, and nothing needs them to run.
_UNUSED = re.compile(r"(include|man|share/(doc|gtk-doc|info|man|terminfo))/")
# Each process looks once.
_whole_prefixes: set[Path] = set()


def _needed_files(prefix: Path) -> list[str]:
    """From the packages' own records. Empty if one of those is missing."""
    unpacked = prefix / "info" / "files"
    if unpacked.exists():
        return unpacked.read_text(encoding="utf-8").splitlines()
    records = [json.loads(file.read_bytes()) for file in prefix.glob("conda-meta/*.json")]
    needed = {spec.split()[0] for record in records for spec in record["depends"]}
    virtual = {name for name in needed if name.startswith("__")}
    if needed - virtual - {record["name"] for record in records}:
        return []
    return [file for record in records for file in record["files"] if not _UNUSED.match(file)]


def _write_mark(prefix: Path, files: list[str]) -> None:
    draft = prefix / f"{_MARK}.{os.getpid()}"
    draft.write_text("\n".join(files), encoding="utf-8")
    draft.chmod(0o644)
    draft.replace(prefix / _MARK)


def _is_whole(prefix: Path) -> bool:
    try:
        files = (prefix / _MARK).read_text(encoding="utf-8").splitlines()
    except FileNotFoundError:
        return False
    if not files:  # the first release left its mark empty
        files = _needed_files(prefix)
        with contextlib.suppress(OSError):  # a cache may be read-only
            _write_mark(prefix, files)
    return bool(files) and all(os.access(f"{prefix}/{file}", os.F_OK) for file in files)


def _download(prefix: Path, spec: str, dependencies: bool, alternative: str) -> None:
    if (prefix / _MARK).exists():
        note(f"Files are missing from {prefix}. Downloading it from conda-forge again.")
    else:
        note(f"Downloading {prefix.name} from conda-forge into {prefix} (once).")
    # Never kept: rattler trusts its own cache, and would install a package that has lost files.
    downloads = prefix.with_name(f"{prefix.name}.download")
    shutil.rmtree(downloads, ignore_errors=True)
    try:
        # Its own process, so that it also works under a notebook's running event loop.
        result = subprocess.run(
            [sys.executable, "-m", __name__, prefix, downloads, spec, str(int(dependencies))],
            capture_output=True,
            errors="replace",
            umask=0o022,
        )
        if _is_whole(prefix):
            return
        # rattler often leaves out the system's own error.
        if disk.says_full(result.stderr) or disk.is_full(prefix):
            raise UserError(disk.FULL)
    finally:
        shutil.rmtree(downloads, ignore_errors=True)
    reason = result.stderr.strip().rpartition("\n")[2]
    raise UserError(
        f"Could not download {prefix.name}: {reason}\nCheck the network, or {alternative}."
    )


def installed(name: str, spec: str, *, dependencies: bool, alternative: str) -> Path:
    """The prefix that holds the package. `alternative` tells a user how to do without it."""
    prefix = settings.cache() / name
    if prefix not in _whole_prefixes and not _is_whole(prefix):
        # The server's unprivileged user must reach these files, whatever root's umask is.
        umask = os.umask(0o022)
        try:
            prefix.parent.mkdir(parents=True, exist_ok=True)
        finally:
            os.umask(umask)
        with FileLock(prefix.parent / f"{name}.lock"):
            if not _is_whole(prefix):
                _download(prefix, spec, dependencies, alternative)
    _whole_prefixes.add(prefix)
    return prefix


def _remove(prefix: Path) -> None:
    """Only once the channel has answered, so that being offline destroys nothing."""
    (prefix / _MARK).unlink(missing_ok=True)
    shutil.rmtree(prefix, ignore_errors=True)


async def _install(prefix: Path, downloads: Path, spec: str, dependencies: bool) -> None:
    import rattler
    from rattler.package_streaming import download_and_extract

    gateway = rattler.Gateway(cache_dir=downloads / "index")
    if dependencies:
        records = await rattler.solve(
            ["conda-forge"],
            [spec],
            gateway=gateway,
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        _remove(prefix)
        await rattler.install(
            records, prefix, cache_dir=downloads / "packages", show_progress=False
        )
    else:  # plain data: unpack it, as installing would ask for a Python of its own
        found = await gateway.query(["conda-forge"], ["noarch"], [spec], recursive=False)
        record = max(found[0], key=lambda record: (record.version, record.build_number))
        _remove(prefix)
        await download_and_extract(rattler.Client(), record.url, prefix, record.sha256)
    _write_mark(prefix, [file for file in _needed_files(prefix) if (prefix / file).exists()])


if __name__ == "__main__":
    asyncio.run(_install(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3], sys.argv[4] == "1"))
