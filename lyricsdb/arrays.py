"""Flat lists in PostgreSQL's binary form. psycopg's own dumper, which nests, is far slower."""

import struct
from collections.abc import Sequence

from psycopg import adapters, pq
from psycopg.adapt import Dumper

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
