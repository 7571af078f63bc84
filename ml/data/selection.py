"""Which songs, which features and which labels: what every command that selects shares."""

import json
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import pandas as pd
import psycopg
from psycopg import sql

from lyricsdb.catalog import Members, read_catalog, resolve
from lyricsdb.connection import Connection, scalar
from lyricsdb.errors import UserError
from lyricsdb.frames import read_frame
from lyricsdb.hashing import hex_id
from ml.data.labels import read_labels
from ml.names import TASKS

VIEWS = {
    "genre": "marts.training_genres",
    "multi-genre": "marts.training_multi_genres",
    "year": "marts.training_years",
    "period": "marts.training_periods",
    "popularity": "marts.training_popularity",
    "playlist": "marts.training_playlists",
}
_MOST_NAMED = 20
_FORMS = {
    "--where": "Give a condition on marts.songs and marts.song_features, such as: year >= 1990",
    "--labels": "Give a query of two columns: song_id and the label.",
}


@dataclass(frozen=True)
class Selection:
    """Read it inside `lyricsdb.freshness.current_marts`."""

    # A condition on marts.songs and marts.song_features.
    where: str | None = None
    # Expressions such as `LX+DR`. None at all means every feature.
    sets: tuple[str, ...] = ()
    # A key or value of `VIEWS`, an acoustic value, an imported column, or a name for the query's.
    label: str | None = None
    label_query: str | None = None
    # These stand in for the dbt vars of the same names.
    periods: tuple[tuple[int, int], ...] = ()
    top_rank: int | None = None

    def song_ids(self, connection: Connection) -> list[int]:
        """The usable songs that pass `where`, in order."""
        query = "select song_id from marts.training_songs"
        if self.where:
            query += (
                " where song_id in (select song_id from marts.songs"
                f" join marts.song_features using (song_id) where (\n{self.where}\n))"
            )
        song_ids = sorted(song_id for (song_id,) in _users_rows(connection, query, "--where"))
        if self.where and not song_ids:
            raise UserError(
                "No usable song passes --where.\nTry the condition with `versebase sql`."
            )
        return song_ids

    def features(self, catalog: pd.DataFrame, others: Collection[str] = ()) -> Members:
        return resolve(catalog, *(self.sets or catalog["family"].unique()), others=others)

    def labels(self, connection: Connection) -> pd.DataFrame:
        """The selected songs' labels, as ordered rows of `song_id` and `label`."""
        assert self.label is not None
        if self.label_query:
            labels = _as_labels(_queried(connection, self.label_query), self.label)
        elif view := _view_of(connection, self.label):
            labels = self._from_view(connection, view)
        else:
            labels = _as_labels(_imported_column(connection, self.label), self.label)
        labels = labels[labels["song_id"].isin(self.song_ids(connection))]
        return labels.drop_duplicates().sort_values(["song_id", "label"], ignore_index=True)

    def _from_view(self, connection: Connection, view: str) -> pd.DataFrame:
        with connection.transaction(force_rollback=True):
            for name, value in (("periods", self.periods), ("top_rank", self.top_rank)):
                if value:
                    setting = [f"versebase.{name}", json.dumps(value)]
                    connection.execute("select set_config(%s, %s, true)", setting)
            return read_frame(connection, f"select song_id, label from {view}")


def has_label(connection: Connection, name: str) -> bool:
    """Whether any usable song has this one of `VIEWS`."""
    return bool(scalar(connection, f"select exists (select from {VIEWS[name]})"))


def marts_digest(connection: Connection) -> str:
    """A quick stamp of the features, and of the labels, which dbt's vars and seeds also shape."""
    labels = "select bit_xor(hashtextextended(song_id || ' ' || label, 0)) from {}"
    queries = ["select digest from features.builds where step = 'etl'"]
    queries += map(labels.format, VIEWS.values())
    return hex_id(*(str(scalar(connection, query)) for query in queries))


def _view_of(connection: Connection, label: str) -> str | None:
    """A user's own column called `period` is theirs. An imported genre or year is in its view."""
    if label in VIEWS.values():
        return label
    view = VIEWS.get(label.lower())
    is_imported = "select exists (select from marts.song_extras where lower(name) = lower(%s))"
    if view and label.lower() not in TASKS and scalar(connection, is_imported, [label]):
        return None
    return view


def _users_rows(connection: Connection, query: str, option: str) -> list[tuple[Any, ...]]:
    """Read only, and in binary, which takes a single statement: the SQL can change nothing."""
    try:
        with connection.transaction(force_rollback=True):
            connection.execute("set transaction read only; set local search_path = marts, public")
            return connection.execute(query, binary=True).fetchall()
    except psycopg.Error as error:
        if connection.broken:
            raise
        reason = error.diag.message_primary or error
        raise UserError(f"PostgreSQL refused {option}: {reason}.\n{_FORMS[option]}") from error


def _queried(connection: Connection, given: str) -> pd.DataFrame:
    query = (
        "select song_id::bigint, label::text"
        f" from (\n{given.rstrip().rstrip(';')}\n) as given (song_id, label)"
    )
    rows = [row for row in _users_rows(connection, query, "--labels") if None not in row]
    return pd.DataFrame(rows, columns=["song_id", "label"])


def _imported_column(connection: Connection, name: str) -> pd.DataFrame:
    """Acoustic values, such as valence, are stored as features, and other columns as given."""
    catalog = read_catalog(connection)
    if name.lower() in set(catalog["name"][catalog["family"] == "acoustic"]):
        query = sql.SQL("select song_id, {}::text as label from marts.song_features")
        return read_frame(connection, query.format(sql.Identifier(name.lower()))).dropna()
    labels = read_frame(
        connection,
        "select song_id, value as label from marts.song_extras where lower(name) = lower(%s)",
        [name],
    )
    if labels.empty:
        columns = connection.execute("select distinct name from marts.song_extras order by 1")
        known = [*VIEWS, *(row[0] for row in columns.fetchmany(_MOST_NAMED))]
        raise UserError(
            f"No label or imported column is named {name!r}.\nChoose from {', '.join(known)}."
        )
    return labels.dropna()


def _as_labels(cells: pd.DataFrame, name: str) -> pd.DataFrame:
    values = read_labels(cells["label"], name)
    return cells.loc[values.index].assign(label=values)
