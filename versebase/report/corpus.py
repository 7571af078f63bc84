"""The sections on what the database holds: its songs, its features, and its runs and versions."""

from collections.abc import Iterator

import pandas as pd

from etl.clean.funnel import Step, funnel
from lyricsdb.catalog import read_families
from lyricsdb.connection import Connection, scalar
from lyricsdb.frames import read_frame
from lyricsdb.freshness import built_versions
from lyricsdb.process.terminal import counted
from versebase.pages import Figure, Panel, Part, Text
from versebase.pages.values import described_features
from versebase.report import figures
from versebase.results.runs import Run
from versebase.tables import BRIEF, Column, Table

_MOST_GENRES = 10
_LENGTH_BINS = 30
_TOTALS = """
    select count(*), count(distinct artist_id), count(distinct group_id), min(year), max(year)
    from marts.training_songs
"""
_GENRES = """
    select genre, count(*) from marts.training_songs
    where genre is not null
    group by genre order by count(*) desc, genre
"""
_ROW_STEPS = ("rejected rows", "imported rows", "crawled records", "waiting rows")
_RUN_COLUMNS = {
    "run_id": Column("Run", "d"),
    "task": Column("Task"),
    "preset": Column("Preset"),
    "options": Column("Options", is_prose=True),
    "song_count": Column("Songs", ","),
    "seed": Column("Seed", "d"),
    "day": Column("Finished"),
    "code_version": Column("Code"),
    "data_digest": Column("Data digest"),
    "state": Column("State"),
}


def _funnel_table(steps: list[Step]) -> Table:
    songs = next(step.size for step in steps if step.name == "songs")
    return Table(
        "From imported rows to usable songs. Several rows may describe one song, "
        "and each song has one status.",
        [Column("Step"), Column("Reason"), Column("Count", ","), Column("Of songs (%)", ".1f")],
        [
            [
                name.replace("_", " ").capitalize(),
                # An error's message may quote the text that caused it.
                reason.partition(":")[0] if reason and name == "failed" else reason,
                size,
                None if name in _ROW_STEPS or not songs else 100 * size / songs,
            ]
            for name, size, reason in steps
        ],
    )


def _counts_by(connection: Connection, column: str, step: int, top: int) -> pd.Series[int]:
    query = f"""
        select least({column}, %(top)s) / %(step)s * %(step)s as bin, count(*) as songs
        from marts.training_songs where {column} is not null
        group by 1 order by 1
    """
    return read_frame(connection, query, {"step": step, "top": top}).set_index("bin")["songs"]


def _panels(connection: Connection, years: range) -> Iterator[Panel]:
    longest = scalar(
        connection,
        "select percentile_disc(0.99) within group (order by length_in_words) "
        "from marts.training_songs",
    )
    step = longest // _LENGTH_BINS + 1
    lengths = _counts_by(connection, "length_in_words", step, longest)
    yield figures.histogram("Length", lengths, step, "Words")
    if years:
        step = 1 if len(years) <= 150 else 10
        counts = _counts_by(connection, "year", step, years[-1])
        yield figures.histogram(f"Year ({counted(counts.sum(), 'song')})", counts, step, "Year")
    if genres := connection.execute(_GENRES).fetchall():
        shown, rest = dict(genres[:_MOST_GENRES]), genres[_MOST_GENRES:]
        if rest:
            shown[f"({len(rest):,} more)"] = sum(count for _, count in rest)
        yield figures.bars(f"Genre ({counted(sum(shown.values()), 'song')})", shown)


def corpus(connection: Connection) -> Iterator[Part]:
    steps = funnel(connection)
    songs, artists, texts, first, last = connection.execute(_TOTALS).fetchall()[0]
    if not songs:
        yield Text(
            "No song is usable yet. `versebase crawl` looks up missing lyrics, "
            "and `versebase import FILE` adds your own."
        )
        yield _funnel_table(steps)
        return
    dates = "" if first is None else f", from {first}" + (f" to {last}" if last > first else "")
    text = (
        f"This report rests on {counted(songs, 'song')} with usable English lyrics, "
        f"by {counted(artists, 'artist')}{dates}."
    )
    if texts < songs:
        text += f" Counting near-identical lyrics once, there are {texts:,}."
    if others := steps[-1].size - songs:
        text += f" It leaves out {counted(others, 'usable text')} labelled as not music."
    yield Text(text)
    yield _funnel_table(steps)
    yield Figure(
        "The usable songs. The longest 1% are counted in the last bar of length.",
        list(_panels(connection, range(0) if first is None else range(first, last + 1))),
    )


def catalogue(connection: Connection) -> Iterator[Part]:
    versions = read_families(connection)["version"]
    if skipped := ", ".join(versions.index[versions.isna()]):
        yield Text(
            f"Not computed, for want of a lexicon or an extra: {skipped}. "
            "`versebase resources list` says how to add each."
        )
    features = described_features(connection).reset_index()
    features["description"] += (" Departure: " + features["departure"]).fillna("")
    features["feature_sets"] = features["feature_sets"].str.join(" ")
    columns = {
        "name": Column("Feature"),
        "description": Column("Meaning", is_prose=True),
        "family": Column("Family"),
        "feature_sets": Column("Sets"),
        "song_count": Column("Songs", ",.0f"),
        "mean": Column("Mean", BRIEF),
        "deviation": Column("SD", BRIEF),
        "citation": Column("Source"),
    }
    yield Table.of_frame(
        "The features. Songs counts the usable songs for which a feature is defined; "
        "the mean and standard deviation (SD) are theirs.",
        columns,
        features,
    )


def provenance(connection: Connection, runs: list[Run]) -> Iterator[Part]:
    if runs:
        shown = pd.DataFrame(runs).assign(
            options=[run.options for run in runs],
            day=[run.finished_at.date() for run in runs],
            state=["out of date" if run.is_stale else "current" for run in runs],
        )
        yield Table.of_frame(
            "The runs shown above. The data digest is a hash of the songs, features and labels "
            "that a run read.",
            _RUN_COLUMNS,
            shown.sort_values("run_id"),
        )
    total, unfinished = connection.execute(
        "select count(*), count(*) - count(finished_at) from ml.runs"
    ).fetchall()[0]
    if total > len(runs):
        yield Text(
            f"Not shown: {counted(total - len(runs), 'run')}, of which {unfinished:,} unfinished; "
            "any others are earlier ones, or controls with shuffled labels. "
            "All are in marts.results.",
            "muted",
        )
    yield Table(
        "The version of the cleaner and of each feature family behind this report.",
        [Column("Part"), Column("Version")],
        sorted(built_versions(connection).items()),
    )
