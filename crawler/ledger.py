"""The crawl's state in PostgreSQL: which songs are left to ask, and the answers so far."""

import gzip
from collections.abc import Generator, Sequence

from crawler.answer import KNOWN, MISSING, Answer, Page, WantedSong
from lyricsdb.connection import Connection, scalar
from lyricsdb.songs.forgotten import Forgotten, watch
from lyricsdb.songs.records import Record, add_records, correcting

_CHUNK_SIZE = 400
_LONGEST_DETAIL = 300

_PENDING = """
with asked as (
    select coalesce(songs.song_id, answers.asked_song_id) as song_id,
           bool_or(answers.outcome = any(%(settled)s)) as is_settled
    from raw.answers
    left join lyrics.songs using (artist, title)
    where answers.source = %(source)s
    group by 1
),
known as (
    select song_id,
           min(duration_ms) as duration_ms,
           min(spotify_id) as spotify_id,
           jsonb_build_object(
               'lyrics', bool_or(
                   lyrics is not null or is_instrumental or 'lyrics' = any(overridden)
               ),
               'genres', bool_or(genres is not null),
               'year', bool_or(release_year is not null),
               'acoustic', bool_or(energy is not null)
           ) as has
    from lyrics.statements
    join lyrics.record_keys using (record_id)
    group by 1
)
select count(*) over (), songs.artist, songs.title, song_id, known.duration_ms, known.spotify_id
from lyrics.songs
join known using (song_id)
left join asked using (song_id)
cross join lateral (
    select bool_and(known.has -> kind = 'true') as is_complete
    from unnest(%(gives)s::text[]) as kind
) as wanted
where asked.is_settled is not true
    -- A source is asked by name, and would answer for another song.
    and not songs.is_namesake
    and not (%(only_missing)s and wanted.is_complete)
    and (known.spotify_id is not null or not %(needs_spotify_id)s)
-- Earlier failures come last and shuffled, so that lasting ones cannot shut out the others.
order by case when asked.song_id is not null then random() end nulls first,
         wanted.is_complete, songs.artist, songs.title
"""

_APPEND = """
insert into raw.answers
    (source, artist, title, asked_song_id, outcome, detail, record_id, url, response)
select %(source)s, %(artist)s, %(title)s, %(song_id)s, %(outcome)s, %(detail)s, %(record_id)s,
       %(url)s, %(response)s
where not exists (
    select from (
        select outcome, record_id from raw.answers
        where source = %(source)s and asked_song_id = %(song_id)s
        order by answer_id desc limit 1
    ) as latest
    where outcome = %(outcome)s and record_id is not distinct from %(record_id)s
)
"""

_STORED = """
with chosen as (
    select distinct on (artist, title) answer_id
    from raw.answers
    where source = %s and response is not null
    order by artist, title, answer_id desc
)
select answers.artist, answers.title, answers.asked_song_id,
       (select min(duration_ms) from lyrics.statements where song_id = answers.asked_song_id),
       answers.url, answers.response, answers.record_id is not null
from raw.answers
join chosen using (answer_id)
order by answer_id
"""


def lock_name(source: str) -> str:
    return f"crawl of {source}"


def pending_songs(
    connection: Connection,
    source: str,
    *,
    gives: Sequence[str],
    retry_missing: bool = False,  # also those that the source did not have last time
    only_missing: bool = False,  # not those that already have all that the source gives
    needs_spotify_id: bool = False,
) -> Generator[tuple[int, list[WantedSong]]]:
    """Chunks of the songs left to ask, each with the number in all chunks."""
    values = {
        "source": source,
        "settled": [o.value for o in (KNOWN if retry_missing else KNOWN + MISSING)],
        "gives": list(gives),
        "only_missing": only_missing,
        "needs_spotify_id": needs_spotify_id,
    }
    # A held cursor keeps the list on the server, with no transaction open for days.
    with connection.cursor("pending", withhold=True) as cursor:
        cursor.execute(_PENDING, values)
        while rows := cursor.fetchmany(_CHUNK_SIZE):
            yield rows[0][0], [WantedSong(*song) for _total, *song in rows]


def stored_pages(
    connection: Connection, source: str
) -> Generator[list[tuple[WantedSong, Page, bool]]]:
    """Chunks of each song's latest stored response, and whether a record was made of it."""
    with connection.cursor("stored", withhold=True) as cursor:
        cursor.execute(_STORED, [source])
        while rows := cursor.fetchmany(_CHUNK_SIZE // 10):
            yield [
                (WantedSong(*song), Page(url, gzip.decompress(response).decode()), has_record)
                for *song, url, response, has_record in rows
            ]


def store_answers(
    connection: Connection, source: str, answers: Sequence[tuple[WantedSong, Answer]]
) -> int:
    """Append the answers and their records, all or none. Returns how many were news."""
    with correcting(connection):
        # The song may have been erased since the crawl began.
        forgotten = _forgotten_among(connection, [song for song, _ in answers])
        kept = [(s, answer) for s, answer in answers if not forgotten.has_names(s.artist, s.title)]
        return _store(connection, source, kept)


def _forgotten_among(connection: Connection, songs: Sequence[WantedSong]) -> Forgotten:
    watched = "select exists (select from raw.forgotten where hash = any(%s::int8[]))"
    is_watched = scalar(connection, watched, [[watch(song.artist) for song in songs]])
    return Forgotten.of(connection) if is_watched else Forgotten()


def _store(
    connection: Connection, source: str, answers: Sequence[tuple[WantedSong, Answer]]
) -> int:
    records, rows = [], []
    for song, answer in answers:
        record, page = None, answer.page
        if answer.facts:
            record = Record(source=source, artist=song.artist, title=song.title, **answer.facts)
            records.append(record)
        rows.append(
            {
                "source": source,
                "artist": song.artist,
                "title": song.title,
                "song_id": song.song_id,
                "outcome": answer.outcome.value,
                "detail": answer.detail and answer.detail[:_LONGEST_DETAIL].replace("\0", ""),
                "record_id": record and record.record_id,
                "url": page and page.url,
                "response": page and gzip.compress(page.text.encode(errors="replace"), 6, mtime=0),
            }
        )
    with connection.cursor() as cursor:
        add_records(connection, records)
        cursor.executemany(_APPEND, rows)
        return cursor.rowcount
