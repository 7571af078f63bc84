"""Programs and models from conda-forge, installed into the cache on first use."""

import asyncio
import os
import shutil
import subprocess
import sys
from pathlib import Path

from filelock import FileLock

from lyricsdb import settings
from lyricsdb.errors import UserError
from lyricsdb.terminal import note


def installed(name: str, spec: str, *, dependencies: bool, alternative: str) -> Path:
    """The prefix that holds the package. `alternative` tells a user how to do without it."""
    prefix = settings.cache() / name
    complete = prefix / ".complete"
    if complete.exists():
        return prefix
    # The server's unprivileged user must reach these files, whatever root's umask is.
    umask = os.umask(0o022)
    try:
        prefix.parent.mkdir(parents=True, exist_ok=True)
    finally:
        os.umask(umask)
    with FileLock(prefix.parent / f"{name}.lock"):
        if not complete.exists():
            note(f"Downloading {name} from conda-forge into {prefix} (once).")
            shutil.rmtree(prefix, ignore_errors=True)
            # Its own process, so that it also works under a notebook's running event loop.
            result = subprocess.run(
                [sys.executable, "-m", __name__, str(prefix), spec, str(int(dependencies))],
                capture_output=True,
                text=True,
                umask=0o022,
            )
            if not complete.exists():
                reason = result.stderr.strip().rpartition("\n")[2]
                raise UserError(
                    f"Could not download {name}: {reason}\nCheck the network, or {alternative}."
                )
    return prefix


async def _install(prefix: Path, spec: str, dependencies: bool) -> None:
    import rattler
    from rattler.package_streaming import download_and_extract

    downloads = prefix.parent / "downloads"
    gateway = rattler.Gateway(cache_dir=downloads / "index")
    if dependencies:
        records = await rattler.solve(
            ["conda-forge"],
            [spec],
            gateway=gateway,
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(
            records, prefix, cache_dir=downloads / "packages", show_progress=False
        )
    else:  # plain data: unpack it, as installing would ask for a Python of its own
        found = await gateway.query(["conda-forge"], ["noarch"], [spec], recursive=False)
        record = max(found[0], key=lambda record: (record.version, record.build_number))
        await download_and_extract(rattler.Client(), record.url, prefix, record.sha256)
    (prefix / ".complete").touch()


if __name__ == "__main__":
    asyncio.run(_install(Path(sys.argv[1]), sys.argv[2], sys.argv[3] == "1"))
