"""The default model of playlists: how near a song lies to a playlist's songs, block by block.

A playlist has too few songs to fit weights of its own. So its centre is compared with the whole
training corpus, and only the blend, which all playlists share, is fitted.
"""

import functools
from dataclasses import dataclass

import numpy as np
from scipy import sparse, special

from ml.arrays import Array, Matrix
from ml.folds import random_folds
from ml.model import blocks
from ml.model.blend import Blend, Evidence
from ml.model.dense import whitening_of
from ml.model.inputs import Inputs
from ml.model.nearness import Pairs, nearness
from ml.model.weighing import weigh_for_membership

_INNER_FOLDS = 5
_NEGATIVES_A_SONG = 3
_PLAYLISTS_FOR_BLEND = 256
_SONGS_FOR_COVARIANCE = 10_000
# The share of a block's variance below which a direction is taken for noise and not magnified.
_NOISE_SHARE = 0.02
# The weights of a block's inputs, from which a few songs cannot move the blend far.
_USUAL_WEIGHTS = np.array([0.3, 0.1, 0.1, 0.0])


def _evidence(found: Array, known: Array) -> Array:
    # One very near song, such as another version of a member, must not outweigh all else.
    near, near_kin, cohesion = np.arcsinh(found).T
    cohesion = cohesion.clip(0)
    # The last two are the log odds between two normal curves that lie `cohesion` apart.
    inputs = np.column_stack([near, near_kin, near * cohesion, -(cohesion**2)])
    return np.where(known[:, None], inputs, np.nan)[:, None, :]


def _practice_pairs(members: Matrix) -> tuple[Pairs, Array]:
    """Members of the playlists and random other songs, and which of the two each is."""
    playlists, songs = members.nonzero()
    drawn_for = playlists.repeat(_NEGATIVES_A_SONG)
    drawn = np.random.default_rng(0).integers(members.shape[1], size=len(drawn_for))
    pairs = Pairs(np.concatenate([songs, drawn]), np.concatenate([playlists, drawn_for]))
    return pairs, members[pairs.playlists, pairs.songs] > 0


@dataclass(frozen=True)
class Matcher:
    blocks: dict[str, blocks.Block]
    # For dense blocks, so that a trait which twenty features repeat counts about once.
    whitenings: dict[str, Array]
    blend: Blend

    def _encode(self, name: str, inputs: Inputs) -> Matrix:
        columns = self.blocks[name].encode(inputs)
        return columns @ self.whitenings[name] if name in self.whitenings else columns

    def evidence(self, known: Inputs, members: Matrix, asked: Inputs, pairs: Pairs) -> Evidence:
        """`members` is playlists x `known` songs. `pairs.songs` are rows of `asked`."""
        evidence = {}
        for name in self.blocks:
            columns = self._encode(name, known)
            theirs = columns if asked is known else self._encode(name, asked)
            found = nearness(columns, blocks.covered(name, known), members, theirs, pairs)
            evidence[name] = _evidence(found, blocks.covered(name, asked)[pairs.songs])
        return evidence

    def fit_of(self, evidence: Evidence, view: str | None = None) -> Array:
        """The probability that each song belongs, were it as likely to as not beforehand."""
        return np.asarray(special.expit(self.blend.apply(evidence, view)[:, 0]))


def fit_matcher(inputs: Inputs, members: Matrix, groups: Array, optional: list[str]) -> Matcher:
    """`members` is playlists x songs. Inner folds keep each of `groups` whole."""
    members = members[np.random.default_rng(0).permutation(members.shape[0])[:_PLAYLISTS_FOR_BLEND]]
    pairs, belongs = _practice_pairs(members)
    inner = random_folds(groups, _INNER_FOLDS, seed=0)
    fitted = dict(blocks.fit_blocks(inputs, optional))
    whitenings, evidence = {}, {}
    for name, block in fitted.items():
        columns, known = block.encode(inputs), blocks.covered(name, inputs)
        if not sparse.issparse(columns):
            covariance = np.cov(
                columns[np.flatnonzero(known)[:_SONGS_FOR_COVARIANCE]].T, dtype=np.float32
            )
            whitenings[name] = whitening_of(covariance, _NOISE_SHARE * covariance.trace() + 1e-6)
            columns = columns @ whitenings[name]
        found = np.empty((len(belongs), 3))
        for fold in np.unique(inner):
            rows = np.flatnonzero(inner[pairs.songs] == fold)
            found[rows] = nearness(
                columns, known & (inner != fold), members, columns, pairs.take(rows)
            )
        evidence[name] = _evidence(found, known[pairs.songs])
    weigh = functools.partial(weigh_for_membership, belongs, _USUAL_WEIGHTS)
    return Matcher(fitted, whitenings, Blend.fit(evidence, weigh))
