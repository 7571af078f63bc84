"""Backups: a zip file of a pg_dump archive and the database's saved models."""

import contextlib
import os
import shutil
import subprocess
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lyricsdb.connection import (
    Connection,
    client_environment,
    connect,
    connect_unmigrated,
    database_folder,
    database_name,
    exclusive,
    scalar,
)
from lyricsdb.errors import UserError
from lyricsdb.freshness import BUILD
from lyricsdb.migrations import VERSION_TABLE
from lyricsdb.server.programs import program

_DUMP = "database.dump"
_MODELS = "models"


@contextlib.contextmanager
def _running(
    connection: Connection, name: str, *arguments: str, **pipes: Any
) -> Iterator[subprocess.Popen[bytes]]:
    # The server's own major version: a newer program writes settings that it does not know.
    executable = program(name, connection.info.server_version // 10_000)
    environment = {**os.environ, **client_environment()}
    with tempfile.TemporaryFile() as log:
        with (
            contextlib.suppress(BrokenPipeError),  # the program's own message says why
            subprocess.Popen(
                [executable, "--no-password", *arguments], env=environment, stderr=log, **pipes
            ) as process,
        ):
            try:
                yield process
            except BaseException:
                process.kill()
                raise
        if process.wait():
            log.seek(0)
            cause = log.readline().decode(errors="replace").strip()
            hint = " --no-grants leaves out what was granted to roles." * ('role "' in cause)
            raise UserError(f"{cause}\nNothing was changed.{hint}")


def back_up(target: Path) -> None:
    if target.exists():
        raise UserError(f"{target} exists. Name a new file, so that no backup is lost.")
    with (
        connect_unmigrated(create=False) as connection,
        exclusive(connection, BUILD),
        tempfile.TemporaryDirectory(dir=target.parent, prefix=".versebase-") as folder,
    ):
        draft = Path(folder) / "backup"
        with zipfile.ZipFile(draft, "w") as archive:
            with (
                archive.open(_DUMP, "w", force_zip64=True) as entry,
                _running(connection, "pg_dump", "--format=custom", stdout=subprocess.PIPE) as dump,
            ):
                assert dump.stdout is not None
                shutil.copyfileobj(dump.stdout, entry)
            for model in sorted(database_folder(_MODELS).glob("*.skops")):
                archive.write(model, f"{_MODELS}/{model.name}")
        with draft.open("rb") as written:
            os.fsync(written.fileno())
        draft.rename(target)


def _require_unused(connection: Connection) -> None:
    """Any command creates the fixed tables, so empty ones do not count as use."""
    from lyricsdb.tables import metadata

    relations = {
        name
        for (name,) in connection.execute(
            "select relnamespace::regnamespace || '.' || relname from pg_class "
            "where relkind in ('r', 'v', 'm', 'p') and relpersistence <> 't' and "
            "relnamespace::regnamespace::text not in ('pg_catalog', 'information_schema')"
        )
    } - {f"public.{VERSION_TABLE}"}
    if relations - metadata.tables.keys() or any(
        scalar(connection, f"select exists (select from {name})") for name in relations
    ):
        raise UserError(
            f"The database {database_name()!r} is in use, and a restore never overwrites.\n"
            "Restore into a new one with --db NAME."
        )


def _opened(source: Path) -> zipfile.ZipFile:
    with contextlib.suppress(zipfile.BadZipFile):
        archive = zipfile.ZipFile(source)
        if _DUMP in archive.namelist() and archive.testzip() is None:
            return archive
    raise UserError(f"{source} is damaged, or `versebase db backup` did not write it.")


def restore(source: Path, *, grants: bool = True) -> None:
    """Restore in one transaction, then migrate to this release."""
    options = ["--dbname=", "--single-transaction", "--clean", "--if-exists", "--no-owner"]
    options += [] if grants else ["--no-privileges"]
    with _opened(source) as archive, connect_unmigrated() as connection:
        _require_unused(connection)
        # Models first: without their rows they are harmless, and rows without them are not.
        for name in archive.namelist():
            if name.startswith(f"{_MODELS}/"):
                (database_folder(_MODELS) / Path(name).name).write_bytes(archive.read(name))
        with (
            archive.open(_DUMP) as entry,
            _running(connection, "pg_restore", *options, stdin=subprocess.PIPE) as process,
        ):
            assert process.stdin is not None
            shutil.copyfileobj(entry, process.stdin)
    with connect() as connection:
        connection.execute("analyze")
