"""Which songs and columns an export holds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import psycopg
import pyarrow as pa
from psycopg import sql

from lyricsdb.connection import Connection, scalar
from lyricsdb.errors import UserError
from lyricsdb.frames import read_frame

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
    """A row for each song, or for each song and label. `labels` is then a query for both."""

    song_ids: list[int]
    columns: list[Column]
    labels: sql.Composed | None
    classes: list[str]


def _song_columns(connection: Connection, lyrics: bool) -> list[Column]:
    comments = connection.execute(
        "select attname, col_description(attrelid, attnum) from pg_attribute "
        "where attrelid = 'marts.songs'::regclass"
    )
    described: dict[str, str] = dict(comments.fetchall())
    types = _SONG_COLUMNS | ({"lyrics": pa.string()} if lyrics else {})
    return [Column(name, type_, described[name]) for name, type_ in types.items()]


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
    columns = [Column(name, pa.float32(), *rest) for name, *rest in rows]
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
        return columns
    return [c for c in columns if c.family in options.families or sets[c.name] & wanted_sets]


def _label_query(label: str) -> sql.Composed:
    if label in TRAINING_VIEWS:
        view = sql.Identifier("marts", TRAINING_VIEWS[label])
        return sql.SQL("select song_id, label from {}").format(view)
    return sql.SQL(
        "select distinct song_id, value as label from marts.song_extras "
        "where lower(name) = lower({})"
    ).format(label)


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
        if scalar(connection, sql.SQL("select exists ({})").format(_label_query(label))):
            return label
    return None


def select(connection: Connection, options: Options, default_label: str | None = None) -> Selection:
    """A label in `options` leaves out the songs that lack it; `default_label` does not."""
    features = _feature_columns(connection, options)
    columns = _song_columns(connection, options.lyrics) + features
    song_ids = _song_ids(connection, options.where)
    if not song_ids:
        raise UserError(
            "No usable song passes --where.\nTry the condition with `versebase sql`."
            if options.where
            else "No song is usable.\nRun `versebase status` to see why."
        )
    label = options.label or default_label
    if label is None:
        return Selection(song_ids, columns, None, [])
    labels = _label_query(label)
    chosen = set(song_ids)
    pairs = [pair for pair in connection.execute(labels) if pair[0] in chosen]
    if options.label:
        song_ids = sorted({song_id for song_id, _ in pairs})
    if not song_ids:
        raise UserError(
            f"None of these songs has the label {label!r}.\n"
            f"Choose {', '.join(TRAINING_VIEWS)} or a name in marts.song_extras."
        )
    is_year = label == "year"
    columns.append(Column(LABEL, pa.int64() if is_year else pa.string(), f"The song's {label}."))
    classes = [] if is_year else sorted({name for _, name in pairs})
    return Selection(song_ids, columns, labels, classes)


def _expression(column: Column) -> sql.Composable:
    if column.family:
        return sql.Identifier("song_features", column.name)
    if column.name == "genres":
        return sql.SQL("nullif(array_to_string(songs.genres, '; '), '') as genres")
    return sql.Identifier("labels" if column.name == LABEL else "songs", column.name)


def schema(columns: Sequence[Column]) -> pa.Schema:
    return pa.schema(
        pa.field(column.name, column.type, metadata={"description": column.description})
        for column in columns
    )


def batches(connection: Connection, selection: Selection) -> Iterator[pa.Table]:
    """The rows in the order of song_id, a few thousand at a time, so that memory stays flat."""
    labels = selection.labels or sql.SQL("select song_id, null as label from marts.songs")
    for start in range(0, len(selection.song_ids), _BATCH_SIZE):
        song_ids = selection.song_ids[start : start + _BATCH_SIZE]
        query = sql.SQL(
            "select {columns} from marts.songs join marts.song_features using (song_id) "
            "left join ({labels}) as labels using (song_id) "
            "where song_id = any({song_ids}::int8[]) order by song_id, labels.label"
        ).format(
            columns=sql.SQL(", ").join(map(_expression, selection.columns)),
            labels=labels,
            song_ids=song_ids,
        )
        frame = read_frame(connection, query)
        yield pa.Table.from_pandas(frame, schema(selection.columns), preserve_index=False)
