"""Erasing a song where no id points to it: in answers, edits, rejected rows and files' names."""

import gzip
import html
import re
from collections.abc import Sequence

from etl.editions.rows import Row
from etl.ingest.rows import unquoted
from lyricsdb.bulk import stream
from lyricsdb.connection import Connection, scalars
from lyricsdb.songs import identity
from lyricsdb.songs.forgotten import Forgotten
from lyricsdb.songs.records import ERASED_PATH

_JSON_ESCAPE = re.compile(r"\\u([0-9a-f]{4})", re.IGNORECASE)
# An answer's detail reads: got 'Boat' by 'Ada Vale'.
_AROUND_NAMES = re.compile(r"""^got ['"]|['"] by ['"]|['"]$""")

_RESPONSES = "select answer_id, response, detail from raw.answers where answer_id = any(%s::int8[])"
_BLANK_RESPONSES = """
    update raw.answers set (response, detail, url) = (null, null, null)
    where answer_id = any(%s::int8[])
"""
_EDITS = (
    "select edit_id, artist, title, new_artist, new_title from raw.edits where artist is not null"
)
_ERASE_EMPTIED_PATHS = """
    update raw.imports set path = %s
    where import_id in (select import_id from raw.files group by 1 having every(record_ids = '{}'))
"""
# An emptied file stays only as the first edition of others.
_EMPTIED_FILES = """
    delete from raw.files
    where record_ids = '{}' and not exists (
        select from raw.files as later
        where later.first_file_id = files.file_id and later.record_ids <> '{}'
    )
"""
_EMPTIED_IMPORTS = """
    select import_id, path from raw.imports
    where not exists (
        select from raw.files where import_id = imports.import_id and record_ids <> '{}'
    )
"""


def erase_quotations(connection: Connection, rows: Sequence[Row], known: Forgotten) -> None:
    _erase_answers(connection, rows, known)
    _erase_edits(connection, known)
    _erase_rejections(connection, known)
    _erase_paths(connection, known)


def _delete(connection: Connection, table: str, key: str, ids: list[int]) -> None:
    connection.execute(f"delete from raw.{table} where {key} = any(%s::int8[])", [ids])


def _erase_answers(connection: Connection, rows: Sequence[Row], known: Forgotten) -> None:
    """A search for another song of the artist or title may list it, and a miss may be its page."""
    titles = {identity.title_key(row.traits.title) for row in rows}
    artists = {identity.artist_key(row.traits.artist) for row in rows}
    own, nearby = [], []
    answers = stream(connection, "select answer_id, artist, title, outcome from raw.answers")
    for answer_id, artist, title, outcome in answers:
        is_near = identity.artist_key(artist) in artists or identity.title_key(title) in titles
        if known.has_names(artist, title):
            own.append(answer_id)
        elif is_near or outcome != "found":
            nearby.append(answer_id)
    _delete(connection, "answers", "answer_id", own)
    quoting = []
    for answer_id, response, detail in stream(connection, _RESPONSES, [nearby]):
        page = gzip.decompress(response).decode() if response else ""
        page = html.unescape(_JSON_ESCAPE.sub(lambda code: chr(int(code[1], 16)), page))
        if known.is_quoted_in(page) or known.is_quoted_in(_AROUND_NAMES.sub("\n", detail or "")):
            quoting.append(answer_id)
    connection.execute(_BLANK_RESPONSES, [quoting])


def _erase_edits(connection: Connection, known: Forgotten) -> None:
    naming = [
        edit_id
        for edit_id, artist, title, new_artist, new_title in connection.execute(_EDITS)
        if known.has_names(artist, title) or (new_artist and known.has_names(new_artist, new_title))
    ]
    _delete(connection, "edits", "edit_id", naming)


def _erase_rejections(connection: Connection, known: Forgotten) -> None:
    rejections = stream(connection, "select rejection_id, path, text from raw.rejections")
    quoting = [
        rejection_id
        for rejection_id, *texts in rejections
        if any(known.is_quoted_in(text or "", by_title=True) for text in texts)
    ]
    _delete(connection, "rejections", "rejection_id", quoting)
    # Schema 0008 stored the first cells of a table that had no header.
    for reason in scalars(connection, "select distinct reason from raw.rejections"):
        if (shorter := unquoted(reason)) != reason:
            shorten = "update raw.rejections set reason = %s where reason = %s"
            connection.execute(shorten, [shorter, reason])


def _erase_paths(connection: Connection, known: Forgotten) -> None:
    """A file that held nothing else is often named after its song or artist."""
    connection.execute(_ERASE_EMPTIED_PATHS, [ERASED_PATH])
    connection.execute(_EMPTIED_FILES)
    connection.execute("update raw.files set path = %s where record_ids = '{}'", [ERASED_PATH])
    emptied = connection.execute(_EMPTIED_IMPORTS).fetchall()
    named = [import_id for import_id, path in emptied if known.is_quoted_in(path, by_title=True)]
    rename = "update raw.imports set path = %s where import_id = any(%s::int8[])"
    connection.execute(rename, [ERASED_PATH, named])
