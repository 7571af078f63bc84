"""The default model of a class or a quantity: a ridge regression for each block, then a blend."""

import functools
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy import special
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils.validation import check_is_fitted

from ml.arrays import Array
from ml.data.folds import GroupFolds
from ml.model import blocks
from ml.model.blend import Blend, Evidence, weigh_for_classes, weigh_for_steps
from ml.model.blocks import Inputs
from ml.model.ridge import Linear, fit_ridges

_STEPS = 64
_DEGREE = 5
_INNER_FOLDS = 4
# So many songs in one inner fold are enough to weigh a handful of blocks.
_ENOUGH_HELD_OUT = 3_000
_CLASS_PENALTY = 1.5
_QUANTITY_PENALTY = 0.7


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
        return np.eye(len(self.names))[labels]

    def song_weights(self, labels: Array, groups: Array) -> Array:
        weights = _artist_weights(groups)
        weights /= np.bincount(labels, weights)[labels]
        return weights / weights.mean()

    def evidence(self, scores: Array) -> Array:
        return scores[:, :, None]

    def weigh(self, labels: Array, groups: Array, evidence: Array, rows: Array) -> Linear:
        labels = labels[rows]
        return weigh_for_classes(evidence, labels, self.song_weights(labels, groups[rows]))

    def choose(self, chances: Array) -> Array:
        return chances.argmax(axis=1)


@dataclass(frozen=True)
class Steps:
    """Quantiles of a quantity, and Legendre polynomials of their rank, which the blocks estimate.

    A straight line cannot say that a word came and went. The higher degrees can, and together they
    give each song a whole distribution, whose median has the least absolute error.
    """

    values: Array
    polynomials: Array

    @classmethod
    def fit(cls, labels: Array) -> Steps:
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
        return self.polynomials[self._nearest(labels)]

    def song_weights(self, _labels: Array, groups: Array) -> Array:
        return _artist_weights(groups)

    def evidence(self, scores: Array) -> Array:
        return scores[:, None, :] * self.polynomials

    def weigh(self, labels: Array, _groups: Array, evidence: Array, rows: Array) -> Linear:
        return weigh_for_steps(evidence, self._nearest(labels[rows]), self.polynomials)

    def choose(self, chances: Array, quantile: float = 0.5) -> Array:
        return self.values[(chances.cumsum(axis=1) < quantile).sum(axis=1)]


@dataclass(frozen=True)
class Labeller:
    """What the estimators below learn, and what is saved."""

    outcomes: Classes | Steps
    blocks: dict[str, blocks.Block]
    ridges: dict[str, Linear]
    blend: Blend

    def evidence(self, inputs: Inputs) -> Evidence:
        found = {}
        for name, block in self.blocks.items():
            ridge, known = self.ridges[name], blocks.covered(name, inputs)
            scores = np.full((len(inputs), len(ridge.intercepts)), np.nan, np.float32)
            if known.any():
                scores[known] = ridge.apply(block.encode(inputs))[known]
            found[name] = self.outcomes.evidence(scores)
        return found

    def chances(self, evidence: Evidence, view: str | None = None) -> Array:
        """For each song, the probability of each outcome."""
        return np.asarray(special.softmax(self.blend.apply(evidence, view), axis=1))


def _fit(
    inputs: Inputs,
    labels: Array,
    groups: Any,
    outcomes: Classes | Steps,
    optional: list[str] | None,
) -> Labeller:
    alone = np.arange(len(labels))
    groups = alone if groups is None else np.unique(groups, return_inverse=True)[1]
    targets = outcomes.targets(labels)
    penalty = _CLASS_PENALTY if isinstance(outcomes, Classes) else _QUANTITY_PENALTY
    inner = GroupFolds(_INNER_FOLDS).folds(None, groups if np.ptp(groups) else alone)
    held_out = [inner == fold for fold in np.unique(inner)]
    if held_out[0].sum() >= _ENOUGH_HELD_OUT:
        held_out = held_out[:1]
    practised = np.any(held_out, axis=0)
    trained = [np.ones(len(labels), bool), *(~rows for rows in held_out)]
    fitted, ridges, evidence = {}, {}, {}
    for name, block in blocks.fit_blocks(inputs, optional):
        known = blocks.covered(name, inputs)
        if not all((rows & known).any() for rows in trained):
            continue
        # Weights are balanced anew in each inner fold, or a class would be marked down in just
        # the fold that holds most of its songs.
        weightings = np.zeros((len(labels), len(trained)))
        for place, rows in enumerate(rows & known for rows in trained):
            weightings[rows, place] = outcomes.song_weights(labels[rows], groups[rows])
        columns = block.encode(inputs)
        ridges[name], *inner_ridges = fit_ridges(columns, targets, weightings, penalty)
        scores = np.full(targets.shape, np.nan, np.float32)
        for rows, ridge in zip(held_out, inner_ridges, strict=True):
            scores[rows & known] = ridge.apply(columns)[rows & known]
        fitted[name], evidence[name] = block, outcomes.evidence(scores[practised])
        del columns  # before the next block's are made
    weigh = functools.partial(outcomes.weigh, labels[practised], groups[practised])
    return Labeller(outcomes, fitted, ridges, Blend.fit(evidence, weigh))


class DefaultClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """`optional` names the blocks beyond the lyrics; by default, those that enough songs have.

    With `names`, y holds places in that list, and need not hold them all.
    """

    def __init__(self, optional: list[str] | None = None, names: list[str] | None = None) -> None:
        self.optional = optional
        self.names = names

    def fit(self, X: Inputs, y: Any, groups: Any = None) -> Self:
        """Inner folds keep `groups` whole, and the songs of a large group count for less."""
        self.classes_ = np.arange(len(self.names)) if self.names else np.unique(y)
        outcomes = Classes(self.names or list(map(str, self.classes_)))
        self.model_ = _fit(X, self.classes_.searchsorted(y), groups, outcomes, self.optional)
        return self

    def predict_proba(self, X: Inputs) -> Array:
        check_is_fitted(self)
        return self.model_.chances(self.model_.evidence(X))

    def predict(self, X: Inputs) -> Array:
        chosen = self.predict_proba(X).argmax(axis=1)
        return self.classes_[chosen]


class DefaultRegressor(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """Predicts the median of a song's distribution. Its parameters are the classifier's."""

    def __init__(self, optional: list[str] | None = None) -> None:
        self.optional = optional

    def fit(self, X: Inputs, y: Any, groups: Any = None) -> Self:
        labels = np.asarray(y, float)
        self.model_ = _fit(X, labels, groups, Steps.fit(labels), self.optional)
        return self

    def predict(self, X: Inputs) -> Array:
        check_is_fitted(self)
        return self.model_.outcomes.choose(self.model_.chances(self.model_.evidence(X)))
