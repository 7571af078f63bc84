"""Family tables, column comments and the catalogue, all from the families' declarations."""

import itertools
from collections.abc import Collection, Sequence

import psycopg
from psycopg import sql

from etl.family import Family
from etl.registry import FIXED_TABLES, Installed, all_families
from lyricsdb.bulk import copy_rows
from lyricsdb.connection import Connection, scalars
from lyricsdb.errors import UserError
from lyricsdb.ownership import marked

Columns = dict[str, tuple[str, str]]  # name: type and comment

_KEYS: dict[str, Columns] = {
    "text": {"text_id": ("int8", "The text, in lyrics.texts.")},
    "song": {
        "song_id": ("int8", "The song, in lyrics.choices."),
        "input_id": ("int8", "Hash of the text and context that the values were computed from."),
    },
}
# Declarations that are published under their own names.
_OF_A_FAMILY = ("name", "description", "keyed_by", "has_vector", "in_default_models")
_RETIRED = "No longer computed. Kept, without new values, because a view depends on it."


def family_table(family: Family) -> sql.Identifier:
    return sql.Identifier("features", family.name)


def claimed_tables() -> list[str]:
    return [f"features.{name}" for name in (*FIXED_TABLES, *all_families())]


def key_column(family: Family) -> sql.Identifier:
    return sql.Identifier(f"{family.keyed_by}_id")


def family_columns(family: Family) -> Columns:
    columns = _KEYS[family.keyed_by] | {
        "version": ("text", "Version of the family, model and lexicons behind these values.")
    }
    columns |= {feature.name: ("float4", feature.description) for feature in family.features}
    if family.has_vector:
        columns["vector"] = ("float4[]", "The family's vector for the text.")
    return columns


def _stored_comments(connection: Connection, family: Family) -> dict[str, str | None]:
    rows = connection.execute(
        "select attname, col_description(attrelid, attnum) from pg_attribute "
        "where attrelid = to_regclass(%s) and attnum > 0 and not attisdropped",
        [family_table(family).as_string()],
    )
    return dict(rows.fetchall())


def drop_unless_used(connection: Connection, statement: sql.Composed) -> str | None:
    """None if dropped; otherwise PostgreSQL's account of what depends on it."""
    try:
        with connection.transaction():
            connection.execute(statement)
    except psycopg.errors.DependentObjectsStillExist as error:
        return error.diag.message_detail
    return None


def _shape_table(connection: Connection, family: Family) -> None:
    table = family_table(family)
    columns = family_columns(family)
    key = next(iter(columns))
    stored = _stored_comments(connection, family)
    if stored and key not in stored:
        if users := drop_unless_used(connection, sql.SQL("drop table {}").format(table)):
            raise UserError(
                f"The family {family.name} has a new key, but {'; '.join(users.splitlines())}.\n"
                "Drop those views, or give the family a new name."
            )
        stored = {}
    if not stored:
        statement = sql.SQL("create table {} ({} int8 primary key)")
        connection.execute(statement.format(table, key_column(family)))
        stored = {key: None}
    additions = [
        sql.SQL("add column {} {}").format(sql.Identifier(name), sql.SQL(type_))
        for name, (type_, _) in columns.items()
        if name not in stored
    ]
    if additions:
        connection.execute(sql.SQL("alter table {} {}").format(table, sql.SQL(",").join(additions)))
    comments = {name: comment for name, (_, comment) in columns.items()}
    for name in sorted(stored.keys() - columns.keys()):
        drop = sql.SQL("alter table {} drop column {}").format(table, sql.Identifier(name))
        if drop_unless_used(connection, drop):
            comments[name] = _RETIRED
    description = marked(family.description)
    statements = [sql.SQL("comment on table {} is {}").format(table, description)] + [
        sql.SQL("comment on column {}.{} is {}").format(table, sql.Identifier(name), comment)
        for name, comment in comments.items()
        if stored.get(name) != comment
    ]
    connection.execute(sql.SQL(";").join(statements))


def publish(
    connection: Connection, installed: Sequence[Installed], kept: Collection[str] = ()
) -> None:
    """Declare the installed families. The `kept` ones stay just as they are, in their places."""
    installed = [entry for entry in installed if entry.family.name not in kept]
    with connection.transaction():
        for entry in installed:
            _shape_table(connection, entry.family)
        connection.execute("delete from features.families where name <> all(%s)", [list(kept)])
        connection.execute("delete from features.catalog where family <> all(%s)", [list(kept)])
        taken = set(scalars(connection, "select position from features.catalog"))
        positions = (place for place in itertools.count(1) if place not in taken)
        families = [
            {name: getattr(entry.family, name) for name in _OF_A_FAMILY}
            | {"languages": entry.family.languages and list(entry.family.languages)}
            | {"version": entry.version, "skip_reason": entry.skip_reason}
            for entry in installed
        ]
        declared = (row for entry in installed for row in entry.family.catalog_rows())
        catalog = [row | {"position": next(positions)} for row in declared]
        for table, rows in (("features.families", families), ("features.catalog", catalog)):
            if rows:
                copy_rows(connection, table, list(rows[0]), [list(row.values()) for row in rows])
        connection.execute(
            "delete from features.failures where not exists (select from features.families "
            "where families.name = failures.family and families.version = failures.version)"
        )
