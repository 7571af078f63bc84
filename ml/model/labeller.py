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
from ml.model.ridge import Linear, fit_ridges
from ml.model.weighing import weigh_for_classes, weigh_for_quantity

_INNER_FOLDS = 4
# So many songs in one inner fold are enough to weigh a handful of blocks.
_ENOUGH_HELD_OUT = 3_000
_CLASS_PENALTIES = {
    blocks.WORDS: 1.5,
    blocks.CHARACTERS: 1.5,
    blocks.FEATURES: 1.5,
    blocks.EMBEDDING: 3.0,
    blocks.AUDIO: 3.0,
}
# A quantity has one target, with less noise in it than a class's ones and zeros.
_QUANTITY_PENALTY_FACTOR = 0.3


def _song_weights(labels: Array, groups: Array, classes: list[str]) -> Array:
    """A prolific artist counts by the root of their songs, and all classes count the same."""
    members = np.unique(groups, return_inverse=True)[1]
    weights = np.bincount(members)[members] ** -0.5
    if classes:
        weights /= np.bincount(labels, weights)[labels]
    return np.asarray(weights / weights.mean())


@dataclass(frozen=True)
class Labeller:
    """`classes` is empty for a quantity, whose estimates stay within `limits`."""

    classes: list[str]
    limits: list[float]
    # For a quantity: 80% of held-out songs lay between these offsets from their estimates.
    margins: list[float]
    blocks: dict[str, blocks.Block]
    ridges: dict[str, Linear]
    blend: Blend

    def evidence(self, inputs: Inputs) -> Evidence:
        found = {}
        for name, block in self.blocks.items():
            scores = np.full((len(inputs), len(self.classes) or 1), np.nan)
            known = blocks.covered(name, inputs)
            if known.any():
                scores[known] = self.ridges[name].apply(block.encode(inputs))[known]
            found[name] = scores[:, :, None]
        return found

    def predict(self, evidence: Evidence, view: str | None = None) -> tuple[Array, Array | None]:
        """Class numbers and all classes' probabilities; or estimates and None."""
        scores = self.blend.apply(evidence, view)
        if self.classes:
            return scores.argmax(axis=1), special.softmax(scores, axis=1)
        return scores[:, 0].clip(*self.limits), None


def fit_labeller(
    inputs: Inputs, labels: Array, groups: Array, classes: list[str], optional: list[str]
) -> Labeller:
    """`labels` are class numbers or quantities. Inner folds keep each of `groups` whole."""
    targets = np.eye(len(classes))[labels] if classes else (labels - labels.mean())[:, None]
    weights = _song_weights(labels, groups, classes)
    inner = random_folds(groups if np.ptp(groups) else np.arange(len(groups)), _INNER_FOLDS, 0)
    held_out = [inner == fold for fold in np.unique(inner)]
    if held_out[0].sum() >= _ENOUGH_HELD_OUT:
        held_out = held_out[:1]
    trained = [np.ones(len(labels), bool), *(~rows for rows in held_out)]
    fitted, ridges, evidence = {}, {}, {}
    for name, block in blocks.fit_blocks(inputs, optional, targets):
        known = blocks.covered(name, inputs)
        if not all((rows & known).any() for rows in trained):
            continue
        # Weights are balanced anew in each inner fold, or a class would be marked down in just
        # the fold that holds most of its songs.
        weightings = np.zeros((len(labels), len(trained)))
        for place, rows in enumerate(rows & known for rows in trained):
            weightings[rows, place] = _song_weights(labels[rows], groups[rows], classes)
        columns = block.encode(inputs)
        penalty = _CLASS_PENALTIES[name] * (1 if classes else _QUANTITY_PENALTY_FACTOR)
        ridges[name], *inner_ridges = fit_ridges(columns, targets, weightings, penalty)
        scores = np.full(targets.shape, np.nan)
        for rows, ridge in zip(held_out, inner_ridges, strict=True):
            scores[rows & known] = ridge.apply(columns)[rows & known]
        fitted[name], evidence[name] = block, scores[:, :, None]
        del columns  # before the next block's are made
    weigh = weigh_for_classes if classes else weigh_for_quantity
    blend = Blend.fit(evidence, functools.partial(weigh, labels, weights))
    limits, margins = [float(labels.min()), float(labels.max())], []
    if not classes:
        errors = labels - blend.apply(evidence, blocks.LYRICS)[:, 0]
        margins = np.quantile(errors[np.any(held_out, axis=0)], [0.1, 0.9]).tolist()
    return Labeller(classes, limits, margins, fitted, ridges, blend)
