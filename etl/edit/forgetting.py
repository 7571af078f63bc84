"""`edit forget`: finding all that is stored of a song or an artist, and how to know it again."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass

from etl.edit.erasing import erase
from etl.edit.log import AlreadyDone, Entry, append_edit, editing
from etl.edit.targets import no_artist
from etl.edit.witnesses import files_that_saw
from etl.editions.rows import Row, load_rows, rows_with_ids
from lyricsdb.bulk import stream
from lyricsdb.connection import Connection, scalars
from lyricsdb.errors import UserError
from lyricsdb.process.terminal import counted
from lyricsdb.songs import forgotten, identity
from lyricsdb.songs.finding import find_song, not_found, songs_named
from lyricsdb.songs.namesakes import Namesake, likeliest, own_marks
from lyricsdb.songs.refiling import Refiler

_SHORTEST_LASTING_ID = 8  # a shorter one may be another song's number in the next file

_OF_ARTISTS = "select record_id from lyrics.record_keys where artist_id = any(%s::int8[])"
_SONGS = "select record_id, song_id from lyrics.song_records where record_id = any(%s::int8[])"
_ARTISTS_SONGS = "select song_id from lyrics.songs where artist_id = %s"
_LINKED = "select record_id from lyrics.song_records where song_id = any(%s::int8[])"
_BY_ID = """
    select record_id from lyrics.record_keys
    where subject = 'id' and ids[1] = any(%s::text[])
        and not exists (select from lyrics.song_records where record_id = record_keys.record_id)
        and ids[1] not in (
            select unnest(ids) from lyrics.record_keys join lyrics.song_records using (record_id)
            where song_id <> all(%s::int8[]) and ids && %s::text[]
        )
"""
# Rows under names that no song has now. Some are this song, misnamed or with its columns misread.
_STRAYS = """
    select
        record_id, artist, lyrics, coalesce(is_undone, false),
        concat_ws(E'\\n', artist, title, album, array_to_string(genres, ','), extra)
    from raw.records
    join lyrics.record_keys as keys using (record_id)
    left join raw.imports using (import_id)
    where not exists (select from lyrics.song_records where record_id = keys.record_id)
        and not exists (
            select from lyrics.record_keys join lyrics.song_records using (record_id)
            where name_id = keys.name_id
        )
"""
_EARLIER_NAMES = """
    select record_id from lyrics.record_keys where name_id in (
        select old.name_id from raw.renames
        join lyrics.record_keys as old on old.record_id = old_record_id
        where renames.record_id = any(%s::int8[])
            and not exists (select from lyrics.songs where name_id = old.name_id)
    )
"""


@dataclass(frozen=True)
class Erasure:
    """What would go. `spared` are the rows of other songs under the same artists' names."""

    subject: str
    song_ids: list[int]
    rows: list[Row]
    # Those of `rows` that have only its words. Their names are not barred.
    stray_ids: set[int]
    spared: list[Row]
    is_whole_artist: bool


def _of_song(
    connection: Connection, rows: list[Row], artist: str, title: str, known_id: str | None
) -> tuple[list[int], list[Row]]:
    refiler = Refiler.of(connection)
    name_id = refiler.file(artist, title).name_id
    titled = (row for row in rows if row.record.title)
    named = [row for row in titled if refiler.filing_of(row.traits).name_id == name_id]
    if not songs_named(connection, artist, title):  # it may have been withdrawn
        return [name_id], named
    song_id = find_song(connection, artist, title, known_id).song_id
    record_ids = [row.record_id for row in named]
    links: dict[int, int] = dict(connection.execute(_SONGS, [record_ids]).fetchall())
    songs: dict[int, Namesake] = {}
    for row in named:
        if row.record_id in links:
            songs.setdefault(links[row.record_id], Namesake()).rows.append(row.traits)
    own = songs.get(song_id)
    earlier = (row for row in named if row.record_id not in links)
    return [song_id], [
        row for row in earlier if likeliest([*songs.values()], row.traits) in (own, None)
    ]


def _add_related(connection: Connection, rows: dict[int, Row], song_ids: list[int]) -> None:
    def add(query: str, *values: object) -> bool:
        found = {row.record_id: row for row in load_rows(connection, query, values)}
        is_more = not found.keys() <= rows.keys()
        rows.update(found)
        return is_more

    add(_LINKED, song_ids)
    while add(_EARLIER_NAMES, list(rows)):
        pass
    ids = [*map(str, song_ids), *{known for row in rows.values() for known in row.ids or ()}]
    add(_BY_ID, ids, song_ids, ids)


def _phrases(row: Row) -> set[int]:
    """A notice such as "Instrumental" is many songs' text."""
    return forgotten.phrases(row.record.lyrics or "") if row.traits.sung else set()


def _strays(connection: Connection, rows: Collection[Row]) -> list[Row]:
    sung = {phrase for row in rows for phrase in _phrases(row)}
    artists = {identity.artist_key(row.traits.artist) for row in rows}
    artists.add(identity.artist_key(identity.UNKNOWN_ARTIST))

    def is_quoted_in(text: str | None) -> bool:
        own = forgotten.phrases(text or "")
        return 2 * len(sung & own) >= min(len(own), len(sung)) > 0

    found = []
    for record_id, artist, lyrics, is_undone, cells in stream(connection, _STRAYS) if sung else ():
        # Another artist's withdrawn row with these words is a cover, which an undo may want back.
        may_be_misnamed = is_undone or not artist or identity.artist_key(artist) in artists
        if is_quoted_in(cells) or (may_be_misnamed and is_quoted_in(lyrics)):
            found.append(record_id)
    return rows_with_ids(connection, found)


def plan_erasure(
    connection: Connection, artist: str, title: str | None, known_id: str | None
) -> Erasure:
    refiler = Refiler.of(connection)
    artist_id = refiler.file(artist, title or "").artist_id
    artist_ids = [artist_id, identity.artist_id(artist), *refiler.artist_ids]
    near = load_rows(connection, _OF_ARTISTS, [artist_ids])
    if title is None:
        if artist_id == identity.artist_id(artist) and identity.is_shared_credit(artist):
            lead = identity.primary_artist(artist)
            raise UserError(
                f"The songs of {artist!r} are filed under {lead!r}.\n"
                "Name that artist alone, or one song, or first `versebase edit split` this credit."
            )
        own = [row for row in near if refiler.filing_of(row.traits).artist_id == artist_id]
        song_ids = scalars(connection, _ARTISTS_SONGS, [artist_id])
    else:
        song_ids, own = _of_song(connection, near, artist, title, known_id)
    rows = {row.record_id: row for row in own}
    _add_related(connection, rows, song_ids)
    strays = {row.record_id: row for row in _strays(connection, rows.values())}
    stray_ids = strays.keys() - rows.keys()
    rows |= strays
    if not rows:
        if forgotten.Forgotten.of(connection).has_names(artist, title):
            raise AlreadyDone("That is forgotten already.")
        if title is not None:
            raise not_found(connection, artist, title)
        raise no_artist(connection, artist)
    subject = (
        f"{title!r} by {artist}" if title else f"{artist}, with {counted(len(song_ids), 'song')}"
    )
    artist_ids = list({identity.artist_id(row.traits.artist) for row in rows.values()})
    spared = [
        r for r in load_rows(connection, _OF_ARTISTS, [artist_ids]) if r.record_id not in rows
    ]
    return Erasure(
        subject, song_ids, list(rows.values()), stray_ids, spared, is_whole_artist=title is None
    )


def _hashes(erasure: Erasure, artist: str) -> Iterator[int]:
    """Nothing that a song which stays would also answer to."""
    spared_artists = {identity.artist_id(row.traits.artist) for row in erasure.spared}
    spared_credits = {forgotten.credit_hash(row.traits.artist) for row in erasure.spared}
    namesakes: dict[int, Namesake] = {}
    for row in erasure.spared:
        namesakes.setdefault(row.name_id, Namesake()).rows.append(row.traits)
    for row in erasure.rows:
        traits = row.traits
        yield row.record_id
        yield forgotten.watch(traits.artist)
        if row.record_id in erasure.stray_ids:
            continue
        yield from _phrases(row)
        yield from (forgotten.id_hash(i) for i in traits.ids if len(i) >= _SHORTEST_LASTING_ID)
        if not traits.artist:
            continue
        if traits.title and (row.name_id in namesakes or traits.is_anonymous):
            own = Namesake([traits])
            marks = own_marks(own, [namesakes.get(row.name_id, own)])
            yield from forgotten.namesake_hashes(row.name_id, marks)
        elif traits.title:
            yield from (row.name_id, forgotten.title_hash(traits.title))
    if erasure.is_whole_artist:
        yield forgotten.watch(artist)
        credits = {
            row.traits.artist for row in erasure.rows if row.record_id not in erasure.stray_ids
        }
        for credit in {artist, *credits} - {identity.UNKNOWN_ARTIST, ""}:
            if identity.artist_id(credit) not in spared_artists:
                yield identity.artist_id(credit)
            elif forgotten.credit_hash(credit) not in spared_credits:
                yield forgotten.credit_hash(credit)


def forget(
    connection: Connection,
    artist: str,
    title: str | None = None,
    known_id: str | None = None,
    *,
    confirm: Callable[[Erasure], object] | None = None,
) -> tuple[Entry, list[str]]:
    """The edit, and the files outside the database that may still hold something of it."""
    if confirm:
        # Apart from the erasure, so that no lock is held while the user thinks.
        with editing(connection):
            erasure = plan_erasure(connection, artist, title, known_id)
        confirm(erasure)
    with editing(connection):
        erasure = plan_erasure(connection, artist, title, known_id)
        witnesses = files_that_saw(connection, erasure.song_ids, erasure.rows)
        count = len(erasure.song_ids)
        what = f"an artist of {counted(count, 'song')}" if erasure.is_whole_artist else "a song"
        entry = append_edit(
            connection, "forget", f"{what}, {counted(len(erasure.rows), 'row')} in all"
        )
        hashes = frozenset(_hashes(erasure, artist))
        erase(connection, entry.id, erasure.song_ids, erasure.rows, forgotten.Forgotten(hashes))
    return entry, witnesses
