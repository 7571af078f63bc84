"""Which stored playlists a file exports anew, and which only share a name with one of its own."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from pathlib import PurePath
from typing import NamedTuple

from etl.editions.rows import File, load_editions, rows_with_ids
from etl.editions.sparing import is_spared
from lyricsdb.bulk import copy_rows
from lyricsdb.connection import Connection

_FEWEST_OF_A_PART = 5

_TRACKS = """
    create temp table new_tracks as
    select
        record_id, name_id, playlist, coalesce(playlist_owner, '') as owner,
        coalesce(playlist_external_id, '') as external_id
    from new_rows join raw.records using (record_id)
    where playlist is not null;
    analyze new_tracks;

    create temp table old_tracks as
    select
        record_id, name_id, playlist, coalesce(playlist_owner, '') as owner,
        coalesce(playlist_external_id, '') as external_id, first_file_id
    from raw.holdings
    join raw.files using (file_id)
    join raw.records using (record_id)
    join lyrics.record_keys using (record_id)
    where has_track and file_id < {file_id} and coalesce(playlist_external_id, playlist) in (
        select coalesce(nullif(external_id, ''), playlist) from new_tracks
    );
    analyze old_tracks
"""
_CANDIDATES = """
    with new as (
        select owner, external_id, playlist, array_agg(distinct name_id) as songs
        from new_tracks group by 1, 2, 3
    ),
    old as (
        select first_file_id, owner, external_id, playlist, array_agg(distinct name_id) as songs
        from old_tracks group by 1, 2, 3, 4
    )
    select
        new.owner, new.external_id, new.playlist, first_file_id, old.owner, old.playlist,
        cardinality(array(select unnest(new.songs) intersect select unnest(old.songs))),
        cardinality(new.songs), cardinality(old.songs)
    from new
    join old on new.external_id = old.external_id
        and coalesce(nullif(new.external_id, ''), new.playlist)
            = coalesce(nullif(old.external_id, ''), old.playlist)
    where new.owner = old.owner or new.owner = '' or old.owner = ''
    order by 1, 2, 3, 4, 5, 6
"""
_DROPPED = """
    select record_id, first_file_id, listed.name_id is null
    from old_tracks
    join matched using (first_file_id, owner, external_id, playlist)
    left join (select distinct playlist, name_id from new_tracks) as listed
        on (listed.playlist, listed.name_id) = (new_playlist, old_tracks.name_id)
    where not exists (select from new_tracks where record_id = old_tracks.record_id)
"""
_DROP_TRACKS = """
    update raw.holdings set has_track = false
    from raw.files, unnest(%s::int8[], %s::int8[]) as dropped (record_id, first_file_id)
    where holdings.record_id = dropped.record_id and files.file_id = holdings.file_id
        and files.first_file_id = dropped.first_file_id
"""


class _Candidate(NamedTuple):
    """A playlist of the file, and a stored one that it may be. An owner or id may be empty."""

    owner: str
    external_id: str
    name: str
    first_file_id: int
    old_owner: str
    old_name: str
    shared_count: int
    size: int
    old_size: int

    @property
    def share(self) -> float:
        """Of the longer list; or of the shorter, where one has only grown or been cut."""
        shorter, longer = sorted((self.size, self.old_size))
        is_part = self.shared_count >= max(_FEWEST_OF_A_PART, 0.9 * shorter)
        return self.shared_count / (shorter if is_part else longer)


@dataclass
class Exports:
    """What a file's playlists are to the stored ones."""

    # The first editions of the files whose playlists it replaces.
    first_file_ids: set[int] = field(default_factory=set)
    dropped_count: int = 0
    # For each playlist that would be taken for another's, by its owner and name: a new owner.
    owners: dict[tuple[str, str], str] = field(default_factory=dict)


def _matches(
    file: File, candidates: Sequence[_Candidate], editions: Mapping[int, list[File]]
) -> list[_Candidate]:
    def is_in_place(old: _Candidate) -> bool:
        return any(map(file.is_at, editions[old.first_file_id]))

    def is_same(old: _Candidate) -> bool:
        if editions[old.first_file_id][-1].import_id == file.import_id or file.is_separate:
            return False
        has_key = old.external_id and old.name == old.old_name
        return bool(
            has_key or old.owner == old.old_owner != "" or is_in_place(old) or old.share >= 0.5
        )

    def certainty(old: _Candidate) -> tuple[object, ...]:
        return old.owner == old.old_owner != "", is_in_place(old), old.share

    same = list(filter(is_same, candidates))
    return [old for old in same if old.old_owner == max(same, key=certainty).old_owner]


def _new_owner(file: File, taken: set[str], is_beside_it: bool) -> str:
    path = PurePath(file.path)
    names = (path.stem, path.parent.name) if is_beside_it else (path.parent.name, path.stem)
    choices = itertools.chain(names, (f"{names[0]} {number}" for number in itertools.count(2)))
    return next(name for name in choices if name and name not in taken)


def _compare(connection: Connection, file: File, found: Exports) -> Iterator[_Candidate]:
    candidates = [_Candidate(*row) for row in connection.execute(_CANDIDATES)]
    first_ids = list({candidate.first_file_id for candidate in candidates})
    editions = load_editions(connection, "first_file_id = any(%s::int8[])", [first_ids])
    playlist_of = attrgetter("owner", "external_id", "name")
    for (owner, external_id, name), group in itertools.groupby(candidates, playlist_of):
        same = _matches(file, own := list(group), editions)
        rivals = [
            editions[c.first_file_id][-1] for c in own if c.old_owner == owner and c not in same
        ]
        if external_id:  # a large collection comes in many files
            rivals = [rival for rival in rivals if rival.import_id != file.import_id]
        if rivals and same and same[0].old_owner != owner:
            found.owners[owner, name] = same[0].old_owner
        elif rivals:
            is_beside_it = PurePath(rivals[0].path).parent == PurePath(file.path).parent
            found.owners[owner, name] = _new_owner(file, {c.old_owner for c in own}, is_beside_it)
        yield from same


def replace_playlists(connection: Connection, file: File, spared: set[int]) -> Exports:
    """An export is the whole playlist, so the tracks of earlier exports leave it."""
    found = Exports()
    connection.execute(_TRACKS.format(file_id=file.file_id))
    same = list(_compare(connection, file, found))
    found.first_file_ids = {old.first_file_id for old in same}
    columns = ("first_file_id", "owner", "external_id", "playlist", "new_playlist")
    connection.execute(
        "create temp table matched "
        "(first_file_id int8, owner text, external_id text, playlist text, new_playlist text)"
    )
    keys = ((c.first_file_id, c.old_owner, c.external_id, c.old_name, c.name) for c in same)
    copy_rows(connection, "matched", columns, keys)
    connection.execute("analyze matched")
    gone = connection.execute(_DROPPED).fetchall()
    lacking = [record_id for record_id, _, is_lacking in gone if is_lacking]
    kept = set(lacking) if file.is_cut_short else set()
    if spared:
        rows = rows_with_ids(connection, lacking)
        kept |= {row.record_id for row in rows if is_spared(row, spared)}
    dropped = [row for row in gone if row[0] not in kept]
    connection.execute(_DROP_TRACKS, [[row[0] for row in dropped], [row[1] for row in dropped]])
    found.dropped_count = len(set(lacking) - kept)
    connection.execute("drop table new_tracks, old_tracks, matched")
    return found
