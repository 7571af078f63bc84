"""Weka's two Bayesian classifiers, and the information gain that shares their discretisation.

Both sum evidence over columns, so one fit serves every subset of its columns.
"""

import numpy as np
from scipy import special

from ml.arrays import Array
from ml.theses.learners.scans import Examples, mdl_cuts

_PSEUDO_COUNT = 0.5
_PRECISION_OF_A_CONSTANT = 0.01
_LEAST_PROBABILITY = 1e-75


def _log_joint(log_prior: Array, evidence: Array, members: Array) -> Array:
    """Sets x rows x classes. Rounded, so that the order of a sum cannot break a tie."""
    return np.asarray(log_prior + np.tensordot(members, evidence, (1, 1))).round(8)


def _log_prior(examples: Examples, pseudo_count: float) -> Array:
    counts = np.bincount(examples.labels, minlength=examples.class_count) + pseudo_count
    return np.asarray(np.log(counts / counts.sum()))


class Intervals:
    """Supervised discretisation. Only `columns` have a cut: the others say nothing of the class."""

    def __init__(self, examples: Examples) -> None:
        values, labels, classes = examples.values, examples.labels, examples.class_count
        is_cut = mdl_cuts(values, examples.rows, labels, examples.n_log_n, classes)
        self.columns = np.flatnonzero(is_cut.any(axis=1))
        is_cut, values = is_cut[self.columns], values[self.columns]
        self.sizes = is_cut.sum(axis=1) + 1
        owners, places = is_cut.nonzero()
        self.cuts = np.full((len(self.columns), self.sizes.max(initial=1) - 1), np.inf)
        numbers = is_cut.cumsum(axis=1)[owners, places] - 1
        self.cuts[owners, numbers] = (values[owners, places - 1] + values[owners, places]) / 2
        # Columns x intervals x classes.
        self.counts = np.zeros((len(self.columns), self.cuts.shape[1] + 1, classes))
        cells = (np.arange(len(self.columns)), self.of(examples.columns), labels[:, None])
        np.add.at(self.counts, cells, 1)

    def of(self, rows: Array) -> Array:
        return (rows[:, self.columns, None] > self.cuts).sum(axis=2)


def information_gains(examples: Examples) -> Array:
    """Of each column, in bits, as Weka's InfoGainAttributeEval measures it."""
    intervals = Intervals(examples)
    joint = intervals.counts / len(examples.labels)
    independent = joint.sum(axis=1, keepdims=True) * joint.sum(axis=2, keepdims=True)
    gains = np.zeros(len(examples.values))
    gains[intervals.columns] = special.rel_entr(joint, independent).sum(axis=(1, 2)) / np.log(2)
    return gains


class Network:
    """Weka's default BayesNet. Its search starts with the class as each node's parent, and allows
    one parent, so that is the structure that it ends with.
    """

    def __init__(self, examples: Examples) -> None:
        self.intervals = Intervals(examples)
        self.log_prior = _log_prior(examples, _PSEUDO_COUNT)
        counts, sizes = self.intervals.counts, self.intervals.sizes[:, None, None]
        totals = counts.sum(axis=1, keepdims=True) + _PSEUDO_COUNT * sizes
        self.log_tables = np.log((counts + _PSEUDO_COUNT) / totals)

    def log_joint(self, rows: Array, members: Array) -> Array:
        columns = self.intervals.columns
        evidence = self.log_tables[np.arange(len(columns)), self.intervals.of(rows)]
        return _log_joint(self.log_prior, evidence, members[:, columns])


class Gaussians:
    """Weka's NaiveBayes. Values are rounded to the column's mean gap, and a deviation is at least a
    sixth of that, so a word that one class never uses is strong evidence but not a veto.
    """

    def __init__(self, examples: Examples) -> None:
        values = examples.values
        gaps = np.count_nonzero(values[:, 1:] < values[:, :-1], axis=1)
        spans = values[:, 0] - values[:, -1]
        self.precisions = np.where(gaps, spans / gaps.clip(1), _PRECISION_OF_A_CONSTANT)
        steps = self._steps(examples.columns)
        classes = [steps[examples.labels == label] for label in range(examples.class_count)]
        self.means = np.column_stack([rows.mean(axis=0) for rows in classes])
        self.deviations = np.column_stack([rows.std(axis=0) for rows in classes]).clip(1 / 6)
        self.log_prior = _log_prior(examples, 1)

    def _steps(self, rows: Array) -> Array:
        """Counts often fall halfway between steps, where the noise of scaling must not decide."""
        return np.rint((rows / self.precisions).round(8))

    def log_joint(self, rows: Array, members: Array) -> Array:
        # Mirrored into the lower tail, where the normal distribution is exact.
        offsets = -np.abs(self._steps(rows)[:, :, None] - self.means)
        upper, lower = (special.ndtr((offsets + half) / self.deviations) for half in (0.5, -0.5))
        evidence = np.log((upper - lower).clip(_LEAST_PROBABILITY))
        return _log_joint(self.log_prior, evidence, members)
