"""From the rows filed under one pair of names to songs: their ids, and the spellings shown."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from lyricsdb.hashing import hash_id
from lyricsdb.songs import identity
from lyricsdb.songs.namesakes import Namesake, Traits, likeliest, tell_apart


class Filed(NamedTuple):
    """A record in force. Its traits have the names that it is filed under."""

    record_id: int
    origin: str
    artist_id: int
    is_merged: bool
    is_spelled: bool
    part: int | None
    traits: Traits


class NamedSong(NamedTuple):
    song_id: int
    artist_id: int
    artist: str
    title: str
    is_namesake: bool
    record_ids: list[int]


def best_spelling(spellings: Iterable[str], bare: Callable[[str], str]) -> str:
    """The spelling that a person would print: cased, undecorated, with all of its marks."""

    def faults(name: str) -> tuple[object, ...]:
        is_uncased = name in (name.lower(), name.upper())
        is_decorated = bare(name) != name
        return identity.is_slug(name), is_uncased, is_decorated, name.isascii(), -len(name), name

    distinct = set(spellings)
    return distinct.pop() if len(distinct) == 1 else min(distinct, key=faults)


def _marks(rows: Sequence[Filed]) -> tuple[list[int | None], int | None]:
    """What sets each row's song apart, if anything; and the same for the main song."""
    own = [row.traits for row in rows if row.origin == "file" and not (row.part or row.is_merged)]
    songs = tell_apart(own) if own else [Namesake()]
    homes = {traits: song for song in songs for traits in song.rows}

    def mark_of(row: Filed) -> int | None:
        if row.part is not None or len(songs) == 1:
            return row.part
        song = homes.get(row.traits) or likeliest(songs, row.traits)
        return song.mark if song else 0

    return [mark_of(row) for row in rows], songs[0].mark


def songs_of(name_id: int, rows: Sequence[Filed]) -> list[NamedSong]:
    """Answers and edits only add to a song that a file names."""
    if len(rows) == 1:
        record_id, _, artist_id, *_, traits = rows[0]
        return [NamedSong(name_id, artist_id, traits.artist, traits.title, False, [record_id])]
    parts: dict[int | None, list[Filed]] = {}
    marks, main_mark = _marks(rows)
    for row, mark in zip(rows, marks, strict=True):
        parts.setdefault(mark, []).append(row)
    parts = {mark: own for mark, own in parts.items() if any(r.origin == "file" for r in own)}
    songs = []
    for mark, own in parts.items():
        named = [row for row in own if row.origin == "file"]
        nearest = max((row.is_spelled, not row.is_merged) for row in named)
        shown = [row.traits for row in named if (row.is_spelled, not row.is_merged) == nearest]
        songs.append(
            NamedSong(
                name_id if mark is None or len(parts) == 1 else hash_id(str(name_id), str(mark)),
                named[0].artist_id,
                best_spelling((traits.artist for traits in shown), identity.primary_artist),
                best_spelling((traits.title for traits in shown), identity.bare_title),
                len(parts) > 1 and (mark != main_mark or shown[0].is_vague),
                [row.record_id for row in own],
            )
        )
    return songs
