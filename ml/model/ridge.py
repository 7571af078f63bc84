"""Ridge regression by conjugate gradients, for several weightings of the songs at once.

Time and memory grow in step with the data, where a Gram matrix would grow with its square. Reading
the matrix is most of the cost, so the inner folds, solved in the same pass, come cheaply.
"""

from dataclasses import dataclass

import numpy as np

from ml.arrays import Array, Matrix

_TOLERANCE = 1e-2
_MOST_STEPS = 200
_COLUMNS_AT_ONCE = 64


@dataclass(frozen=True)
class Linear:
    coefficients: Array
    intercepts: Array

    def apply(self, columns: Matrix) -> Array:
        return np.asarray(columns @ self.coefficients + self.intercepts)


def _solve(columns: Matrix, targets: Array, weights: Array, penalty: float) -> Linear:
    """Minimise the sum of `weights * error**2 + penalty * coefficient**2` for each target."""
    shares = weights / weights.sum(axis=0)
    roots = np.sqrt(weights)

    def coefficients_of(duals: Array) -> Array:
        pull = roots * duals
        return np.asarray(columns.T @ (pull - shares * pull.sum(axis=0)))

    def centred(scores: Array) -> Array:
        return np.asarray(roots * (scores - (shares * scores).sum(axis=0)))

    duals = np.zeros_like(targets)
    residual = centred(targets)
    direction = residual.copy()
    size = (residual**2).sum(axis=0)
    goal = _TOLERANCE**2 * size
    tiny = np.finfo(np.float32).tiny
    for _ in range(_MOST_STEPS):
        if (size <= goal).all():
            break
        change = centred(columns @ coefficients_of(direction)) + penalty * direction
        step = size / ((direction * change).sum(axis=0) + tiny)
        duals += step * direction
        residual -= step * change
        previous, size = size, (residual**2).sum(axis=0)
        direction = residual + size / (previous + tiny) * direction
    coefficients = coefficients_of(duals)
    return Linear(coefficients, (shares * (targets - columns @ coefficients)).sum(axis=0))


def fit_ridges(columns: Matrix, targets: Array, weightings: Array, penalty: float) -> list[Linear]:
    """A model of all `targets` for each column of `weightings`. A weight of 0 holds a song out."""
    width = targets.shape[1]
    together = max(1, _COLUMNS_AT_ONCE // width)
    models = []
    for start in range(0, weightings.shape[1], together):
        weights = weightings[:, start : start + together].astype(np.float32)
        count = weights.shape[1]
        repeated = np.tile(targets.astype(np.float32), count)
        solved = _solve(columns, repeated, weights.repeat(width, axis=1), penalty)
        parts = (np.hsplit(solved.coefficients, count), np.hsplit(solved.intercepts, count))
        models += [Linear(a.copy(), b.copy()) for a, b in zip(*parts, strict=True)]
    return models
