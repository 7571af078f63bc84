"""Weighing the blocks against each other, for each combination of inputs that a song may have.

A view names such a combination: `lyrics`, `lyrics+embedding`, `lyrics+embedding+audio`. Its weights
are fitted on scores that the blocks gave to training songs which they had not seen.
"""

import itertools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ml.arrays import Array
from ml.model.blocks import AUDIO, EMBEDDING, LYRICS
from ml.model.ridge import Linear

# For each block, an array of songs x outputs x inputs of the blend. NaN where it has no opinion.
Evidence = Mapping[str, Array]
# From the evidence of some rows, and those rows, to their weights.
Weigh = Callable[[Array, Array], Linear]

_FEWEST_ROWS = 10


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
    names = [name for name in evidence if name in parts or name not in (EMBEDDING, AUDIO)]
    stacked = np.concatenate([evidence[name] for name in names], axis=2)
    rows = np.flatnonzero(np.isfinite(stacked).all(axis=(1, 2)))
    return rows, stacked[rows]


@dataclass(frozen=True)
class Blend:
    weights: dict[str, Linear]

    @classmethod
    def fit(cls, evidence: Evidence, weigh: Weigh) -> "Blend":
        weights = {}
        for view in views([name for name in evidence if name in (EMBEDDING, AUDIO)]):
            rows, stacked = _gather(evidence, view)
            if len(rows) >= _FEWEST_ROWS or view == LYRICS:
                weights[view] = weigh(stacked, rows)
        return cls(weights)

    def apply(self, evidence: Evidence, view: str | None = None) -> Array:
        """Each song's scores by the richest view that it has, among those within `view`."""
        allowed = set(view.split("+")) if view else {LYRICS, EMBEDDING, AUDIO}
        scores = np.zeros(next(iter(evidence.values())).shape[:2])
        for name, weights in self.weights.items():
            if allowed.issuperset(name.split("+")):
                rows, stacked = _gather(evidence, name)
                scores[rows] = weights.apply(stacked)
        return scores
