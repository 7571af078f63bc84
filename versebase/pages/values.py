"""Reading songs' feature values, and what the corpus's are like."""

from collections.abc import Iterable
from typing import Any

import pandas as pd
from psycopg import sql

from lyricsdb.bulk import column_list
from lyricsdb.catalog import read_catalog
from lyricsdb.connection import Connection
from lyricsdb.frames import read_frame


def described_features(connection: Connection) -> pd.DataFrame:
    """The whole catalogue by name, with each feature's song_count, mean and deviation here."""
    query = "select feature, song_count, mean, deviation from marts.feature_statistics"
    statistics = read_frame(connection, query).set_index("feature")
    return read_catalog(connection, skipped_too=True).set_index("name").join(statistics)


def varying_features(connection: Connection) -> pd.DataFrame:
    return described_features(connection).query("deviation > 0")


def read_values(
    connection: Connection, songs: str, features: Iterable[str], values: Any = None
) -> pd.DataFrame:
    """The columns of the query `songs`, which has a song_id, then those features."""
    query = sql.SQL(
        "select songs.*, {} from ({}) as songs join marts.song_features using (song_id) "
        "order by song_id"
    ).format(column_list(features), sql.SQL(songs))
    return read_frame(connection, query, values)
