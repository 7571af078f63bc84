"""The section on genres: the experiment, and the features that tell them apart."""

from collections.abc import Iterator, Sequence

from lyricsdb.connection import Connection
from lyricsdb.process.terminal import counted
from ml.data.selection import has_label
from ml.statistics.separation import mean_z_scores, separating_features
from ml.statistics.traits import SAME_THING
from versebase.pages import Figure, Part, Text
from versebase.pages.values import read_values, varying_features
from versebase.report import figures
from versebase.report.experiments import experiments, not_trained
from versebase.results.runs import Run
from versebase.tables import BRIEF, Column, Table

_MOST_GENRES = 12
_FEWEST_SONGS, _MOST_SONGS = 10, 500
_MOST_FEATURES = 15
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


def _separation(connection: Connection) -> Iterator[Part]:
    features = varying_features(connection)
    if features.empty:
        return
    limits = {"fewest": _FEWEST_SONGS, "most": _MOST_SONGS, "genres": _MOST_GENRES}
    songs = read_values(connection, _SAMPLE, features.index, limits)
    genres = songs["the genre"]
    if genres.nunique() < 2:
        yield Text(f"Comparing genres takes two that have {_FEWEST_SONGS} usable songs each.")
        return
    families = dict(zip(features.index, features["family"], strict=True))
    shares = separating_features(songs[features.index], genres, families, _MOST_FEATURES)
    if shares.empty:
        return
    values = songs[shares.index].astype(float)
    z_scores = mean_z_scores(values, genres).T.rename_axis(columns=None)
    basis = (
        f"{counted(len(songs), 'song')}: up to {_MOST_SONGS} from each of "
        f"the {genres.nunique()} largest genres"
    )
    yield Text("Features that separate genres", "heading")
    yield Text(
        f"These are the best of {len(features):,} features, chosen on the very songs shown, so "
        "their separation is flattered, most of all in a small corpus. They describe it, and test "
        "nothing. Each family gives at most one, and a feature that correlates above "
        f"{SAME_THING} with a better one is left out."
    )
    yield Figure(
        f"Each genre's mean, in standard deviations from the mean of {basis}.",
        [figures.z_scores("Mean z-score", z_scores)],
    )
    means = values.groupby(genres).mean().T
    follows_length = features["depends_on_length"].map({True: "yes", False: "no"})
    yield Table(
        "The features that separate genres. Separation is the share of the variance in ranks that "
        f"genre explains (Kruskal-Wallis epsilon squared), on {basis}.",
        [
            Column("Feature"),
            Column("Separation", ".2f"),
            Column("Moves with length"),
            *(Column(str(genre), BRIEF, "Mean") for genre in means.columns),
        ],
        [[name, shares[name], follows_length[name], *means.loc[name]] for name in shares.index],
    )


def genres(connection: Connection, runs: Sequence[Run]) -> Iterator[Part]:
    yield from experiments(connection, runs)
    if not has_label(connection, "genre"):
        yield Text(
            "No usable song has a single genre. Import a file with a `genre` column, "
            "name a file's genre with `versebase import FILE --genre NAME`, "
            "or run `versebase crawl`."
        )
        return
    if not runs:
        yield not_trained("genre")
    yield from _separation(connection)
