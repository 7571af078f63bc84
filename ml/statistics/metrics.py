"""Metrics from counts, and the 95% intervals that need no resampling."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import special

from ml.arrays import Array

_ROUNDING = 1e-9


class Score(NamedTuple):
    metric: str
    score: float | None
    ci_low: float | None = None
    ci_high: float | None = None
    song_count: int | None = None
    fold_scores: Sequence[float] | None = None


def ratio(part: Array, whole: Array | int) -> Array:
    """NaN where the whole is nothing."""
    return np.asarray(part / np.where(whole > 0, whole, np.nan))


def class_rates(right: Array, present: Array | int, chosen: Array) -> dict[str, Array]:
    """From how many songs were rightly put in a class, were in it, and were put in it."""
    return {
        "precision": ratio(right, chosen),
        "recall": ratio(right, present),
        "f1": ratio(2 * right, present + chosen),
    }


def draw_accuracy(right: Array, present: Array | int, chosen: Array) -> Array:
    """From the same counts, where as many songs were outside the class as in it."""
    return ratio(present + 2 * right - chosen, 2 * present)


def accuracy_score(draws: Array, song_count: int, independent: float) -> Score:
    """Draws share their positives, so the interval is left as wide as that of a single draw."""
    mean = float(draws.mean())
    low, high = wilson_interval(mean, 2 * independent)
    return Score("accuracy", mean, low, high, song_count, draws.tolist())


def student_interval(
    share: float, deviation: float, freedom: int, count: int = 1
) -> tuple[float | None, float | None]:
    """Of a mean of `count` shares. Ones that all agree give no measure of the spread."""
    if deviation < _ROUNDING:
        return None, None
    margin = special.stdtrit(freedom, 0.975) * deviation / count**0.5
    return max(share - margin, 0), min(share + margin, 1)


def wilson_interval(share: float, count: float) -> tuple[float, float]:
    """The 95% interval of a share of `count` independent trials."""
    spread = 1.96**2 / count
    centre = (share + spread / 2) / (1 + spread)
    margin = (spread * share * (1 - share) + spread**2 / 4) ** 0.5 / (1 + spread)
    return max(centre - margin, 0.0), min(centre + margin, 1.0)


def effective_count(counts: Array) -> float:
    """What a mean of parts rests on, if they count alike: the smallest decide how sure it is."""
    return float(len(counts) ** 2 / (1 / counts).sum())
