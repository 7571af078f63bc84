"""Reading a query into a DataFrame, through COPY and Arrow."""

import io
from collections.abc import Callable
from typing import Any

import pandas as pd
import psycopg
import pyarrow as pa
from psycopg import sql
from pyarrow import csv

from lyricsdb.connection import Connection

_ARROW_TYPES = {
    "bool": pa.bool_(),
    "float4": pa.float32(),
    "float8": pa.float64(),
    "numeric": pa.float64(),
    "int2": pa.int64(),
    "int4": pa.int64(),
    "int8": pa.int64(),
    "name": pa.string(),
    "text": pa.string(),
    "varchar": pa.string(),
}
_ARROW_TYPE_BY_OID = {psycopg.postgres.types[name].oid: to for name, to in _ARROW_TYPES.items()}
_BLOCK_BYTES = 1 << 24


def _loader(connection: Connection, oid: int) -> Callable[[str], Any]:
    loader = psycopg.adapt.Transformer(connection).get_loader(oid, psycopg.pq.Format.TEXT)
    return lambda text: loader.load(text.encode())


def read_frame(
    connection: Connection, query: str | sql.SQL | sql.Composed, values: Any = None
) -> pd.DataFrame:
    """The rows of a `select`. Integers with NULLs become `Int64`, so that ids stay exact."""
    with psycopg.ClientCursor(connection) as cursor:
        select = cursor.mogrify(query, values)
        # Prepared, so that a second statement hidden in the query is refused.
        columns = connection.execute(
            f"select * from (\n{select}\n) as query limit 0", binary=True
        ).description
        assert columns is not None
        buffer = io.BytesIO()
        # The header keeps an empty result readable.
        with cursor.copy(f"copy (\n{select}\n) to stdout (format csv, header)") as copy:
            for block in copy:
                buffer.write(block)
    places = [str(place) for place in range(len(columns))]  # names may repeat
    table = csv.read_csv(
        pa.BufferReader(buffer.getbuffer()),
        csv.ReadOptions(column_names=places, skip_rows_after_names=1, block_size=_BLOCK_BYTES),
        csv.ParseOptions(newlines_in_values=True, ignore_empty_lines=False),
        csv.ConvertOptions(
            column_types={
                place: _ARROW_TYPE_BY_OID.get(column.type_code, pa.string())
                for place, column in zip(places, columns, strict=True)
            },
            null_values=[""],
            strings_can_be_null=True,
            quoted_strings_can_be_null=False,
            true_values=["t"],
            false_values=["f"],
        ),
    )
    del buffer
    frame: pd.DataFrame = table.to_pandas()
    for place, column in zip(places, columns, strict=True):
        stored = table[place]
        if column.type_code not in _ARROW_TYPE_BY_OID:
            load = _loader(connection, column.type_code)
            frame[place] = pd.Series([t if t is None else load(t) for t in stored.to_pylist()])
        elif stored.type == pa.int64() and stored.null_count:
            frame[place] = stored.to_pandas(types_mapper=lambda _: pd.Int64Dtype())
    frame.columns = pd.Index([column.name for column in columns])
    return frame
