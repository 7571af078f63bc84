"""Whether the marts hold all of the raw data, computed by the installed code.

The ETL stamps `features.builds` when it completes, and dbt copies that stamp to each table that
it builds. Readers compare the stamps with the raw tables and the installed versions.
"""

import contextlib
import json
from collections.abc import Iterator, Mapping
from importlib.metadata import entry_points

from psycopg.types.json import Jsonb

from lyricsdb.connection import Connection, exclusive, scalar
from lyricsdb.errors import UserError
from lyricsdb.hashing import hash_id
from lyricsdb.identity import IDENTITY_VERSION
from lyricsdb.ownership import IS_OURS

# Held by whatever writes or reads derived data: linking, the ETL, dbt, loading for training.
BUILD = "build"
# Ends the stamped version of a family that the last ETL could not compute for some songs.
PARTIAL = " (partial)"
_NEEDED_MARTS = {"marts.songs", "marts.song_features"}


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
    return f"{_linking_rules()}{state}"


def _linking_rules() -> str:
    return f"identity {IDENTITY_VERSION}:"


def installed_versions() -> dict[str, str]:
    versions: dict[str, str] = {}
    for stage in entry_points(group="versebase.versions"):
        versions |= stage.load()()
    return versions


def built_versions(connection: Connection) -> dict[str, str]:
    """The versions of the cleaner and of each family at the last complete ETL run."""
    built = scalar(connection, "select versions from features.builds where step = 'etl'") or {}
    return {name: version.removesuffix(PARTIAL) for name, version in built.items()}


def mark_started(connection: Connection) -> None:
    connection.execute("delete from features.builds where step = 'etl'")


def mark_built(connection: Connection, raw: str, versions: Mapping[str, str], state: str) -> None:
    """Stamp a complete ETL run. `state` covers what else shaped it, such as its options."""
    digest = f"{hash_id(raw, json.dumps(versions, sort_keys=True), state) % 2**64:016x}"
    connection.execute(
        "insert into features.builds (step, digest, raw_digest, versions) "
        "values ('etl', %s, %s, %s)",
        [digest, raw, Jsonb(versions)],
    )


def staleness(connection: Connection) -> str | None:
    """Why the marts are out of date, and the next step; None if they are current."""
    rebuild = "Run `versebase etl`, then `versebase dbt build`."
    if not scalar(connection, "select exists (select from raw.records)"):
        return "This database has no songs.\nRun `versebase run FILE`, or choose another with --db."
    etl = connection.execute(
        "select digest, raw_digest, versions from features.builds where step = 'etl'"
    ).fetchone()
    if etl is None:
        return f"The features are not complete.\n{rebuild}"
    digest, raw, built = etl
    if not (raw or "").startswith(_linking_rules()):
        return "An earlier release of versebase built the marts.\nRun `versebase run` once."
    if raw != raw_digest(connection):
        return (
            f"Songs were edited, imported or crawled after the features were computed.\n{rebuild}"
        )
    installed = installed_versions()
    # A family that only this machine cannot run, for want of a lexicon, is still good to read.
    changed = sorted(name for name in installed if built.get(name) != installed[name])
    if changed and all(built.get(name) == installed[name] + PARTIAL for name in changed):
        return f"Songs were added where these could not run: {', '.join(changed)}.\n{rebuild}"
    if changed:
        return f"The features were computed before a change to: {', '.join(changed)}.\n{rebuild}"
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
def current_marts(connection: Connection) -> Iterator[None]:
    """Refuse outdated marts, and keep current ones from changing while the block reads them."""
    with exclusive(connection, BUILD):
        if reason := staleness(connection):
            raise UserError(reason)
        yield
