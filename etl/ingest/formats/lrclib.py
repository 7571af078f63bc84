"""The SQLite dump of LRCLIB: each track with its latest lyrics."""

import contextlib
import sqlite3
from collections.abc import Iterator

from etl.ingest.files import File
from etl.ingest.formats.nested import cell_text
from etl.ingest.rows import MAX_ROW_CHARACTERS, Row, UnreadableError

_HEADER = ("source", "id", "artist", "title", "album", "duration_ms", "lyrics", "instrumental")
_TRACKS = f"""
    select
        tracks.id, artist_name, name, album_name, round(duration * 1000),
        substr(coalesce(nullif(plain_lyrics, ''), synced_lyrics), 1, {MAX_ROW_CHARACTERS + 1}),
        instrumental
    from tracks
    left join lyrics on lyrics.id = tracks.last_lyrics_id
    order by tracks.id
"""


def read(file: File, _encoding: str, _chosen: object) -> Iterator[Row]:
    with file.on_disk() as path:
        address = f"{path.resolve().as_uri()}?mode=ro"
        with contextlib.closing(sqlite3.connect(address, uri=True)) as dump:
            dump.text_factory = bytes
            try:
                tracks = dump.execute(_TRACKS)
            except sqlite3.OperationalError as error:
                raise UnreadableError(
                    f"it is not an LRCLIB dump ({error}); export its table as CSV"
                ) from error
            for number, (track_id, *values) in enumerate(tracks, 1):
                yield number, _HEADER, ["lrclib", f"lrclib:{track_id}", *map(cell_text, values)]
