"""Tying raw records to songs. The result depends on the records alone, never on their order."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from operator import itemgetter
from typing import Any

from lyricsdb import freshness, identity
from lyricsdb.bulk import copy_rows
from lyricsdb.connection import Connection, exclusive, scalar

_BATCH = 20_000

_REPLACED = """
    create temp table replaced on commit drop as
    select record_id from raw.answers
    join raw.records using (record_id)
    where records.import_id is null
    except
    (
        select distinct on (source, artist, title) record_id from raw.answers
        where record_id is not null
        order by source, artist, title, answer_id desc
    )
"""
_UNLINKED = """
    select record_id, artist, title from raw.records
    where artist is not null and title is not null
        and not exists (select from replaced where replaced.record_id = records.record_id)
        and not exists (
            select from lyrics.song_records
            where song_records.record_id = records.record_id and identity_version = %s
        )
"""
_UNLINK_REPLACED = """
    insert into moves select record_id, null from replaced
    join lyrics.song_records using (record_id)
"""
# An id that two songs share says nothing, so its nameless records stay unlinked.
_LINK_BY_EXTERNAL_ID = """
    with nameless as (
        select record_id, external_id from raw.records where title is null
    ),
    owners as (
        select external_id, min(song_id) as song_id from raw.records
        join lyrics.song_records using (record_id)
        where title is not null and external_id in (select external_id from nameless)
        group by external_id
        having min(song_id) = max(song_id)
    )
    insert into moves select record_id, owners.song_id from nameless
    left join owners using (external_id)
    left join lyrics.song_records using (record_id)
    where owners.song_id is distinct from song_records.song_id
"""
_SONG_SPELLINGS = """
    select song_id, artist, title from lyrics.song_records
    join raw.records using (record_id)
    where title is not null and song_id in (select song_id from touched)
    group by song_id, artist, title
    order by song_id
"""
_ARTIST_SPELLINGS = """
    select distinct artist_id, artist from lyrics.songs
    where artist_id in (select artist_id from touched_artists)
    order by artist_id
"""


def link_songs(connection: Connection) -> int:
    """Bring songs and artists up to date with the records. Returns how many songs changed."""
    with exclusive(connection, freshness.BUILD), connection.transaction():
        for table in ("moves (record_id int8, song_id int8)", "touched (song_id int8)"):
            connection.execute(f"create temp table {table} on commit drop")
        connection.execute("set local cursor_tuple_fraction = 1")  # the cursors are read to the end
        connection.execute(_REPLACED)
        connection.execute("analyze replaced")
        connection.execute(_UNLINK_REPLACED)
        for batch in _batches(_stream(connection, _UNLINKED, [identity.IDENTITY_VERSION])):
            links = [(record_id, identity.song_id(*names)) for record_id, *names in batch]
            copy_rows(connection, "moves", ("record_id", "song_id"), links)
        _apply_moves(connection)
        connection.execute(_LINK_BY_EXTERNAL_ID)
        _apply_moves(connection)
        changed = int(scalar(connection, "select count(distinct song_id) from touched"))
        if changed:
            _name_songs(connection)
        # A caller's own transaction would put off the drop until it commits.
        connection.execute("drop table if exists moves, touched, replaced, touched_artists")
    return changed


def _stream(connection: Connection, query: str, values: Any = None) -> Iterator[tuple[Any, ...]]:
    with connection.cursor("linking") as cursor:
        cursor.itersize = _BATCH
        yield from cursor.execute(query, values)


def _batches(rows: Iterator[tuple[Any, ...]]) -> Iterator[list[tuple[Any, ...]]]:
    while batch := list(itertools.islice(rows, _BATCH)):
        yield batch


def _apply_moves(connection: Connection) -> None:
    """Give each record in `moves` its new song, or none, and note the songs on both sides."""
    connection.execute(
        f"""
        analyze moves;
        insert into touched
        select song_id from moves where song_id is not null
        union
        select old.song_id from lyrics.song_records as old join moves using (record_id);

        insert into lyrics.song_aliases (old_song_id, song_id)
        select old.song_id, moves.song_id from lyrics.song_records as old
        join moves using (record_id)
        where old.song_id <> moves.song_id and identity_version <> {identity.IDENTITY_VERSION}
        on conflict do nothing;

        delete from lyrics.song_records where record_id in (select record_id from moves);
        insert into lyrics.song_records (record_id, song_id, identity_version)
        select record_id, song_id, {identity.IDENTITY_VERSION} from moves
        where song_id is not null
        order by record_id;
        truncate moves;
        """
    )


def _best(spellings: Iterable[str], bare: Callable[[str], str]) -> str:
    """The spelling that a person would print: cased, undecorated, with all of its marks."""

    def faults(name: str) -> tuple[object, ...]:
        is_uncased = name in (name.lower(), name.upper())
        is_decorated = bare(name) != name
        return identity.is_slug(name), is_uncased, is_decorated, name.isascii(), -len(name), name

    distinct = set(spellings)
    return distinct.pop() if len(distinct) == 1 else min(distinct, key=faults)


def _songs(connection: Connection) -> Iterator[tuple[Any, ...]]:
    for song_id, rows in itertools.groupby(_stream(connection, _SONG_SPELLINGS), itemgetter(0)):
        _, artists, titles = zip(*rows, strict=True)
        artist = _best(artists, identity.primary_artist)
        yield song_id, identity.artist_id(artist), artist, _best(titles, identity.bare_title)


def _artists(connection: Connection) -> Iterator[tuple[Any, ...]]:
    credits = _stream(connection, _ARTIST_SPELLINGS)
    for artist_id, rows in itertools.groupby(credits, itemgetter(0)):
        yield artist_id, _best((identity.primary_artist(credit) for _, credit in rows), str)


def _name_songs(connection: Connection) -> None:
    touched_songs = "lyrics.songs where song_id in (select song_id from touched)"
    connection.execute(
        f"""
        analyze touched;
        create temp table touched_artists on commit drop as select artist_id from {touched_songs};
        delete from {touched_songs};
        """
    )
    for batch in _batches(_songs(connection)):
        copy_rows(connection, "lyrics.songs", ("song_id", "artist_id", "artist", "title"), batch)
    connection.execute(
        f"""
        insert into touched_artists select distinct artist_id from {touched_songs};
        analyze touched_artists;
        delete from lyrics.artists where artist_id in (select artist_id from touched_artists);
        """
    )
    for batch in _batches(_artists(connection)):
        copy_rows(connection, "lyrics.artists", ("artist_id", "name"), batch)
