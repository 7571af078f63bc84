"""The section on genres: the experiment, and the features that tell them apart."""

from collections.abc import Iterator, Mapping, Sequence

import pandas as pd

from lyricsdb.connection import Connection, scalar
from lyricsdb.process.terminal import counted
from versebase.pages.values import read_values, varying_features
from versebase.report import plots
from versebase.report.blocks import BRIEF, Block, Column, Figure, Table, Text
from versebase.report.experiments import experiments, not_trained
from versebase.report.runs import Run

_MOST_GENRES = 12
_FEWEST_SONGS, _MOST_SONGS = 10, 500
_MOST_FEATURES = 15
# Two features whose ranks correlate more than this say the same thing.
_SAME_THING = 0.8
# Ids are hashes, so the lowest are a fair sample, and the same one each time.
_SAMPLE = """
    with largest as (
        select label from marts.training_genres
        group by label having count(*) >= %(fewest)s
        order by count(*) desc, label limit %(genres)s
    ),
    numbered as (
        select song_id, label, row_number() over (partition by label order by song_id) as place
        from marts.training_genres join largest using (label)
    )
    select song_id, label as "the genre" from numbered where place <= %(most)s
"""


def separating_features(
    values: pd.DataFrame, genres: "pd.Series[str]", families: Mapping[str, str]
) -> "pd.Series[float]":
    """Kruskal-Wallis epsilon squared of the best features, without those that repeat a better.

    One from each family, or else counts that all follow length would fill the list.
    """
    # A feature that few songs have, such as one from audio, could not be compared with the rest.
    ranks = values.loc[:, values.notna().mean() >= 0.5].rank()
    centred = ranks - ranks.mean()
    by_genre = centred.groupby(genres)
    shares = ((by_genre.mean() ** 2 * by_genre.count()).sum() / (centred**2).sum()).dropna()
    chosen: list[str] = []
    for name in shares.sort_values(ascending=False, kind="stable").index:
        if len(chosen) == _MOST_FEATURES:
            break
        if families[name] not in map(families.get, chosen) and not any(
            abs(ranks[name].corr(ranks[other])) > _SAME_THING for other in chosen
        ):
            chosen.append(name)
    return shares[chosen]


def _separation(connection: Connection) -> Iterator[Block]:
    features = varying_features(connection)
    if not features:
        return
    limits = {"fewest": _FEWEST_SONGS, "most": _MOST_SONGS, "genres": _MOST_GENRES}
    songs = read_values(connection, _SAMPLE, features, limits)
    genres = songs["the genre"]
    if genres.nunique() < 2:
        yield Text(f"Comparing genres takes two that have {_FEWEST_SONGS} usable songs each.")
        return
    query = "select name, family, depends_on_length from features.catalog"
    catalogue = connection.execute(query).fetchall()
    follows_length = {name: "yes" if follows else "no" for name, _, follows in catalogue}
    shares = separating_features(songs[features], genres, dict(row[:2] for row in catalogue))
    if shares.empty:
        return
    values = songs[shares.index].astype(float)
    z_scores = ((values - values.mean()) / values.std()).groupby(genres).mean().T
    z_scores = z_scores.rename_axis(columns=None)
    basis = (
        f"{counted(len(songs), 'song')}: up to {_MOST_SONGS} from each of "
        f"the {genres.nunique()} largest genres"
    )
    yield Text("Features that separate genres", "heading")
    yield Text(
        f"These are the best of {len(features):,} features, chosen on the very songs shown, so "
        "their separation is flattered, most of all in a small corpus. They describe it, and test "
        "nothing. Each family gives at most one, and a feature that correlates above "
        f"{_SAME_THING} with a better one is left out."
    )
    yield Figure(
        f"Each genre's mean, in standard deviations from the mean of {basis}.",
        [plots.z_scores("Mean z-score", z_scores)],
    )
    means = values.groupby(genres).mean().T
    yield Table(
        "The features that separate genres. Separation is the share of the variance in ranks that "
        f"genre explains (Kruskal-Wallis epsilon squared), on {basis}.",
        [
            *(Column("Feature"), Column("Separation", ".2f"), Column("Moves with length")),
            *(Column(str(genre), BRIEF, "Mean") for genre in means.columns),
        ],
        [
            [name, share, follows_length[name], *means.loc[str(name)]]
            for name, share in shares.items()
        ],
    )


def genres(connection: Connection, runs: Sequence[Run]) -> Iterator[Block]:
    yield from experiments(connection, runs, "Genre")
    if not scalar(connection, "select exists (select from marts.training_genres)"):
        yield Text(
            "No usable song has a single genre. Import a file with a `genre` column, "
            "name a file's genre with `versebase import FILE --genre NAME`, "
            "or run `versebase crawl`."
        )
        return
    if not runs:
        yield not_trained("genre")
    yield from _separation(connection)
