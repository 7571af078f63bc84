"""Which songs an experiment uses, and their labels: ours, or any of the user's own."""

from typing import Any

import pandas as pd
import psycopg
from psycopg import sql

from lyricsdb.connection import Connection, scalar
from lyricsdb.errors import UserError
from lyricsdb.frames import read_frame
from ml.label_values import read_labels
from ml.options import TASKS, Options

# The target of a whole run. A class or playlist of that name goes by another.
ALL = "all"
RENAMED_ALL = "all (label)"
VIEWS = {
    "genre": "marts.training_genres",
    "year": "marts.training_years",
    "popularity": "marts.training_popularity",
    "playlist": "marts.training_playlists",
}


def _users_rows(connection: Connection, query: str, option: str) -> list[tuple[Any, ...]]:
    """Read only, and in binary, which takes a single statement: the SQL can change nothing."""
    try:
        with connection.transaction(force_rollback=True):
            connection.execute("set transaction read only")
            connection.execute("set local search_path = marts, public")
            return connection.execute(query, binary=True).fetchall()
    except psycopg.Error as error:
        if connection.broken:
            raise
        reason = error.diag.message_primary or error
        raise UserError(
            f"PostgreSQL refused {option}: {reason}.\nSee `versebase train --help` for its form."
        ) from error


def chosen_songs(connection: Connection, where: str | None) -> list[int]:
    """The usable songs that pass a condition on marts.songs and marts.song_features."""
    query = "select song_id from marts.training_songs"
    if where:
        query += (
            " where song_id in (select song_id from marts.songs"
            f" join marts.song_features using (song_id) where (\n{where}\n))"
        )
    song_ids = [row[0] for row in _users_rows(connection, query, "--where")]
    if where and not song_ids:
        raise UserError("No usable song passes --where.\nTry the condition with `versebase sql`.")
    return song_ids


def _imported_column(connection: Connection, name: str) -> pd.DataFrame:
    """Acoustic values, such as valence, are stored as features, and other columns as given."""
    acoustic = "select name from features.catalog where family = 'acoustic' and name = lower(%s)"
    if feature := scalar(connection, acoustic, [name]):
        query = sql.SQL("select song_id, {}::text as label from marts.song_features")
        return read_frame(connection, query.format(sql.Identifier(feature)))
    labels = read_frame(
        connection,
        "select song_id, value as label from marts.song_extras where lower(name) = lower(%s)",
        [name],
    )
    if labels.empty:
        columns = connection.execute("select distinct name from marts.song_extras order by 1")
        known = [*TASKS, *(row[0] for row in columns.fetchmany(20))]
        raise UserError(
            f"No task or imported column is named {name!r}.\n"
            f"Choose from {', '.join(known)}, or give --labels."
        )
    return labels


def _users_labels(connection: Connection, options: Options) -> pd.DataFrame:
    if options.labels:
        query = (
            "select song_id::bigint, label::text"
            f" from (\n{options.labels.rstrip().rstrip(';')}\n) as given (song_id, label)"
        )
        rows = _users_rows(connection, query, "--labels")
        labels = pd.DataFrame(
            [row for row in rows if None not in row], columns=["song_id", "label"]
        )
    else:
        labels = _imported_column(connection, options.task).dropna()
    values = read_labels(labels["label"], options.task)
    return labels.loc[values.index].assign(label=values)


def load_labels(connection: Connection, options: Options, view: str | None = None) -> pd.DataFrame:
    """Rows of `song_id` and `label`, in order, from the task's training view or from `view`."""
    view = view or (None if options.labels else VIEWS.get(options.task))
    if view:
        labels = read_frame(connection, f"select song_id, label from {view}")
    else:
        labels = _users_labels(connection, options)
    labels = labels[labels["song_id"].isin(chosen_songs(connection, options.where))]
    if not is_quantity(labels):
        labels = labels.replace({"label": {ALL: RENAMED_ALL}})
    return labels.drop_duplicates().sort_values(["song_id", "label"], ignore_index=True)


def is_quantity(labels: pd.DataFrame) -> bool:
    return pd.api.types.is_numeric_dtype(labels["label"])
