"""Fitting a blend to held-out evidence, for classes and for quantities."""

import numpy as np
from scipy import optimize, special
from sklearn.linear_model import LinearRegression

from ml.arrays import Array
from ml.model.ridge import Linear

# Above 0, so that blocks which know nothing still guess, and not always the first class.
_LEAST_WEIGHT = 0.01
_SOFTNESS = 0.2
_MATCHING_STEPS = 100
_LOG_SHARPNESS_LIMITS = (-3, 7)


def _block_weights(evidence: Array, labels: Array, weights: Array) -> Array:
    """One weight for each block, by the likelihood of a softmax."""
    shares = weights / weights.sum()
    of_truth = evidence[np.arange(len(labels)), labels]
    penalty = 0.1 / len(labels)  # keeps the weights finite when every song is right

    def loss(block_weights: Array) -> tuple[float, Array]:
        scores = evidence @ block_weights
        surprise = special.logsumexp(scores, axis=1) - of_truth @ block_weights
        expected = np.einsum("sc,scb->sb", special.softmax(scores, axis=1), evidence)
        return (
            shares @ surprise + penalty * block_weights @ block_weights / 2,
            shares @ (expected - of_truth) + penalty * block_weights,
        )

    start = np.ones(evidence.shape[2])
    bounds = [(_LEAST_WEIGHT, None)] * len(start)
    return np.asarray(optimize.minimize(loss, start, jac=True, bounds=bounds).x)


def _matching_offsets(scores: Array, labels: Array) -> Array:
    """Offsets with which each class is chosen about as often as it occurs.

    Precision then equals recall, which is near the best F1, and a model that knows nothing scores
    what guessing does, however uneven the classes.
    """
    counts = np.bincount(labels, minlength=scores.shape[1]) + 0.5
    wanted = np.log(counts / counts.sum() * len(labels))
    softness = _SOFTNESS * scores.std() + 1e-9
    offsets = np.zeros(scores.shape[1])
    for _ in range(_MATCHING_STEPS):
        chosen = special.logsumexp(special.log_softmax((scores + offsets) / softness, 1), axis=0)
        offsets += softness * (wanted - chosen)
    return offsets


def _sharpness(scores: Array, labels: Array) -> float:
    """The factor that makes a softmax of the scores as sure as it is right."""
    doubt = 1 / (len(labels) + 2)  # Platt's: a few songs, all right, do not prove certainty
    truths = (1 - doubt) * np.eye(scores.shape[1])[labels] + doubt / scores.shape[1]

    def surprise(log_factor: float) -> float:
        return float(-(truths * special.log_softmax(np.exp(log_factor) * scores, 1)).sum())

    return float(np.exp(optimize.minimize_scalar(surprise, bounds=_LOG_SHARPNESS_LIMITS).x))


def weigh_for_classes(labels: Array, weights: Array, evidence: Array, rows: Array) -> Linear:
    block_weights = _block_weights(evidence, labels[rows], weights[rows])
    scores = evidence @ block_weights
    offsets = _matching_offsets(scores, labels[rows])
    factor = _sharpness(scores + offsets, labels[rows])
    return Linear(factor * block_weights, factor * offsets)


def weigh_for_quantity(labels: Array, weights: Array, evidence: Array, rows: Array) -> Linear:
    slopes = LinearRegression(positive=True).fit(evidence[:, 0], labels[rows], weights[rows]).coef_
    # The median, not the mean, is the offset with the least absolute error.
    return Linear(slopes, np.median(labels[rows, None] - evidence @ slopes, axis=0))
