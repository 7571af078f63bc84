"""The columns and rows that a selection gives an export."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd
import pyarrow as pa
from psycopg import sql

from lyricsdb.bulk import batched
from lyricsdb.catalog import read_catalog, read_families
from lyricsdb.connection import Connection, scalar
from lyricsdb.errors import UserError
from lyricsdb.frames import read_frame
from lyricsdb.songs.external_ids import ID_COLUMNS, load_ids
from ml.data.labels import is_quantity
from ml.data.selection import Selection

LABEL = "label"
_SONG_COLUMNS = {
    "song_id": pa.int64(),
    "artist_id": pa.int64(),
    "group_id": pa.int64(),
    "artist": pa.string(),
    "title": pa.string(),
    "year": pa.int64(),
    "genre": pa.string(),
    "genres": pa.string(),
    "best_rank": pa.int64(),
    "source": pa.string(),
}


class Column(NamedTuple):
    """A row of the data dictionary. Only features have more than a description."""

    name: str
    type: pa.DataType
    description: str
    family: str | None = None
    version: str | None = None
    feature_sets: str | None = None
    low: float | None = None
    high: float | None = None
    depends_on_length: bool | None = None
    citation: str | None = None
    departure: str | None = None


@dataclass(frozen=True)
class Contents:
    """A row for each song, or for each song and label. `labels` then has those pairs."""

    song_ids: list[int]
    columns: list[Column]
    # Those of the columns that are parts of a vector.
    components: list[Column]
    labels: pd.DataFrame | None
    classes: list[str]
    ids: pd.DataFrame


def _song_columns(connection: Connection, lyrics: bool) -> list[Column]:
    comments = connection.execute(
        "select attname, col_description(attrelid, attnum) from pg_attribute "
        "where attrelid = 'marts.songs'::regclass"
    )
    described: dict[str, str] = dict(comments.fetchall())
    types = _SONG_COLUMNS | ({"lyrics": pa.string()} if lyrics else {})
    return [Column(name, type_, described[name]) for name, type_ in types.items()]


def _vector_columns(connection: Connection, family: str, declared: Any) -> list[Column]:
    query = sql.SQL("select max(cardinality(vector)) from {}")
    size = scalar(connection, query.format(sql.Identifier("features", family))) or 0
    meaning, version = declared["description"], declared["version"]
    return [
        Column(f"{family}_{place}", pa.float32(), f"Component {place}. {meaning}", family, version)
        for place in range(1, size + 1)
    ]


def _feature_columns(
    connection: Connection, selection: Selection
) -> tuple[list[Column], list[Column]]:
    """The scalars, and the components of the vectors. A vector comes only if it is named."""
    catalog, families = read_catalog(connection), read_families(connection)
    with_vector = families[families["has_vector"] & families["version"].notna()]
    names = {prefix + name: name for name in with_vector.index for prefix in ("", "family:")}
    members = selection.features(catalog, others=names)
    asked = sorted({names[name] for name in members.others}) if selection.sets else []
    chosen = catalog[members.features].assign(
        type=pa.float32(), feature_sets=lambda rows: rows["feature_sets"].map(" ".join)
    )[list(Column._fields)]
    scalars = chosen.astype(object).where(chosen.notna(), None).itertuples(index=False)
    vectors = (_vector_columns(connection, f, with_vector.loc[f]) for f in asked)
    return [Column(*row) for row in scalars], [column for own in vectors for column in own]


def contents_of(
    connection: Connection, selection: Selection, *, lyrics: bool, keep_unlabelled: bool = False
) -> Contents:
    scalars, components = _feature_columns(connection, selection)
    song_ids = selection.song_ids(connection)
    if not song_ids:
        raise UserError("No song is usable.\nRun `versebase status` to see why.")
    ids = load_ids(connection, song_ids)
    id_columns = [Column(name, pa.string(), ID_COLUMNS[name]) for name in ids.columns]
    columns = _song_columns(connection, lyrics) + id_columns + scalars + components
    if selection.label is None:
        return Contents(song_ids, columns, components, None, [], ids)
    labels = selection.labels(connection)
    if not keep_unlabelled:
        song_ids = sorted(set(labels["song_id"].tolist()))
    if not song_ids:
        raise UserError(
            f"None of these songs has the label {selection.label!r}.\n"
            "Choose another --label, or widen --where."
        )
    label_type = pa.from_numpy_dtype(labels[LABEL].dtype) if is_quantity(labels) else pa.string()
    columns.append(Column(LABEL, label_type, f"The song's {selection.label}."))
    classes = [] if is_quantity(labels) else sorted(set(labels[LABEL]))
    return Contents(song_ids, columns, components, labels, classes, ids)


def _expression(column: Column, is_component: bool) -> sql.Composable:
    if is_component:
        vector = sql.Identifier(f"family_{column.family}", "vector")
        place = int(column.name.rpartition("_")[2])
        return sql.SQL("{}[{}] as {}").format(vector, place, sql.Identifier(column.name))
    if column.family:
        return sql.Identifier("song_features", column.name)
    if column.name == "genres":
        return sql.SQL("nullif(array_to_string(songs.genres, '; '), '') as genres")
    return sql.Identifier("songs", column.name)


def schema(columns: Sequence[Column]) -> pa.Schema:
    return pa.schema(
        pa.field(column.name, column.type, metadata={"description": column.description})
        for column in columns
    )


def _source(connection: Connection, contents: Contents) -> sql.Composable:
    source: sql.Composable = sql.SQL("marts.songs join marts.song_features using (song_id)")
    keyed_by = read_families(connection)["keyed_by"]
    for family, version in {(str(part.family), part.version) for part in contents.components}:
        join = " left join {table} {own} on {own}.{key} = songs.{key} and {own}.version = {version}"
        source += sql.SQL(join).format(
            table=sql.Identifier("features", family),
            own=sql.Identifier(f"family_{family}"),
            key=sql.Identifier(f"{keyed_by[family]}_id"),
            version=version,
        )
    return source


def batches(connection: Connection, contents: Contents) -> Iterator[pa.Table]:
    """The rows in the order of song_id, a few thousand at a time, so that memory stays flat."""
    joined, components = ("song_id", LABEL, *contents.ids.columns), set(contents.components)
    stored = (_expression(c, c in components) for c in contents.columns if c.name not in joined)
    select = sql.SQL("select {} from {} where songs.song_id = any(%s::int8[]) order by 1").format(
        sql.SQL(", ").join([sql.SQL("songs.song_id"), *stored]), _source(connection, contents)
    )
    for song_ids in batched(contents.song_ids):
        frame = read_frame(connection, select, [song_ids]).join(contents.ids, on="song_id")
        if contents.labels is not None:
            frame = frame.merge(contents.labels, "left", "song_id").sort_values(["song_id", LABEL])
        yield pa.Table.from_pandas(frame, schema(contents.columns), preserve_index=False)
