"""The section on years: the experiment, and how lyrics change over time."""

from collections.abc import Iterator, Sequence

import pandas as pd

from lyricsdb.connection import Connection
from lyricsdb.frames import read_frame
from lyricsdb.process.terminal import counted
from ml.data.selection import Selection
from ml.statistics.separation import group_means
from versebase.pages import Figure, Part, Text
from versebase.pages.measures import MEASURES, measure_column
from versebase.pages.values import read_values
from versebase.report import figures
from versebase.report.experiments import experiments, not_trained
from versebase.results.runs import Run
from versebase.tables import Column, Estimate, Table

# Fewer songs give an interval so wide that it would flatten the other points.
_FEWEST_SONGS = 10
_SONGS_FOR_YEARLY_POINTS = 20
_LENGTH = "token_count"
_VIEWS = {"year": "marts.feature_trends", "decade": "marts.decade_trends"}


def _period(years: pd.Series[int]) -> str | None:
    """Years where they have songs enough, else decades; None if there is no series to draw."""
    yearly, decades = years.value_counts(), (years // 10).value_counts()
    by_year, by_decade = ((songs >= _FEWEST_SONGS).sum() > 1 for songs in (yearly, decades))
    if by_year and (yearly.median() >= _SONGS_FOR_YEARLY_POINTS or not by_decade):
        return "year"
    return "decade" if by_decade else None


def _lengths(connection: Connection, period: str) -> pd.DataFrame:
    """The trend views hold length constant, which would leave length itself no trend."""
    songs = read_values(connection, "select song_id, label from marts.training_years", [_LENGTH])
    periods = songs["label"] // 10 * 10 if period == "decade" else songs["label"]
    means = group_means(songs[_LENGTH], periods.rename("period")).reset_index()
    means = means.rename(columns={"size": "song_count", "low": "ci_low", "high": "ci_high"})
    return means[means["song_count"] >= _FEWEST_SONGS].assign(
        feature=_LENGTH, is_length_controlled=False
    )


def _trends(connection: Connection, period: str) -> Iterator[Part]:
    points = read_frame(
        connection,
        f"""
        select
            {period} as period, feature, song_count, value, ci_low, ci_high, raw_value,
            is_length_controlled
        from {_VIEWS[period]}
        where genre = 'all' and feature = any(%s) and song_count >= %s
        order by 1, 2
        """,
        [[name for name in MEASURES if name != _LENGTH], _FEWEST_SONGS],
    )
    points = pd.concat([points, _lengths(connection, period)])
    points = points.dropna(subset="value")
    series = {name: points[points["feature"] == name] for name in MEASURES}
    series = {name: rows for name, rows in series.items() if len(rows)}
    if not series:
        return
    sizes = points.groupby("period")["song_count"].max()
    yield Text(f"Trends by {period}", "heading")
    yield Figure(
        f"Means by {period}, with 95% intervals, on {counted(int(sizes.sum()), 'song')}; "
        f"a {period} with fewer than {_FEWEST_SONGS} is left out. "
        "Where length alone moves a feature, the points hold length constant and grey crosses "
        "give the plain means. The intervals treat songs as independent. "
        "A trend may come from a changing mix of genres or sources.",
        [figures.trend(MEASURES[name], rows, name) for name, rows in series.items()],
    )
    estimates = {
        (row["period"], row["feature"]): Estimate(row["value"], row["ci_low"], row["ci_high"])
        for row in points.to_dict("records")
    }
    # A saved table is read without the figure's caption.
    adjusted = ", ".join(
        MEASURES[name] for name, rows in series.items() if rows["is_length_controlled"].any()
    )
    yield Table(
        f"Means by {period}." + (f" Length is held constant for: {adjusted}." if adjusted else ""),
        [Column(period.capitalize(), "d"), Column("Songs", ","), *map(measure_column, series)],
        [
            [when, size, *(estimates.get((when, name)) for name in series)]
            for when, size in sizes.items()
        ],
    )


def years(connection: Connection, runs: Sequence[Run]) -> Iterator[Part]:
    yield from experiments(connection, runs)
    labels = Selection(label="year").labels(connection)["label"]
    if labels.empty:
        yield Text(
            "No usable song has a year. Import a file with a `year` or `release_date` column, "
            "or a chart, or run `versebase crawl`."
        )
        return
    if not runs:
        yield not_trained("year")
    if period := _period(labels):
        yield from _trends(connection, period)
    else:
        yield Text(f"A trend takes two years or decades with {_FEWEST_SONGS} usable songs each.")
