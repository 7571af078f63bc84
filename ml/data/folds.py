"""Dividing songs into folds. Each splitter also serves scikit-learn's `cross_val_score`."""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from sklearn.model_selection import PredefinedSplit, StratifiedGroupKFold, StratifiedKFold

from ml.arrays import Array

_LONGEST_CHAIN_SHARE = 0.02
_LONGEST_CHAIN_SONGS = 30


class Draw(NamedTuple):
    """The songs of one cross-validation, as rows of its corpus, with the label and fold of each."""

    target: str
    protocol: str
    repeat: int
    rows: Array
    labels: Array
    folds: Array

    @property
    def name(self) -> tuple[str, str, int]:
        return self.target, self.protocol, self.repeat

    @property
    def fold_numbers(self) -> list[int]:
        return list(map(int, np.unique(self.folds)))


def strict_groups(songs: pd.DataFrame) -> Array:
    """A number shared by songs that an artist or near-identical lyrics tie, however indirectly."""
    artists, artist_ids = pd.factorize(songs["artist_id"])
    texts, text_ids = pd.factorize(songs["group_id"])
    size = len(artist_ids) + len(text_ids)
    ties = sparse.coo_array((np.ones(len(songs)), (artists, len(artist_ids) + texts)), (size, size))
    groups: Array = connected_components(ties, directed=False)[1][artists]
    return groups


def chaining_covers(songs: pd.DataFrame) -> Array:
    """Marks covers that chain so many artists together that one fold would have to take them all.

    Standards can tie most of jazz into one group. One artist's version of each is left unmarked.
    """
    frame = songs[["artist_id", "group_id"]].assign(chain=strict_groups(songs))
    by_artist = frame.groupby("artist_id")["chain"].transform("size").groupby(frame["chain"])
    chained = by_artist.transform("size") - by_artist.transform("max")
    too_long = chained > max(_LONGEST_CHAIN_SONGS, _LONGEST_CHAIN_SHARE * len(songs))
    first_artist = frame.groupby("group_id")["artist_id"].transform("first")
    return np.asarray(too_long & (frame["artist_id"] != first_artist))


def protocol_groups(songs: pd.DataFrame, protocol: str) -> Array:
    """What a protocol keeps within one fold. Under `thesis` each song stands alone."""
    return strict_groups(songs) if protocol == "strict" else np.arange(len(songs))


@dataclass(frozen=True)
class Splitter(ABC):
    """With few songs or groups some folds stay empty, and those are no splits."""

    n_splits: int = 5
    random_state: int | np.random.Generator = 0

    @abstractmethod
    def folds(self, y: Array, groups: Array) -> Array:
        """Each song's fold, from 0."""

    def split(self, X: Any, y: Any = None, groups: Any = None) -> Iterator[tuple[Array, Array]]:
        """The training and test rows of each fold. With no `groups`, each song stands alone."""
        size = np.shape(X)[0]
        y = np.zeros(size) if y is None else np.asarray(y)
        groups = np.arange(size) if groups is None else np.unique(groups, return_inverse=True)[1]
        yield from PredefinedSplit(self.folds(y, groups)).split()

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        return self.n_splits if X is None else len(list(self.split(X, y, groups)))


class StratifiedFolds(Splitter):
    """A group stays whole, and each class is spread evenly.

    There must be `n_splits` groups, and some class must have as many songs.
    """

    def folds(self, y: Array, groups: Array) -> Array:
        is_grouped = len(np.unique(groups)) < len(groups)
        kind = StratifiedGroupKFold if is_grouped else StratifiedKFold
        splitter = kind(self.n_splits, shuffle=True, random_state=self.random_state)
        folds = np.empty(len(y), np.int16)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The least populated class")  # some folds lack it
            parts = splitter.split(y, y, groups if is_grouped else None)
            for fold, (_, tested) in enumerate(parts):
                folds[tested] = fold
        return folds


class GroupFolds(Splitter):
    """Folds of about one size, whatever the labels: the largest group goes to the emptiest."""

    def folds(self, y: Array | None, groups: Array) -> Array:
        _, members, sizes = np.unique(groups, return_inverse=True, return_counts=True)
        shuffled = np.random.default_rng(self.random_state).permutation(len(sizes))
        fold_of_group = np.empty(len(sizes), np.int16)
        filled = [0] * self.n_splits
        for group in shuffled[np.argsort(-sizes[shuffled], kind="stable")]:
            emptiest = filled.index(min(filled))
            fold_of_group[group] = emptiest
            filled[emptiest] += sizes[group]
        return fold_of_group[members]


class GroupFoldsByClass(Splitter):
    """The groups of each class are spread over the folds, the rarest class first."""

    def folds(self, y: Array, groups: Array) -> Array:
        spread = GroupFolds(self.n_splits, self.random_state)
        fold_of_group = np.full(groups.max() + 1, -1, np.int16)
        classes, sizes = np.unique(y, return_counts=True)
        for label in classes[np.argsort(sizes, kind="stable")]:
            unplaced = groups[(y == label) & (fold_of_group[groups] < 0)]
            fold_of_group[unplaced] = spread.folds(None, unplaced)
        return np.asarray(fold_of_group[groups])


class DealtFolds(Splitter):
    """Weka's, which know no groups: shuffled, sorted by class, and dealt out like cards."""

    def folds(self, y: Array, groups: Array | None = None) -> Array:
        shuffled = np.random.default_rng(self.random_state).permutation(len(y))
        folds = np.empty(len(y), np.int16)
        folds[shuffled[np.argsort(y[shuffled], kind="stable")]] = np.arange(len(y)) % self.n_splits
        return folds
