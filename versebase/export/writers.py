"""The three file formats. Each writes batches as they come."""

import re
from collections.abc import Iterable
from pathlib import Path

import pyarrow as pa
from pyarrow import compute, csv, parquet

from versebase.export.contents import LABEL, Contents, schema
from versebase.tables.spreadsheet import inert

_ARFF_ESCAPES = str.maketrans(
    {"\\": "\\\\", "'": "\\'", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t", "%": "\\%"}
)


def write_parquet(path: Path, contents: Contents, tables: Iterable[pa.Table], about: str) -> None:
    described = schema(contents.columns).with_metadata({"versebase": about})
    with parquet.ParquetWriter(path, described, compression="zstd") as writer:
        for table in tables:
            writer.write_table(table)


def write_csv(path: Path, contents: Contents, tables: Iterable[pa.Table], _about: str) -> None:
    with csv.CSVWriter(path, schema(contents.columns)) as writer:
        for table in tables:
            columns = [
                pa.array(map(inert, column.to_pylist()), pa.string())
                if column.type == pa.string()
                else column
                for column in table.columns
            ]
            writer.write_table(pa.table(columns, schema=table.schema))


def _arff_text(text: str | None) -> str | None:
    if text is None or re.fullmatch(r"[\w&/.-]+", text):
        return text
    return f"'{text.translate(_ARFF_ESCAPES)}'"


def write_arff(path: Path, contents: Contents, tables: Iterable[pa.Table], about: str) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(f"% {line}\n" for line in about.splitlines())
        file.write("@relation versebase\n\n")
        for column in contents.columns:
            kind = "string" if column.type == pa.string() else "numeric"
            if column.name == LABEL and contents.classes:
                kind = "{" + ",".join(str(_arff_text(name)) for name in contents.classes) + "}"
            file.write(f"@attribute {column.name} {kind}\n")
        file.write("\n@data\n")
        for table in tables:
            cells = [
                pa.chunked_array([map(_arff_text, column.to_pylist())], pa.string())
                if column.type == pa.string()
                else column.cast(pa.string())
                for column in table.columns
            ]
            rows = compute.binary_join_element_wise(
                *cells, ",", null_handling="replace", null_replacement="?"
            )
            file.writelines(f"{row}\n" for row in rows.to_pylist())


WRITERS = {"parquet": write_parquet, "csv": write_csv, "arff": write_arff}
