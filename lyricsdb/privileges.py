"""Naming the privilege behind a refusal. PostgreSQL itself names only the object."""

import contextlib
import re

import psycopg

from lyricsdb.connection import Connection, scalar
from lyricsdb.database import Database
from lyricsdb.errors import UserError

_DENIED = re.compile(
    r"permission denied (?:for (?P<kind>database|schema|table|view|materialized view|sequence) "
    r"(?P<name>\S+)|to create temporary tables)"
)
_NOT_OWNER = re.compile(
    r"must be owner of (?P<kind>schema|table|view|materialized view|relation|index) (?P<name>\S+)"
)
# In tiers, so that someone who only reads is never told to ask for the right to write.
_TIERS = {
    "database": [["CREATE"]],
    "schema": [["USAGE"], ["CREATE"]],
    "sequence": [["SELECT"], ["USAGE"]],
    "table": [["SELECT"], ["INSERT", "UPDATE", "DELETE", "TRUNCATE"]],
}
_RELATIONS = """
    select oid, format('%%s.%%I', relnamespace::regnamespace, relname) as name, relowner as owner
    from pg_class where relname = %(name)s and relpersistence <> 't'
"""
_OBJECTS = {
    "database": "select oid, quote_ident(datname) as name, datdba as owner "
    "from pg_database where datname = %(name)s",
    "schema": "select oid, quote_ident(nspname) as name, nspowner as owner "
    "from pg_namespace where nspname = %(name)s",
    "sequence": _RELATIONS,
    "table": _RELATIONS,
}


def _grant(role: str, privileges: str, kind: str, names: str) -> str:
    return (
        f"The role {role} lacks the privilege {privileges} on the {kind} {names}.\n"
        f"Ask its owner to run: grant {privileges.lower()} on {kind} {names} to {role};"
    )


def _missing_grant(connection: Connection, role: str, kind: str, name: str) -> str | None:
    """The server leaves out the schema, so every relation of that name is looked at."""
    for tier in _TIERS[kind]:
        privileges, names = connection.execute(
            f"""
            select array_agg(privilege), string_agg(distinct name, ', ' order by name)
            from ({_OBJECTS[kind]}) as objects, unnest(%(tier)s::text[]) as privilege
            where not has_{kind}_privilege(oid, privilege)
            """,
            {"name": name, "tier": tier},
        ).fetchall()[0]
        if names:
            return _grant(role, ", ".join(p for p in tier if p in privileges), kind, names)
    return None


def _missing_ownership(connection: Connection, role: str, kind: str, name: str) -> str | None:
    for found, owner in connection.execute(
        f"select name, owner::regrole::text from ({_OBJECTS[kind]}) as objects "
        "where not pg_has_role(owner, 'usage') order by name",
        {"name": name},
    ):
        return (
            f"Only the owner of {found}, the role {owner}, can migrate or rebuild it.\n"
            f"Run the command as {owner}, or ask the administrator to run: grant {owner} to {role};"
        )
    return None


def missing_privilege(database: Database, message: str) -> str | None:
    """What the role lacks and how to get it, if the server's or dbt's message is a refusal."""
    refusal = _DENIED.search(message) or _NOT_OWNER.search(message)
    if refusal is None:
        return None
    with (
        contextlib.suppress(UserError, psycopg.Error),  # the refusal itself is then all we know
        database.connect_unmigrated() as connection,
    ):
        role = scalar(connection, "select quote_ident(current_user)")
        if refusal["kind"] is None:
            name = scalar(connection, "select quote_ident(current_database())")
            return _grant(role, "TEMPORARY", "database", name)
        kind = refusal["kind"] if refusal["kind"] in _OBJECTS else "table"
        look_up = _missing_grant if refusal.re is _DENIED else _missing_ownership
        return look_up(connection, role, kind, refusal["name"])
    return None
