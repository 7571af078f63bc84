"""Writing many rows at once, through COPY, and reading many in little memory."""

import itertools
import selectors
import struct
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from psycopg import Cursor, adapters, pq, sql
from psycopg.abc import Buffer
from psycopg.adapt import Dumper
from psycopg.copy import LibpqWriter

from lyricsdb.connection import Connection

_BATCH = 5_000
_TURNS_TO_CATCH_UP = 16


def stream(connection: Connection, query: str, values: Any = None) -> Iterator[tuple[Any, ...]]:
    """The rows of a query, within a transaction that may run other statements meanwhile."""
    connection.execute("set local cursor_tuple_fraction = 1")  # it is read to the end
    with connection.cursor("streamed", binary=True) as cursor:
        cursor.itersize = _BATCH
        yield from cursor.execute(query, values)


def batched[Item](items: Iterable[Item], size: int = _BATCH) -> Iterator[list[Item]]:
    return map(list, itertools.batched(items, size, strict=False))


def relation(name: str) -> sql.Identifier:
    """`schema.table` as a quoted identifier."""
    return sql.Identifier(*name.split(".", 1))


def column_list(columns: Iterable[str]) -> sql.Composed:
    return sql.SQL(", ").join(map(sql.Identifier, columns))


class _PacedWriter(LibpqWriter):
    """Sends each block before taking the next: libpq moves all of a backlog at every send."""

    def __init__(self, cursor: Cursor[Any], meanwhile: Callable[[], bool]) -> None:
        super().__init__(cursor, flush_threshold=sys.maxsize)  # its own flush would only wait
        self._meanwhile = meanwhile

    def write(self, data: Buffer) -> None:
        super().write(data)
        while self.connection.pgconn.flush():
            if not self._meanwhile():
                self._wait_for_room()

    def finish(self, exc: BaseException | None = None) -> None:
        # The server has yet to store all that the socket holds.
        for _ in range(0 if exc else _TURNS_TO_CATCH_UP):
            self._meanwhile()
        super().finish(exc)

    def _wait_for_room(self) -> None:
        server = self.connection.pgconn
        with selectors.DefaultSelector() as selector:
            # A server that has something to say may not read until it is heard.
            selector.register(server.socket, selectors.EVENT_READ | selectors.EVENT_WRITE)
            selector.select()
        server.consume_input()


def copy_rows(
    connection: Connection,
    table: str,
    columns: Sequence[str],
    rows: Iterable[Sequence[Any]],
    *,
    types: Sequence[str] | None = None,
    meanwhile: Callable[[], bool] = lambda: False,
) -> None:
    """Append rows. Naming the columns' exact `types` selects the faster binary format.

    `meanwhile` does a little other work whenever the server is behind, and says if it found any.
    """
    statement = sql.SQL("copy {} ({}) from stdin (format {})").format(
        relation(table), column_list(columns), sql.SQL("binary" if types else "text")
    )
    with connection.cursor() as cursor:
        for dumper in (IntegersDumper, TextsDumper):
            cursor.adapters.register_dumper(None, dumper)
        with cursor.copy(statement, writer=_PacedWriter(cursor, meanwhile)) as copy:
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
        copy_rows(connection, "incoming", columns, rows)
        # Key order makes two writers lock rows in the same order, so they cannot deadlock.
        written = connection.execute(
            sql.SQL(
                "insert into {table} ({columns}) select distinct on ({key}) {columns} "
                "from incoming order by {key}, ctid on conflict ({key}) do {action}"
            ).format(**names, action=action)
        ).rowcount
        connection.execute("drop table incoming")
    return written


_HEADER = struct.Struct("!iiIii")  # dimensions, has NULL, item type, length, first index
_SIZE = struct.Struct("!i").pack
_NULL = _SIZE(-1)
_TEXT, _INTEGER, _BIGINT = (adapters.types[name] for name in ("text", "int4", "int8"))
_ITEMS_A_PART = 10_000


def text_array(items: Sequence[str | None]) -> bytes:
    header = _HEADER.pack(1, None in items, _TEXT.oid, len(items), 1)
    cells = [
        _NULL if item is None else _SIZE(len(encoded := item.encode())) + encoded for item in items
    ]
    return header + b"".join(cells)


def bigint_array(items: Sequence[int]) -> bytes:
    """In parts, since a file may have millions of rows."""
    parts = [_HEADER.pack(1, 0, _BIGINT.oid, len(items), 1)]
    for start in range(0, len(items), _ITEMS_A_PART):
        part = items[start : start + _ITEMS_A_PART]
        cells = [8] * (2 * len(part))
        cells[1::2] = part
        parts.append(struct.pack("!" + "iq" * len(part), *cells))
    return b"".join(parts)


class TextsDumper(Dumper):
    """Flat lists in binary form. psycopg's own dumper, which nests, is far slower."""

    format = pq.Format.BINARY
    oid = _TEXT.array_oid

    def dump(self, obj: Sequence[str | None]) -> bytes:
        return text_array(obj)


class IntegersDumper(Dumper):
    format = pq.Format.BINARY
    oid = _INTEGER.array_oid

    def dump(self, obj: Sequence[int]) -> bytes:
        cells = [4] * (2 * len(obj))  # each item follows its size
        cells[1::2] = obj
        return _HEADER.pack(1, 0, _INTEGER.oid, len(obj), 1) + struct.pack(
            f"!{len(cells)}i", *cells
        )
