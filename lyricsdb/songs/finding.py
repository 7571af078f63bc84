"""Finding the stored song that a user names."""

import shlex
from typing import NamedTuple

from lyricsdb.connection import Connection
from lyricsdb.errors import UserError
from lyricsdb.songs import identity
from lyricsdb.songs.refiling import Refiler

_NEAR_ENOUGH = 60
_MOST_LISTED = 12
_SONGS = """
    select
        song_id, name_id, songs.artist, songs.title, is_namesake,
        array_remove(array_agg(distinct album), null),
        array_remove(array_agg(distinct external_id), null),
        min(left(split_part(btrim(lyrics, E'\\n'), E'\\n', 1), 40))
    from lyrics.songs join lyrics.statements using (song_id)
    where name_id = %s
    group by song_id
    order by is_namesake, song_id
"""
_NEIGHBOURS = """
    select distinct artist, title from lyrics.songs
    where artist_id = %s or array[lower(left(artist, 3)), lower(left(title, 3))] && %s::text[]
    order by artist, title
"""


class Found(NamedTuple):
    song_id: int
    name_id: int
    artist: str
    title: str
    is_namesake: bool
    albums: list[str]
    external_ids: list[str]
    opening: str | None

    def __str__(self) -> str:
        return f"{self.title!r} by {self.artist}"

    @property
    def choice(self) -> str:
        clues = [self.title, *self.albums[:2], *self.external_ids[:2], self.opening]
        return f"  --id {self.song_id}  {'; '.join(filter(None, clues))}"


def songs_named(connection: Connection, artist: str, title: str) -> list[Found]:
    """Names are matched as an import matches them, so case, accents and guests do not matter."""
    name_id = Refiler.of(connection).file(artist, title).name_id
    return [Found(*row) for row in connection.execute(_SONGS, [name_id])]


def find_namesakes(connection: Connection, artist: str, title: str) -> list[Found]:
    if songs := songs_named(connection, artist, title):
        return songs
    raise not_found(connection, artist, title)


def find_song(
    connection: Connection, artist: str, title: str, known_id: str | None = None
) -> Found:
    """Among namesakes, the one with this song_id or track id, or else with just this title."""
    songs = find_namesakes(connection, artist, title)
    if known_id:
        meant = [song for song in songs if known_id in (str(song.song_id), *song.external_ids)]
    else:
        spelling = identity.normalise(title)
        meant = [song for song in songs if identity.normalise(song.title) == spelling] or songs
    if len(meant) == 1:
        return meant[0]
    problem = f"{len(meant)} songs are" if meant else f"No song with the id {known_id} is"
    choices = "\n".join(song.choice for song in songs[:_MOST_LISTED])
    raise UserError(f"{problem} named {title!r} by {artist!r}. Choose one:\n{choices}")


def not_found(connection: Connection, artist: str, title: str) -> UserError:
    from rapidfuzz import fuzz, process, utils

    starts = [artist[:3].lower(), title[:3].lower()]
    candidates = connection.execute(_NEIGHBOURS, [identity.artist_id(artist), starts]).fetchall()
    nearest = process.extract(
        f"{artist} {title}",
        [" ".join(names) for names in candidates],
        scorer=fuzz.token_sort_ratio,
        processor=utils.default_process,
        score_cutoff=_NEAR_ENOUGH,
        limit=3,
    )
    step = "Give the artist first, then the title, each in quotes; and check --db."
    if nearest:
        step = f"Did you mean {', or '.join(shlex.join(candidates[n]) for *_, n in nearest)}?"
    return UserError(f"This database has no song {title!r} by {artist!r}.\n{step}")
