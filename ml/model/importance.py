"""The features and words that mattered to a default model, or that hold a playlist together."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from ml.arrays import Array, Matrix
from ml.model import blocks
from ml.model.blocks import Inputs
from ml.model.labeller import Classes, Labeller
from ml.names import ALL
from ml.statistics import traits

_MOST = 20


class Importance(NamedTuple):
    target: str
    kind: str
    name: str
    rank: int
    weight: float
    effect: float | None


def _ranked(
    targets: Sequence[str],
    kind: str,
    names: Sequence[str],
    weights: Array,
    columns: Matrix,
    wanted: Array,
) -> Iterator[Importance]:
    # Pratt's measure. Of two correlated features, ridge may weigh one against its own effect.
    effects = traits.correlations(columns, wanted)
    shares = weights * effects
    for place, target in enumerate(targets):
        order = np.argsort(-shares[:, place], kind="stable")[: (shares[:, place] > 0).sum()]
        best = traits.distinct(order, columns, _MOST) if kind == "feature" else list(order[:_MOST])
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
    is_shared = traits.group_counts(columns, groups) >= traits.FEWEST_ARTISTS_A_WORD
    spreads = traits.deviations(columns) * is_shared
    weights = model.ridges[blocks.WORDS].coefficients[places, shown] * spreads[:, None]
    vocabulary = [inputs.terms.words[number] for number in spelled]
    return [*found, *_ranked(names, "word", vocabulary, weights, columns, targets)]


def playlist_traits(
    inputs: Inputs, artist_ids: Array, playlists: Mapping[str, Array]
) -> Iterator[Importance]:
    """For each playlist's rows. A weight is the test's z-score."""
    artists, words = pd.factorize(artist_ids)[0], inputs.terms.words
    standard = traits.standard_ranks(inputs.values)
    has_word = (inputs.terms.counts[:, : len(words)] > 0).astype(np.float32)
    features, shares = list(inputs.catalog["name"]), has_word.mean(axis=0)
    for playlist, rows in playlists.items():
        for kind, names, found in (
            ("feature", features, traits.feature_traits(standard, artists, rows)),
            ("word", words, traits.word_traits(has_word, shares, artists, rows)),
        ):
            for rank, (column, z_score, effect) in enumerate(found, 1):
                yield Importance(playlist, kind, names[column], rank, float(z_score), float(effect))
