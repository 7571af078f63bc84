"""Choosing the songs of an experiment with one label a song, and saying what was left out."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from etl.versions import installed_versions
from lyricsdb.connection import Connection, scalar
from lyricsdb.freshness import current_marts
from ml.arrays import Array
from ml.data.corpus import Corpus, lacking_families, load_corpus, sample_songs
from ml.data.labels import is_quantity
from ml.errors import TooLittleData
from ml.experiments.plain import picks_own_models
from ml.folds import chaining_covers, protocol_groups, seed_for
from ml.labels import load_labels
from ml.model.inputs import AUDIO_FAMILIES
from ml.options import Options

_FEWEST_A_CLASS = 10
_FEWEST_FOR_A_QUANTITY = 30
_MOST_CLASSES = 50
_MISSING = {
    "genre": "No usable song has a single genre.\nImport a file with a genre column, or crawl.",
    "year": "No usable song has a year.\nImport a file with a year column, or crawl.",
    "popularity": "No usable song has a chart rank.\nImport a chart or a list of top songs.",
    "playlist": "No usable song is in a playlist.\nImport a playlist, and crawl for its lyrics.",
}

Skips = list[tuple[str, str]]


@dataclass(frozen=True)
class Labelled:
    """`labels` holds each song's place in `classes`, or its quantity if there are none."""

    corpus: Corpus
    labels: Array
    classes: list[str]
    digest: str
    skips: Skips


def required_labels(connection: Connection, options: Options) -> pd.DataFrame:
    labels = load_labels(connection, options)
    if labels.empty:
        if options.task in _MISSING and not (options.where or options.labels):
            raise TooLittleData(_MISSING[options.task])
        raise TooLittleData(
            f"None of the chosen usable songs has a {options.task}.\nCheck --where and --labels."
        )
    return labels


def without_chains(corpus: Corpus, skips: Skips) -> Corpus:
    covers = chaining_covers(corpus.songs)
    if not covers.any():
        return corpus
    skips.append((f"{covers.sum():,} covers", "they would tie too many artists into one fold"))
    return corpus.take(np.flatnonzero(~covers))


def without_label_sources(corpus: Corpus, options: Options, skips: Skips) -> Corpus:
    """Blanks the families of the features that the label is, or that its query names.

    A model that may read valence scores very well at telling valence. Whole families go, because
    their features follow from one another.
    """
    words = {options.task.lower(), *re.findall(r"\w+", (options.labels or "").lower())}
    named = corpus.catalog[corpus.catalog["name"].isin(words)]
    if named.empty:
        return corpus
    families = set(named["family"])
    if families.intersection(AUDIO_FAMILIES):
        families.update(AUDIO_FAMILIES)
    reason = f"the label comes from {', '.join(named['name'])}"
    skips += [(f"the {family} features", reason) for family in sorted(families)]
    blanked = corpus.catalog["family"].isin(families).to_numpy()
    return replace(corpus, values=np.where(blanked, np.float32("nan"), corpus.values))


def without_lacking_families(corpus: Corpus, skips: Skips) -> Corpus:
    """`predict` computes a song's features, so a saved model reads only those that run here."""
    lacking = lacking_families(corpus.versions, installed_versions())
    skips += [(f"the {name} features", "they cannot be computed here") for name in lacking]
    return corpus.without(lacking) if lacking else corpus


def single_labels(connection: Connection, options: Options, skips: Skips) -> pd.DataFrame:
    """One label for each song. Several numbers are averaged, and several classes are none."""
    labels = required_labels(connection, options)
    if is_quantity(labels):
        return labels.groupby("song_id")[["label"]].mean().reset_index()
    torn = labels["song_id"].duplicated(keep=False)
    count = labels["song_id"][torn].nunique()
    if options.task == "genre" and not options.labels:
        count = scalar(
            connection,
            "select count(*) from marts.songs "
            "where genre is null and genres <> '{}' and song_id = any(%s::bigint[])",
            [options.selection.song_ids(connection)],
        )
    if count:
        skips.append((f"{count:,} songs", f"each has more than one {options.task}"))
    return labels[~torn]


def labelled_corpus(
    connection: Connection, labels: pd.DataFrame, options: Options, skips: Skips
) -> Corpus:
    """The labelled songs that every protocol can use, with the features that models may read."""
    song_ids = sample_songs(labels["song_id"], options.max_songs)
    if beyond := labels["song_id"].nunique() - len(song_ids):
        skips.append((f"{beyond:,} songs", "beyond --max-songs"))
    corpus = load_corpus(connection, song_ids, embeddings=options.embeddings)
    if len(corpus) and "strict" in options.protocols:
        corpus = without_chains(corpus, skips)
    return without_label_sources(corpus, options, skips)


def _testable_classes(labels: Array, groups: Array, folds: int, skips: Skips) -> list[str]:
    sizes = pd.Series(groups).groupby(labels).agg(["size", "nunique"])
    fewest = max(_FEWEST_A_CLASS, folds)
    kept: list[str] = []
    for name, songs, artists in sizes.sort_values(
        "size", ascending=False, kind="stable"
    ).itertuples():
        if songs < fewest:
            skips.append((name, f"a class needs {fewest} songs"))
        elif artists < folds:
            skips.append((name, f"a class needs {folds} artists for folds by artist"))
        elif len(kept) == _MOST_CLASSES:
            skips.append((name, f"only the {_MOST_CLASSES} largest classes are kept"))
        else:
            kept.append(name)
    return sorted(kept)


def load_labelled(connection: Connection, options: Options, folds: int) -> Labelled:
    """The same songs serve every protocol, so that their scores can be compared."""
    skips: Skips = []
    with current_marts(connection, installed_versions()):
        frame = single_labels(connection, options, skips)
        corpus = labelled_corpus(connection, frame, options, skips)
    if not picks_own_models(options):
        corpus = without_lacking_families(corpus, skips)
    if not len(corpus):
        raise TooLittleData(f"Every song has more than one {options.task}.\nGive each song one.")
    strict = "strict" in options.protocols
    frame = frame[frame["song_id"].isin(corpus.songs["song_id"])]
    labels = frame["label"].to_numpy()
    if options.shuffle_labels:
        labels = np.random.default_rng(seed_for(options.seed, "shuffle")).permutation(labels)
    groups = protocol_groups(corpus.songs, "strict" if strict else "thesis")
    artists = f" by {folds} artists" if strict else ""
    advice = "Import more songs" + (", or use random folds: --protocol thesis." if strict else ".")
    digest = corpus.digest(frame)
    if is_quantity(frame):
        fewest = max(_FEWEST_FOR_A_QUANTITY, 2 * folds)
        if len(labels) < fewest or len(set(groups)) < folds or len(set(labels)) < 3:
            raise TooLittleData(
                f"Too few songs to learn {options.task}: it takes {fewest} songs{artists}, with 3 "
                f"different values. There are {len(labels):,} songs by "
                f"{corpus.songs['artist_id'].nunique():,} artists, with {len(set(labels))}.\n"
                + advice
            )
        return Labelled(corpus, labels.astype(float), [], digest, skips)
    classes = _testable_classes(labels, groups, folds, skips)
    if len(classes) < 2:
        raise TooLittleData(
            f"Too few songs to learn {options.task}: it takes two classes that each have "
            f"{max(_FEWEST_A_CLASS, folds)} songs{artists}. Of the {len(set(labels)):,} here, "
            f"{f'only {classes[0]} does' if classes else 'none does'}.\n{advice}"
        )
    numbers = pd.Index(classes).get_indexer(pd.Index(labels))
    kept = np.flatnonzero(numbers >= 0)
    return Labelled(corpus.take(kept), numbers[kept], classes, digest, skips)
