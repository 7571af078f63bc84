"""The features and words that mattered to a default model."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from ml.arrays import Array, Matrix
from ml.labels import ALL
from ml.model import blocks
from ml.model.inputs import Inputs
from ml.model.labeller import Labeller
from ml.model.outcomes import Classes
from ml.runlog import Importance

_MOST = 20
# Two features that correlate more than this say the same thing.
_SAME_THING = 0.8
_SONGS_FOR_CORRELATION = 2_000
# A word of one or two artists is their mark, not their genre's, and would give away their lyrics.
_FEWEST_GROUPS_A_WORD = 3


def correlations(columns: Matrix, targets: Array) -> Array:
    """Pearson's r of each column with each target; 0 where either is constant."""
    centred = (targets - targets.mean(axis=0)).astype(np.float32)
    variances = ((columns**2).mean(axis=0) - columns.mean(axis=0) ** 2).clip(0)
    scales = np.outer(np.sqrt(variances), centred.std(axis=0)) * len(targets)
    return np.asarray((columns.T @ centred) / np.where(scales > 1e-6, scales, np.inf))


def group_counts(present: Matrix, groups: Array) -> Array:
    """In how many groups each column occurs."""
    songs, columns = present.nonzero()
    width = present.shape[1]
    occurrences = np.unique(groups[songs].astype(np.int64) * width + columns)
    return np.bincount(occurrences % width, minlength=width)


def distinct(order: Iterable[int], columns: Array, most: int) -> list[int]:
    """The first columns in this order, less those that say the same as an earlier one."""
    sample = columns[:_SONGS_FOR_CORRELATION]
    chosen: list[int] = []
    for place in order:
        if (np.abs(correlations(sample[:, chosen], sample[:, [place]])) < _SAME_THING).all():
            chosen.append(place)
        if len(chosen) == most:
            break
    return chosen


def _ranked(
    targets: Sequence[str],
    kind: str,
    names: Sequence[str],
    weights: Array,
    columns: Matrix,
    wanted: Array,
) -> Iterator[Importance]:
    # Pratt's measure. Of two correlated features, ridge may weigh one against its own effect.
    effects = correlations(columns, wanted)
    shares = weights * effects
    for place, target in enumerate(targets):
        order = np.argsort(-shares[:, place], kind="stable")[: (shares[:, place] > 0).sum()]
        best = distinct(order, columns, _MOST) if kind == "feature" else order[:_MOST].tolist()
        for rank, row in enumerate(best, 1):
            weight, effect = float(weights[row, place]), float(effects[row, place])
            yield Importance(target, kind, names[row], rank, weight, effect)


def importances(model: Labeller, inputs: Inputs, labels: Array, groups: Array) -> list[Importance]:
    """A weight is the change in the block's score for one standard deviation of the input."""
    names = model.outcomes.names if isinstance(model.outcomes, Classes) else [ALL]
    shown = slice(len(names))  # a quantity's first target is its rank
    targets = model.outcomes.targets(labels)[:, shown]
    features, words = model.blocks[blocks.FEATURES], model.blocks[blocks.WORDS]
    assert isinstance(features, blocks.FeatureBlock) and isinstance(words, blocks.TermBlock)

    ranks = features.ranks.encode(inputs.columns(features.names))
    slopes = features.kernel.mean_slopes(
        ranks, model.ridges[blocks.FEATURES].coefficients[:, shown]
    )
    weights = slopes * ranks.std(axis=0)[:, None]
    found = list(_ranked(names, "feature", features.names, weights, ranks, targets))

    spelled, places = words.tfidf.selection(inputs.terms)[: len(inputs.terms.words)].nonzero()
    columns = words.encode(inputs)[:, places]
    spreads = np.sqrt(((columns**2).mean(axis=0) - columns.mean(axis=0) ** 2).clip(0))
    spreads *= group_counts(columns, groups) >= _FEWEST_GROUPS_A_WORD
    weights = model.ridges[blocks.WORDS].coefficients[places, shown] * spreads[:, None]
    vocabulary = [inputs.terms.words[number] for number in spelled]
    return [*found, *_ranked(names, "word", vocabulary, weights, columns, targets)]
