"""Reading a song's explanation from the database."""

from collections.abc import Iterator
from typing import Any

import pandas as pd
from psycopg.rows import namedtuple_row

from etl.clean.changes import Change
from etl.clean.choosing import AGREEMENT, MOST_VERSIONS
from etl.family import Span
from etl.registry import installed_versions
from lyricsdb.catalog import read_catalog
from lyricsdb.connection import Connection, scalar
from lyricsdb.freshness import current_marts
from lyricsdb.process.terminal import counted
from lyricsdb.songs.finding import find_song
from lyricsdb.songs.wording import bigrams, jaccard
from versebase.explain.explanation import Explanation, SourceVersion, Value
from versebase.pages.values import read_values

_MOST_COMPARED = 2_000
_FEWEST_COMPARED = 10
_MOST_PLAYLISTS = 5
_VERSIONS = """
    select record_id, source, status, coalesce(text, '')
    from lyrics.song_records
    join lyrics.versions using (record_id)
    left join lyrics.texts using (text_id)
    where song_id = %s
    order by record_id is distinct from %s, source, record_id limit %s
"""
_FAILURES = "select family, reason from features.failures where text_id = %s order by family"
# Ids are hashes, so the lowest are a fair sample.
_OTHERS = "select song_id from marts.training_songs where song_id <> %s order by song_id limit %s"


def _facts(connection: Connection, song: Any) -> Iterator[str]:
    if song.year:
        yield str(song.year)
    if song.genres:
        yield ", ".join(song.genres)
    if song.agreeing_source_count > 1:
        yield f"{song.agreeing_source_count} independent sources agree"
    if song.best_rank:
        yield f"best chart rank {song.best_rank}"
    query = "select playlist from marts.playlist_tracks where song_id = %s order by playlist"
    if playlists := [name for (name,) in connection.execute(query, [song.song_id])]:
        named = f": {', '.join(playlists)}" if len(playlists) <= _MOST_PLAYLISTS else ""
        yield f"in {counted(len(playlists), 'playlist')}{named}"


def _versions(connection: Connection, song: Any) -> Iterator[SourceVersion]:
    chosen = bigrams(song.lyrics or "")
    rows = connection.execute(_VERSIONS, [song.song_id, song.record_id, MOST_VERSIONS])
    for record_id, source, status, text in rows:
        is_chosen = record_id == song.record_id
        similarity = jaccard(chosen, bigrams(text)) if chosen and text and not is_chosen else None
        verdicts = [] if status == "ok" else [status.replace("_", " ")]
        if is_chosen:
            verdicts.insert(0, "shown")
        elif similarity is not None:
            verdicts.insert(0, "agrees" if similarity >= AGREEMENT else "differs")
        yield SourceVersion(source, ", ".join(verdicts), len(text.split()), similarity)


def _evidence(connection: Connection, text_id: int) -> dict[str, list[Span]]:
    query = "select kind, starts, ends, groups, labels from features.evidence where text_id = %s"
    return {
        kind: list(map(Span, *arrays)) for kind, *arrays in connection.execute(query, [text_id])
    }


def standings(own: pd.Series[float], others: pd.DataFrame) -> pd.DataFrame:
    """Each feature's value, median, percentile and distance, as `Value` defines them."""
    others = others.loc[:, others.count() >= _FEWEST_COMPARED]
    mine = own[others.columns].astype(float)
    low, median, high = (row for _, row in others.quantile([0.25, 0.5, 0.75]).iterrows())
    percentile = 100 * (others.lt(mine).sum() + others.eq(mine).sum() / 2) / others.count()
    return pd.DataFrame(
        {
            "value": own,
            "median": median,
            "percentile": percentile.where(mine.notna()),
            "distance": (mine - median) / (high - low).where(high > low),
        }
    )


def _values(connection: Connection, song: int) -> tuple[list[Value], str | None]:
    catalogue = read_catalog(connection)[["name", "family", "description"]].to_numpy().tolist()
    names = [name for name, *_ in catalogue]
    own = read_values(connection, "select %s::bigint as song_id", names, [song])[names]
    others = read_values(connection, _OTHERS, names, [song, _MOST_COMPARED])[names]
    table = standings(own.astype(float).iloc[0], others.astype(float))
    rows = table.astype(object).where(table.notna(), None).to_dict("index")
    values = [
        Value(name, family, meaning, *rows[name].values()) for name, family, meaning in catalogue
    ]
    if len(others) < _FEWEST_COMPARED:
        return values, None
    which = "a sample of" if len(others) == _MOST_COMPARED else "the"
    return values, f"{which} {len(others):,} other usable songs"


def stored_song(
    connection: Connection, artist: str, title: str, known_id: str | None = None
) -> Explanation:
    with current_marts(connection, installed_versions()):
        cursor = connection.cursor(row_factory=namedtuple_row)
        query = "select * from marts.songs where song_id = %s"
        found = find_song(connection, artist, title, known_id)
        song: Any = cursor.execute(query, [found.song_id]).fetchone()
        is_usable = song.status == "ok"
        values, compared_with = _values(connection, song.song_id) if is_usable else ([], None)
        query = "select coalesce(changes, '[]') from lyrics.versions where record_id = %s"
        changes = scalar(connection, query, [song.record_id])
        return Explanation(
            title=song.title,
            artist=song.artist,
            status=song.status,
            reason=song.reason,
            text=song.lyrics or "",
            evidence=_evidence(connection, song.text_id) if is_usable else {},
            values=values,
            changes=None if changes is None else [Change(**change) for change in changes],
            facts=list(_facts(connection, song)),
            versions=list(_versions(connection, song)),
            version_count=song.version_count,
            compared_with=compared_with,
            failures=dict(connection.execute(_FAILURES, [song.text_id]).fetchall()),
        )
