"""Which rows of `old_rows` a new edition replaces, and which it merely lacks."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from etl.editions.recognising import Edition, can_replace
from etl.editions.rows import File, Row, by_song, issue_sizes, load_rows, rows_with_ids
from etl.editions.sparing import is_spared
from lyricsdb.bulk import batched
from lyricsdb.connection import Connection, scalars

# A row that moved to another table of the same folder has not gone.
_GONE = """
    select distinct name_id, record_id from old_rows
    where not exists (select from imported where record_id = old_rows.record_id)
    order by name_id
"""
_BY_NAME = "select record_id from new_rows where name_id = any(%s::int8[])"
_KEPT = "select record_id from old_rows where name_id = any(%s::int8[])"
_PLAYLISTS = "select distinct playlist from new_rows join raw.records using (record_id)"
_ROWS_A_QUERY = 2_000


@dataclass
class Replacement:
    """Record ids, by what becomes of them."""

    removed: list[int] = field(default_factory=list)
    # Another week's chart entry, or another playlist's track, stays when its facts are corrected.
    stripped: list[int] = field(default_factory=list)
    # Only the columns that the new edition has go; another file gave the rest.
    trimmed: list[int] = field(default_factory=list)
    # The new rows that stand in the place of removed ones.
    changed: set[int] = field(default_factory=set)
    withdrawn_count: int = 0
    lacking_count: int = 0
    spared_count: int = 0


def _is_another_song(old: Row, new: Row, edition: Edition, *, were_together: bool) -> bool:
    """Stricter than for linking, since any one of id, album and words may just be corrected."""
    one, other = old.traits, new.traits
    if not one.title or (one.shares_id(other) and not one.has_other_album(other)):
        return False
    has_other_words = one.has_other_words(other)
    if one.has_other_album(other) and (has_other_words or (one.is_vague and not one.sung)):
        return True
    # Any two of these make it likelier that the song is new than that its words were replaced.
    if (
        has_other_words
        and (one.is_vague, one.has_other_id(other), not edition.is_whole).count(True) > 1
    ):
        return True
    if one.has_other_id(other) and (
        one.has_other_wording(other) or (one.is_vague and not one.sung)
    ):
        return were_together or one.spelling != other.spelling or one.has_other_album(other)
    if one.is_vague and one.has_other_album(other):
        return not other.sung
    is_stranger = one.is_anonymous and not edition.is_in_place
    return has_other_words and one.is_vague and (were_together or is_stranger)


class _Lists:
    """Knows the chart issues and playlists of which the new edition says nothing."""

    def __init__(self, connection: Connection, file: File) -> None:
        self._old_sizes = issue_sizes(connection, "old_rows")
        self._new_sizes = issue_sizes(connection, "new_rows")
        self._playlists = set(scalars(connection, _PLAYLISTS))
        self._file = file

    def lack(self, row: Row, corrections: list[Row]) -> bool:
        playlist, issue = row.record.playlist, row.chart_issue
        if playlist and "playlist" in self._file.columns and playlist not in self._playlists:
            return True
        if issue is None or not self._new_sizes or issue in self._new_sizes:
            return False
        ranks = [new.record.chart_rank for new in corrections]
        is_mistyped = self._old_sizes[issue] == 1 and row.record.chart_rank in ranks
        return not is_mistyped


def _gone_rows(
    connection: Connection, edition: Edition
) -> Iterator[tuple[Row, list[Row], set[int]]]:
    """Each old row that is gone, the new rows under its names, and which of them are not new."""
    renamed = {rename.old.name_id: rename.new.name_id for rename in edition.renames}
    gone = connection.execute(_GONE).fetchall()
    if len(gone) > 10 * _ROWS_A_QUERY:
        connection.execute("create index on old_rows (name_id); create index on new_rows (name_id)")
    for batch in batched(gone, _ROWS_A_QUERY):
        names = list({renamed.get(name_id, name_id) for name_id, _ in batch})
        new_rows = by_song(load_rows(connection, _BY_NAME, [names]))
        kept = set(scalars(connection, _KEPT, [names]))
        for row in rows_with_ids(connection, [record_id for _, record_id in batch]):
            yield row, new_rows.get(renamed.get(row.name_id, row.name_id), []), kept


def find_replaced(
    connection: Connection, file: File, edition: Edition, spared: set[int]
) -> Replacement:
    found = Replacement()
    lists = None
    withdraws = file.is_replacing and edition.is_whole and not file.is_truncated
    for row, namesakes, kept in _gone_rows(connection, edition):
        lists = lists or _Lists(connection, file)
        successors = [
            new
            for new in namesakes
            if not _is_another_song(row, new, edition, were_together=new.record_id in kept)
        ]
        corrections = [new for new in successors if new.record_id not in kept]
        is_held = bool(successors) and can_replace(file, row) and row.record_id not in spared
        if is_held and not edition.foreign_columns.isdisjoint(row.values):
            found.trimmed.append(row.record_id)
            found.changed.update(new.record_id for new in corrections)
        elif is_held and (withdraws or not lists.lack(row, corrections)):
            found.removed.append(row.record_id)
            found.changed.update(new.record_id for new in corrections)
            found.withdrawn_count += not corrections
        elif is_held:
            found.stripped.append(row.record_id)
        elif is_spared(row, spared):
            found.spared_count += 1
        elif withdraws:
            found.removed.append(row.record_id)
            found.withdrawn_count += 1
        else:
            found.lacking_count += 1
    return found
