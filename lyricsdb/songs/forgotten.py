"""Knowing an erased song or artist when it comes again. Only hashes are kept of it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from lyricsdb.connection import Connection, scalars
from lyricsdb.hashing import hash_id
from lyricsdb.songs import identity
from lyricsdb.songs.keys import ids_of
from lyricsdb.songs.namesakes import Traits
from lyricsdb.songs.records import Record
from lyricsdb.songs.wording import words

# Where a cell, a line or a value may end in a row that could not be parsed, a page or a path.
_BREAK = re.compile(r"""\\[nrt]|[,;:|"<>{}\[\]/\t\r\n]| - |\.\w{2,4}$""")
_PHRASE_WORDS = 4
_LONGEST_NAME = 200


def pieces(text: str) -> list[str]:
    return [piece for piece in map(str.strip, _BREAK.split(text)) if piece]


def phrases(lyrics: str) -> set[int]:
    """Hashes of the pieces that are long enough to belong to one song, or else of all."""
    found = [found for piece in pieces(lyrics) if (found := words(piece))]
    long = [phrase for phrase in found if len(phrase) >= _PHRASE_WORDS]
    return {hash_id("phrase", *phrase) for phrase in long or found}


def watch(artist: str) -> int:
    """Present for each artist of whom anything was erased, so that other rows cost little."""
    return hash_id("watch", identity.artist_key(artist))


def credit_hash(artist: str) -> int:
    return hash_id("credit", identity.normalise(artist))


def title_hash(title: str) -> int:
    return hash_id("title", identity.title_key(title))


def id_hash(known: str) -> int:
    return hash_id("id", known, "")


def namesake_hashes(name_id: int, marks: Iterable[int]) -> Iterator[int]:
    return (hash_id("namesake", str(name_id), str(mark)) for mark in marks)


@dataclass(frozen=True)
class Forgotten:
    hashes: frozenset[int] = frozenset()

    @classmethod
    def of(cls, connection: Connection) -> Forgotten:
        return cls(frozenset(scalars(connection, "select hash from raw.forgotten")))

    def has_names(self, artist: str, title: str | None) -> bool:
        if watch(artist) not in self.hashes:
            return False
        song = [identity.song_id(artist, title)] if title else []
        return not self.hashes.isdisjoint([identity.artist_id(artist), credit_hash(artist), *song])

    def has(self, record: Record) -> bool:
        if record.artist and self.has_names(record.artist, record.title):
            return True
        if record.artist and record.title and watch(record.artist) in self.hashes:
            if record.record_id in self.hashes:
                return True
            marks = Traits.of(record, ids_of(record.external_id, record.extra).every).marks
            name_id = identity.song_id(record.artist, record.title)
            if not self.hashes.isdisjoint(namesake_hashes(name_id, marks)):
                return True
        if record.artist and record.title:
            return False
        return record.record_id in self.hashes or id_hash(record.external_id or "") in self.hashes

    def is_quoted_in(self, text: str, *, by_title: bool = False) -> bool:
        """Whether a text of unknown form has its names or a phrase of its lyrics."""
        if not self.hashes:
            return False
        parts = set(pieces(text))
        if any(hash_id("phrase", *words(part)) in self.hashes for part in parts):
            return True
        names = [part for part in parts if len(part) <= _LONGEST_NAME]
        if by_title and any(title_hash(name) in self.hashes for name in names):
            return True
        artists = (name for name in names if watch(name) in self.hashes)
        return any(self.has_names(artist, title) for artist in artists for title in names)
