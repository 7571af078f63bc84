"""F-scores, intervals and significance tests from the counts of repeated cross-validations."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import special

from ml.arrays import Array
from ml.statistics.metrics import Score, class_rates, student_interval


class Comparison(NamedTuple):
    feature_set: str
    best_feature_set: str
    difference: float
    p_value: float | None
    corrected_p_value: float | None


@dataclass(frozen=True)
class Estimate:
    """A score of every cell. `whole` is cells x repeats; `without` also leaves out each fold."""

    whole: Array
    without: Array

    def __getitem__(self, cell: int) -> Estimate:
        return Estimate(self.whole[cell], self.without[cell])

    def error(self) -> tuple[float, int]:
        """One cell's standard error, and its degrees of freedom.

        Repeats test the same songs, so more of them cannot bring the error to nothing. This is
        Nadeau and Bengio's (2003) correction, on jackknife values, as the folds may be uneven.
        """
        repeats, folds = self.without.shape
        variance = self.without.var(axis=1, ddof=1).mean() * (folds - 1) ** 2
        return (variance * (1 / (folds * repeats) + 1 / (folds - 1))) ** 0.5, folds * repeats - 1

    def score(self, metric: str, song_count: int) -> Score:
        mean = self.whole.mean()
        low, high = student_interval(mean, *self.error())
        return Score(metric, mean, low, high, song_count, self.whole.tolist())


def mean_of(estimates: Sequence[Estimate]) -> Estimate:
    return Estimate(
        np.mean([estimate.whole for estimate in estimates], axis=0),
        np.mean([estimate.without for estimate in estimates], axis=0),
    )


def f_scores(counts: Array) -> list[Estimate]:
    """Each class's, from counts by cell, repeat, fold, actual and predicted class.

    As in Weka, a repeat is scored on the predictions of all its folds together.
    """

    def of(table: Array, label: int) -> Array:
        present, chosen = table[..., label, :].sum(axis=-1), table[..., label].sum(axis=-1)
        return class_rates(table[..., label, label], present, chosen)["f1"]

    pooled = counts.sum(axis=2)
    left = pooled[:, :, None] - counts
    return [Estimate(of(pooled, label), of(left, label)) for label in range(counts.shape[-1])]


def _p_value(difference: float, error: float, freedom: int) -> float | None:
    if not difference:
        return 1.0
    return float(2 * special.stdtr(freedom, -abs(difference) / error)) if error else None


def comparisons(estimate: Estimate, sets: Sequence[str]) -> Iterator[Comparison]:
    """The best of the first cells, which `sets` names, against each of the others."""
    means = estimate.whole[: len(sets)].mean(axis=1)
    best, repeats = int(means.argmax()), estimate.whole.shape[1]
    for cell, name in enumerate(sets):
        if cell == best:
            continue
        difference, published = float(means[best] - means[cell]), None
        if repeats > 1:
            error = (estimate.whole[[best, cell]].var(axis=1, ddof=1).sum() / repeats) ** 0.5
            published = _p_value(difference, error, 2 * repeats - 2)
        one, other = estimate[best], estimate[cell]
        paired = Estimate(one.whole - other.whole, one.without - other.without)
        corrected = _p_value(difference, *paired.error())
        if corrected is not None:
            corrected = min(corrected * (len(sets) - 1), 1)  # Bonferroni
        yield Comparison(name, sets[best], difference, published, corrected)
