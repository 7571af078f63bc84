"""Fang's classification tasks, and their balanced samples (4.3.5, 4.6)."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from lyricsdb.connection import scalar
from ml.arrays import Array
from ml.data.corpus import Corpus
from ml.data.folds import DealtFolds, Draw, GroupFoldsByClass
from ml.data.labels import is_quantity
from ml.data.loading import Loader, TooLittleData
from ml.data.options import Options
from ml.data.selection import VIEWS
from ml.names import ALL

_MULTI_GENRES = VIEWS["multi-genre"]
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


def _genre_labels(loader: Loader) -> pd.DataFrame:
    options = loader.options
    if options.plan.multi_genre and options.task == "genre" and not options.selection.label_query:
        labels = loader.labels(label=_MULTI_GENRES)
        if len(labels):
            return labels
    labels = loader.required_labels() if options.plan.multi_genre else loader.single_labels()
    if is_quantity(labels):
        raise TooLittleData(
            f"{options.task} is a quantity, and {options.preset} needs classes.\n"
            "Group its values with --labels, or leave out --preset."
        )
    return labels


def _period_labels(loader: Loader) -> tuple[pd.DataFrame, list[str]]:
    """And the periods' names. They are those of --periods, of the dbt var, or of the thesis."""
    options, periods = loader.options, loader.options.selection.periods
    loader.required_labels()  # says so if no song has a year
    has_no_var = "select exists (select from marts.training_periods where is_decade)"
    if not periods and scalar(loader.connection, has_no_var):
        periods = _PERIODS
    labels = loader.labels(label=VIEWS["period"], periods=periods)
    names = [f"{first}-{last}" for first, last in periods] or sorted(set(labels["label"]))
    if len(names) < 2:
        raise TooLittleData(
            "Fewer than two periods of the dbt var `periods` have songs.\nGive --periods."
        )
    chosen = [name.casefold() for name in options.genre or _GENRES]
    if ALL not in chosen:
        genres = loader.labels(label=_MULTI_GENRES)
        of_genre = genres["song_id"][genres["label"].map(str.casefold).isin(chosen)]
        absent = sorted(set(chosen).difference(genres["label"].map(str.casefold)))
        if of_genre.empty or (options.genre and absent):
            known = ", ".join([ALL, *genres["label"].value_counts().index[:20]])
            raise TooLittleData(
                f"No usable song is {' or '.join(absent)}.\nChoose a --genre from {known}."
            )
        labels = labels[labels["song_id"].isin(of_genre)]
    return labels.sort_values(["label", "song_id"]), names


def _shortfall(task: Task, corpus: Corpus, options: Options) -> str | None:
    artists_needed = _FEWEST_ARTISTS if "strict" in options.protocols else 1
    for label, name in enumerate(task.classes):
        artists = corpus.songs["artist_id"][task.labels == label]
        if len(artists) < _FEWEST_SONGS or artists.nunique() < artists_needed:
            return (
                f"{name or 'the rest'} has {len(artists):,} songs by {artists.nunique():,} artists,"
                f" and a class needs {_FEWEST_SONGS} by {artists_needed}"
            )
    return None


def load_tasks(loader: Loader) -> tuple[Corpus, list[Task], str]:
    """The songs, the tasks that they can support, and a digest of both."""
    options, by_genre = loader.options, loader.options.plan.task == "genre"
    labels, periods = (_genre_labels(loader), []) if by_genre else _period_labels(loader)
    corpus = loader.labelled_corpus(labels)

    def marks(name: str) -> Array:
        marked = corpus.songs["song_id"].isin(labels["song_id"][labels["label"] == name])
        return options.shuffled_if_asked(marked.to_numpy(np.int8))

    if by_genre:
        wanted = [Task(name, [None, name], marks(name)) for name in sorted(set(labels["label"]))]
    else:
        wanted = [Task(ALL, [*periods], np.argmax([marks(name) for name in periods], axis=0))]
    tasks, reason = [], "every song has several labels"
    for task in wanted:
        if shortfall := _shortfall(task, corpus, options):
            loader.skips.append((task.target, reason := shortfall))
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


def draw_sample(
    task: Task, groups: Array | None, fold_count: int, repeat: int, seed: int
) -> Draw | None:
    """One repeat's under-sampled songs; None if too few folds have every class.

    With `groups`, the folds come first and each is under-sampled. Uneven folds would teach an SVM
    that knows little to pick the class that the test fold has less of.
    """
    generator = np.random.default_rng(seed)
    if groups is None:
        rows = _balanced(np.arange(len(task.labels)), task, generator)
        labels = task.labels[rows]
        folds = DealtFolds(fold_count, generator).folds(labels)
        return Draw(task.target, "thesis", repeat, rows, labels, folds)
    folds = GroupFoldsByClass(fold_count, seed).folds(task.labels, groups)
    in_folds = (np.flatnonzero(folds == fold) for fold in range(fold_count))
    rows = np.concatenate([_balanced(songs, task, generator) for songs in in_folds])
    draw = Draw(task.target, "strict", repeat, rows, task.labels[rows], folds[rows])
    return draw if len(draw.fold_numbers) >= min(_FEWEST_FOLDS, fold_count) else None
