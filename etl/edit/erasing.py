"""Deleting a song from every table: the raw log, all that was derived from it, and the marts."""

from collections.abc import Sequence

from etl.clean.grouping import ungroup
from etl.edit.quotations import erase_quotations
from etl.edit.witnesses import former_ids
from etl.editions.rows import Row
from lyricsdb.bulk import copy_rows
from lyricsdb.connection import Connection, scalars
from lyricsdb.ownership import IS_OURS, our_tables
from lyricsdb.songs.forgotten import Forgotten
from lyricsdb.songs.linking import link_songs

_RECORDS = "any(%(records)s::int8[])"
_SONGS = "any(%(songs)s::int8[])"

_BY_ID = [
    f"delete from raw.edits where record_id = {_RECORDS} or anchor_id = {_RECORDS}",
    f"delete from raw.answers where record_id = {_RECORDS}",
    f"delete from raw.holdings where record_id = {_RECORDS}",
    f"delete from raw.renames where record_id = {_RECORDS} or old_record_id = {_RECORDS}",
    f"""
    update raw.files
    set record_ids = array(select unnest(record_ids) except select unnest(%(records)s::int8[]))
    where exists (select from unnest(record_ids) as held where held = {_RECORDS})
    """,
    f"delete from raw.records where record_id = {_RECORDS}",
    f"delete from lyrics.record_keys where record_id = {_RECORDS}",
    f"delete from lyrics.versions where record_id = {_RECORDS}",
    f"delete from lyrics.choices where song_id = {_SONGS} or record_id = {_RECORDS}",
    f"delete from lyrics.song_aliases where song_id = {_SONGS} or old_song_id = {_SONGS}",
    f"delete from ml.predictions where song_id = {_SONGS}",
    """
    update ml.folds set (song_ids, folds) = (
        select
            coalesce(array_agg(song_id order by place), '{}'),
            coalesce(array_agg(fold order by place), '{}')
        from unnest(song_ids, folds) with ordinality as tested (song_id, fold, place)
        where song_id <> all(%(songs)s::int8[])
    )
    where song_ids && %(songs)s::int8[]
    """,
]
_UNUSED_TEXTS = """
    delete from lyrics.texts
    where not exists (select from lyrics.versions where text_id = texts.text_id)
    returning text_id
"""
_KEYED_TABLES = f"""
    select oid::regclass::text, min(attname) from pg_class
    join pg_attribute on attrelid = pg_class.oid and attname in ('song_id', 'text_id')
    where relkind = 'r' and {IS_OURS}
    group by oid
"""
_UNUSED_TERMS = """
    with used as (
        select distinct unnest(terms) as term from features.terms where model = 'content_lemmas'
    )
    delete from marts.term_frequencies
    where not exists (select from used where used.term = term_frequencies.term)
"""
_UNSUNG_WORDS = """
    delete from ml.importances
    where kind = 'word' and name = any(%s::text[]) and not exists (
        select from lyrics.texts
        where strpos(lower(text), split_part(name, ' ', 1)) > 0
            and strpos(lower(text), split_part(name, ' ', 2)) > 0
    )
"""
_SAMPLED_COLUMNS = f"""
    select relnamespace::regnamespace::text, relname, array_agg(attname::text) from pg_class
    join pg_attribute on attrelid = pg_class.oid and attname <> 'version'
        and atttypid = any('{{text,text[],jsonb,bytea}}'::regtype[])
    where relkind = 'r' and ({IS_OURS} or relnamespace::regnamespace || '.' || relname = any(%s))
    group by 1, 2
"""
_CLEAR_SAMPLES = """
    select pg_clear_attribute_stats(%s, %s, name, false) from unnest(%s::text[]) as name
    where (select pg_has_role(relowner, 'usage') from pg_class where oid = %s::regclass)
"""
_CLEARS_STATISTICS_SINCE = 18_0000


def erase(
    connection: Connection,
    edit_id: int,
    song_ids: Sequence[int],
    rows: Sequence[Row],
    known: Forgotten,
) -> None:
    hashes = ((edit_id, known_by) for known_by in sorted(known.hashes))
    copy_rows(connection, "raw.forgotten", ("edit_id", "hash"), hashes)
    songs = former_ids(connection, song_ids, rows)
    ungroup(connection, songs)
    for statement in _BY_ID:
        connection.execute(statement, {"records": [row.record_id for row in rows], "songs": songs})
    erase_quotations(connection, rows, known)
    link_songs(connection)
    texts = scalars(connection, _UNUSED_TEXTS)
    for name, key in connection.execute(_KEYED_TABLES).fetchall():
        ids = songs if key == "song_id" else texts
        connection.execute(f"delete from {name} where {key} = any(%s::int8[])", [ids])
    if "term_frequencies" in our_tables(connection, "marts"):
        connection.execute(_UNUSED_TERMS)
    _erase_telling_words(connection, rows)
    _sample_anew(connection)


def _erase_telling_words(connection: Connection, rows: Sequence[Row]) -> None:
    """The words that a model found telling, where no other song has them."""
    sung = "\n".join(row.record.lyrics or "" for row in rows).lower()
    listed = scalars(connection, "select distinct name from ml.importances where kind = 'word'")
    own = [name for name in listed if all(word in sung for word in name.split())]
    connection.execute(_UNSUNG_WORDS, [own])


def _sample_anew(connection: Connection) -> None:
    """The planner's statistics hold samples of the values."""
    from lyricsdb.tables import metadata

    tables = connection.execute(_SAMPLED_COLUMNS, [list(metadata.tables)]).fetchall()
    for schema, table, columns in tables:
        # `analyze` alone keeps the old samples of a table that is now empty.
        if connection.info.server_version >= _CLEARS_STATISTICS_SINCE:
            connection.execute(_CLEAR_SAMPLES, [schema, table, columns, f'{schema}."{table}"'])
        connection.execute(f'analyze {schema}."{table}"')
