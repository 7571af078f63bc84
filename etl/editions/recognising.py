"""Whether a file is a new edition of an earlier one: `new_rows` against `old_rows`."""

import itertools
from collections.abc import Callable, Sequence
from typing import NamedTuple

from etl.editions.candidates import are_numbered_apart, kinship
from etl.editions.renaming import Rename, find_renames
from etl.editions.rows import File, Row, by_song, content, issue_sizes, load_rows
from lyricsdb.connection import Connection, scalars
from lyricsdb.songs.records import Record

_SAMPLED_SONGS = 200
_SIDES = ("old_rows", "new_rows")
_OVERLAP = """
    select
        count(*) filter (where old.name_id = new.name_id), count(old.name_id), count(new.name_id)
    from (select distinct name_id from old_rows) as old
    full join (select distinct name_id from new_rows) as new on old.name_id = new.name_id
"""
# Ids are hashes, so the lowest are a fair sample.
_SAMPLE = f"""
    select record_id from (
        select record_id, row_number() over (partition by name_id order by record_id) as place
        from {{}}
        where name_id in (
            select name_id from old_rows intersect select name_id from new_rows
            order by 1 limit {_SAMPLED_SONGS}
        )
    ) as sampled
    where place <= 20
"""
_WERE_STATED = """
    select unnest(record_ids) from raw.files where file_id = any(%s::int8[])
    intersect
    select unnest(%s::int8[])
"""

Pair = tuple[list[Row], list[Row]]


class Edition(NamedTuple):
    renames: list[Rename]
    # False for a file that only shares a few songs with what stood in its place before, or
    # that is one song of a folder. --replace then withdraws nothing.
    is_whole: bool
    is_in_place: bool
    # Columns that only editions of another name had. They are not this file's to take away.
    foreign_columns: frozenset[str]


def can_replace(new: File, row: Row) -> bool:
    """A file of labels never takes away lyrics, nor a file of moods one of themes."""
    said, columns = row.values.keys(), content(new.columns)
    return not said or (
        not columns.isdisjoint(said) and ("lyrics" in columns or "lyrics" not in said)
    )


def _is_another_chart(connection: Connection) -> bool:
    old, new = (set(issue_sizes(connection, side)) for side in _SIDES)
    return bool(old and new) and old.isdisjoint(new)


def _sources(pairs: Sequence[Pair], side: int) -> set[str]:
    rows = (row for pair in pairs for row in pair[side] if row.has_source)
    return {str(row.record.source).casefold() for row in rows}


def _share_alike(pairs: Sequence[Pair], is_alike: Callable[[Row, Row], bool]) -> float:
    alike = (any(is_alike(one, other) for one in old for other in new) for old, new in pairs)
    return sum(alike) / len(pairs)


def _sampled_pairs(connection: Connection) -> list[Pair]:
    old, new = (by_song(load_rows(connection, _SAMPLE.format(side))) for side in _SIDES)
    return [(old[name_id], new[name_id]) for name_id in old]


def recognise(
    connection: Connection, new: File, editions: Sequence[File], *, has_same_playlist: bool
) -> Edition | None:
    is_told = any(old.import_id == new.edition_of for old in editions)
    is_other_playlist = "playlist" in new.columns and "playlist" in editions[-1].columns
    is_other_list = (is_other_playlist and not has_same_playlist) or (
        new.is_chart and _is_another_chart(connection)
    )
    if is_other_list and not is_told:
        return None
    shared, old_count, new_count = connection.execute(_OVERLAP).fetchall()[0]
    is_in_place = any(map(new.is_at, editions))
    kinships = {kinship(new, old) for old in editions}
    is_established = is_told or 2 * shared >= old_count
    renames = []
    if shared < min(old_count, new_count) and (is_established or "same" in kinships):
        renames = [found for found in find_renames(connection) if found.is_sure or is_established]
    edition = Edition(renames, True, is_in_place, _foreign_columns(new, editions))
    if is_told:
        return edition

    pairs = _sampled_pairs(connection)
    if not is_in_place:  # two files named Kite.txt need not hold one song
        strangers = [pair for pair in pairs if _share_alike([pair], _are_strangers) == 1]
        shared -= len(strangers) * shared // max(len(pairs), 1)
    sure = [([rename.old], [rename.new]) for rename in renames if rename.is_sure]
    shared += len(sure)
    pairs += sure[:_SAMPLED_SONGS]
    if not shared or not any(can_replace(new, row) for old, _ in pairs for row in old):
        return None
    old_sources, new_sources = _sources(pairs, 0), _sources(pairs, 1)
    if old_sources and new_sources and old_sources.isdisjoint(new_sources):
        return None
    if new.is_chart and _is_another_ranking(new, editions, pairs):
        return None

    # A name vouches for a file that has grown or shrunk. Without it, both must be mostly shared.
    sizes = min(old_count, editions[-1].row_count), new_count
    share = shared / (min(old_count, new_count) if "same" in kinships else max(sizes))
    if "same" in kinships and bool(old_sources) == bool(new_sources):
        is_edition = share >= 0.5 or is_in_place
    else:
        is_edition = share * _share_unchanged(connection, new, editions, pairs) > 0.5 or (
            "numbered" in kinships and share >= 0.5 and _share_alike(pairs, _keep_own_values) > 0.5
        )
    is_one_of_a_folder = new.is_loose and new_count == 1 and new.path != editions[0].path
    is_whole = share >= 0.5 and not is_one_of_a_folder
    return edition._replace(is_whole=is_whole) if is_edition else None


def _foreign_columns(new: File, editions: Sequence[File]) -> frozenset[str]:
    own = [
        old for old in editions if kinship(new, old) == "same" or old.import_id == new.edition_of
    ]
    every = content(name for old in editions for name in old.columns)
    return every.difference(*(file.columns for file in (new, *own)))


def _is_another_ranking(new: File, editions: Sequence[File], pairs: Sequence[Pair]) -> bool:
    """Whether it is another week's or country's chart, though no column says so."""
    is_dated = not {"chart_date", "chart_year"}.isdisjoint(new.columns)
    if any(map(new.is_at, editions)) and (is_dated or new.is_replacing):
        return False
    if not is_dated and all(are_numbered_apart(new, old) for old in editions):
        return True
    ranks = sorted(
        (old.record.chart_rank, row.record.chart_rank)
        for old_rows, rows in pairs
        for old, row in itertools.product(old_rows, rows)
        if old.record.chart_rank and row.record.chart_rank and old.chart_issue == row.chart_issue
    )
    # A row that is added or deleted moves the others, but keeps their order.
    is_in_order = all(one[1] <= other[1] for one, other in itertools.pairwise(ranks))
    return not is_in_order and 2 * sum(old == rank for old, rank in ranks) <= len(ranks)


def _are_strangers(old: Row, new: Row) -> bool:
    return old.traits.is_anonymous and old.traits.has_other_words(new.traits)


def _keep_own_values(old: Row, new: Row) -> bool:
    """A second site has none of the notes that the user made in the first one's file."""
    own = old.values.keys() - set(Record._fields)
    return bool(own) and all(old.values[name] == new.values.get(name) for name in own)


def _share_unchanged(
    connection: Connection, new: File, editions: Sequence[File], pairs: Sequence[Pair]
) -> float:
    """Of the rows of the shared songs, those that both files have, new columns aside."""
    columns, new_columns = content(editions[-1].columns), content(new.columns)
    if not columns <= new_columns or ("lyrics" in new_columns) != ("lyrics" in columns):
        return 0
    sampled = [row.record_id for _, rows in pairs for row in rows]
    file_ids = [old.file_id for old in editions]
    stated = set(scalars(connection, _WERE_STATED, [file_ids, sampled]))

    def is_unchanged(old: Row, row: Row) -> bool:
        is_equal = all(old.values.get(name) == row.values.get(name) for name in columns)
        lost_ids = set(old.ids or ()).difference(row.ids or ())
        # Rows may have been numbered anew.
        keeps_ids = not lost_ids or (bool(row.ids) and all(map(str.isdigit, lost_ids)))
        return (bool(columns) and is_equal and keeps_ids) or row.record_id in stated

    # One text of a song's three is no sign that the other two were deleted.
    return sum(
        sum(any(is_unchanged(old, row) for old in old_rows) for row in rows)
        / max(len(old_rows), len(rows))
        for old_rows, rows in pairs
    ) / len(pairs)
