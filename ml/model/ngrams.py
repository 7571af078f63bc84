"""Word and character n-grams: counted once for a run, and weighted anew in each training fold."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import count

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from lyricsdb.hashing import hash_id
from ml.arrays import Array, Matrix

_WORD = re.compile(r"'?\w+(?:'\w+)*'?")
_LONGEST_SPELLED_WORD = 30
_CHARACTER_LENGTHS = (3, 4)
_PAIR_MULTIPLIER = 1_000_003
_FEWEST_SONGS = 2
_LARGEST_VOCABULARY = 200_000
_SONGS_AT_ONCE = 5_000


@dataclass(frozen=True)
class Terms:
    """Terms go by their hashes, so that a saved model needs no text to find them again."""

    words: list[str]
    # The hash of each column of `counts`: first the words, then pairs of words.
    keys: Array
    counts: Matrix
    character_keys: Array
    # How often each column of `counts` holds each character n-gram. Pairs hold none.
    spelling: Matrix

    def take(self, rows: Array) -> Terms:
        return replace(self, counts=self.counts[rows])


def _hashes(terms: Iterable[str]) -> Array:
    return np.fromiter(map(hash_id, terms), np.int64)


def _count_rows(rows: Iterable[Array]) -> tuple[Array, Matrix]:
    """The distinct codes of all rows, in order, and a matrix of how often each row has each."""
    counted = [np.unique(row, return_counts=True) for row in rows]
    codes, columns = np.unique(np.concatenate([row[0] for row in counted]), return_inverse=True)
    counts = np.concatenate([row[1] for row in counted], dtype=np.float32)
    starts = np.cumsum([0, *(len(row[0]) for row in counted)], dtype=np.int32)
    shape = (len(counted), len(codes))
    return codes, sparse.csr_array((counts, columns.astype(np.int32), starts), shape)


def _spell(word: str) -> Array:
    padded = f" {word[:_LONGEST_SPELLED_WORD]} "
    return _hashes(
        padded[start : start + length]
        for length in _CHARACTER_LENGTHS
        for start in range(len(padded) - length + 1)
    )


def count_terms(texts: Iterable[str]) -> Terms:
    numbers: dict[str, int] = defaultdict(count().__next__)
    numbers[""]  # keeps the matrices whole when no text has a word
    songs = [
        np.fromiter(
            map(numbers.__getitem__, _WORD.findall(text.lower().replace("’", "'"))), np.int32
        )
        for text in texts
    ]
    word_keys = _hashes(numbers)
    used, word_counts = _count_rows(songs)
    pair_keys, pair_counts = _count_rows(
        word_keys[song[:-1]] * _PAIR_MULTIPLIER + word_keys[song[1:]] for song in songs
    )
    spelled = list(numbers)
    words = [spelled[number] for number in used]
    character_keys, spelling = _count_rows(map(_spell, [*words, ""]))
    counts = sparse.hstack([word_counts, pair_counts], format="csr")
    spelling.resize(counts.shape[1], len(character_keys))
    return Terms(
        words, np.concatenate([word_keys[used], pair_keys]), counts, character_keys, spelling
    )


def _in_parts(counts: Matrix) -> Iterator[Matrix]:
    for start in range(0, counts.shape[0], _SONGS_AT_ONCE):
        yield counts[start : start + _SONGS_AT_ONCE]


@dataclass(frozen=True)
class TfIdf:
    """Sublinear tf-idf over the terms of the training songs, scaled to unit length."""

    of_characters: bool
    keys: Array
    idf: Array

    @classmethod
    def fit(cls, terms: Terms, *, of_characters: bool = False, pairs: bool = True) -> TfIdf:
        keys = terms.character_keys if of_characters else terms.keys
        songs = np.zeros(len(keys), np.int64)
        for part in _in_parts(terms.counts):
            columns = (part @ terms.spelling if of_characters else part).indices
            songs += np.bincount(columns, minlength=len(keys))
        if not pairs:
            songs[len(terms.words) :] = 0
        common = np.flatnonzero(songs >= _FEWEST_SONGS)
        # Commonest first, which also keeps the busiest weights together in the processor's cache.
        kept = common[np.lexsort((keys[common], -songs[common]))[:_LARGEST_VOCABULARY]]
        idf = 1 + np.log((1 + terms.counts.shape[0]) / (1 + songs[kept]))
        return cls(of_characters, keys[kept], idf.astype(np.float32))

    def selection(self, terms: Terms) -> Matrix:
        """Turns counts of `terms` into counts of this vocabulary. A spare column is never used."""
        keys = terms.character_keys if self.of_characters else terms.keys
        _, theirs, ours = np.intersect1d(keys, self.keys, assume_unique=True, return_indices=True)
        places = (theirs.astype(np.int32), ours.astype(np.int32))
        shape = (len(keys), len(self.keys) + 1)  # so that an empty vocabulary still has a column
        chosen = sparse.csr_array((np.ones(len(ours), np.float32), places), shape)
        return terms.spelling @ chosen if self.of_characters else chosen

    def encode(self, terms: Terms) -> Matrix:
        selection = self.selection(terms)
        parts = []
        for counts in _in_parts(terms.counts):
            part = counts @ selection
            part.data = (1 + np.log(part.data)) * self.idf[part.indices]
            parts.append(normalize(part, copy=False))
        return sparse.vstack(parts, format="csr")
