"""The spellings of a song to ask for, and whether a hit is that song."""

import re
from collections.abc import Iterator

from crawler.answer import WantedSong
from lyricsdb.songs.identity import artist_key, bare_title, normalise, primary_artist, title_key

_LONGEST_NAME = 1000
# Bolder than lyricsdb.songs.identity, which has no matching title to confirm where a credit splits.
_BETWEEN_ARTISTS = re.compile(r"[,;/]| (?:&|and|x|with|feat\.?|ft\.?|featuring) ", re.IGNORECASE)


def _members(credit: str) -> list[str]:
    return [name.strip() for name in _BETWEEN_ARTISTS.split(credit) if name.strip()] or [credit]


def spellings(song: WantedSong) -> list[tuple[str, str]]:
    """Artist and title as given, then without guests and editions, then the first artist alone."""
    artist, title = primary_artist(song.artist), bare_title(song.title)
    tried = [(song.artist, song.title), (song.artist, title), (artist, title)]
    return list(dict.fromkeys([*tried, (_members(artist)[0], title)]))


def _is_same_artist(asked: str, hit: str) -> bool:
    if artist_key(asked) == artist_key(hit):
        return True
    fewer, more = sorted(
        ([artist_key(name) for name in _members(c)] for c in (asked, hit)), key=len
    )
    return set(fewer) == set(more) or (fewer[0] == more[0] and set(fewer) < set(more))


def is_same_song(song: WantedSong, artist: str, title: str) -> bool:
    """Whole names must agree: `Time` is not `Wasting My Time`, nor a remix its original."""
    return (
        max(len(artist), len(title)) <= _LONGEST_NAME
        and title_key(song.title) == title_key(title)
        and _is_same_artist(song.artist, artist)
    )


def has_asked_title(song: WantedSong, title: str) -> bool:
    """True for the title itself, as against another edition of the song."""
    return normalise(title) in (normalise(song.title), title_key(song.title))


def readings(heading: str, separator: str) -> Iterator[tuple[str, str]]:
    """Each way to cut a heading in two, as the names may hold the separator themselves."""
    for match in re.finditer(re.escape(separator), heading[:_LONGEST_NAME]):
        yield heading[: match.start()], heading[match.end() :]
