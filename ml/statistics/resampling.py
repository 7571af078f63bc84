"""Scores of held-out predictions, with 95% intervals from resampling whole groups.

An artist's songs succeed or fail together, so resampling single songs would make the intervals too
narrow. Each metric is a function of sums over songs, which makes a resample one matrix product.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy import sparse, special

from ml.arrays import Array
from ml.statistics.metrics import Score, class_rates, ratio, wilson_interval

_RESAMPLES = 1_000
_RESAMPLES_AT_ONCE = 50
_ERRORS = ("mae", "rmse")

# Each metric's value on all songs, in each fold and in each resample, in that order.
Estimates = Mapping[str, Array]


def _mean_of_defined(values: Array) -> Array:
    return ratio(np.nansum(values, axis=1), np.isfinite(values).sum(axis=1))


@dataclass(frozen=True)
class Resampling:
    """The same seed gives the same resamples, so two models' estimates can be subtracted."""

    groups: Array
    folds: Array
    seed: int

    def sums(self, per_song: Array) -> Array:
        def summed_by(keys: Array) -> Array:
            numbers = np.unique(keys, return_inverse=True)[1]
            members = sparse.csr_array((np.ones(len(keys)), (numbers, np.arange(len(keys)))))
            return np.asarray(members @ per_song)

        by_group = summed_by(self.groups)
        generator = np.random.default_rng(self.seed)
        count = len(by_group)
        parts = [by_group.sum(axis=0, keepdims=True), summed_by(self.folds)]
        for _ in range(_RESAMPLES // _RESAMPLES_AT_ONCE):
            drawn = generator.integers(count, size=(_RESAMPLES_AT_ONCE, count))
            parts.append(np.array([np.bincount(row, minlength=count) for row in drawn]) @ by_group)
        return np.vstack(parts)


def class_estimates(
    actual: Array, predicted: Array, class_count: int, resampling: Resampling
) -> tuple[Estimates, list[Estimates]]:
    """Estimates over all classes, and for each class. Classes are numbers from 0."""
    one_hot = np.eye(class_count, dtype=np.int8)
    truths, guesses = one_hot[actual], one_hot[predicted]
    sums = resampling.sums(np.hstack([truths * guesses, truths, guesses]))
    right, present, chosen = np.hsplit(sums, 3)
    by_class = class_rates(right, present, chosen)
    overall = {
        "macro_f1": _mean_of_defined(by_class["f1"]),
        "accuracy": ratio(right.sum(axis=1), present.sum(axis=1)),
        "balanced_accuracy": _mean_of_defined(by_class["recall"]),
    }
    return overall, [
        {metric: values[:, place] for metric, values in by_class.items()}
        for place in range(class_count)
    ]


def error_estimates(actual: Array, predicted: Array, resampling: Resampling) -> Estimates:
    errors = predicted - actual
    sums = resampling.sums(np.column_stack([np.abs(errors), errors**2, np.ones(len(errors))]))
    return {"mae": sums[:, 0] / sums[:, 2], "rmse": np.sqrt(sums[:, 1] / sums[:, 2])}


def mean_estimates(values: Array, seed: int) -> Array:
    """Of the mean of a table with a row for each playlist and a column for each draw."""
    rows = np.arange(len(values))
    sums = Resampling(rows, np.zeros_like(rows), seed).sums(values.mean(axis=1, keepdims=True))
    return np.concatenate([[values.mean()], values.mean(axis=0), sums[2:, 0] / len(values)])


def _interval(metric: str, score: float, resampled: Array, groups: float) -> tuple[float, float]:
    """Percentiles of few groups lie too close, so they are widened as Student's t widens z."""
    low, high = np.percentile(resampled, [2.5, 97.5])
    is_share = metric not in _ERRORS and not metric.endswith("_gain")
    if is_share and low == high:  # every answer was right, or none was, which proves no certainty
        return wilson_interval(score, groups)
    freedom = max(groups - 1, 1)
    factor = special.stdtrit(freedom, 0.975) / special.ndtri(0.975) * (1 + 1 / freedom) ** 0.5
    low, high = score + factor * (low - score), score + factor * (high - score)
    return low if metric.endswith("_gain") else max(low, 0), min(high, 1) if is_share else high


def to_score(metric: str, estimates: Array, song_count: int, groups: float) -> Score:
    """`groups` is how many artists or playlists the score rests on."""
    score, resampled = estimates[0], estimates[-_RESAMPLES:]
    defined = resampled[np.isfinite(resampled)]
    low, high = _interval(metric, score, defined, groups) if len(defined) else (None, None)
    return Score(metric, score, low, high, song_count, estimates[1:-_RESAMPLES].tolist())
