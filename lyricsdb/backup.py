"""Backups: a zip file of a pg_dump archive and the database's saved models."""

import contextlib
import os
import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock

from lyricsdb import settings
from lyricsdb.connection import Connection, exclusive, scalar, scalars
from lyricsdb.database import Database
from lyricsdb.dumps import DumpError, check_dump, load_dump, write_dump
from lyricsdb.errors import UserError
from lyricsdb.freshness import BUILD
from lyricsdb.migrations import VERSION_TABLE

_DUMP = "database.dump"
_MODELS = "models"
_DRAFT_PREFIX = ".versebase-"
_DRAFT = "backup"
_DRAFT_LOCK = "lock"
# Every relation, and whatever else would go with our schemas: functions, types and sequences.
_OBJECTS = """
    select relnamespace::regnamespace || '.' || relname from pg_class
    where relkind in ('r', 'v', 'm', 'p') and relpersistence <> 't'
        and relnamespace::regnamespace::text not in ('pg_catalog', 'information_schema')
    union
    select (pg_identify_object(classid, objid, 0)).identity from pg_depend
    where refclassid = 'pg_namespace'::regclass and refobjid::regnamespace::text = any(%s)
        and deptype = 'n' and not exists (
            select from pg_depend as owned
            where (owned.classid, owned.objid) = (pg_depend.classid, pg_depend.objid)
                and owned.deptype = 'i'
        )
"""


def _clear_abandoned_drafts(parent: Path) -> None:
    """A running backup holds its draft's lock, and a killed one cannot."""
    for draft in list(parent.glob(f"{_DRAFT_PREFIX}*/{_DRAFT}")):
        with contextlib.suppress(OSError):  # it is locked, or another user's
            if {file.name for file in draft.parent.iterdir()} <= {_DRAFT, _DRAFT_LOCK}:
                with FileLock(draft.with_name(_DRAFT_LOCK), timeout=0):
                    shutil.rmtree(draft.parent)


@contextlib.contextmanager
def _drafting(target: Path) -> Iterator[Path]:
    """A file to write, which takes the target's name once it is whole."""
    _clear_abandoned_drafts(target.parent)
    with (
        tempfile.TemporaryDirectory(dir=target.parent, prefix=_DRAFT_PREFIX) as folder,
        FileLock(Path(folder, _DRAFT_LOCK)),
    ):
        draft = Path(folder, _DRAFT)
        yield draft
        with draft.open("rb") as written:
            os.fsync(written.fileno())
        draft.rename(target)


def back_up(database: Database, target: Path) -> None:
    if not target.parent.is_dir():
        raise UserError(f"The folder {target.parent} does not exist.\nMake it, or choose another.")
    with database.connect_unmigrated() as connection, exclusive(connection, BUILD):
        if target.exists():
            raise UserError(f"{target} exists. Name a new file, so that no backup is lost.")
        with _drafting(target) as draft, zipfile.ZipFile(draft, "w") as archive:
            with archive.open(_DUMP, "w", force_zip64=True) as entry:
                write_dump(connection, entry)
            for model in sorted(database.folder(_MODELS).glob("*.skops")):
                archive.write(model, f"{_MODELS}/{model.name}")


def _require_unused(connection: Connection) -> None:
    """Any command creates the fixed tables and views, so empty ones do not count as use."""
    from lyricsdb.tables import DERIVED_OBJECTS, SCHEMAS, metadata

    found = set(scalars(connection, _OBJECTS, [list(SCHEMAS)]))
    tables = found - {f"public.{VERSION_TABLE}", *DERIVED_OBJECTS}
    if tables - metadata.tables.keys() or any(
        scalar(connection, f"select exists (select from {name})") for name in tables
    ):
        raise UserError(
            f"The database {connection.info.dbname!r} is in use, and a restore never overwrites.\n"
            "Restore into a new one with --db NAME."
        )


def _dropping_empty_schemas(connection: Connection) -> str:
    """An older backup would leave what later migrations added, and they could not run again."""
    from lyricsdb.tables import SCHEMAS

    if not scalar(connection, "select to_regclass(%s)", [f"public.{VERSION_TABLE}"]):
        return ""
    return f"drop schema if exists {', '.join(SCHEMAS)} cascade; drop table public.{VERSION_TABLE};"


def _damaged(source: Path, cause: str) -> UserError:
    return UserError(
        f"Cannot restore {source}. It is damaged, or `versebase db backup` did not write it "
        f"({cause}).\nNothing was changed. Copy it again, or restore another backup."
    )


@contextlib.contextmanager
def _opened(source: Path) -> Iterator[zipfile.ZipFile]:
    with source.open("rb") as file:
        try:
            archive = zipfile.ZipFile(file)
            unreadable = archive.testzip()
        except Exception as error:  # zipfile and each decompressor fail in ways of their own
            raise _damaged(source, "it is not a whole zip file") from error
        if unreadable or _DUMP not in archive.namelist():
            raise _damaged(source, f"{unreadable or _DUMP} cannot be read")
        yield archive


@contextlib.contextmanager
def _adding_models(archive: zipfile.ZipFile, folder: Path) -> Iterator[None]:
    """Models go first, because rows without them are of no use. A failure takes them back."""
    with contextlib.ExitStack() as undo:
        for name in archive.namelist():
            model = folder / Path(name).name
            if name.startswith(f"{_MODELS}/") and model.suffix == ".skops":
                unfinished = model.with_suffix(".part")
                undo.callback(unfinished.unlink, missing_ok=True)
                if not model.exists():
                    undo.callback(model.unlink, missing_ok=True)
                unfinished.write_bytes(archive.read(name))
                unfinished.replace(model)
        yield
        undo.pop_all()


def restore(database: Database, source: Path, *, grants: bool = True) -> None:
    """Restore in one transaction, then migrate to this release."""
    settings.home().mkdir(parents=True, exist_ok=True)
    with (
        _opened(source) as archive,
        database.connect_provisionally() as connection,
        # Not in the system's temporary folder, which is often in memory.
        tempfile.TemporaryFile(dir=settings.home()) as dump,
    ):
        _require_unused(connection)
        with archive.open(_DUMP) as entry:
            shutil.copyfileobj(entry, dump)
        try:
            check_dump(connection, dump)
        except DumpError as error:
            raise _damaged(source, error.cause) from error
        with _adding_models(archive, database.folder(_MODELS)):
            load_dump(connection, dump, first=_dropping_empty_schemas(connection), grants=grants)
    with database.connect() as connection:
        connection.execute("analyze")
