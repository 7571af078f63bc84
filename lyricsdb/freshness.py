"""Whether the marts hold all of the raw data, computed by the installed code.

The ETL stamps `features.builds` when it completes, and dbt copies that stamp to each table that
it builds. Readers compare the stamps with the raw tables and the installed versions.
"""

import contextlib
import json
from collections.abc import Iterator, Mapping

import psycopg
from psycopg.types.json import Jsonb

from lyricsdb.connection import Connection, exclusive, scalar, shared
from lyricsdb.database import Database
from lyricsdb.errors import UserError
from lyricsdb.hashing import hex_id
from lyricsdb.ownership import IS_OURS
from lyricsdb.process.terminal import note
from lyricsdb.songs.identity import IDENTITY_VERSION

# Held by whatever writes derived data: linking, the ETL, dbt and edits.
BUILD = "build"
# Shared by the readers of the marts, and held alone by dbt and edits, which change them.
_MARTS = "use of the marts"
# Ends the stamped version of a family that the last ETL could not compute for some songs.
PARTIAL = " (partial)"
# Raise the last number when the code needs something new of a dbt model.
_RULES = f"identity {IDENTITY_VERSION}, marts 2:"
_NEEDED_MARTS = {"marts.songs", "marts.song_features"}
_NOTHING_YET = (
    "An ETL is running, and there are no complete marts from before it.\n"
    "Wait until it has ended and `versebase dbt build` has run."
)


def raw_digest(connection: Connection) -> str:
    """Changes with what is in force, and with the rules that tie it to songs."""
    state = scalar(
        connection,
        """
        select concat_ws(
            ':', count(*),
            bit_xor(hashtextextended(concat(source, has_facts, has_track, replaced), record_id)),
            (
                select bit_xor(hashint8extended(edit_id, 0)) from raw.edits
                where kind <> 'undo' and not is_undone
            )
        )
        from raw.in_force
        """,
    )
    return f"{_RULES}{state}"


def built_versions(connection: Connection) -> dict[str, str]:
    """The versions of the cleaner and of each family at the last complete ETL run."""
    built = scalar(connection, "select versions from features.builds where step = 'etl'") or {}
    return {name: version.removesuffix(PARTIAL) for name, version in built.items()}


@contextlib.contextmanager
def snapshot_for_readers(connection: Connection) -> Iterator[str]:
    """Keep the database as it is now in view, so that an ETL in the block holds up no reader."""
    with Database.of(connection).connect() as keeper, keeper.transaction():
        keeper.execute("set local idle_in_transaction_session_timeout = 0")
        yield scalar(keeper, "select pg_export_snapshot()")


def mark_started(connection: Connection, snapshot_id: str | None = None) -> None:
    connection.execute("delete from features.builds where step = 'etl'")
    connection.execute(
        "insert into features.builds (step, snapshot_id) values ('etl', %s)", [snapshot_id]
    )


def mark_built(connection: Connection, raw: str, versions: Mapping[str, str], state: str) -> None:
    """Stamp a complete ETL run. `state` covers what else shaped it, such as its options."""
    digest = hex_id(raw, json.dumps(versions, sort_keys=True), state)
    connection.execute(
        "update features.builds set digest = %s, raw_digest = %s, versions = %s, "
        "snapshot_id = null, built_at = now() where step = 'etl'",
        [digest, raw, Jsonb(versions)],
    )


def _outdated_features(connection: Connection, installed: Mapping[str, str]) -> str | None:
    raw, built = connection.execute(
        "select raw_digest, versions from features.builds where step = 'etl'"
    ).fetchall()[0]
    if raw != raw_digest(connection):
        return "Songs were edited, imported or crawled after the features were computed."
    # A family that only this machine cannot run, for want of a lexicon, is still good to read.
    changed = sorted(name for name in installed if built.get(name) != installed[name])
    if changed and all(built.get(name) == installed[name] + PARTIAL for name in changed):
        return f"Songs were added where these could not run: {', '.join(changed)}."
    if changed:
        return f"The features were computed before a change to: {', '.join(changed)}."
    return None


def staleness(connection: Connection, installed: Mapping[str, str] | None) -> str | None:
    """Why the marts are out of date, and the next step; None if they are current.

    `installed` has the versions that the ETL would stamp here. With None, complete marts will do,
    however old.
    """
    rebuild = "Run `versebase etl`, then `versebase dbt build`."
    if not scalar(connection, "select exists (select from raw.records)"):
        return "This database has no songs.\nRun `versebase run FILE`, or choose another with --db."
    etl = connection.execute(
        "select digest, raw_digest from features.builds where step = 'etl' and digest is not null"
    ).fetchone()
    if etl is None:
        return (
            f"The features are not complete: an ETL is running, was stopped or is due.\n{rebuild}"
        )
    digest, raw = etl
    if not (raw or "").startswith(_RULES):
        return "An earlier release of versebase built the marts.\nRun `versebase run` once."
    if installed is not None and (cause := _outdated_features(connection, installed)):
        return f"{cause}\n{rebuild}"
    marts: dict[str, str] = dict(
        connection.execute(
            f"select step, case when {IS_OURS} then digest end from features.builds "
            "join pg_class on pg_class.oid = to_regclass(step) where step <> 'etl'"
        ).fetchall()
    )
    if not marts.keys() >= _NEEDED_MARTS or set(marts.values()) != {digest}:
        return "The marts are older than the features.\nRun `versebase dbt build`."
    return None


@contextlib.contextmanager
def rebuilding_marts(connection: Connection) -> Iterator[None]:
    """Wait for the other writers and for every reader, and keep them out."""
    with exclusive(connection, BUILD), exclusive(connection, _MARTS):
        yield


@contextlib.contextmanager
def _unchanging(connection: Connection, snapshot_id: str | None = None) -> Iterator[None]:
    with connection.transaction():
        connection.execute("set transaction isolation level repeatable read, read only")
        if snapshot_id:
            connection.execute(psycopg.sql.SQL("set transaction snapshot {}").format(snapshot_id))
        yield


def _open_reading(connection: Connection, stack: contextlib.ExitStack) -> bool:
    """Begin to read the database as it is, or as a running ETL found it. True for the latter."""
    stack.enter_context(_unchanging(connection))
    snapshot_id = scalar(connection, "select snapshot_id from features.builds where step = 'etl'")
    if snapshot_id is None:
        return False
    stack.close()
    try:
        stack.enter_context(_unchanging(connection, snapshot_id))
    except psycopg.Error:  # that ETL has just ended, or was killed
        stack.enter_context(_unchanging(connection))
        return False
    return True


@contextlib.contextmanager
def current_marts(connection: Connection, installed: Mapping[str, str]) -> Iterator[None]:
    """Refuse outdated marts. The block can only read, and sees one unchanging state.

    While an ETL runs, that is the state of the last complete marts.
    """
    with shared(connection, _MARTS), contextlib.ExitStack() as stack:
        is_etl_running = _open_reading(connection, stack)
        if reason := staleness(connection, None if is_etl_running else installed):
            raise UserError(_NOTHING_YET if is_etl_running else reason)
        if is_etl_running:
            note("An ETL is running, so this reads the marts as they were last built.")
        yield
