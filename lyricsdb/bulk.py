"""Writing many rows at once, through COPY."""

from collections.abc import Iterable, Sequence
from typing import Any

from psycopg import sql

from lyricsdb.connection import Connection


def relation(name: str) -> sql.Identifier:
    """`schema.table` as a quoted identifier."""
    return sql.Identifier(*name.split(".", 1))


def column_list(columns: Iterable[str]) -> sql.Composed:
    return sql.SQL(", ").join(map(sql.Identifier, columns))


def copy_rows(
    connection: Connection,
    table: str,
    columns: Sequence[str],
    rows: Iterable[Sequence[Any]],
    *,
    types: Sequence[str] | None = None,
) -> None:
    """Append rows. Naming the columns' exact `types` selects the faster binary format."""
    statement = sql.SQL("copy {} ({}) from stdin (format {})").format(
        relation(table), column_list(columns), sql.SQL("binary" if types else "text")
    )
    with connection.cursor() as cursor, cursor.copy(statement) as copy:
        if types:
            copy.set_types(types)
        for row in rows:
            copy.write_row(row)


def merge_rows(
    connection: Connection,
    table: str,
    columns: Sequence[str],
    rows: Iterable[Sequence[Any]],
    *,
    key: Sequence[str],
    replace: bool = False,
    types: Sequence[str] | None = None,
) -> int:
    """Add the rows whose key is new, or `replace` the stored ones too. Returns rows written."""
    action: sql.Composable = sql.SQL("nothing")
    if replace:
        action = sql.SQL("update set ({}) = row({})").format(
            column_list(columns),
            sql.SQL(", ").join(sql.Identifier("excluded", column) for column in columns),
        )
    names = {"table": relation(table), "columns": column_list(columns), "key": column_list(key)}
    with connection.transaction():
        connection.execute(
            sql.SQL("create temp table incoming as select {columns} from {table} limit 0").format(
                **names
            )
        )
        copy_rows(connection, "incoming", columns, rows, types=types)
        # Key order makes two writers lock rows in the same order, so they cannot deadlock.
        written = connection.execute(
            sql.SQL(
                "insert into {table} ({columns}) select distinct on ({key}) {columns} "
                "from incoming order by {key}, ctid on conflict ({key}) do {action}"
            ).format(**names, action=action)
        ).rowcount
        connection.execute("drop table incoming")
    return written
