"""How an import's rows meet those of other sources: which join no song, and which disagree."""

import csv
import functools
from collections.abc import Iterator, Sequence

from etl.editions.rows import Row, rows_with_ids
from etl.ingest.account import Account
from lyricsdb import settings
from lyricsdb.bulk import batched
from lyricsdb.connection import Connection, scalar
from lyricsdb.process.terminal import counted
from lyricsdb.songs.filing import file_records
from lyricsdb.songs.identity import normalise
from lyricsdb.songs.keys import refresh_keys

CONTRADICTS = "It contradicts another source on"

_MOST_COMPARED = 20_000
_MOST_NAMED = 5
_FIELD_NAMES = {"genres": "genre", "release_year": "year"}

_HAS_COMPANY = """
    select count(distinct first_file_id) > 1 or not bool_or(columns @> '{artist,title}')
        or exists (select from raw.answers) or exists (select from raw.edits)
    from raw.files where first_file_id is not null
"""
_OWN = """
    create temp table own as
    select distinct record_id, import_id, name_id, subject, 'lyrics' = any(columns) as has_lyrics
    from raw.files, unnest(record_ids) as held (record_id) join lyrics.record_keys using (record_id)
    where import_id = any(%s::int8[])
"""
# A row that has only an id counts as a row of the song that has this id.
_JOIN_IDS = """
    with wanted as (select ids[1] as id from filed where subject = 'id'),
    owners as (
        select id, min(name_id) as name_id
        from (
            select unnest(ids) as id, name_id from filed where subject = 'song'
            union all
            select song_id::text, name_id from lyrics.songs
            union all
            select old_song_id::text, name_id
            from lyrics.song_aliases join lyrics.songs using (song_id)
        ) as known
        where id in (select id from wanted)
        group by id
        having min(name_id) = max(name_id)
    )
    update filed set subject = 'joined', name_id = owners.name_id
    from owners where subject = 'id' and ids[1] = id
"""
# What each source says of the songs that have several. The other columns of a chart or playlist
# describe the entry, such as when it was added.
_SAID = """
    create temp table said as
    select distinct on (name_id, source, import_id, size, genres, release_year, extra) *
    from (
        select
            record_id, filed.name_id, filed.source, own.import_id, origin, genres, release_year,
            octet_length(lyrics) as size,
            case when chart is null and playlist is null then extra end as extra
        from filed join raw.records using (record_id) left join own using (record_id)
        where has_facts and filed.name_id in (
            select name_id from filed group by 1 having min(source) <> max(source)
        )
    ) as rows;
    create index on said (name_id);
    analyze said
"""
_UNJOINED = """
    with mine as (
        select record_id, filed.subject, filed.name_id, artist_id, has_lyrics
        from own join filed using (record_id) where import_id = %s
    ),
    unjoined as (
        select record_id from mine where subject = 'id'
        union all
        select record_id from mine
        where subject = 'artist'
            and not exists (select from filed where subject = 'song' and artist_id = mine.artist_id)
        union all
        select record_id from mine
        where subject = 'song' and not has_lyrics
            and exists (
                select from raw.files where first_file_id is not null and 'lyrics' = any(columns)
            )
            and not exists (select from said where name_id = mine.name_id)
            and not exists (
                select from filed join raw.records using (record_id)
                where name_id = mine.name_id and lyrics is not null
            )
    )
    select count(*) over (), concat_ws(' - ', artist, title), external_id
    from unjoined join raw.records using (record_id)
    order by line limit 1
"""
_PAIRS = f"""
    select mine.record_id, other.record_id, mine.name_id, other.source, edits.fields
    from said as mine
    join said as other using (name_id)
    left join raw.edits on edits.record_id = other.record_id
    where mine.import_id = %s and mine.source <> other.source and (
        other.origin = 'edit'
        or mine.size + other.size > 0
        or mine.genres <> other.genres
        or mine.release_year <> other.release_year
        or mine.extra <> other.extra
    )
    limit {_MOST_COMPARED}
"""


@functools.cache
def _genre_classes() -> dict[str, str]:
    seed = settings.bundled("dbt_project") / "seeds" / "genre_classes.csv"
    with (settings.folder_setting("VERSEBASE_GENRES") or seed).open(
        encoding="utf-8-sig", errors="replace"
    ) as stream:
        return {normalise(row[0]): normalise(row[-1]) for row in csv.reader(stream) if row}


def _classes(row: Row) -> set[str]:
    labels = map(normalise, row.record.genres or ())
    return {_genre_classes().get(label, label) for label in labels} - {""}


def _disagreements(own: Row, other: Row) -> Iterator[str]:
    one, two = own.traits, other.traits
    if one.is_vague and (one.has_other_album(two) or one.has_other_words(two)):
        return  # they are two songs
    if one.has_other_words(two) and not one.has_other_album(two):
        yield "lyrics"
    classes = _classes(own), _classes(other)
    if (
        own.record.genre_level == other.record.genre_level
        and all(classes)
        and not set.intersection(*classes)
    ):
        yield "genre"
    years = {own.record.release_year, other.record.release_year}
    if None not in years and len(years) > 1:
        yield "year"
    # The other columns of a chart or playlist describe the entry, such as when it was added.
    if not any(row.record.chart or row.record.playlist for row in (own, other)):
        for name in map(str.lower, own.record.extra or ()):
            values = [str(row.values.get(name, "")).casefold() for row in (own, other)]
            if all(values) and values[0] != values[1]:
                yield name


def _overridden(own: Row, edit: Row, fields: Sequence[str]) -> Iterator[str]:
    for name in fields:
        if name in own.values and own.values[name] != edit.values.get(name):
            yield _FIELD_NAMES.get(name, name)


def _unjoined(connection: Connection, import_id: int) -> Iterator[str]:
    for count, names, known_id in connection.execute(_UNJOINED, [import_id]):
        example = names or known_id
        yield f"{counted(count, 'row')} joined no song of another file, such as {example!r}."


def _contradictions(connection: Connection, import_id: int) -> Iterator[str]:
    pairs = connection.execute(_PAIRS, [import_id]).fetchall()
    found: dict[tuple[str, bool], dict[int, str]] = {}
    for batch in batched(pairs, 2_000):
        ids = [record_id for own, other, *_ in batch for record_id in (own, other)]
        stored = {row.record_id: row for row in rows_with_ids(connection, ids)}
        for own_id, other_id, name_id, source, fields in batch:
            own, other = stored[own_id], stored[other_id]
            for name in _overridden(own, other, fields) if fields else _disagreements(own, other):
                title = own.record.title or other.record.title or own.record.external_id
                example = repr(title) if fields else f"{title!r} in {source}"
                found.setdefault((name, bool(fields)), {})[name_id] = example
    least = "at least " if len(pairs) == _MOST_COMPARED else ""
    ranked = sorted(found.items(), key=lambda item: (-len(item[1]), item[0]))
    for (name, is_edited), examples in ranked[:_MOST_NAMED]:
        opponent = "Your edits override its" if is_edited else CONTRADICTS
        count, example = counted(len(examples), "song"), min(examples.values())
        yield f"{opponent} {name} in {least}{count}, such as {example}."


def joining_remarks(
    connection: Connection, accounts: Sequence[Account]
) -> list[tuple[Account, str]]:
    """Asked once all of a command's files are in, since they join in any order."""
    if not accounts or not scalar(connection, _HAS_COMPANY):
        return []
    remarks = []
    refresh_keys(connection)
    with connection.transaction(force_rollback=True):
        connection.execute(_OWN, [[account.import_id for account in accounts]])
        connection.execute("analyze own")
        has_nameless = scalar(connection, "select bool_or(subject <> 'song') from own")
        file_records(connection, near=None if has_nameless else "select name_id from own")
        if has_nameless:
            connection.execute(_JOIN_IDS)
        connection.execute(_SAID)
        for account in accounts:
            for find in (_unjoined, _contradictions):
                remarks += [(account, found) for found in find(connection, account.import_id)]
    return remarks
