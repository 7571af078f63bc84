"""Telling the relations that versebase made from those of other people.

Ours carry a mark in their comment. Unlike a list of names or OIDs, it goes when the relation is
dropped, and it comes back from a backup. dbt's macros in `ownership.sql` use the same mark.
"""

from collections.abc import Iterable

from lyricsdb.connection import Connection, scalars
from lyricsdb.errors import UserError

MARK = "[made by versebase]"
# A condition on a row of pg_class.
IS_OURS = f"strpos(coalesce(obj_description(pg_class.oid, 'pg_class'), ''), '{MARK}') > 0"
_OUR_TABLES = f"""
    select relname from pg_class
    where relnamespace = to_regnamespace(%s) and relkind = 'r' and {IS_OURS} order by 1
"""
_TAKEN = f"""
    select nspname || '.' || named.relname
    from pg_class as named
    join pg_namespace on pg_namespace.oid = named.relnamespace
    left join pg_index on indexrelid = named.oid
    join pg_class on pg_class.oid = coalesce(indrelid, named.oid)
    where nspname || '.' || named.relname = any(%s) and not {IS_OURS}
    order by 1
"""


def marked(comment: str) -> str:
    return f"{comment} {MARK}"


def our_tables(connection: Connection, schema: str) -> list[str]:
    """The bare names of our tables in `features`, `staging` or `marts`."""
    return scalars(connection, _OUR_TABLES, [schema])


def refuse_others(connection: Connection, names: Iterable[str]) -> None:
    """Raise if any of these qualified names is taken. An index is ours if its table is."""
    if taken := scalars(connection, _TAKEN, [list(names)]):
        raise UserError(
            f"versebase needs these names, and did not make what has them: {', '.join(taken)}.\n"
            "Nothing was changed. Rename or move them, or choose another database with --db."
        )
