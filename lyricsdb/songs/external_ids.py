"""The ids that users gave their songs, as the columns of an export or a ranking."""

from collections.abc import Sequence

import pandas as pd

from lyricsdb.connection import Connection
from lyricsdb.frames import read_frame

ID_COLUMNS = {
    "external_id": "The track id that your files give the song. Several are joined by '; '.",
    "spotify_id": "Its Spotify id. Several are joined by '; '.",
    "isrc": "Its ISRC. Several are joined by '; '.",
}
_IDS = """
    select
        song_id,
        string_agg(distinct external_id, '; ') filter (where is_main) as external_id,
        string_agg(distinct external_id, '; ') filter (where is_spotify) as spotify_id,
        string_agg(distinct isrc, '; ') as isrc
    from marts.song_ids where song_id = any(%s::int8[])
    group by song_id
"""


def load_ids(connection: Connection, song_ids: Sequence[int]) -> pd.DataFrame:
    """Indexed by song_id, with those of `ID_COLUMNS` that any of these songs has."""
    frame = read_frame(connection, _IDS, [list(song_ids)]).set_index("song_id")
    return frame.dropna(axis="columns", how="all")
