"""This machine's settings. They are environment variables, which we read and never change."""

import os
import re
from pathlib import Path

import platformdirs

from lyricsdb.errors import UserError

_DATABASE_NAME = re.compile(r"[A-Za-z0-9_][A-Za-z0-9_.-]{0,62}")


def is_root() -> bool:
    return os.geteuid() == 0


def folder_setting(name: str) -> Path | None:
    value = os.environ.get(name)
    return Path(value).expanduser().resolve() if value else None


def home() -> Path:
    """The folder of the private server's data, saved models and reports."""
    default = Path("/var/lib/versebase") if is_root() else platformdirs.user_data_path("versebase")
    return folder_setting("VERSEBASE_HOME") or default.resolve()


def cache() -> Path:
    """The folder of downloads. Root's lies outside /root, where the server could not run."""
    default = (
        Path("/var/cache/versebase") if is_root() else platformdirs.user_cache_path("versebase")
    )
    return folder_setting("VERSEBASE_CACHE") or default.resolve()


def database_url() -> str | None:
    return os.environ.get("VERSEBASE_DATABASE_URL") or None


def database_name() -> str | None:
    name = os.environ.get("VERSEBASE_DB")
    return checked_database_name(name) if name else None


def checked_database_name(name: str) -> str:
    if not _DATABASE_NAME.fullmatch(name):
        raise UserError(
            f"{name!r} cannot name a database. Use up to 63 letters, digits, '_', '-' and '.'."
        )
    return name


def bundled(name: str) -> Path:
    """The `alembic` or `dbt_project` folder: beside the package in a checkout, else inside it."""
    package = Path(__file__).resolve().parent
    in_wheel = package / "bundled" / name
    return in_wheel if in_wheel.is_dir() else package.parent / name
