"""The names that a row is filed under, once the user's merges, splits and new names apply."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from lyricsdb.connection import Connection
from lyricsdb.hashing import hash_id
from lyricsdb.songs import identity
from lyricsdb.songs.namesakes import Traits, mark


class Rule(NamedTuple):
    """A row of raw.edits that moves rows."""

    kind: str
    artist: str
    title: str | None
    new_artist: str | None
    new_title: str | None
    marks: list[int] | None


class Filing(NamedTuple):
    artist: str
    title: str
    artist_key: str
    title_key: str
    # The user has said that the row is of the song under these names, whatever its words.
    is_merged: bool = False
    # The user has spelled these names.
    is_spelled: bool = False
    # Rows that the user split off share a mark.
    part: int | None = None

    @property
    def name_id(self) -> int:
        return hash_id(self.artist_key, self.title_key)

    @property
    def artist_id(self) -> int:
        return hash_id(self.artist_key)


def as_given(artist: str, title: str) -> Filing:
    return Filing(artist, title, identity.artist_key(artist), identity.title_key(title))


def spelling_mark(artist: str, title: str) -> int:
    return mark("spelling", artist, title)


def marks_of(row: Traits) -> list[int]:
    return [*row.marks, mark("source", row.source), spelling_mark(row.artist, row.title)]


class Refiler:
    """Applies the rules in the order in which they were made."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self.has_marks = any(rule.marks for rule in rules)
        self._steps: list[tuple[Rule, Filing, Filing]] = []
        # A rule's names mean what they meant when it was made.
        for rule in rules:
            old = self.file(rule.artist, rule.title or "")
            new = self.file(rule.new_artist or rule.artist, rule.new_title or rule.title or "")
            if rule.kind == "set":
                spelled = as_given(rule.new_artist or "", rule.new_title or "")
                is_return = new.name_id == old.name_id and spelled.title_key != old.title_key
                new = (
                    spelled
                    if is_return
                    else new._replace(artist=spelled.artist, title=spelled.title)
                )
            self._steps.append((rule, old, new))

    @classmethod
    def of(cls, connection: Connection) -> Refiler:
        rows = connection.execute(
            f"select {', '.join(Rule._fields)} from raw.edits "
            "where not is_undone and (kind = 'split' or new_artist is not null) order by edit_id"
        )
        return cls([Rule(*row) for row in rows])

    @property
    def artist_ids(self) -> list[int]:
        """The artists whose rows a rule may move."""
        given = {identity.artist_id(rule.artist) for rule, _, _ in self._steps}
        return sorted(given | {old.artist_id for _, old, _ in self._steps})

    def filing_of(self, row: Traits) -> Filing:
        return self.file(row.artist, row.title, marks_of(row) if self.has_marks else ())

    def file(self, artist: str, title: str, marks: Collection[int] = ()) -> Filing:
        filing = given = as_given(artist, title)
        for rule, old, new in self._steps:
            if filing.artist_key != old.artist_key:
                continue
            if rule.title is None:
                filing = _refile_artist(rule, given, filing, new)
            elif filing.title_key == old.title_key:
                own = {*marks, spelling_mark(artist, title), filing.part}
                if rule.marks is None or not own.isdisjoint(rule.marks):
                    filing = _refile_song(rule, given, filing, new)
        return filing


def _refile_artist(rule: Rule, given: Filing, filing: Filing, new: Filing) -> Filing:
    if rule.kind == "merge":
        return filing._replace(artist=new.artist, artist_key=new.artist_key)
    credit = identity.normalise(rule.artist)
    if credit not in (identity.normalise(given.artist), given.artist_key):
        return filing
    was_merged = filing.artist_key != given.artist_key
    key = given.artist_key if was_merged else credit
    return filing._replace(artist=given.artist, artist_key=key)


def _refile_song(rule: Rule, given: Filing, filing: Filing, new: Filing) -> Filing:
    if rule.kind == "split":
        if filing.is_merged and filing.name_id != given.name_id:
            return given
        return filing._replace(part=min(rule.marks or [0]), is_merged=False)
    if rule.kind == "set" and new.name_id == filing.name_id:
        return filing._replace(artist=new.artist, title=new.title, is_spelled=True)
    return new._replace(is_merged=rule.kind == "merge", is_spelled=rule.kind == "set", part=None)
