"""The rows of the song or artist that an edit names."""

import difflib

from lyricsdb.connection import Connection, scalar, scalars
from lyricsdb.errors import UserError
from lyricsdb.songs.filing import traits_of
from lyricsdb.songs.finding import Found
from lyricsdb.songs.namesakes import COMPARED_CHARACTERS, Namesake, Traits, own_marks
from lyricsdb.songs.refiling import Refiler

_ROWS = f"""
    select
        song_id, record_id, records.artist, records.title, song_records.source, album,
        left(lyrics, {COMPARED_CHARACTERS}), coalesce(release_year, album_year), ids
    from lyrics.songs
    join lyrics.song_records using (song_id)
    join raw.records using (record_id)
    join lyrics.record_keys using (record_id)
    where songs.name_id = %s and subject = 'song'
        and not exists (
            select from raw.in_force where record_id = records.record_id and origin <> 'file'
        )
    order by lyrics is null, ids is null, album is null, record_id
"""


def rows_by_song(connection: Connection, song: Found) -> dict[int, dict[int, Traits]]:
    """The imported rows of the song and of its namesakes. The most telling come first."""
    songs: dict[int, dict[int, Traits]] = {}
    for song_id, record_id, *shown in connection.execute(_ROWS, [song.name_id]):
        songs.setdefault(song_id, {})[record_id] = traits_of(*shown)
    return songs


def marks_among_namesakes(connection: Connection, song: Found) -> list[int] | None:
    """What picks this song's rows from its namesakes'; None if it has no namesake."""
    rows = rows_by_song(connection, song)
    if len(rows) == 1:
        return None
    songs = {song_id: Namesake(list(own.values())) for song_id, own in rows.items()}
    refiler = Refiler.of(connection)
    parts = (refiler.filing_of(row).part for row in songs[song.song_id].rows)
    marks = [*own_marks(songs[song.song_id], songs.values()), *filter(None, parts)]
    if not marks:
        raise UserError(
            f"Nothing in the rows of {song} tells them from those of its namesakes.\n"
            "Give them an album or an id in their file, or choose one of the others with --id."
        )
    return sorted(set(marks))


def find_artist(connection: Connection, name: str) -> tuple[int, str]:
    artist_id = Refiler.of(connection).file(name, "").artist_id
    shown = scalar(connection, "select name from lyrics.artists where artist_id = %s", [artist_id])
    if shown is None:
        raise no_artist(connection, name)
    return artist_id, shown


def no_artist(connection: Connection, name: str) -> UserError:
    known = scalars(connection, "select name from lyrics.artists")
    step = "Check the name and --db."
    if nearest := difflib.get_close_matches(name, known):
        step = f"Did you mean {' or '.join(map(repr, nearest))}?"
    return UserError(f"This database has no artist {name!r}.\n{step}")
