"""Downloading lexicons, each file checked against its pinned SHA-256."""

import logging
import shutil
from pathlib import Path
from typing import Any

from filelock import FileLock

from etl.family import Unavailable
from etl.resources.lexicon import Lexicon, lexicon_folder
from etl.resources.opinion import OPINION
from etl.resources.sentistrength import SENTISTRENGTH
from etl.resources.urban import URBAN
from lyricsdb.errors import UserError

LEXICONS: dict[str, Lexicon[Any]] = {
    lexicon.name: lexicon for lexicon in (OPINION, SENTISTRENGTH, URBAN)
}


def installed_version(lexicon: Lexicon[Any]) -> str | None:
    try:
        return lexicon.version()
    except Unavailable:
        return None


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
