"""What sets some songs apart: the features and words in which they differ from their corpus.

Among hundreds of features, some will differ by luck. A trait must pass a test that is corrected for
their number, and that counts artists, not songs, so that one album cannot pass for a pattern.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy import special, stats

from ml.arrays import Array, Matrix

# A word of one or two artists is their mark, not their genre's, and would give away their lyrics.
FEWEST_ARTISTS_A_WORD = 3
# Two features whose ranks correlate more than this say the same thing.
SAME_THING = 0.8
_FALSE_DISCOVERY_RATE = 0.05
_MOST = 10
_SONGS_FOR_CORRELATION = 2_000


class Trait(NamedTuple):
    column: int
    z_score: float
    # In the corpus's standard deviations.
    effect: float


def deviations(columns: Matrix) -> Array:
    return np.asarray(np.sqrt(((columns**2).mean(axis=0) - columns.mean(axis=0) ** 2).clip(0)))


def correlations(columns: Matrix, targets: Array) -> Array:
    """Pearson's r of each column with each target; 0 where either is constant."""
    centred = (targets - targets.mean(axis=0)).astype(np.float32)
    scales = np.outer(deviations(columns), centred.std(axis=0)) * len(targets)
    return np.asarray((columns.T @ centred) / np.where(scales > 1e-6, scales, np.inf))


def group_counts(present: Matrix, groups: Array) -> Array:
    """In how many groups each column occurs."""
    songs, columns = present.nonzero()
    width = present.shape[1]
    occurrences = np.unique(groups[songs].astype(np.int64) * width + columns)
    return np.bincount(occurrences % width, minlength=width)


def distinct(order: Iterable[int], columns: Array, most: int) -> list[int]:
    """The first columns in this order, less those that say the same as an earlier one."""
    sample = columns[:_SONGS_FOR_CORRELATION]
    chosen: list[int] = []
    for place in order:
        if (np.abs(correlations(sample[:, chosen], sample[:, [place]])) < SAME_THING).all():
            chosen.append(place)
        if len(chosen) == most:
            break
    return chosen


def standard_ranks(values: Array) -> Array:
    """Each column's ranks as z-scores. 0 for a gap."""
    standard = np.zeros(values.shape, np.float32)
    for place, column in enumerate(values.T):
        known = np.isfinite(column)
        commonest = np.unique(column[known], return_counts=True)[1].max(initial=0)
        # Ranks of a value that nearly all songs share are too skewed for the normal test.
        if commonest < 0.9 * known.sum():
            standard[known, place] = stats.zscore(stats.rankdata(column[known]))
    return standard


def feature_traits(standard: Array, artists: Array, rows: Array) -> list[Trait]:
    """Of these rows of a corpus's `standard_ranks`, the surest first."""
    sizes = np.unique(artists[rows], return_counts=True)[1]
    # An artist's songs are taken to be half alike, which is more than most features show.
    independent = len(rows) ** 2 / (sizes * (sizes + 1) / 2).sum()
    effects = standard[rows].mean(axis=0)
    z_scores = effects * independent**0.5
    p_values = stats.false_discovery_control(2 * special.ndtr(-np.abs(z_scores)))
    order = np.argsort(-np.abs(z_scores), kind="stable")
    chosen = distinct(order[p_values[order] <= _FALSE_DISCOVERY_RATE], standard, _MOST)
    return [Trait(place, z_scores[place], effects[place]) for place in chosen]


def word_traits(has_word: Matrix, shares: Array, artists: Array, rows: Array) -> list[Trait]:
    """Of these rows of a corpus, the surest first. `shares` are the means of `has_word`."""
    present = has_word[rows]
    counts = group_counts(present, artists[rows])
    places = np.flatnonzero(counts >= FEWEST_ARTISTS_A_WORD)
    # A word counts once for each artist, against its chance in all of these songs.
    p_values = stats.binom.sf(counts[places] - 1, len(rows), shares[places].clip(0, 1))
    testable = (shares * len(artists) >= FEWEST_ARTISTS_A_WORD).sum()
    order = np.argsort(p_values, kind="stable")
    limits = _FALSE_DISCOVERY_RATE * np.arange(1, len(order) + 1) / max(int(testable), 1)
    passed = np.flatnonzero(p_values[order] <= limits)
    best = order[: min(_MOST, passed.max(initial=-1) + 1)]
    here, traits = present.mean(axis=0), []
    for place, p_value in zip(places[best], p_values[best], strict=True):
        effect = (here[place] - shares[place]) / (shares[place] * (1 - shares[place])) ** 0.5
        traits.append(Trait(place, -special.ndtri(max(p_value, 1e-300)), effect))
    return traits
