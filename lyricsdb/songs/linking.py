"""Tying the records in force to songs. The order in which they came plays no part."""

import itertools
from collections.abc import Iterator
from operator import itemgetter
from typing import Any

from lyricsdb import freshness
from lyricsdb.bulk import batched, copy_rows, stream
from lyricsdb.connection import Connection, exclusive
from lyricsdb.songs import identity
from lyricsdb.songs.filing import TRAITS, file_records, traits_of
from lyricsdb.songs.groups import link_groups
from lyricsdb.songs.keys import refresh_keys
from lyricsdb.songs.naming import Filed, NamedSong, best_spelling, songs_of

_SCRATCH = "filed, wanted, changed, moves, retired, touched_artists"

_CHANGED = """
    create temp table wanted as
    select
        name_id, count(*) filter (where origin = 'file') as row_count,
        bit_xor(hashtextextended(concat_ws(
            ' ', record_id, shown_id, origin, source, has_facts, has_track, replaced, artist_id,
            artist, title, is_merged, is_spelled, part
        ), {version})) as digest
    from filed where subject = 'song'
    group by name_id
    having bool_or(origin = 'file');
    analyze wanted;

    create temp table changed as
    select * from wanted where not exists (
        select from lyrics.songs where name_id = wanted.name_id and records_digest = digest
    );
    create temp table retired as
    select song_id, name_id, artist_id from lyrics.songs where not exists (
        select from wanted where name_id = songs.name_id and digest = records_digest
    );
    create temp table moves (record_id int8, song_id int8);
    analyze changed, retired;
    delete from lyrics.songs where song_id in (select song_id from retired)
"""
# Words matter only where two rows of files could be two songs.
_ROWS = f"""
    select
        name_id, digest, filed.record_id, origin, filed.artist_id, is_merged, is_spelled, part,
        {TRAITS.format(has_words="row_count > 1")}
    from changed
    join filed using (name_id)
    join raw.records on records.record_id = filed.shown_id
    where subject = 'song'
    order by name_id
"""
# An id that two songs share says nothing, so its nameless records stay unlinked.
_MOVES_BY_ID = """
    with nameless as (select record_id, ids[1] as id from filed where subject = 'id'),
    known as (
        select song_id, unnest(ids) as id
        from lyrics.record_keys join lyrics.song_records using (record_id)
        where subject = 'song' and exists (select from nameless)
        union all
        select song_id, song_id::text from lyrics.songs where exists (select from nameless)
        union all
        select song_id, old_song_id::text from lyrics.song_aliases
        where not exists (select from lyrics.songs where song_id = old_song_id)
    ),
    owners as (
        select id, min(song_id) as song_id from known
        where id in (select id from nameless)
        group by id
        having min(song_id) = max(song_id)
    )
    insert into moves
    select record_id, owners.song_id
    from nameless
    left join owners using (id)
    join filed using (record_id)
    left join lyrics.song_records as old using (record_id)
    where owners.song_id is distinct from old.song_id or owners.song_id is not null
        and (filed.source, filed.has_facts, filed.has_track, filed.replaced)
            is distinct from (old.source, old.has_facts, old.has_track, old.replaced)
    union all
    select record_id, null from lyrics.song_records
    where not exists (select from filed where record_id = song_records.record_id)
"""
# An id that lives on needs no alias, unless new rules for names took records from it.
_ALIASES = """
    analyze moves;
    delete from lyrics.song_aliases
    where old_song_id in (select song_id from moves except select song_id from retired);

    with renewed as (select song_id, name_id from lyrics.songs join changed using (name_id)),
    successors as (
        select old.song_id as old_song_id, moves.song_id, old.identity_version
        from lyrics.song_records as old join moves using (record_id)
        union
        select old.song_id, moves.song_id, old.identity_version
        from raw.renames
        join lyrics.song_records as old on old.record_id = old_record_id
        join moves on moves.record_id = renames.record_id
        union
        -- A namesake whose album, id or words were corrected.
        select min(gone.song_id), min(come.song_id), {version}
        from (select song_id, name_id from retired except table renewed) as gone
        join (table renewed except select song_id, name_id from retired) as come
            using (name_id)
        group by name_id
        having count(*) = 1
    ),
    aliases as (
        select old_song_id, song_id from successors
        where old_song_id <> song_id and (
            identity_version <> {version}
            or not exists (select from lyrics.songs where song_id = old_song_id)
        )
    )
    insert into lyrics.song_aliases
    select old_song_id, song_id from aliases
    union
    select older.old_song_id, aliases.song_id
    from lyrics.song_aliases as older join aliases on older.song_id = aliases.old_song_id
    where older.old_song_id <> aliases.song_id
    on conflict do nothing;

    delete from lyrics.song_aliases
    where song_id in (select song_id from retired)
        and not exists (select from lyrics.songs where song_id = song_aliases.song_id);
    delete from lyrics.song_records where song_id in (select song_id from retired)
"""
_APPLY_MOVES = """
    delete from lyrics.song_records where record_id in (select record_id from moves);
    insert into lyrics.song_records
        (record_id, song_id, identity_version, source, has_facts, has_track, replaced)
    select record_id, song_id, {version}, source, has_facts, has_track, replaced
    from moves join filed using (record_id)
    where song_id is not null
    order by record_id
"""
# For each song and field, the latest edit speaks, and no other record does.
_OVERRIDES = """
    with speakers as (
        select distinct on (song_id, field) song_id, field, record_id
        from raw.edits join lyrics.song_records using (record_id), unnest(fields) as field
        order by song_id, field, edit_id desc
    ),
    wanted as (
        select song_records.record_id, array_agg(field order by field) as fields
        from lyrics.song_records join speakers using (song_id)
        where speakers.record_id <> song_records.record_id
        group by 1
    ),
    stored as (select record_id, overridden from lyrics.song_records where overridden is not null)
    update lyrics.song_records set overridden = fields
    from wanted full join stored using (record_id)
    where song_records.record_id = coalesce(wanted.record_id, stored.record_id)
        and fields is distinct from stored.overridden
"""
_TOUCHED_ARTISTS = """
    create temp table touched_artists as
    select artist_id from retired
    union
    select artist_id from lyrics.songs join changed using (name_id);
    analyze touched_artists;
    delete from lyrics.artists where artist_id in (select artist_id from touched_artists)
"""
_ARTIST_SPELLINGS = """
    select distinct artist_id, artist from lyrics.songs
    where artist_id in (select artist_id from touched_artists)
    order by artist_id
"""


def link_songs(connection: Connection) -> None:
    """Bring songs and artists up to date with the records."""

    def run(statements: str) -> None:
        connection.execute(statements.format(version=identity.IDENTITY_VERSION))

    with exclusive(connection, freshness.BUILD), connection.transaction():
        refresh_keys(connection)
        file_records(connection)
        run(_CHANGED)
        for batch in batched(_songs(connection)):
            _store_songs(connection, batch)
        run(_ALIASES)
        run(_APPLY_MOVES)
        run("truncate moves")
        run(_MOVES_BY_ID)
        run(_APPLY_MOVES)
        run(_OVERRIDES)
        link_groups(connection)
        run(_TOUCHED_ARTISTS)
        for artists in batched(_artists(connection)):
            copy_rows(connection, "lyrics.artists", ("artist_id", "name"), artists)
        run(f"drop table {_SCRATCH}")


def _songs(connection: Connection) -> Iterator[tuple[int, int, NamedSong]]:
    for (name_id, digest), rows in itertools.groupby(stream(connection, _ROWS), itemgetter(0, 1)):
        filed = [
            Filed(record_id, origin, artist_id, is_merged, is_spelled, part, traits_of(*traits))
            for _, _, record_id, origin, artist_id, is_merged, is_spelled, part, *traits in rows
        ]
        for song in songs_of(name_id, filed):
            yield name_id, digest, song


def _store_songs(connection: Connection, batch: list[tuple[int, int, NamedSong]]) -> None:
    copy_rows(
        connection,
        "lyrics.songs",
        ("song_id", "artist_id", "artist", "title", "is_namesake", "name_id", "records_digest"),
        (
            (song.song_id, song.artist_id, song.artist, song.title, song.is_namesake, name, digest)
            for name, digest, song in batch
        ),
    )
    moves = ((record_id, song.song_id) for *_, song in batch for record_id in song.record_ids)
    copy_rows(connection, "moves", ("record_id", "song_id"), moves)


def _artists(connection: Connection) -> Iterator[tuple[Any, ...]]:
    for artist_id, rows in itertools.groupby(stream(connection, _ARTIST_SPELLINGS), itemgetter(0)):
        # A credit that the user split off is an artist as it stands.
        names = (
            identity.primary_artist(credit) if identity.artist_id(credit) == artist_id else credit
            for _, credit in rows
        )
        yield artist_id, best_spelling(names, str)
