"""Weighing the blocks against each other, for each combination of inputs that a song may have.

A view names such a combination: `lyrics`, `lyrics+embedding`, `lyrics+embedding+audio`. Its weights
are fitted on scores that the blocks gave to training songs which they had not seen.
"""

import itertools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import optimize, special

from ml.arrays import Array
from ml.model.blocks import LYRICS, OF_LYRICS
from ml.model.ridge import Linear

# For each block, an array of songs x outputs x inputs of the blend. NaN where it has no opinion.
Evidence = Mapping[str, Array]
# From the evidence of some rows, and those rows, to their weights.
Weigh = Callable[[Array, Array], Linear]

_FEWEST_ROWS = 10
# Above 0, so that blocks which know nothing still guess, and not always the first class.
_LEAST_WEIGHT = 0.01
# These keep the weights finite when every song is right, and modest when there are few songs.
_CLASS_PENALTY = 0.1
_STEP_PENALTY = 1.0
_MEMBERSHIP_PENALTY = 20.0
# An input this large needs so small a weight that the penalty hardly touches it.
_FREE_INTERCEPT = 5.0
_SOFTNESS = 0.2
_OFFSET_STEPS = 100
_LOG_SHARPNESS_LIMITS = (-3, 7)


def views(optional: Sequence[str]) -> list[str]:
    """From the poorest to the richest."""
    return [
        "+".join([LYRICS, *extras])
        for count in range(len(optional) + 1)
        for extras in itertools.combinations(optional, count)
    ]


def _gather(evidence: Evidence, view: str) -> tuple[Array, Array]:
    """The rows that have all that the view reads, and their evidence."""
    parts = view.split("+")
    names = [name for name in evidence if name in parts or name in OF_LYRICS]
    stacked = np.concatenate([evidence[name] for name in names], axis=2)
    rows = np.flatnonzero(np.isfinite(stacked).all(axis=(1, 2)))
    return rows, stacked[rows]


@dataclass(frozen=True)
class Blend:
    weights: dict[str, Linear]

    @classmethod
    def fit(cls, evidence: Evidence, weigh: Weigh) -> Blend:
        weights = {}
        for view in views([name for name in evidence if name not in OF_LYRICS]):
            rows, stacked = _gather(evidence, view)
            if len(rows) >= _FEWEST_ROWS or view == LYRICS:
                weights[view] = weigh(stacked, rows)
        return cls(weights)

    def apply(self, evidence: Evidence, view: str | None = None) -> Array:
        """Each song's scores by the richest view that it has, among those within `view`."""
        scores = np.zeros(next(iter(evidence.values())).shape[:2])
        for name, weights in self.weights.items():
            if view is None or set(name.split("+")) <= set(view.split("+")):
                rows, stacked = _gather(evidence, name)
                scores[rows] = weights.apply(stacked)
        return scores


def _softmax_weights(
    evidence: Array, labels: Array, weights: Array, least: Array, offsets: Array, penalty: float
) -> Array:
    """The likeliest weight for each input, none below `least`, under a Gaussian prior."""
    shares = weights / weights.sum()
    songs = np.arange(len(labels))
    flat = evidence.reshape(-1, evidence.shape[2]).astype(float)

    def loss(guess: Array) -> tuple[float, Array]:
        logs = special.log_softmax((flat @ guess).reshape(len(labels), -1) + offsets, axis=1)
        excess = np.exp(logs)
        excess[songs, labels] -= 1
        pull = penalty / len(labels) * guess
        slope = (excess * shares[:, None]).ravel() @ flat
        return pull @ guess / 2 - shares @ logs[songs, labels], slope + pull

    bounds = optimize.Bounds(least)
    return np.asarray(optimize.minimize(loss, least.clip(0), jac=True, bounds=bounds).x)


def _frequency_offsets(scores: Array, labels: Array) -> Array:
    """Offsets with which each class is chosen about as often as it occurs.

    Precision then equals recall, which is near the best F1, and a model that knows nothing scores
    what guessing does, however uneven the classes.
    """
    counts = np.bincount(labels, minlength=scores.shape[1]) + 0.5
    wanted = np.log(counts / counts.sum() * len(labels))
    softness = _SOFTNESS * scores.std() + 1e-9
    offsets = np.zeros(scores.shape[1])
    for _ in range(_OFFSET_STEPS):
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


def weigh_for_classes(evidence: Array, labels: Array, weights: Array) -> Linear:
    least = np.full(evidence.shape[2], _LEAST_WEIGHT)
    block_weights = _softmax_weights(evidence, labels, weights, least, np.zeros(1), _CLASS_PENALTY)
    scores = evidence @ block_weights
    offsets = _frequency_offsets(scores, labels)
    factor = _sharpness(scores + offsets, labels)
    return Linear(factor * block_weights, factor * offsets)


def weigh_for_steps(evidence: Array, steps: Array, polynomials: Array) -> Linear:
    """The offsets are how common each step is, with a smooth correction that is fitted too."""
    count, width = evidence.shape[2], polynomials.shape[1]
    common = np.log(np.bincount(steps, minlength=len(polynomials)) + 0.5)
    constant = np.broadcast_to(polynomials, (len(steps), *polynomials.shape))
    least = np.repeat([0, -np.inf], [count, width])
    inputs = np.concatenate([evidence, constant], axis=2)
    found = _softmax_weights(inputs, steps, np.ones(len(steps)), least, common, _STEP_PENALTY)
    return Linear(found[:count], common + polynomials @ found[count:])


def weigh_for_membership(belongs: Array, usual: Array, evidence: Array, rows: Array) -> Linear:
    """Logistic regression with both answers weighted alike, drawn toward each block's `usual`."""
    start = np.tile(usual, evidence.shape[2] // len(usual))
    labels = belongs[rows].astype(int)
    if len(set(labels)) < 2:
        return Linear(start, np.zeros(1))
    inputs = np.zeros((len(rows), 2, len(start) + 1))  # "out" scores 0
    inputs[:, 1] = np.column_stack([evidence[:, 0], np.full(len(rows), _FREE_INTERCEPT)])
    weights, least = 1 / np.bincount(labels)[labels], np.append(-start, -np.inf)
    offsets = inputs[:, :, :-1] @ start
    change = _softmax_weights(inputs, labels, weights, least, offsets, _MEMBERSHIP_PENALTY)
    return Linear(start + change[:-1], _FREE_INTERCEPT * change[-1:])
