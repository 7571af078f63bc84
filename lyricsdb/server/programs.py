"""PostgreSQL's own programs: the server, psql, pg_dump."""

from pathlib import Path

from lyricsdb import conda

# Pinned, because another major version cannot open the data folder.
MAJOR_VERSION = 18


def program(name: str, major_version: int = MAJOR_VERSION) -> Path:
    prefix = conda.installed(
        f"postgresql-{major_version}",
        f"postgresql {major_version}.*",
        dependencies=True,
        alternative="set VERSEBASE_DATABASE_URL to a server of your own",
    )
    return prefix / "bin" / name
