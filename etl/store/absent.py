"""Stored families that this installation cannot compute: keeping them, or dropping them if asked.

Another installation may share the database, and have the plug-in, lexicon or extra that this lacks.
"""

from collections.abc import Collection, Sequence

from psycopg import sql

from etl.registry import FIXED_TABLES, Installed
from etl.store.publish import drop_unless_used
from lyricsdb.connection import Connection
from lyricsdb.errors import UserError
from lyricsdb.ownership import our_tables


def kept_families(connection: Connection, installed: Sequence[Installed]) -> dict[str, str | None]:
    """The stored version of each family that must be left alone here."""
    here = {entry.family.name: entry.version for entry in installed}
    rows = connection.execute(
        "select name, version from features.families where name = any(%s) order by name",
        [our_tables(connection, "features")],
    )
    return {
        name: version for name, version in rows if name not in here or (version and not here[name])
    }


def refuse_shared_names(
    connection: Connection, installed: Sequence[Installed], kept: Collection[str]
) -> None:
    families = [entry.family for entry in installed if entry.family.name not in kept]
    clash = connection.execute(
        "select name, family from features.catalog "
        "where name = any(%s) and family = any(%s) order by position",
        [[name for family in families for name in family.feature_names], list(kept)],
    ).fetchone()
    if clash:
        feature, family = clash
        raise UserError(
            f"The feature name {feature!r} is taken by {family}, a stored family that cannot run "
            f"here.\nRename the new feature, or run `versebase etl --drop-family {family}`."
        )


def drop_family(connection: Connection, name: str, installed: Sequence[Installed]) -> None:
    """Delete all that the family stored. Call it in a transaction."""
    running = {entry.family.name for entry in installed if entry.version}
    if name in running:
        raise UserError(
            f"The family {name} runs here, so it would be computed again.\n"
            "First uninstall its plug-in, remove its lexicon, or turn embeddings off."
        )
    droppable = set(our_tables(connection, "features")).difference(FIXED_TABLES, running)
    if name not in droppable:
        choice = f"Choose from: {', '.join(sorted(droppable))}. " if droppable else ""
        raise UserError(
            f"This database has no family {name} to drop.\n"
            f"{choice}If it is gone already, leave out --drop-family."
        )
    drop = sql.SQL("drop table {}").format(sql.Identifier("features", name))
    if users := drop_unless_used(connection, drop):
        raise UserError(
            f"The family {name} is still in use: {'; '.join(users.splitlines())}.\n"
            "Nothing was dropped. Drop those views first."
        )
    connection.execute("delete from features.families where name = %s", [name])
    for table in ("catalog", "evidence", "terms", "failures"):
        connection.execute(f"delete from features.{table} where family = %s", [name])
