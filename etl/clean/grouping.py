"""Groups of near-identical lyrics, such as covers and live versions, by MinHash.

A fingerprint is 128 16-bit minimum hashes of a text's bigrams, stored four to a bigint. Only
texts with a bigint in common are compared. The share of equal hashes estimates their Jaccard index.
"""

from collections.abc import Iterator, Sequence

import numpy as np
import xxhash

from lyricsdb.bulk import copy_rows
from lyricsdb.connection import Connection, scalar
from lyricsdb.songs.wording import bigrams

NEAR_IDENTICAL = 0.5
_HASHES = 128
_MULTIPLIERS = np.array(
    [xxhash.xxh3_64_intdigest(bytes([number])) | 1 for number in range(_HASHES)], np.uint64
)

_BUCKETS = """
    with bands as (
        select text_id, unnest(fingerprint) as band
        from lyrics.texts
        where text_id in (select text_id from lyrics.choices where status = 'ok')
    ),
    counted as (select text_id, band, count(*) over (partition by band) as size from bands),
    buckets as (
        select distinct array_agg(text_id order by text_id) as text_ids
        from counted where size > 1 group by band
    )
    select members.*
    from buckets, lateral (
        select array_agg(text_id), array_agg(fingerprint)
        from lyrics.texts where text_id = any(text_ids)
    ) as members
"""


def fingerprint(text: str) -> list[int]:
    hashes = np.array([xxhash.xxh3_64_intdigest(b.encode()) for b in bigrams(text) or [""]], "u8")
    least = np.multiply.outer(hashes, _MULTIPLIERS).min(axis=0)
    # The top bits of a minimum are mostly zero, and the lowest are poorly mixed.
    bands: list[int] = (least >> np.uint64(24)).astype("<u2").view("<i8").tolist()
    return bands


def similar_pairs(fingerprints: Sequence[Sequence[int]]) -> Iterator[tuple[int, int]]:
    """Enough pairs of positions to connect all that are near-identical.

    A text that has joined a group is not compared again, so a thousand covers take one pass.
    """
    hashes = np.array(fingerprints, "<i8").view("<u2")
    waiting = np.arange(len(hashes))
    reached: list[int] = []
    while len(waiting):
        if not reached:
            reached, waiting = [int(waiting[0])], waiting[1:]
        current = reached.pop()
        is_near = (hashes[waiting] == hashes[current]).sum(axis=1) >= NEAR_IDENTICAL * _HASHES
        for position in waiting[is_near].tolist():
            reached.append(position)
            yield current, position
        waiting = waiting[~is_near]


def ungroup(connection: Connection, song_ids: list[int]) -> None:
    """A song that changes may have held its group together, so the rest wait for a new one."""
    connection.execute(
        """
        update lyrics.choices set group_id = null
        where group_id = any(array(
            select group_id from lyrics.choices
            where song_id = any(%s::bigint[]) and group_id is not null
        ))
        """,
        [song_ids],
        prepare=False,
    )


def refresh_groups(connection: Connection) -> None:
    """Give each usable song the least text_id of its group, if any song lacks a group."""
    waiting = "select exists (select from lyrics.choices where status = 'ok' and group_id is null)"
    if not scalar(connection, waiting):
        return
    parents: dict[int, int] = {}

    def root(text_id: int) -> int:
        while (parent := parents.get(text_id, text_id)) != text_id:
            parents[text_id] = parents.get(parent, parent)
            text_id = parent
        return text_id

    connection.execute("analyze lyrics.choices (status, text_id), lyrics.texts (text_id)")
    with connection.transaction():
        with connection.cursor("buckets", binary=True) as buckets:
            for text_ids, fingerprints in buckets.execute(_BUCKETS):
                for first, second in similar_pairs(fingerprints):
                    least, greatest = sorted((root(text_ids[first]), root(text_ids[second])))
                    parents[greatest] = least
        connection.execute("create temp table joined (text_id bigint, group_id bigint)")
        copy_rows(connection, "joined", ["text_id", "group_id"], ((t, root(t)) for t in parents))
        connection.execute(
            """
            analyze joined;
            update lyrics.choices set group_id = wanted.group_id
            from (
                select song_id, coalesce(joined.group_id, text_id) as group_id
                from lyrics.choices left join joined using (text_id)
                where status = 'ok'
            ) as wanted
            where choices.song_id = wanted.song_id
                and choices.group_id is distinct from wanted.group_id;
            drop table joined
            """
        )
