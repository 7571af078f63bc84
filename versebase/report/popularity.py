"""The section on popularity: the experiment, and top songs against the others (Fang 5.3)."""

from collections.abc import Iterator, Sequence

import pandas as pd

from lyricsdb.connection import Connection
from ml.data.selection import Selection
from versebase.pages import Figure, Part, Text
from versebase.pages.values import read_values, varying_features
from versebase.report import figures
from versebase.report.experiments import experiments, not_trained
from versebase.results.runs import Run
from versebase.results.theses import TOP_AGAINST_OTHERS
from versebase.tables import Column, Estimate, Table

_FEATURES = {
    "discourse_connectives_per_word": "Discourse connectives per word",
    "coreferences_per_chain": "Coreferences per chain",
    "connectives_per_word": "All connectives per word",
}
_SONGS = """
    select song_id, label = 'top' as is_top, artist_id, group_id from marts.training_popularity
"""


def _effect(songs: pd.DataFrame, feature: str) -> Estimate | None:
    # Imported late: only a corpus with charts needs the statistics behind these.
    from ml.data.folds import protocol_groups
    from ml.statistics.rank_tests import rank_test

    values, is_top = songs[feature].to_numpy(float), songs["is_top"].to_numpy(bool)
    test = rank_test(values, is_top, protocol_groups(songs, "strict"))
    return test and Estimate(test.effect, test.ci_low, test.ci_high)


def _distributions(connection: Connection) -> Iterator[Part]:
    varying = varying_features(connection).index
    features = [name for name in _FEATURES if name in varying]
    if not features:
        return
    songs = read_values(connection, _SONGS, features)
    panels, rows = [], []
    for name in features:
        known = songs.dropna(subset=name)
        top, other = known.loc[known["is_top"], name], known.loc[~known["is_top"], name]
        if len(top) and len(other):
            series = {f"Top ({len(top):,})": top, f"Other ({len(other):,})": other}
            panels.append(figures.ecdf(_FEATURES[name], series))
            medians = (top.median(), other.median())
            rows.append([name, len(top), len(other), *medians, _effect(songs, name)])
    if not rows:
        return
    yield Text("Top songs against the others", "heading")
    yield Figure(
        "Empirical distributions of the three features that Fang (2016, section 5.3) compared, "
        "with the number of songs. The lower curve has the greater values. Each axis ends at the "
        "99th percentile.",
        panels,
    )
    yield Table(
        "Top songs against the others. Cliff's delta runs from −1 to 1, and is positive where top "
        "songs have the greater values; it is left out where too few songs or artists differ. "
        "Its interval allows for the likeness of an artist's songs. "
        "Year and genre are not held constant.",
        [Column("Feature"), *TOP_AGAINST_OTHERS],
        rows,
    )


def popularity(connection: Connection, runs: Sequence[Run]) -> Iterator[Part]:
    labels = set(Selection(label="popularity").labels(connection)["label"])
    if "top" in labels:
        yield Text(
            "A top song reached the head of a chart (its top 10, unless `top_rank` says otherwise) "
            "or is on an undated list. Every other usable song counts as not top."
        )
    yield from experiments(connection, runs)
    if "top" not in labels:
        yield Text(
            "No usable song is a top song. Import a chart with a `rank` column, "
            "or a list of top songs with `versebase import FILE --chart NAME`."
        )
    elif "other" not in labels:
        yield Text("Every usable song is a top song. Import other songs to compare them with.")
    else:
        if not runs:
            yield not_trained("popularity")
        yield from _distributions(connection)
