"""BayesNet, NaiveBayes, J48 and PART as scikit-learn classifiers of numeric columns.

Unlike Weka's, they take no missing values: impute first.
"""

from abc import ABC, abstractmethod
from typing import Any, Self

import numpy as np
from scipy import special
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from ml.arrays import Array
from ml.theses.learners.bayes import Gaussians, Network
from ml.theses.learners.scans import Examples
from ml.theses.learners.trees import CONFIDENCE, FEWEST_A_LEAF, Grower, Rules, Search, Tree


class _Classifier(ClassifierMixin, BaseEstimator, ABC):  # type: ignore[misc]
    @abstractmethod
    def _learn(self, examples: Examples) -> Any: ...

    @abstractmethod
    def _probabilities(self, rows: Array) -> Array: ...

    def fit(self, X: Any, y: Any) -> Self:
        columns, given = validate_data(self, X, y, dtype=float)
        check_classification_targets(given)
        self.classes_, labels = np.unique(given, return_inverse=True)
        self.model_ = self._learn(Examples(columns, labels, len(self.classes_)))
        return self

    def predict_proba(self, X: Any) -> Array:
        check_is_fitted(self)
        return self._probabilities(validate_data(self, X, dtype=float, reset=False))

    def predict(self, X: Any) -> Array:
        chosen = self.predict_proba(X).argmax(axis=1)
        return self.classes_[chosen]


class _Bayesian(_Classifier):
    def _probabilities(self, rows: Array) -> Array:
        (log_joint,) = self.model_.log_joint(rows, np.ones((1, rows.shape[1])))
        return np.asarray(special.softmax(log_joint, axis=1))


class BayesNet(_Bayesian):
    """A Bayesian network over columns cut by Fayyad and Irani's rule, each with one parent."""

    def _learn(self, examples: Examples) -> Network:
        return Network(examples)


class NaiveBayes(_Bayesian):
    """Gaussian naive Bayes at each column's own precision."""

    def _learn(self, examples: Examples) -> Gaussians:
        return Gaussians(examples)


class _Pruned(_Classifier):
    def __init__(self, confidence: float = CONFIDENCE, min_samples_leaf: int = FEWEST_A_LEAF):
        self.confidence = confidence
        self.min_samples_leaf = min_samples_leaf

    def _grower(self, examples: Examples) -> Grower:
        if not 0 < self.confidence <= 0.5 or self.min_samples_leaf < 1:
            raise ValueError("confidence must be in (0, 0.5], and min_samples_leaf at least 1.")
        every_column = np.ones(len(examples.values), bool)
        return Grower(Search(examples, self.min_samples_leaf), every_column, self.confidence)

    def _probabilities(self, rows: Array) -> Array:
        counts = np.array([self.model_.counts_for(row) for row in rows])
        return np.asarray(counts / counts.sum(axis=1, keepdims=True))


class J48(_Pruned):
    """A C4.5 tree. A lower `confidence` prunes more."""

    def _learn(self, examples: Examples) -> Tree:
        return self._grower(examples).tree()


class Part(_Pruned):
    """An ordered list of rules, each the largest leaf of a partial C4.5 tree."""

    def _learn(self, examples: Examples) -> Rules:
        return self._grower(examples).rules()
