"""Finding the songs whose artist or title a new edition corrected."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from rapidfuzz import fuzz, process

from etl.editions.rows import Row, by_song, load_rows
from lyricsdb.connection import Connection
from lyricsdb.songs import identity

_SIMILAR_NAMES = 80
# What tells the parts of a series apart, however alike the rest is.
_NUMBERING = re.compile(r"\d+|\b(?:[a-z]|[ivx]+|one|two|three|live|remix|reprise)\b")

_ONE_SIDED = """
    with fresh as (
        select record_id, artist_id, lower(title) as title
        from new_rows join raw.records using (record_id)
        where title is not null
            and not exists (select from old_rows where name_id = new_rows.name_id)
    ),
    lacking as (
        select record_id, artist_id, lower(title) as title
        from old_rows join raw.records using (record_id)
        where title is not null
            and not exists (select from new_rows where name_id = old_rows.name_id)
    )
    select record_id from {0} join (select distinct artist_id from {1}) as others using (artist_id)
    union
    select record_id from {0} join (select distinct title from {1}) as others using (title)
"""


class Rename(NamedTuple):
    old: Row
    new: Row
    # Enough by itself to show that the file is an edition.
    is_sure: bool


def _are_alike(one: str, other: str) -> bool:
    spellings = [" ".join(identity.name_words(name)) for name in (one, other)]
    is_series = _NUMBERING.findall(spellings[0]) != _NUMBERING.findall(spellings[1])
    return not is_series and fuzz.ratio(*spellings) >= _SIMILAR_NAMES


def _sides(row: Row) -> tuple[str, str]:
    return identity.artist_key(row.traits.artist), identity.title_key(row.traits.title)


def _has_alike_names(old: Row, new: Row) -> bool:
    one, other = old.traits, new.traits
    is_one_artist, is_one_title = (a == b for a, b in zip(_sides(old), _sides(new), strict=True))
    if is_one_title:
        return one.is_anonymous or _are_alike(one.artist, other.artist)
    return is_one_artist and _are_alike(one.title, other.title)


def _clues(row: Row) -> Iterator[tuple[str, int, str, str]]:
    """Its words or its id, each with the name that would have stayed."""
    for side, name in enumerate(_sides(row)):
        if row.traits.sung:
            yield "words", side, name, row.traits.sung
        if row.record.external_id:
            yield "id", side, name, row.record.external_id


def _by_clues(lacking: list[Row], fresh: list[Row]) -> Iterator[Rename]:
    counts = Counter(clue for row in (*lacking, *fresh) for clue in _clues(row))
    owners = {clue: row for row in fresh for clue in _clues(row) if counts[clue] == 2}
    for old in lacking:
        for clue in filter(owners.__contains__, _clues(old)):
            kind, side, _, value = clue
            new = owners[clue]
            if _has_alike_names(old, new) or (kind == "words" and side == 1):
                yield Rename(old, new, is_sure=not old.traits.has_other_words(new.traits))
            elif kind == "words" or not value.isdigit():  # a number may be only the row's
                yield Rename(old, new, is_sure=False)


def _by_spelling(lacking: list[Row], fresh: list[Row]) -> Iterator[Rename]:
    neighbours: dict[tuple[int, str], dict[str, Row]] = {}
    for row in fresh:
        artist, title = _sides(row)
        neighbours.setdefault((0, artist), {})[title] = row
        neighbours.setdefault((1, title), {})[artist] = row
    for old in lacking:
        artist, title = _sides(old)
        for key, name in (((0, artist), title), ((1, title), artist)):
            if nearest := process.extractOne(
                name, list(neighbours.get(key, ())), scorer=fuzz.ratio
            ):
                new = neighbours[key][nearest[0]]
                if old.traits.sung:
                    is_same = bool(new.traits.sung) and not old.traits.has_other_words(new.traits)
                else:
                    is_same = old.values == new.values
                if is_same and _has_alike_names(old, new):
                    yield Rename(old, new, is_sure=old.traits.is_anonymous)


def find_renames(connection: Connection) -> list[Rename]:
    """Pairs of a song that only `old_rows` has and one that only `new_rows` has."""

    def songs(side: str, other: str) -> list[Row]:
        rows = by_song(load_rows(connection, _ONE_SIDED.format(side, other)))
        return [max(own, key=lambda row: len(row.traits.sung)) for own in rows.values()]

    if not (lacking := songs("lacking", "fresh")):
        return []
    fresh = songs("fresh", "lacking")
    renames, taken = [], set[int]()
    for rename in (*_by_clues(lacking, fresh), *_by_spelling(lacking, fresh)):
        if taken.isdisjoint(names := (rename.old.name_id, rename.new.name_id)):
            taken.update(names)
            renames.append(rename)
    return renames
