"""Bringing lyrics.versions, lyrics.texts and lyrics.choices up to date."""

import functools
from collections.abc import Iterator
from typing import Any

from psycopg.rows import namedtuple_row

from etl.annotate.lyric import Section
from etl.clean import limits
from etl.clean.batch import PendingSong, Rows, Statement, clean_songs, rule_name
from etl.clean.cleaner import CLEANER_VERSION, Cleaned
from etl.clean.grouping import refresh_groups, ungroup
from etl.features import acoustic
from lyricsdb import freshness
from lyricsdb.bulk import merge_rows
from lyricsdb.connection import Connection, exclusive
from lyricsdb.process import terminal
from lyricsdb.process.executor import Workers, run_batches

_BATCH_SONGS = 500
_ACOUSTIC = tuple(acoustic.FAMILY.feature_names)

_SHARED_URLS = """
    create temp table url_sharers as
    select record_id
    from (
        select record_id, min(song_id) over same_url <> max(song_id) over same_url as is_shared
        from lyrics.statements
        where %(thesis_rule)s and url <> '' and lyrics is not null
        window same_url as (partition by url)
    ) as urls
    where is_shared
"""

# A record's id is a hash of its content, so the ids stand for all that the records say.
_PENDING = """
    create temp table pending_songs as
    with inputs as (
        select song_id, bit_xor(
            hashtextextended(
                concat(source, has_facts, replaced, overridden, url_sharers.record_id is not null),
                record_id
            )
        ) as digest
        from lyrics.song_records left join url_sharers using (record_id)
        group by song_id
    ),
    digests as (
        select song_id, title, hashtextextended(title, coalesce(digest, 0)) as records_digest
        from lyrics.songs left join inputs using (song_id)
    )
    select digests.*
    from digests left join lyrics.choices using (song_id)
    where (choices.records_digest, choices.rule) is distinct from (digests.records_digest, %(rule)s)
"""

# `offset 0` keeps the look-ups on their indexes, whatever the statistics of a new table say.
_RECORDS = f"""
    select song_id, record_id, source, artist, title,
        case
            when stored.status is null then left(lyrics, {limits.RAW_CHARACTERS + 1})
        end as lyrics,
        is_instrumental,
        (select true from url_sharers where record_id = linked.record_id) as has_shared_url,
        stored.*, {", ".join(_ACOUSTIC)}
    from unnest(%(songs)s::bigint[]) as wanted (song_id)
    cross join lateral (
        select record_id from lyrics.song_records where song_id = wanted.song_id offset 0
    ) as linked
    cross join lateral (
        select source, artist, title, lyrics, is_instrumental, overridden, {", ".join(_ACOUSTIC)}
        from lyrics.statements where record_id = linked.record_id offset 0
    ) as given
    left join lateral (
        select (select text from lyrics.texts where text_id = versions.text_id),
            status, reason, language, sections
        from lyrics.versions
        where record_id = linked.record_id and cleaner_version = %(cleaner)s
            -- An edit may set a version aside, or deny that it is instrumental.
            and given.overridden is null and case
                when given.is_instrumental then status = 'instrumental'
                else given.lyrics is not null
            end
        offset 0
    ) as stored on true
"""


def refresh_lyrics(
    connection: Connection, workers: Workers | None = None, *, thesis_rule: bool = False
) -> int:
    """Clean new records and choose again for the songs that changed. Returns how many did."""
    with exclusive(connection, freshness.BUILD):
        _drop_retired_songs(connection)
        count = _find_pending(connection, thesis_rule)
        if count:
            work = functools.partial(clean_songs, thesis_rule=thesis_rule)
            with terminal.progress() as bar:
                task = bar.add_task("Cleaning lyrics", total=count)
                for rows in run_batches(work, _batches(connection), workers):
                    _store(connection, rows)
                    bar.advance(task, len(rows.choices))
        connection.execute("drop table pending_songs, url_sharers")
        _drop_unused_versions(connection)
        refresh_groups(connection)
    return count


def _find_pending(connection: Connection, thesis_rule: bool) -> int:
    connection.execute("drop table if exists pg_temp.pending_songs, pg_temp.url_sharers")
    connection.execute(_SHARED_URLS, {"thesis_rule": thesis_rule})
    connection.execute("create index on url_sharers (record_id); analyze url_sharers")
    count = connection.execute(_PENDING, {"rule": rule_name(thesis_rule)}).rowcount
    connection.execute("create index on pending_songs (song_id); analyze pending_songs")
    return count


def _statement(row: Any) -> Statement:
    stored = None
    if row.status:
        sections = [Section(*section) for section in row.sections]
        stored = Cleaned(row.text or "", row.status, row.reason, row.language, sections)
    acoustic = {name: value for name in _ACOUSTIC if (value := getattr(row, name)) is not None}
    given = row.source, row.artist, row.title, row.lyrics, row.is_instrumental, row.has_shared_url
    return Statement(row.record_id, *given, acoustic, stored)


def _batches(connection: Connection) -> Iterator[list[PendingSong]]:
    after = -(2**63)
    while found := connection.execute(
        "select song_id, title, records_digest from pending_songs "
        "where song_id >= %s order by song_id limit %s",
        [after, _BATCH_SONGS],
    ).fetchall():
        songs = {
            song_id: PendingSong(song_id, title, digest, []) for song_id, title, digest in found
        }
        wanted = {"songs": list(songs), "cleaner": CLEANER_VERSION}
        rows: Iterator[Any] = connection.cursor(row_factory=namedtuple_row).execute(
            _RECORDS, wanted
        )
        for row in rows:
            songs[row.song_id].records.append(_statement(row))
        yield list(songs.values())
        after = found[-1][0] + 1


def _store(connection: Connection, rows: Rows) -> None:
    with connection.transaction():
        ungroup(connection, [choice["song_id"] for choice in rows.choices])
        for table, key, new in (
            ("lyrics.texts", "text_id", rows.texts),
            ("lyrics.versions", "record_id", rows.versions),
            ("lyrics.choices", "song_id", rows.choices),
        ):
            if new:
                values = (list(row.values()) for row in new)
                merge_rows(connection, table, list(new[0]), values, key=[key], replace=True)


def _drop_retired_songs(connection: Connection) -> None:
    connection.execute(
        """
        with retired as (
            delete from lyrics.choices
            where not exists (select from lyrics.songs where song_id = choices.song_id)
            returning song_id, group_id
        )
        update lyrics.choices set group_id = null
        where group_id in (select group_id from retired)
            and song_id not in (select song_id from retired)
        """
    )


def _drop_unused_versions(connection: Connection) -> None:
    connection.execute(
        """
        delete from lyrics.versions
        where not exists (select from lyrics.song_records where record_id = versions.record_id);
        delete from lyrics.versions where record_id in (
            select record_id from lyrics.song_records join lyrics.statements using (record_id)
            where (not has_facts or replaced || song_records.overridden is not null)
                and lyrics is null and is_instrumental is not true
        );
        delete from lyrics.texts
        where not exists (select from lyrics.versions where text_id = texts.text_id)
        """
    )
