"""What is left to compute, and what is no longer needed. Both are queries."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from psycopg import sql

from lyricsdb.connection import Connection


class Batch(NamedTuple):
    """For each text, the families that it lacks; and the version that each must have."""

    families_by_text: dict[int, list[str]]
    versions: Mapping[str, str]


def _keyed_by(connection: Connection) -> dict[str, str]:
    """From the database, which also knows the families that are not installed here."""
    return dict(connection.execute("select name, keyed_by from features.families").fetchall())


def find_backlog(connection: Connection, versions: Mapping[str, str]) -> int:
    """Note the texts that lack current values in a temporary table, and count them."""
    joins, lacks = [], []
    keyed_by = _keyed_by(connection)
    for name, version in versions.items():
        key = sql.Identifier(f"{keyed_by[name]}_id")
        names = {"table": sql.Identifier("features", name), "key": key}
        join = "left join {table} on {table}.{key} = choices.{key} and {table}.version = {version}"
        if keyed_by[name] == "song":
            join += " and {table}.input_id = choices.input_id"
        joins.append(sql.SQL(join).format(**names, version=version))
        lack = "case when bool_or({table}.{key} is null) then {name} end"
        lacks.append(sql.SQL(lack).format(**names, name=name))
    connection.execute("drop table if exists pg_temp.backlog")
    count = connection.execute(
        sql.SQL(
            """
            create temp table backlog as
            with lacking as (
                select choices.text_id, array_remove(array[{lacks}]::text[], null) as families
                from lyrics.choices {joins}
                where choices.status = 'ok'
                group by choices.text_id
            ), failed as (
                select text_id, array_agg(family) as families from features.failures
                where fails_song group by text_id
            )
            select text_id, lacking.families from lacking left join failed using (text_id)
            where not lacking.families <@ coalesce(failed.families, '{{}}')
            """
        ).format(lacks=sql.SQL(", ").join(lacks), joins=sql.SQL(" ").join(joins))
    ).rowcount
    connection.execute("create index on backlog (text_id)")
    return count


def batches(connection: Connection, versions: Mapping[str, str], size: int) -> Iterator[Batch]:
    query = "select text_id, families from backlog where text_id >= %s order by text_id limit %s"
    first = -(2**63)
    while rows := connection.execute(query, [first, size]).fetchall():
        yield Batch(dict(rows), versions)
        first = rows[-1][0] + 1


def drop_orphans(connection: Connection) -> None:
    """Delete the values of texts and songs that a new cleaner or new names did away with."""
    owners = {"text": "lyrics.texts", "song": "lyrics.choices"}
    tables = dict.fromkeys(("annotations", "evidence", "terms", "failures"), "text")
    tables |= _keyed_by(connection)
    for table, keyed_by in tables.items():
        connection.execute(
            sql.SQL(
                "delete from {table} as stored "
                "where not exists (select from {owner} as owner where owner.{key} = stored.{key})"
            ).format(
                table=sql.Identifier("features", table),
                owner=sql.SQL(owners[keyed_by]),
                key=sql.Identifier(f"{keyed_by}_id"),
            )
        )
