"""Which songs and columns an export holds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd
import psycopg
import pyarrow as pa
from psycopg import sql

from lyricsdb.connection import Connection, scalar
from lyricsdb.errors import UserError
from lyricsdb.frames import read_frame
from lyricsdb.songs.external_ids import ID_COLUMNS, load_ids
from ml.data.corpus import EMBEDDING
from ml.data.labels import is_quantity
from ml.data.selection import Selection as Chosen

LABEL = "label"
TRAINING_VIEWS = {
    "genre": "training_genres",
    "multi-genre": "training_multi_genres",
    "year": "training_years",
    "period": "training_periods",
    "popularity": "training_popularity",
    "playlist": "training_playlists",
}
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
_BATCH_SIZE = 5_000


@dataclass(frozen=True)
class Options:
    feature_sets: Sequence[str] = ()
    families: Sequence[str] = ()
    where: str | None = None
    label: str | None = None
    lyrics: bool = False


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
class Selection:
    """A row for each song, or for each song and label. `labels` then has those pairs."""

    song_ids: list[int]
    columns: list[Column]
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


def _embedding_columns(connection: Connection) -> list[Column]:
    query = "select version from features.families where name = %s"
    if not (version := scalar(connection, query, [EMBEDDING])):
        return []
    size = scalar(connection, "select cardinality(vector) from features.embedding limit 1") or 0
    meaning = "Component {} of the lyric's sentence-transformer vector, which has unit length."
    return [
        Column(f"{EMBEDDING}_{place}", pa.float32(), meaning.format(place), EMBEDDING, version)
        for place in range(1, size + 1)
    ]


def _feature_columns(connection: Connection, options: Options) -> list[Column]:
    rows = connection.execute(
        """
        select
            catalog.name, catalog.description, family, version, array_to_string(feature_sets, ' '),
            low, high, depends_on_length, citation, departure
        from features.catalog
        join features.families on families.name = family
        where version is not null
        order by position
        """
    )
    scalars = [Column(name, pa.float32(), *rest) for name, *rest in rows]
    columns = scalars + _embedding_columns(connection)
    sets = {column.name: set((column.feature_sets or "").upper().split()) for column in columns}
    wanted_sets = {name.upper() for name in options.feature_sets}
    for kind, wanted, known in [
        ("set", wanted_sets, set().union(*sets.values())),
        ("family", set(options.families), {str(column.family) for column in columns}),
    ]:
        if unknown := wanted - known:
            raise UserError(
                f"This database has no features of the {kind} {', '.join(sorted(unknown))}.\n"
                f"Choose from: {', '.join(sorted(known))}."
            )
    if not wanted_sets and not options.families:
        return scalars
    return [c for c in columns if c.family in options.families or sets[c.name] & wanted_sets]


def _labels(connection: Connection, label: str) -> pd.DataFrame:
    """Rows of `song_id` and `label`. A user's own column is read as `versebase train` reads it."""
    if view := TRAINING_VIEWS.get(label.lower()):
        return read_frame(connection, f"select song_id, label from marts.{view}")
    query = "select exists (select from marts.song_extras where lower(name) = lower(%s))"
    if not scalar(connection, query, [label]):
        return pd.DataFrame(columns=["song_id", LABEL])
    return Chosen(label=label).labels(connection)


def _song_ids(connection: Connection, where: str | None) -> list[int]:
    query = (
        "select song_id from marts.training_songs where song_id in (select song_id from "
        f"marts.songs join marts.song_features using (song_id) where (\n{where or 'true'}\n))"
    )
    try:
        with connection.transaction(force_rollback=True):
            connection.execute("set transaction read only; set local search_path = marts, public")
            # A binary query is a single statement, so the condition can end in no second one.
            return sorted(song_id for (song_id,) in connection.execute(query, binary=True))
    except psycopg.Error as error:
        if connection.broken:
            raise
        raise UserError(
            f"PostgreSQL refused --where: {error.diag.message_primary or error}.\n"
            "Give a condition on marts.songs and marts.song_features, such as: year >= 1990"
        ) from error


def usual_label(connection: Connection) -> str | None:
    """The first of genre and year that any song has."""
    for label in ("genre", "year"):
        if scalar(connection, f"select exists (select from marts.{TRAINING_VIEWS[label]})"):
            return label
    return None


def select(connection: Connection, options: Options, default_label: str | None = None) -> Selection:
    """A label in `options` leaves out the songs that lack it; `default_label` does not."""
    features = _feature_columns(connection, options)
    song_ids = _song_ids(connection, options.where)
    ids = load_ids(connection, song_ids)
    id_columns = [Column(name, pa.string(), ID_COLUMNS[name]) for name in ids.columns]
    columns = _song_columns(connection, options.lyrics) + id_columns + features
    if not song_ids:
        raise UserError(
            "No usable song passes --where.\nTry the condition with `versebase sql`."
            if options.where
            else "No song is usable.\nRun `versebase status` to see why."
        )
    label = options.label or default_label
    if label is None:
        return Selection(song_ids, columns, None, [], ids)
    labels = _labels(connection, label)
    labels = labels[labels["song_id"].isin(song_ids)]
    if options.label:
        song_ids = sorted(set(labels["song_id"].tolist()))
    if not song_ids:
        raise UserError(
            f"None of these songs has the label {label!r}.\n"
            f"Choose {', '.join(TRAINING_VIEWS)} or a name in marts.song_extras."
        )
    label_type = pa.from_numpy_dtype(labels[LABEL].dtype) if is_quantity(labels) else pa.string()
    columns.append(Column(LABEL, label_type, f"The song's {label}."))
    classes = [] if is_quantity(labels) else sorted(set(labels[LABEL]))
    return Selection(song_ids, columns, labels, classes, ids)


def _expression(column: Column) -> sql.Composable:
    if column.family == EMBEDDING:
        place = int(column.name.rpartition("_")[2])
        return sql.SQL("vector[{}] as {}").format(place, sql.Identifier(column.name))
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


def batches(connection: Connection, selection: Selection) -> Iterator[pa.Table]:
    """The rows in the order of song_id, a few thousand at a time, so that memory stays flat."""
    joined = ("song_id", LABEL, *selection.ids.columns)
    stored = [column for column in selection.columns if column.name not in joined]
    source = "marts.songs join marts.song_features using (song_id)"
    if any(column.family == EMBEDDING for column in stored):
        source += " left join features.embedding using (text_id)"
    expressions = [sql.SQL("song_id"), *map(_expression, stored)]
    for start in range(0, len(selection.song_ids), _BATCH_SIZE):
        song_ids = selection.song_ids[start : start + _BATCH_SIZE]
        query = sql.SQL("select {} from {} where song_id = any({}::int8[]) order by 1").format(
            sql.SQL(", ").join(expressions), sql.SQL(source), song_ids
        )
        frame = read_frame(connection, query).join(selection.ids, on="song_id")
        if selection.labels is not None:
            frame = frame.merge(selection.labels, "left", "song_id").sort_values(["song_id", LABEL])
        yield pa.Table.from_pandas(frame, schema(selection.columns), preserve_index=False)
