"""Reading songs' feature values."""

from collections.abc import Iterable
from typing import Any

import pandas as pd
from psycopg import sql

from lyricsdb.bulk import column_list
from lyricsdb.connection import Connection
from lyricsdb.frames import read_frame


def varying_features(connection: Connection) -> list[str]:
    query = """
        select feature from marts.feature_statistics join features.catalog on name = feature
        where deviation > 0 order by position, name
    """
    return [name for (name,) in connection.execute(query)]


def read_values(
    connection: Connection, songs: str, features: Iterable[str], values: Any = None
) -> pd.DataFrame:
    """The columns of the query `songs`, which has a song_id, then those features."""
    query = sql.SQL(
        "select songs.*, {} from ({}) as songs join marts.song_features using (song_id) "
        "order by song_id"
    ).format(column_list(features), sql.SQL(songs))
    return read_frame(connection, query, values)
