"""Parquet files."""

from collections.abc import Iterator

import pyarrow as pa
from pyarrow import parquet

from etl.ingest.files import File, check_expansion
from etl.ingest.formats.nested import rows_of
from etl.ingest.rows import Row

_BATCH_ROWS = 200


def _as_written(column: pa.Array) -> pa.Array:
    """Widening the 32-bit 0.1 would give 0.10000000149."""
    return column.cast(pa.string()).cast(pa.float64()) if column.type == pa.float32() else column


def read(file: File, _encoding: str, _chosen: object) -> Iterator[Row]:
    with (
        file.on_disk() as path,
        parquet.ParquetFile(path, buffer_size=2**20, pre_buffer=False) as table,
    ):
        groups = map(table.metadata.row_group, range(table.num_row_groups))
        check_expansion(sum(group.total_byte_size for group in groups), path.stat().st_size)
        number = 0
        for batch in table.iter_batches(_BATCH_ROWS, use_threads=False):
            columns = [_as_written(column).to_pylist() for column in batch.columns]
            for cells in zip(*columns, strict=True):
                number += 1
                yield from rows_of(dict(zip(batch.schema.names, cells, strict=True)), number)
