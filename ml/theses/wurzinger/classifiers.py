"""Wurzinger's eight classifiers (6.2) on one fold, for all feature sets at once.

The sets are unions of a few blocks of columns, so each block's inner products, its Bayesian
evidence and its cuts are found once, and every set and classifier reads them.
"""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

import numpy as np
from scipy import linalg, optimize
from sklearn.svm import SVC, NuSVC

from ml.arrays import Array
from ml.theses.columns import rbf_gamma, squared_distances, summed_over_sets
from ml.theses.learners.bayes import Gaussians, Network
from ml.theses.learners.scans import Examples
from ml.theses.learners.trees import Grower, Rules, Search, Tree

# Sets x tested songs.
Predictions = Array | list[Any]


class Fold:
    """`members` marks each set's columns. Both classes must have training songs."""

    def __init__(self, columns: Array, labels: Array, tested: Array, members: Array) -> None:
        self.columns = np.vstack([columns[~tested], columns[tested]])
        self.labels = labels[~tested]
        self.members = members
        self.size = len(self.labels)
        self.asked = self.columns[self.size :]

    @cached_property
    def examples(self) -> Examples:
        return Examples(self.columns[: self.size], self.labels, 2)

    @cached_property
    def search(self) -> Search:
        return Search(self.examples)

    @cached_property
    def products(self) -> list[Array]:
        return list(summed_over_sets(self.columns, self.members, lambda block: block @ block.T))

    def distances(self) -> Iterator[Array]:
        """For each set, from all songs to the training songs."""
        return (squared_distances(products)[:, : self.size] for products in self.products)


def _bayes(model: type[Network | Gaussians]) -> Callable[[Fold], Predictions]:
    return lambda fold: model(fold.examples).log_joint(fold.asked, fold.members).argmax(axis=2)


def _pruned(grow: Callable[[Grower], Tree | Rules]) -> Callable[[Fold], Predictions]:
    def predict(fold: Fold) -> Predictions:
        models = (grow(Grower(fold.search, usable)) for usable in fold.members)
        counts = [[model.counts_for(row) for row in fold.asked] for model in models]
        return np.asarray(np.argmax(counts, axis=2))

    return predict


def _nearest(fold: Fold) -> Predictions:
    return [fold.labels[distances[fold.size :].argmin(axis=1)] for distances in fold.distances()]


def _linear(fold: Fold) -> Predictions:
    """LibLinear's default model: squared hinge loss, C = 1 and a bias of 1.

    Its dual is a non-negative least-squares problem in the inner products, which SciPy solves
    exactly, and in a time that does not grow with the thousands of terms.
    """
    signs, predicted = 2.0 * fold.labels - 1, []
    for products in fold.products:
        signed = (products[:, : fold.size] + 1) * signs
        root = np.linalg.cholesky(signs[:, None] * signed[: fold.size] + np.eye(fold.size) / 2)
        goal = linalg.solve_triangular(root, np.ones(fold.size), lower=True, check_finite=False)
        predicted.append(signed[fold.size :] @ optimize.nnls(root.T, goal)[0] > 0)
    return predicted


def _rbf(make: type[Any]) -> Callable[[Fold], Predictions]:
    def predict(fold: Fold) -> Predictions:
        model, predicted = make(kernel="precomputed"), []
        for usable, distances in zip(fold.members, fold.distances(), strict=True):
            kernel = np.exp(-rbf_gamma(usable) * distances)
            try:
                model.fit(kernel[: fold.size], fold.labels)
            except ValueError:  # a nu-SVM has no solution if the classes lie on the same points
                predicted.append(np.full(len(fold.asked), np.bincount(fold.labels).argmax()))
            else:
                supports = kernel[fold.size :, model.support_]
                predicted.append(supports @ model.dual_coef_[0] + model.intercept_[0] >= 0)
        return predicted

    return predict


CLASSIFIERS: dict[str, Callable[[Fold], Predictions]] = {
    "bayes_net": _bayes(Network),
    "j48": _pruned(Grower.tree),
    "knn": _nearest,
    "linear_svm": _linear,
    "rbf_svm": _rbf(SVC),
    "nu_svm": _rbf(NuSVC),
    "naive_bayes": _bayes(Gaussians),
    "part": _pruned(Grower.rules),
}
