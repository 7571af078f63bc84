"""Deleting a song from every table: the raw log, all that was derived from it, and the marts."""

import gzip
import html
import re
from collections.abc import Sequence

from etl.edit.witnesses import former_ids
from etl.editions.rows import Row
from etl.ingest.rows import unquoted
from lyricsdb import identity
from lyricsdb.bulk import copy_rows, stream
from lyricsdb.connection import Connection
from lyricsdb.forgotten import Forgotten
from lyricsdb.linking import link_songs
from lyricsdb.ownership import IS_OURS, our_tables
from lyricsdb.records import ERASED_PATH

_RECORDS = "any(%(records)s::int8[])"
_SONGS = "any(%(songs)s::int8[])"

_RAW = [
    f"""
    delete from raw.edits where record_id = {_RECORDS} or anchor_id = {_RECORDS} or edit_id = any(%(edits)s::int8[])
    """,
    f"delete from raw.answers where record_id = {_RECORDS} or answer_id = any(%(answers)s::int8[])",
    f"delete from raw.holdings where record_id = {_RECORDS}",
    f"delete from raw.renames where record_id = {_RECORDS} or old_record_id = {_RECORDS}",
    f"""
    update raw.files set record_ids = array(select unnest(record_ids) except select unnest(%(records)s::int8[]))
    where exists (select from unnest(record_ids) as held where held = {_RECORDS})
    """,
    f"delete from raw.records where record_id = {_RECORDS}",
    f"delete from lyrics.record_keys where record_id = {_RECORDS}",
    f"delete from lyrics.versions where record_id = {_RECORDS}",
]
_DERIVED = [
    # The song may have held its group together.
    f"""
    update lyrics.choices set group_id = null
    where group_id in (select group_id from lyrics.choices where song_id = {_SONGS})
    """,
    f"delete from lyrics.choices where song_id = {_SONGS} or record_id = {_RECORDS}",
    f"delete from lyrics.song_aliases where song_id = {_SONGS} or old_song_id = {_SONGS}",
    f"delete from ml.predictions where song_id = {_SONGS}",
    """
    update ml.folds set (song_ids, folds) = (
        select coalesce(array_agg(song_id order by place), '{}'), coalesce(array_agg(fold order by place), '{}')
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
    delete from marts.term_frequencies where not exists (
        select from (select distinct unnest(terms) as term from features.terms where model = 'content_lemmas') as used
        where used.term = term_frequencies.term
    )
"""
_UNSUNG_WORDS = """
    delete from ml.importances where kind = 'word' and name = any(%s::text[])
        and not exists (select from lyrics.texts where strpos(lower(text), split_part(name, ' ', 1)) > 0
            and strpos(lower(text), split_part(name, ' ', 2)) > 0)
"""
# Where a page could show this song though it was asked about another.
_NEARBY_RESPONSES = """
    select answer_id, response, concat_ws(E'\\n', detail, url) from raw.answers
    where (response is not null or detail is not null) and (
        outcome <> 'found' or answer_id = any(%s::int8[])
    )
"""
# The planner's statistics hold samples of the values.
_SAMPLED_TABLES = f"""
    select distinct oid::regclass::text from pg_class
    join pg_attribute on attrelid = pg_class.oid and atttypid = any('{{text,text[],jsonb}}'::regtype[])
        and attname <> 'version'
    where relkind = 'r' and (relnamespace::regnamespace::text in ('raw', 'lyrics') or {IS_OURS})
"""
_JSON_ESCAPE = re.compile(r"\\u([0-9a-f]{4})", re.IGNORECASE)


def erase(
    connection: Connection,
    edit_id: int,
    song_ids: Sequence[int],
    rows: Sequence[Row],
    known: Forgotten,
) -> None:
    copy_rows(
        connection,
        "raw.forgotten",
        ("edit_id", "hash"),
        ((edit_id, h) for h in sorted(known.hashes)),
    )
    songs = former_ids(connection, song_ids, rows)
    own_answers, nearby_answers = _answers(connection, rows, known)
    values = {
        "records": [row.record_id for row in rows],
        "songs": songs,
        "answers": own_answers,
        "edits": _edits_naming(connection, known),
    }
    for statement in (*_RAW, *_DERIVED):
        connection.execute(statement, values)
    _erase_responses(connection, nearby_answers, known)
    _erase_rejections(connection, known)
    _erase_paths(connection, known)
    link_songs(connection)
    texts = [row[0] for row in connection.execute(_UNUSED_TEXTS)]
    _erase_from_features_and_marts(connection, songs, texts)
    _erase_words(connection, rows)
    for (name,) in connection.execute(_SAMPLED_TABLES).fetchall():
        connection.execute(f"analyze {name}")


def _answers(
    connection: Connection, rows: Sequence[Row], known: Forgotten
) -> tuple[list[int], list[int]]:
    """The answers about the song itself, and those about its artist's or its title's other songs."""
    titles = {identity.title_key(row.traits.title) for row in rows}
    artists = {identity.artist_key(row.traits.artist) for row in rows}
    own, nearby = [], []
    for answer_id, artist, title in connection.execute(
        "select answer_id, artist, title from raw.answers"
    ):
        if known.has_names(artist, title):
            own.append(answer_id)
        elif identity.artist_key(artist) in artists or identity.title_key(title) in titles:
            nearby.append(answer_id)
    return own, nearby


def _edits_naming(connection: Connection, known: Forgotten) -> list[int]:
    edits = connection.execute(
        "select edit_id, artist, title, new_artist, new_title from raw.edits where artist is not null"
    ).fetchall()
    return [
        edit_id
        for edit_id, artist, title, new_artist, new_title in edits
        if known.has_names(artist, title) or (new_artist and known.has_names(new_artist, new_title))
    ]


def _erase_responses(connection: Connection, nearby: list[int], known: Forgotten) -> None:
    quoting = []
    for answer_id, response, remarks in stream(connection, _NEARBY_RESPONSES, [nearby]):
        page = gzip.decompress(response).decode() if response else ""
        page = html.unescape(_JSON_ESCAPE.sub(lambda code: chr(int(code[1], 16)), page))
        # A detail reads: got 'Boat' by 'Ada Vale'.
        if known.is_quoted_in(page) or known.is_quoted_in(
            re.sub(r"(?:^got|['\"] by) ['\"]|['\"]$", "\n", remarks, flags=re.M)
        ):
            quoting.append(answer_id)
    connection.execute(
        "update raw.answers set (response, detail, url) = (null, null, null) where answer_id = any(%s::int8[])",
        [quoting],
    )


def _erase_rejections(connection: Connection, known: Forgotten) -> None:
    rejections = stream(connection, "select rejection_id, path, text from raw.rejections")
    quoting = [
        rejection_id
        for rejection_id, *texts in rejections
        if any(known.is_quoted_in(text or "", by_title=True) for text in texts)
    ]
    connection.execute("delete from raw.rejections where rejection_id = any(%s::int8[])", [quoting])
    # Schema 0008 stored the first cells of a table that had no header.
    for (reason,) in connection.execute("select distinct reason from raw.rejections").fetchall():
        if unquoted(reason) != reason:
            connection.execute(
                "update raw.rejections set reason = %s where reason = %s",
                [unquoted(reason), reason],
            )


def _erase_paths(connection: Connection, known: Forgotten) -> None:
    """A file that held nothing else is often named after its song or artist."""
    connection.execute(
        "delete from raw.files where record_ids = '{}' and file_id not in (select first_file_id from raw.files where record_ids <> '{}' and first_file_id is not null)"
    )
    connection.execute(
        "update raw.files set (path, source) = (%s, %s) where record_ids = '{}'", [ERASED_PATH] * 2
    )
    emptied = connection.execute(
        "select import_id, path from raw.imports where not exists "
        "(select from raw.files where import_id = imports.import_id and record_ids <> '{}')"
    ).fetchall()
    named = [import_id for import_id, path in emptied if known.is_quoted_in(path, by_title=True)]
    connection.execute(
        "update raw.imports set path = %s where import_id = any(%s::int8[])", [ERASED_PATH, named]
    )


def _erase_from_features_and_marts(
    connection: Connection, songs: list[int], texts: list[int]
) -> None:
    for name, key in connection.execute(_KEYED_TABLES).fetchall():
        ids = songs if key == "song_id" else texts
        connection.execute(f"delete from {name} where {key} = any(%s::int8[])", [ids])
    if "term_frequencies" in our_tables(connection, "marts"):
        connection.execute(_UNUSED_TERMS)


def _erase_words(connection: Connection, rows: Sequence[Row]) -> None:
    """The words that a model found telling, where no other song has them."""
    sung = "\n".join(row.record.lyrics or "" for row in rows).lower()
    listed = connection.execute("select distinct name from ml.importances where kind = 'word'")
    own = [name for (name,) in listed if all(word in sung for word in name.split())]
    connection.execute(_UNSUNG_WORDS, [own])
