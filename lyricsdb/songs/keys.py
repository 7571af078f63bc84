"""The normalised names and ids of every record, worked out once and kept in lyrics.record_keys."""

import functools
import re
from collections.abc import Mapping
from typing import NamedTuple

from lyricsdb.bulk import batched, copy_rows, stream
from lyricsdb.connection import Connection
from lyricsdb.hashing import hash_id
from lyricsdb.songs import identity

_SPOTIFY_PREFIX = re.compile(r"spotify:\w+:|https://open\.spotify\.com/(?:intl-\w+/)?\w+/")
_SPOTIFY_ID = re.compile(r"[0-9A-Za-z]{22}")
_ISRC = re.compile(r"[A-Z]{2}-?[A-Z0-9]{3}-?\d\d-?\d{5}", re.IGNORECASE)
_ID_COLUMN = re.compile(r"(?:spotify)?(?:track|song)?(?:id|uri)|spotifyurl|(?:track)?isrc(?:code)?")
_LONGEST_ID = 200

_UNKEYED = r"""
    select record_id, artist, title, external_id, release_year,
        case when extra @? '$.keyvalue() ? (@.key like_regex "id$|ur[il]$|isrc" flag "i")'
            then extra
        end
    from raw.records
    where not exists (
        select from lyrics.record_keys
        where record_id = records.record_id and identity_version = %s
    )
"""
_COLUMNS = {
    "record_id": "int8",
    "subject": "text",
    "name_id": "int8",
    "artist_id": "int8",
    "ids": "text[]",
    "spotify_id": "text",
    "isrc": "text",
    "identity_version": "int2",
}


class Ids(NamedTuple):
    every: list[str]
    spotify_id: str | None
    isrc: str | None


def without_spotify_prefix(cell: str) -> str:
    prefix = _SPOTIFY_PREFIX.match(cell)
    return cell[prefix.end() :] if prefix else cell


def plain_id(cell: str) -> str:
    """The id alone, from a Spotify link or URI; an ISRC in its compact form."""
    bare = without_spotify_prefix(cell).partition("?si=")[0]
    return bare.replace("-", "").upper() if _ISRC.fullmatch(bare) else bare


@functools.lru_cache(maxsize=2**12)
def _is_id_column(name: str) -> bool:
    return _ID_COLUMN.fullmatch("".join(identity.name_words(name))) is not None


def ids_of(external_id: str | None, extra: Mapping[str, object] | None) -> Ids:
    """A row has one `external_id`. Its other columns of ids are among the user's own."""
    given = [
        external_id,
        *(str(cell) for name, cell in (extra or {}).items() if _is_id_column(name)),
    ]
    every = list(
        dict.fromkeys(plain_id(cell) for cell in given if cell and len(cell) < _LONGEST_ID)
    )
    spotify_id = next(filter(_SPOTIFY_ID.fullmatch, every), None)
    return Ids(every, spotify_id, next(filter(_ISRC.fullmatch, every), None))


def subject_of(
    artist: str | None, title: str | None, external_id: str | None, year: int | None
) -> tuple[str, int]:
    """What a row is about, and a hash of that subject's name."""
    if artist and title:
        return "song", identity.song_id(artist, title)
    if external_id:
        return "id", hash_id("external id", plain_id(external_id))
    if artist:
        return "artist", identity.artist_id(artist)
    return "year", hash_id("year", str(year), "")


def refresh_keys(connection: Connection) -> None:
    version = identity.IDENTITY_VERSION
    with connection.transaction():
        connection.execute("select pg_advisory_xact_lock(hashtext('versebase.keys'))")
        connection.execute("delete from lyrics.record_keys where identity_version <> %s", [version])
        count = 0
        for batch in batched(stream(connection, _UNKEYED, [version])):
            rows = []
            for record_id, artist, title, external_id, year, extra in batch:
                ids = ids_of(external_id, extra)
                subject, name_id = subject_of(artist, title, external_id, year)
                artist_id = artist and identity.artist_id(artist)
                rows.append(
                    (record_id, subject, name_id, artist_id, ids.every or None, *ids[1:], version)
                )
            rows.sort()  # the index then fills page by page
            types = list(_COLUMNS.values())
            copy_rows(connection, "lyrics.record_keys", list(_COLUMNS), rows, types=types)
            count += len(rows)
        if count > 1_000:
            connection.execute(
                "analyze lyrics.record_keys (record_id, subject, name_id, artist_id)"
            )
