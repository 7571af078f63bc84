"""How an import's rows meet those of other sources: which join no song, and which disagree."""

import csv
import functools
from collections.abc import Iterator, Sequence

from etl.editions.rows import Row, load_rows
from etl.ingest.account import Account, rows
from lyricsdb import settings
from lyricsdb.bulk import batched
from lyricsdb.connection import Connection, scalar
from lyricsdb.filing import file_records
from lyricsdb.identity import normalise
from lyricsdb.keys import refresh_keys

_MOST_COMPARED = 20_000
_MOST_NAMED = 5
_FIELD_NAMES = {"genres": "genre", "release_year": "year"}

_HAS_COMPANY = """
    select count(distinct first_file_id) > 1 or not bool_or(columns @> '{artist,title}')
        or exists (select from raw.answers) or exists (select from raw.edits)
    from raw.files where first_file_id is not null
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
        ) as known
        where id in (select id from wanted)
        group by id
        having min(name_id) = max(name_id)
    )
    update filed set subject = 'joined', name_id = owners.name_id
    from owners where subject = 'id' and ids[1] = id;
    create index on filed (record_id);
    create index on filed (name_id)
"""
_OWN = """
    with own as (
        select distinct record_id, 'lyrics' = any(columns) as has_lyrics
        from raw.files, unnest(record_ids) as record_id where import_id = %(import_id)s
    )
"""
_UNJOINED = f"""
    {_OWN}
    select count(*) over (), concat_ws(' - ', records.artist, records.title), external_id
    from own join filed using (record_id) join raw.records using (record_id)
    where subject = 'id'
        or subject = 'artist'
            and artist_id not in (select artist_id from filed where subject = 'song')
        or subject = 'song' and not has_lyrics
            and exists (
                select from raw.files where first_file_id is not null and 'lyrics' = any(columns)
            )
            and not exists (
                select from filed as other join raw.records as said using (record_id)
                where other.name_id = filed.name_id
                    and (other.source <> filed.source or said.lyrics is not null)
            )
    order by line limit 1
"""
_PAIRS = f"""
    {_OWN}
    select own.record_id, other.record_id, other.source, edits.fields
    from own
    join filed using (record_id)
    join filed as other using (name_id)
    left join raw.edits on edits.record_id = other.record_id
    where filed.has_facts and other.has_facts and filed.source <> other.source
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
    for count, names, known_id in connection.execute(_UNJOINED, {"import_id": import_id}):
        yield f"{rows(count)} joined no song of another file, such as {names or known_id!r}."


def _contradictions(connection: Connection, import_id: int) -> Iterator[str]:
    pairs = connection.execute(_PAIRS, {"import_id": import_id}).fetchall()
    found: dict[tuple[str, bool], dict[int, str]] = {}
    for batch in batched(pairs, 2_000):
        ids = [record_id for pair in batch for record_id in pair[:2]]
        stored = {
            row.record_id: row for row in load_rows(connection, "select unnest(%s::int8[])", [ids])
        }
        for own_id, other_id, source, fields in batch:
            own, other = stored[own_id], stored[other_id]
            for name in _overridden(own, other, fields) if fields else _disagreements(own, other):
                title = own.record.title or other.record.title or own.record.external_id
                example = repr(title) if fields else f"{title!r} in {source}"
                found.setdefault((name, bool(fields)), {})[own_id] = example
    least = "at least " if len(pairs) == _MOST_COMPARED else ""
    ranked = sorted(found.items(), key=lambda item: (-len(item[1]), item[0]))
    for (name, is_edited), examples in ranked[:_MOST_NAMED]:
        verdict = "is overridden by your edits" if is_edited else "contradicts another source"
        count, example = rows(len(examples)), min(examples.values())
        yield f"Its {name} {verdict} in {least}{count}, such as {example}."
    if any(not is_edited for _, is_edited in found):
        yield "If it corrects that source, import it with --edition-of ID."


def joining_remarks(
    connection: Connection, accounts: Sequence[Account]
) -> list[tuple[Account, str]]:
    """Asked once all of a command's files are in, since they join in any order."""
    if not accounts or not scalar(connection, _HAS_COMPANY):
        return []
    remarks = []
    refresh_keys(connection)
    with connection.transaction(force_rollback=True):
        file_records(connection)
        connection.execute(_JOIN_IDS)
        for account in accounts:
            for find in (_unjoined, _contradictions):
                remarks += [(account, found) for found in find(connection, account.import_id)]
    return remarks
