"""What holds a playlist together: features and words in which it differs from the other songs.

Among hundreds of features, some will differ by luck. A trait must pass a test that is corrected for
their number, and that counts artists, not songs, so that one album cannot pass for a pattern.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import special, stats

from ml.arrays import Array
from ml.experiments.importance import distinct, group_counts
from ml.model.inputs import Inputs
from ml.runlog import Importance

_FALSE_DISCOVERY_RATE = 0.05
_MOST = 10
_FEWEST_ARTISTS_A_WORD = 3


class Traits:
    def __init__(self, inputs: Inputs, songs: pd.DataFrame) -> None:
        self.names = list(inputs.catalog["name"])
        self.words = inputs.terms.words
        self.artists = pd.factorize(songs["artist_id"])[0]
        self.standard = np.zeros(inputs.values.shape, np.float32)
        for place, column in enumerate(inputs.values.T):
            known = np.isfinite(column)
            # Ranks of a value that nearly all songs share are too skewed for the normal test.
            if (
                known.any()
                and np.unique(column[known], return_counts=True)[1].max() < 0.9 * known.sum()
            ):
                self.standard[known, place] = stats.zscore(stats.rankdata(column[known]))
        self.has_word = (inputs.terms.counts[:, : len(self.words)] > 0).astype(np.float32)
        self.word_shares = self.has_word.mean(axis=0)

    def _features(self, rows: Array) -> Iterator[tuple[str, float, float]]:
        members = np.unique(self.artists[rows], return_inverse=True)[1]
        sizes = np.bincount(members)
        # An artist's songs are taken to be half alike, which is more than most features show.
        independent = len(rows) ** 2 / (sizes * (sizes + 1) / 2).sum()
        effects = self.standard[rows].mean(axis=0)
        z_scores = effects * independent**0.5
        p_values = stats.false_discovery_control(2 * special.ndtr(-np.abs(z_scores)))
        order = np.argsort(-np.abs(z_scores), kind="stable")
        for place in distinct(
            order[p_values[order] <= _FALSE_DISCOVERY_RATE], self.standard, _MOST
        ):
            yield self.names[place], z_scores[place], effects[place]

    def _words(self, rows: Array) -> Iterator[tuple[str, float, float]]:
        present = self.has_word[rows]
        artists = group_counts(present, self.artists[rows])
        places = np.flatnonzero(artists >= _FEWEST_ARTISTS_A_WORD)
        shares = self.word_shares[places]
        # A word counts once for each artist, against its chance in all of the playlist's songs.
        p_values = stats.binom.sf(artists[places] - 1, len(rows), shares.clip(0, 1))
        testable = (self.word_shares * len(self.artists) >= _FEWEST_ARTISTS_A_WORD).sum()
        order = np.argsort(p_values, kind="stable")
        limits = _FALSE_DISCOVERY_RATE * np.arange(1, len(order) + 1) / max(testable, 1)
        passed = np.flatnonzero(p_values[order] <= limits)
        here = present.mean(axis=0)[places]
        for row in order[: min(_MOST, passed[-1] + 1 if len(passed) else 0)]:
            effect = (here[row] - shares[row]) / (shares[row] * (1 - shares[row])) ** 0.5
            yield self.words[places[row]], -special.ndtri(max(p_values[row], 1e-300)), effect

    def of(self, playlist: str, rows: Array) -> list[Importance]:
        """A weight is the test's z-score; an effect is in the corpus's standard deviations."""
        return [
            Importance(playlist, kind, name, rank, float(weight), float(effect))
            for kind, found in (("feature", self._features(rows)), ("word", self._words(rows)))
            for rank, (name, weight, effect) in enumerate(found, 1)
        ]
