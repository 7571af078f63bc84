"""The section on playlists: the experiment, accuracy by size, and each playlist's profile."""

import bisect
from collections.abc import Iterator, Sequence

import pandas as pd
from psycopg import sql

from lyricsdb.connection import Connection, scalar
from lyricsdb.frames import read_frame
from ml.statistics.separation import group_means
from versebase.pages import Figure, Part, Text
from versebase.pages.measures import MEASURES, measure_column
from versebase.pages.values import varying_features
from versebase.report import figures
from versebase.report.experiments import comparison, experiments, not_trained
from versebase.results.runs import PROTOCOL_NAMES, Run, Scores
from versebase.tables import Column, Estimate, Table

_MOST_LISTED, _MOST_DRAWN, _MOST_DOTS = 300, 20, 1_500
_BAND_STARTS = (1, 8, 12, 20, 46, 100, 250)
_PROFILES = """
    with largest as (
        select playlist, count(*) as tracks from marts.playlist_tracks
        group by playlist order by count(*) desc, playlist limit {most}
    )
    select
        playlist, tracks, count(songs.song_id) as usable, count(distinct artist_id) as artists,
        count(year) as dated, percentile_disc(0.5) within group (order by year) as year {means}
    from largest
    join marts.playlist_tracks using (playlist)
    left join marts.training_songs as songs using (song_id)
    left join marts.song_features as features on features.song_id = songs.song_id
    group by playlist, tracks order by usable desc, playlist
"""
_PROFILE_COLUMNS = {
    "playlist": Column("Playlist"),
    "tracks": Column("Tracks", ","),
    "usable": Column("Usable", ","),
    "artists": Column("Artists", ","),
    "dated": Column("Songs", ",", "Year"),
    "year": Column("Median", "d", "Year"),
}


def size_bands(playlists: pd.DataFrame) -> pd.DataFrame:
    """The mean score of the playlists in each band of size, with Student's 95% interval."""
    sizes = playlists["song_count"]
    band = sizes.map(lambda size: bisect.bisect(_BAND_STARTS, size) - 1)
    bands = group_means(playlists["score"], band)
    bands[["low", "high"]] = bands[["low", "high"]].clip(0, 100)
    return bands.assign(song_count=sizes.groupby(band).median())


def _band_name(band: int) -> str:
    start, *later = _BAND_STARTS[band:]
    return f"{start} to {later[0] - 1}" if later else f"{start} or more"


def _sizes(_connection: Connection, scores: Scores) -> Iterator[Part]:
    if scores.default is None:
        return
    run = scores.run
    each = {protocol: scores.by_target(protocol, "accuracy") for protocol in scores.protocols}
    bands = {protocol: size_bands(rows) for protocol, rows in each.items()}
    panels = [
        figures.by_size(PROTOCOL_NAMES[p], rows.iloc[:: len(rows) // _MOST_DOTS + 1], bands[p])
        for p, rows in each.items()
    ]
    thinned = any(len(rows) >= _MOST_DOTS for rows in each.values())
    of_a_sample = " of an even sample" if thinned else ""
    yield Figure(
        "Playlists: the models and their baselines, then the default model's accuracy by size. "
        f"A dot is a playlist{of_a_sample}; a square is the mean of a band of "
        f"sizes. Bars are 95% intervals, and the dashed line is chance. {run.source}",
        [*comparison(scores), *panels],
    )
    columns, rows = [Column("Usable songs")], []
    for name in (PROTOCOL_NAMES[protocol] for protocol in bands):
        columns += [Column("Playlists", ",", name), Column("Accuracy (%)", ".1f", name)]
    for band in sorted({band for frame in bands.values() for band in frame.index}):
        row: list[object] = [_band_name(band)]
        for frame in bands.values():
            count, *estimate = frame.reindex([band])[["size", "value", "low", "high"]].iloc[0]
            row += [0 if pd.isna(count) else int(count), Estimate(*estimate)]
        rows.append(row)
    yield Table(f"Mean accuracy by playlist size. {run.source}", columns, rows)


def _profiles(connection: Connection, total: int) -> Iterator[Part]:
    varying = varying_features(connection)
    names = [name for name in MEASURES if name in varying.index]
    means = [sql.SQL(", avg(features.{0}) as {0}").format(sql.Identifier(name)) for name in names]
    query = sql.SQL(_PROFILES).format(most=_MOST_LISTED, means=sql.Composed(means))
    profiles = read_frame(connection, query)
    yield Text("Profiles", "heading")
    drawn = profiles[profiles["usable"] > 0].head(_MOST_DRAWN)
    if names and len(drawn) > 1:
        corpus = varying.loc[names]
        z_scores = ((drawn[names] - corpus["mean"]) / corpus["deviation"]).rename(columns=MEASURES)
        sizes = drawn[["playlist", "usable"]].to_numpy()
        z_scores.index = pd.Index([f"{figures.label(name)} ({size:,})" for name, size in sizes])
        yield Figure(
            f"The means of the {len(drawn)} largest playlists, in standard deviations from the "
            "corpus's mean. Usable songs are counted in brackets: with 16, differences of 0.5 "
            "arise by chance.",
            [figures.z_scores("Mean z-score", z_scores)],
        )
    which = f"the largest {_MOST_LISTED} of {total:,}" if total > _MOST_LISTED else "the"
    yield Table.of_frame(
        f"Profiles of {which} playlists. All but the number of tracks describes the usable songs.",
        _PROFILE_COLUMNS | {name: measure_column(name, "Mean") for name in names},
        profiles,
    )


def playlists(connection: Connection, runs: Sequence[Run]) -> Iterator[Part]:
    if runs:
        yield Text(
            "The task is to tell a playlist's songs from as many others, so chance is 50%. "
            "Overall scores are means over playlists. Their intervals resample playlists or, "
            "where those are few, treat the tested songs as independent."
        )
    yield from experiments(connection, runs, _sizes)
    total = scalar(connection, "select count(distinct playlist) from marts.playlist_tracks")
    if not total:
        yield Text(
            "There are no playlists. Import a playlist export with `versebase run FILE --crawl`, "
            "which also looks up its lyrics."
        )
        return
    if not runs:
        yield not_trained("playlist")
    yield from _profiles(connection, total)
