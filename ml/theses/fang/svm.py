"""Fang's RBF SVM (4.3.3) on the 14 feature sets (4.5), whose n-grams depend on the classes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer
from sklearn.svm import SVC

from ml.arrays import Array, Matrix
from ml.theses.columns import (
    TERMS,
    Scale,
    rbf_gamma,
    set_members,
    squared_distances,
    summed_over_sets,
)

_BASELINE = ("VOCAB", "POS", "LEN", "OR", "STRUC")
_DISCOURSE = ("DR", "TT", "ED", "CI", "EG")
_VOCABULARY_RATIOS = ("unique_token_ratio", "uncommon_word_ratio", "slang_word_ratio")
_NGRAMS_OF_A_LENGTH = 100
# Ten blocks of distances between this many songs take 360 MB. Past it, LibSVM computes its own.
_MOST_SONGS_FOR_SHARING = 3_000


def fang_members(catalog: pd.DataFrame, sets: Sequence[str]) -> Array:
    """The slang ratio is left out where its lexicon is absent."""
    known = set(catalog["name"])
    vocabulary = (TERMS, *(name for name in _VOCABULARY_RATIOS if name in known))
    baseline = (*vocabulary, *_BASELINE[1:])
    unions = {"VOCAB": vocabulary, "TF": baseline, "DF": _DISCOURSE, "ALL": baseline + _DISCOURSE}
    return set_members(catalog, sets, unions)


def count_ngrams(texts: Iterable[str]) -> list[Matrix]:
    """Counts of words, pairs and triples, with scikit-learn's tokens as in the thesis."""
    split = HashingVectorizer().build_analyzer()
    songs = [split(text) for text in texts]
    matrices = []
    for length in (1, 2, 3):
        counts = HashingVectorizer(
            analyzer=lambda words, length=length: map(
                " ".join, zip(*(words[start:] for start in range(length)), strict=False)
            ),
            n_features=2**31 - 1,
            norm=None,
            alternate_sign=False,
            dtype=np.float32,
        ).transform(songs)
        used, columns = np.unique(counts.indices, return_inverse=True)
        parts = (counts.data, columns.astype(np.int32), counts.indptr)
        matrices.append(sparse.csr_array(parts, (len(songs), max(len(used), 1))))
    return matrices


@dataclass(frozen=True)
class ValuesAndNgrams:
    values: Array
    # Empty if no set reads them.
    ngrams: list[Matrix]
    labels: Array

    def take(self, rows: Array) -> ValuesAndNgrams:
        ngrams = [part[rows] for part in self.ngrams]
        return ValuesAndNgrams(self.values[rows], ngrams, self.labels[rows])

    def columns(self, vocabulary: list[Array]) -> Array:
        pairs = zip(self.ngrams, vocabulary, strict=True)
        counts = [part[:, chosen].toarray() for part, chosen in pairs]
        return np.hstack([self.values, *counts], dtype=float)


def top_ngrams(counts: Matrix, labels: Array, classes: Sequence[int]) -> Array:
    """The n-grams with the most tf-idf in each of these classes, taken from the classes in turn."""
    weights = TfidfTransformer().fit_transform(counts)
    rankings = []
    for label in classes:
        totals = np.asarray(weights[labels == label].sum(axis=0)).ravel()
        used = np.flatnonzero(totals)
        best = used[np.argsort(-totals[used], kind="stable")[:_NGRAMS_OF_A_LENGTH]]
        rankings += list(enumerate(best.tolist()))
    in_turn = dict.fromkeys(column for _, column in sorted(rankings))
    return np.array(list(in_turn)[:_NGRAMS_OF_A_LENGTH], int)


@dataclass(frozen=True)
class Encoding:
    vocabulary: list[Array]
    scale: Scale

    @classmethod
    def fit(cls, songs: ValuesAndNgrams, classes: Sequence[int]) -> Encoding:
        vocabulary = [top_ngrams(counts, songs.labels, classes) for counts in songs.ngrams]
        return cls(vocabulary, Scale.fit(songs.columns(vocabulary)))


def _distances(columns: Array) -> Array:
    """In single precision, like LibSVM's own kernel values."""
    return squared_distances(columns @ columns.T).astype(np.float32)


def predictions(
    columns: Array, members: Array, labels: Array, tests: list[Array]
) -> Iterator[Array]:
    """For each set, the class of each song that `tests` marks, from an SVM fitted on the others."""
    shares = len(columns) <= _MOST_SONGS_FOR_SHARING
    distances = summed_over_sets(columns, members, _distances)
    for usable in members:
        kernel = np.exp(-rbf_gamma(usable) * next(distances)) if shares else None
        predicted = np.zeros(len(labels), np.int8)
        for tested in tests:
            if kernel is not None:
                model, inputs = SVC(kernel="precomputed"), kernel.compress(~tested, axis=1)
            else:
                model = SVC(gamma=rbf_gamma(usable))
                inputs = columns[:, usable] if usable.any() else np.zeros((len(labels), 1))
            predicted[tested] = model.fit(inputs[~tested], labels[~tested]).predict(inputs[tested])
        yield predicted
