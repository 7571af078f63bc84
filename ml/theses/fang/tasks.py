"""Fang's classification tasks, and their balanced samples (4.3.5, 4.6)."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from etl.versions import installed_versions
from lyricsdb.connection import Connection
from lyricsdb.freshness import current_marts
from ml.arrays import Array
from ml.data.corpus import Corpus
from ml.data.labels import is_quantity
from ml.errors import TooLittleData
from ml.experiments.songs import Skips, labelled_corpus, required_labels, single_labels
from ml.folds import random_folds, seed_for
from ml.labels import ALL, load_labels
from ml.theses.jobs import dealt_folds
from ml.theses.presets import PresetOptions

_MULTI_GENRES = "multi-genre"
_PERIODS = ((1969, 1971), (1989, 1991), (2009, 2011))
# The thesis's Pop/Rock, which some corpora have as two genres.
_GENRES = ("pop/rock", "pop", "rock")
_FEWEST_SONGS = 10
_FEWEST_ARTISTS = 5
_FEWEST_FOLDS = 3


@dataclass(frozen=True)
class Task:
    """A genre against the rest, or `all` periods against each other."""

    target: str
    # The name of each label; None for the rest.
    classes: list[str | None]
    labels: Array

    @property
    def named(self) -> list[int]:
        return [label for label, name in enumerate(self.classes) if name is not None]


@dataclass(frozen=True)
class Sample:
    rows: Array
    folds: Array


def _genre_labels(connection: Connection, options: PresetOptions, skips: Skips) -> pd.DataFrame:
    if options.plan.multi_genre and options.task == "genre" and not options.labels:
        labels = load_labels(connection, options, _MULTI_GENRES)
        if len(labels):
            return labels
    if options.plan.multi_genre:
        labels = required_labels(connection, options)
    else:
        labels = single_labels(connection, options, skips)
    if is_quantity(labels):
        raise TooLittleData(
            f"{options.task} is a quantity, and {options.preset} needs classes.\n"
            "Group its values with --labels, or leave out --preset."
        )
    return labels


def _period_labels(connection: Connection, options: PresetOptions) -> pd.DataFrame:
    years = required_labels(connection, options)
    chosen = [name.casefold() for name in options.genre or _GENRES]
    if ALL not in chosen:
        genres = load_labels(connection, options, _MULTI_GENRES)
        of_genre = genres["song_id"][genres["label"].map(str.casefold).isin(chosen)]
        absent = sorted(set(chosen).difference(genres["label"].map(str.casefold)))
        if of_genre.empty or (options.genre and absent):
            known = ", ".join([ALL, *genres["label"].value_counts().index[:20]])
            raise TooLittleData(
                f"No usable song is {' or '.join(absent)}.\nChoose a --genre from {known}."
            )
        years = years[years["song_id"].isin(of_genre)]
    return pd.concat(
        years[years["label"].between(first, last)].assign(label=f"{first}-{last}")
        for first, last in options.periods or _PERIODS
    )


def _shortfall(task: Task, corpus: Corpus, options: PresetOptions) -> str | None:
    artists_needed = _FEWEST_ARTISTS if "strict" in options.protocols else 1
    for label, name in enumerate(task.classes):
        artists = corpus.songs["artist_id"][task.labels == label]
        if len(artists) < _FEWEST_SONGS or artists.nunique() < artists_needed:
            return (
                f"{name or 'the rest'} has {len(artists):,} songs by {artists.nunique():,} artists,"
                f" and a class needs {_FEWEST_SONGS} by {artists_needed}"
            )
    return None


def _tasks(labels: pd.DataFrame, corpus: Corpus, options: PresetOptions) -> list[Task]:
    def marks(name: str) -> Array:
        marked = corpus.songs["song_id"].isin(labels["song_id"][labels["label"] == name])
        return marked.to_numpy(np.int8)

    if options.plan.task == "genre":
        return [Task(name, [None, name], marks(name)) for name in sorted(set(labels["label"]))]
    names = [f"{first}-{last}" for first, last in options.periods or _PERIODS]
    return [Task(ALL, [*names], np.argmax([marks(name) for name in names], axis=0))]


def load_tasks(
    connection: Connection, options: PresetOptions, skips: Skips
) -> tuple[Corpus, list[Task], str]:
    """The songs, the tasks that they can support, and a digest of both."""
    by_genre = options.plan.task == "genre"
    with current_marts(connection, installed_versions()):
        if by_genre:
            labels = _genre_labels(connection, options, skips)
        else:
            labels = _period_labels(connection, options)
        corpus = labelled_corpus(connection, labels, options, skips)
    order = np.arange(len(corpus))
    if options.shuffle_labels:
        np.random.default_rng(seed_for(options.seed, "shuffle")).shuffle(order)
    tasks, reason = [], "every song has several labels"
    for task in _tasks(labels, corpus, options):
        task = replace(task, labels=task.labels[order])
        if shortfall := _shortfall(task, corpus, options):
            skips.append((task.target, reason := shortfall))
        else:
            tasks.append(task)
    if not tasks:
        advice = "Import more songs." if by_genre else "Widen --periods, or use --genre all."
        raise TooLittleData(f"Too few songs for {options.preset}: {reason}.\n{advice}")
    return corpus, tasks, corpus.digest(labels)


def _balanced(rows: Array, task: Task, generator: np.random.Generator) -> Array:
    classes = [rows[task.labels[rows] == label] for label in range(len(task.classes))]
    size = min(map(len, classes))
    return np.concatenate([generator.choice(songs, size, replace=False) for songs in classes])


def _group_folds(labels: Array, groups: Array, count: int, seed: int) -> Array:
    """The groups of each class are spread over the folds, the rarest class first."""
    fold_of_group = np.full(groups.max() + 1, -1, np.int16)
    for label in np.argsort(np.bincount(labels), kind="stable"):
        unplaced = groups[(labels == label) & (fold_of_group[groups] < 0)]
        fold_of_group[unplaced] = random_folds(unplaced, count, seed)
    return np.asarray(fold_of_group[groups])


def draw_sample(task: Task, groups: Array | None, fold_count: int, seed: int) -> Sample | None:
    """One repeat's under-sampled songs; None if too few folds have every class.

    With `groups`, the folds come first and each is under-sampled. Uneven folds would teach an SVM
    that knows little to pick the class that the test fold has less of.
    """
    generator = np.random.default_rng(seed)
    if groups is None:
        rows = _balanced(np.arange(len(task.labels)), task, generator)
        return Sample(rows, dealt_folds(task.labels[rows], fold_count, generator))
    folds = _group_folds(task.labels, groups, fold_count, seed)
    in_folds = (np.flatnonzero(folds == fold) for fold in range(fold_count))
    rows = np.concatenate([_balanced(songs, task, generator) for songs in in_folds])
    divided = len(np.unique(folds[rows])) >= min(_FEWEST_FOLDS, fold_count)
    return Sample(rows, folds[rows]) if divided else None
