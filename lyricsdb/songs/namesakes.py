"""Telling apart songs that have the same names, by their ids, albums and words."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from lyricsdb.hashing import hash_id
from lyricsdb.songs import identity
from lyricsdb.songs.records import Record
from lyricsdb.songs.wording import SAME_SONG_OVERLAP, bigrams, overlap, words

# Enough to know a song by. Queries cut lyrics to this length.
COMPARED_CHARACTERS = 10_000
# A dump can hold thousands of uploads of one hit, and rows are compared in pairs.
_COMPARED_ROWS = 10

# Titles that say where a track stands, so that one artist may have many.
_GENERIC_TITLE = re.compile(
    r"(?:the)?(?:intro(?:duction)?|outro|interlude|interludio|intermission|skit|prelude|prologue"
    r"|epilogue|overture|finale|reprise|medley|freestyle|instrumental|untitled|unknown|notitle"
    r"|(?:bonus|hidden|audio)?track)(?:no)?\d*|\d\d?"
)
_HEADING = re.compile(r"\A[^\n]{1,300}? Lyrics")  # as Genius has it
_UNSUNG = re.compile(rf"\[[^\[\]\n]{{0,200}}\]|{_HEADING.pattern}|Embed\s*\Z|\d+")
_MASKED_WORD = re.compile(r"[^\W\d_]\*{2,}|[^\W\d_]\*[^\W\d_]|(?<!\S)\*{3,6}(?!\S)(?= ?\w)")
_NOTICE = re.compile(r"\b(?:lyrics?|instrumental)\b", re.IGNORECASE)
_LONGEST_NOTICE = 300
# Their ids number uploads, of which one recording has many.
_UPLOAD_SITES = ("lrclib",)


def mark(kind: str, *names: str) -> int:
    """A hash of an album, an id, a source or a spelling, by which an edit picks rows."""
    return hash_id(kind, *map(identity.normalise, names))


@dataclass(frozen=True)
class Traits:
    """What a row shows of which song it means."""

    artist: str
    title: str
    source: str
    album: str | None = None
    lyrics: str | None = None
    year: int | None = None
    ids: tuple[str, ...] = ()

    @classmethod
    def of(cls, record: Record, ids: Sequence[str]) -> Traits:
        lyrics = record.lyrics and record.lyrics[:COMPARED_CHARACTERS]
        names = record.artist or "", record.title or ""
        return cls(*names, "", record.album, lyrics, ids=tuple(ids))

    @cached_property
    def sung(self) -> str:
        """The lyrics without labels; nothing for "No lyrics yet", or for another title's page."""
        heading = _HEADING.match(self.lyrics or "")
        if heading and identity.title_key(self.title)[:8] not in identity.normalise(heading[0]):
            return ""
        text = _UNSUNG.sub(" ", self.lyrics or "")
        is_notice = len(text) < _LONGEST_NOTICE and _NOTICE.search(text)
        return "" if is_notice or len(words(text[:_LONGEST_NOTICE])) < 3 else text

    @cached_property
    def bigrams(self) -> frozenset[str]:
        return bigrams(self.sung)

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        return frozenset(words(self.sung))

    @cached_property
    def is_censored(self) -> bool:
        return _MASKED_WORD.search(self.sung) is not None

    @cached_property
    def album_key(self) -> str | None:
        return self.album and identity.title_key(self.album)

    @cached_property
    def spelling(self) -> str:
        return identity.normalise(self.title)

    @cached_property
    def is_anonymous(self) -> bool:
        return identity.artist_key(self.artist) == identity.artist_key(identity.UNKNOWN_ARTIST)

    @cached_property
    def is_vague(self) -> bool:
        """Whether these names are likely to fit several songs."""
        return self.is_anonymous or bool(_GENERIC_TITLE.fullmatch(identity.title_key(self.title)))

    @cached_property
    def marks(self) -> list[int]:
        """Those that are least likely to be corrected come first."""
        album = [mark("album", self.album_key)] if self.album_key else []
        text = [mark("words", " ".join(sorted(self.vocabulary)))] if self.sung else []
        return [*album, *(mark("id", known) for known in self.ids), *text]

    def has_other_words(self, other: Traits) -> bool:
        if self.lyrics == other.lyrics or not (self.sung and other.sung):
            return False
        return overlap(self.bigrams, other.bigrams) < SAME_SONG_OVERLAP

    def has_other_wording(self, other: Traits) -> bool:
        if self.lyrics == other.lyrics or not (self.sung and other.sung):
            return False
        return self.vocabulary != other.vocabulary

    def has_other_album(self, other: Traits) -> bool:
        return bool(self.album_key and other.album_key) and self.album_key != other.album_key

    def has_other_id(self, other: Traits) -> bool:
        is_comparable = self.source == other.source and self.source not in _UPLOAD_SITES
        return is_comparable and bool(self.ids and other.ids) and not self.shares_id(other)

    def shares_id(self, other: Traits) -> bool:
        return not set(self.ids).isdisjoint(other.ids)


def are_apart(one: Traits, other: Traits) -> bool:
    """Two sources that merely disagree mean one song, and vote on it."""
    is_one_source = one.source == other.source
    has_other_album = one.has_other_album(other)
    if not (is_one_source or has_other_album or one.is_vague):
        return False
    if is_one_source and one.shares_id(other):
        return False
    if not (one.sung and other.sung):
        # A song comes out on many albums, and under many ids.
        is_one_album = one.album_key and not has_other_album and other.album_key
        return one.is_vague and (has_other_album or (one.has_other_id(other) and not is_one_album))
    if one.has_other_words(other):
        return True
    if one.has_other_id(other):
        return one.has_other_wording(other)
    is_another_edit = has_other_album or one.spelling != other.spelling
    return is_one_source and is_another_edit and one.is_censored != other.is_censored


@dataclass
class Namesake:
    """One of the songs under a pair of names. With no `mark`, it has the id of the names."""

    rows: list[Traits] = field(default_factory=list)
    mark: int | None = None

    @property
    def marks(self) -> list[int]:
        columns = zip(*((*row.marks, None, None, None) for row in self.rows), strict=False)
        return [known for column in columns for known in sorted(filter(None, column))]

    def likeness(self, row: Traits) -> tuple[bool, float, bool, bool, bool]:
        compared = self.rows[:_COMPARED_ROWS]
        shared = max(overlap(row.bigrams, own.bigrams) for own in compared)
        return (
            any(map(row.shares_id, self.rows)),
            shared if shared >= SAME_SONG_OVERLAP else 0,
            bool(row.album_key) and any(row.album_key == own.album_key for own in self.rows),
            any(row.spelling == own.spelling for own in self.rows),
            bool(row.year) and any(row.year == own.year for own in self.rows),
        )

    def standing(self) -> tuple[object, ...]:
        """The least is the song that people mean by the names: well attested, uncensored, early."""
        return (
            -len({row.source for row in self.rows if row.sung}),
            all(row.spelling != identity.title_key(row.title) for row in self.rows),
            all(row.is_censored for row in self.rows),
            min((row.year for row in self.rows if row.year), default=9999),
            self.marks,
        )


def likeliest(songs: Sequence[Namesake], row: Traits) -> Namesake | None:
    """The song that a row fits best. None if vague names are all that it has to go by."""
    if len(songs) == 1:
        return songs[0]
    fits = [song.likeness(row) for song in songs]
    best = max(fits)
    return None if row.is_vague and fits.count(best) > 1 else songs[fits.index(best)]


def _certainty(row: Traits) -> tuple[object, ...]:
    """An order that does not depend on the order of import."""
    known = row.source, row.ids, row.album or "", row.title, row.artist, row.lyrics or ""
    return not row.sung, not row.ids, not row.album, known, row.year or 0


def _may_differ(rows: Sequence[Traits]) -> bool:
    """A quick look, which spares most songs the reading of their words."""
    if rows[0].is_vague:
        return True
    texts = {(row.source, row.lyrics) for row in rows if row.lyrics}
    albums = {row.album for row in rows if row.album and row.lyrics}
    return len(texts) > len({source for source, _ in texts}) or len(albums) > 1


def tell_apart(given: Iterable[Traits]) -> list[Namesake]:
    """The songs that rows describe, the main one first. A row that shows nothing is in none."""
    rows = list(dict.fromkeys(given))
    if len(rows) == 1 or not _may_differ(rows):
        return [Namesake(rows)]
    songs: list[Namesake] = []
    for row in sorted(rows, key=_certainty):
        if not (row.sung or (row.is_vague and (row.album or row.ids))):
            continue
        fitting = [
            song
            for song in songs
            if not any(are_apart(row, own) for own in song.rows[:_COMPARED_ROWS])
        ]
        if not fitting:
            songs.append(Namesake([row]))
        elif song := likeliest(fitting, row):
            song.rows.append(row)
    if len(songs) < 2:
        return [Namesake(rows)]
    songs.sort(key=Namesake.standing)
    main = songs[0].rows[0]
    # Were the names' id to go to one of two unrelated songs, a later import could hand it on.
    are_edits = not (main.is_vague or any(main.has_other_words(song.rows[0]) for song in songs))
    for place, song in enumerate(songs, 1):
        if place > 1 or not are_edits:
            song.mark = next(iter(own_marks(song, songs)), place)
    return songs


def own_marks(song: Namesake, songs: Iterable[Namesake]) -> list[int]:
    """The marks that none of its namesakes has."""
    taken = {known for other in songs if other is not song for known in other.marks}
    return [known for known in song.marks if known not in taken]
