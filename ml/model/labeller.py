"""The default model of a class or a quantity: a ridge regression for each block, then a blend."""

import functools
from dataclasses import dataclass

import numpy as np
from scipy import special

from ml.arrays import Array
from ml.folds import random_folds
from ml.model import blocks
from ml.model.blend import Blend, Evidence
from ml.model.inputs import Inputs
from ml.model.outcomes import Classes, Steps
from ml.model.ridge import Linear, fit_ridges

_INNER_FOLDS = 4
# So many songs in one inner fold are enough to weigh a handful of blocks.
_ENOUGH_HELD_OUT = 3_000
_CLASS_PENALTY = 1.5
_QUANTITY_PENALTY = 0.7


@dataclass(frozen=True)
class Labeller:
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


def fit_labeller(
    inputs: Inputs, labels: Array, groups: Array, classes: list[str], optional: list[str]
) -> Labeller:
    """`labels` are places in `classes`, or else quantities. Inner folds keep `groups` whole."""
    outcomes = Classes(classes) if classes else Steps.fit(labels)
    targets = outcomes.targets(labels)
    inner = random_folds(groups if np.ptp(groups) else np.arange(len(groups)), _INNER_FOLDS, 0)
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
        penalty = _CLASS_PENALTY if classes else _QUANTITY_PENALTY
        ridges[name], *inner_ridges = fit_ridges(columns, targets, weightings, penalty)
        scores = np.full(targets.shape, np.nan, np.float32)
        for rows, ridge in zip(held_out, inner_ridges, strict=True):
            scores[rows & known] = ridge.apply(columns)[rows & known]
        fitted[name], evidence[name] = block, outcomes.evidence(scores[practised])
        del columns  # before the next block's are made
    weigh = functools.partial(outcomes.weigh, labels[practised], groups[practised])
    return Labeller(outcomes, fitted, ridges, Blend.fit(evidence, weigh))
