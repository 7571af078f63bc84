"""Wurzinger's eight classifiers (6.2) on one fold, for all feature sets at once.

The sets are unions of a few blocks of columns, so each block's inner products, its Bayesian
evidence and its cuts are found once, and every set and classifier reads them.
"""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np
from scipy import linalg, optimize
from sklearn.svm import SVC, NuSVC

from ml.arrays import Array
from ml.theses.columns import rbf_gamma, squared_distances, summed_over_sets
from ml.theses.learners.bayes import Gaussians, Network
from ml.theses.learners.scans import Examples
from ml.theses.learners.trees import Grower, Rules, Search, Tree

CLASSIFIERS = ("bayes_net", "j48", "knn", "linear_svm", "rbf_svm", "nu_svm", "naive_bayes", "part")


class Fold:
    """The training songs, then the tested ones. Both classes must have training songs."""

    def __init__(self, columns: Array, labels: Array, tested: Array) -> None:
        self.columns = np.vstack([columns[~tested], columns[tested]])
        self.labels = labels[~tested]
        self.size = len(self.labels)
        self.asked = self.columns[self.size :]

    @cached_property
    def examples(self) -> Examples:
        return Examples(self.columns[: self.size], self.labels, 2)

    @cached_property
    def search(self) -> Search:
        return Search(self.examples)


def _bayes(model: type[Network | Gaussians], fold: Fold, members: Array) -> Array:
    return model(fold.examples).log_joint(fold.asked, members).argmax(axis=2)


def _pruned(grow: Callable[[Grower], Tree | Rules], fold: Fold, members: Array) -> Array:
    models = (grow(Grower(fold.search, usable)) for usable in members)
    counts = [[model.counts_for(row) for row in fold.asked] for model in models]
    return np.argmax(counts, axis=2)


def _nearest(fold: Fold, products: Array, _gamma: float) -> Array:
    distances = squared_distances(products)[fold.size :, : fold.size]
    return fold.labels[distances.argmin(axis=1)]


def _linear(fold: Fold, products: Array, _gamma: float) -> Array:
    """LibLinear's default model: squared hinge loss, C = 1 and a bias of 1.

    Its dual is a non-negative least-squares problem in the inner products, which SciPy solves
    exactly, and in a time that does not grow with the thousands of terms.
    """
    signs = 2.0 * fold.labels - 1
    signed = (products[:, : fold.size] + 1) * signs
    root = np.linalg.cholesky(signs[:, None] * signed[: fold.size] + np.eye(fold.size) / 2)
    goal = linalg.solve_triangular(root, np.ones(fold.size), lower=True, check_finite=False)
    return np.asarray(signed[fold.size :] @ optimize.nnls(root.T, goal)[0] > 0)


def _rbf(svm: type[Any], fold: Fold, products: Array, gamma: float) -> Array:
    kernel = np.exp(-gamma * squared_distances(products)[:, : fold.size])
    try:
        model = svm(kernel="precomputed").fit(kernel[: fold.size], fold.labels)
    except ValueError:  # a nu-SVM has no solution if the classes lie on the same points
        return np.full(len(fold.asked), np.bincount(fold.labels).argmax())
    supports = kernel[fold.size :, model.support_]
    return np.asarray(supports @ model.dual_coef_[0] + model.intercept_[0] >= 0)


_OF_COLUMNS: dict[str, Callable[[Fold, Array], Array]] = {
    "bayes_net": partial(_bayes, Network),
    "naive_bayes": partial(_bayes, Gaussians),
    "j48": partial(_pruned, Grower.tree),
    "part": partial(_pruned, Grower.rules),
}
_OF_PRODUCTS: dict[str, Callable[[Fold, Array, float], Array]] = {
    "knn": _nearest,
    "linear_svm": _linear,
    "rbf_svm": partial(_rbf, SVC),
    "nu_svm": partial(_rbf, NuSVC),
}


def predict(fold: Fold, members: Array, classifiers: Sequence[str]) -> Array:
    """The predicted class by set, classifier and tested song."""
    predicted = np.empty((len(members), len(classifiers), len(fold.asked)), np.int8)
    for place, name in enumerate(classifiers):
        if name in _OF_COLUMNS:
            predicted[:, place] = _OF_COLUMNS[name](fold, members)
    sums = summed_over_sets(fold.columns, members, lambda block: block @ block.T)
    for of_set, usable, products in zip(predicted, members, sums, strict=True):
        for place, name in enumerate(classifiers):
            if name in _OF_PRODUCTS:
                of_set[place] = _OF_PRODUCTS[name](fold, products, rbf_gamma(usable))
    return predicted
