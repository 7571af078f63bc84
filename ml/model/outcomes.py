"""What a default model chooses among: classes, or the steps of a quantity such as the year."""

from dataclasses import dataclass

import numpy as np

from ml.arrays import Array
from ml.model.ridge import Linear
from ml.model.weighing import weigh_for_classes, weigh_for_steps

_STEPS = 64
_DEGREE = 5


def _artist_weights(groups: Array) -> Array:
    """A prolific artist counts by the root of their number of songs."""
    members = np.unique(groups, return_inverse=True)[1]
    weights = np.bincount(members)[members] ** -0.5
    return np.asarray(weights / weights.mean())


@dataclass(frozen=True)
class Classes:
    """Labels are places in `names`."""

    names: list[str]

    def targets(self, labels: Array) -> Array:
        return np.asarray(np.eye(len(self.names))[labels])

    def song_weights(self, labels: Array, groups: Array) -> Array:
        weights = _artist_weights(groups)
        weights /= np.bincount(labels, weights)[labels]
        return np.asarray(weights / weights.mean())

    def evidence(self, scores: Array) -> Array:
        return scores[:, :, None]

    def weigh(self, labels: Array, groups: Array, evidence: Array, rows: Array) -> Linear:
        labels = labels[rows]
        return weigh_for_classes(evidence, labels, self.song_weights(labels, groups[rows]))

    def choose(self, chances: Array) -> Array:
        return np.asarray(chances.argmax(axis=1))


@dataclass(frozen=True)
class Steps:
    """Quantiles of a quantity, and Legendre polynomials of their rank, which the blocks estimate.

    A straight line cannot say that a word came and went. The higher degrees can, and together they
    give each song a whole distribution, whose median has the least absolute error.
    """

    values: Array
    polynomials: Array

    @classmethod
    def fit(cls, labels: Array) -> "Steps":
        quantiles = np.quantile(labels, (np.arange(_STEPS) + 0.5) / _STEPS, method="nearest")
        values, counts = np.unique(quantiles, return_counts=True)
        ranks = (2 * counts.cumsum() - counts) / _STEPS - 1
        degree = max(1, min(_DEGREE, len(values) - 1))
        polynomials = np.polynomial.legendre.legvander(ranks, degree) * np.sqrt(
            2 * np.arange(degree + 1) + 1
        )
        return cls(values, polynomials[:, 1:].astype(np.float32))

    def _nearest(self, labels: Array) -> Array:
        return np.asarray(((self.values[1:] + self.values[:-1]) / 2).searchsorted(labels))

    def targets(self, labels: Array) -> Array:
        return np.asarray(self.polynomials[self._nearest(labels)])

    def song_weights(self, _labels: Array, groups: Array) -> Array:
        return _artist_weights(groups)

    def evidence(self, scores: Array) -> Array:
        return np.asarray(scores[:, None, :] * self.polynomials)

    def weigh(self, labels: Array, _groups: Array, evidence: Array, rows: Array) -> Linear:
        return weigh_for_steps(evidence, self._nearest(labels[rows]), self.polynomials)

    def choose(self, chances: Array, quantile: float = 0.5) -> Array:
        return np.asarray(self.values[(chances.cumsum(axis=1) < quantile).sum(axis=1)])
