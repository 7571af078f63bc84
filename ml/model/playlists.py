"""The default model of playlists: how near a song lies to a playlist's songs, block by block.

A playlist has too few songs to fit weights of its own. So its centre is compared with the whole
training corpus, and only the blend, which all playlists share, is fitted.
"""

import functools
from dataclasses import dataclass

import numpy as np
from scipy import sparse, special
from sklearn.linear_model import LogisticRegression

from ml.arrays import Array, Matrix
from ml.folds import random_folds
from ml.model import blocks
from ml.model.blend import Blend, Evidence
from ml.model.inputs import Inputs
from ml.model.ridge import Linear

_INNER_FOLDS = 5
_NEGATIVES_A_SONG = 3
_PLAYLISTS_AT_ONCE = 256
_PLAYLISTS_FOR_BLEND = 500
_REFERENCE_SONGS = 2_000
_FEWEST_FOR_A_VIEW = 3


@dataclass(frozen=True)
class Pairs:
    """Questions of whether a song belongs in a playlist, as parallel arrays of row numbers."""

    songs: Array
    playlists: Array

    def take(self, rows: Array) -> "Pairs":
        return Pairs(self.songs[rows], self.playlists[rows])


def _dense(matrix: Matrix) -> Array:
    return np.asarray(matrix.toarray() if sparse.issparse(matrix) else matrix)


def _nearness(known: Matrix, usable: Array, members: Matrix, asked: Matrix, pairs: Pairs) -> Array:
    """For each pair, the song's nearness to the playlist's centre, in standard deviations of
    other songs' nearness. `members` is playlists x `known` songs, of which `usable` ones count.
    """
    found = np.full(len(pairs.songs), np.nan)
    reference = np.flatnonzero(usable)
    if not len(reference):
        return found
    mean = known.T @ (usable / usable.sum()).astype(np.float32)
    reference = np.random.default_rng(0).permutation(reference)[:_REFERENCE_SONGS]
    reference_songs = known[reference]
    members = sparse.csr_array(members.multiply(usable))
    for start in range(0, members.shape[0], _PLAYLISTS_AT_ONCE):
        part = members[start : start + _PLAYLISTS_AT_ONCE]
        sizes = part.sum(axis=1)
        rows = np.flatnonzero(pairs.playlists // _PLAYLISTS_AT_ONCE == start // _PLAYLISTS_AT_ONCE)
        rows = rows[sizes[pairs.playlists[rows] - start] > 0]
        directions = np.ascontiguousarray((_dense(part @ known) - np.outer(sizes, mean)).T)
        scores = reference_songs @ directions
        others = 1 - _dense(part[:, reference]).T
        counts = others.sum(axis=0).clip(1)
        centres = (scores * others).sum(axis=0) / counts
        spreads = np.sqrt(((scores - centres) ** 2 * others).sum(axis=0) / counts) + 1e-6
        songs, places = np.unique(pairs.songs[rows], return_inverse=True)
        standard = (asked[songs] @ directions - centres) / spreads
        found[rows] = standard[places, pairs.playlists[rows] - start]
    return found


def _evidence(nearness: Array, known: Array) -> Array:
    # One very near song, such as another version of a member, must not outweigh all else.
    return np.where(known, np.arcsinh(nearness), np.nan)[:, None, None]


def _weigh(belongs: Array, evidence: Array, rows: Array) -> Linear | None:
    if np.bincount(belongs[rows], minlength=2).min() < _FEWEST_FOR_A_VIEW:
        return None
    fitted = LogisticRegression(C=0.3, class_weight="balanced").fit(evidence[:, 0], belongs[rows])
    return Linear(fitted.coef_[0], fitted.intercept_)


def _practice_pairs(members: Matrix) -> tuple[Pairs, Array]:
    """Members of the playlists and random other songs, and which of the two each is."""
    generator = np.random.default_rng(0)
    playlists, songs = members.nonzero()
    drawn_for = playlists.repeat(_NEGATIVES_A_SONG)
    drawn = generator.integers(members.shape[1], size=len(drawn_for))
    pairs = Pairs(np.concatenate([songs, drawn]), np.concatenate([playlists, drawn_for]))
    return pairs, _dense(members[pairs.playlists, pairs.songs]) > 0


@dataclass(frozen=True)
class Matcher:
    blocks: dict[str, blocks.Block]
    blend: Blend

    def evidence(self, known: Inputs, members: Matrix, asked: Inputs, pairs: Pairs) -> Evidence:
        """`members` is playlists x `known` songs. `pairs.songs` are rows of `asked`."""
        found = {}
        for name, block in self.blocks.items():
            columns = block.encode(known)
            theirs = columns if asked is known else block.encode(asked)
            nearness = _nearness(columns, blocks.covered(name, known), members, theirs, pairs)
            found[name] = _evidence(nearness, blocks.covered(name, asked)[pairs.songs])
        return found

    def fit_of(self, evidence: Evidence, view: str | None = None) -> Array:
        """The probability that each song belongs, were it as likely to as not beforehand."""
        return np.asarray(special.expit(self.blend.apply(evidence, view)[:, 0]))


def fit_matcher(inputs: Inputs, members: Matrix, groups: Array, optional: list[str]) -> Matcher:
    """`members` is playlists x songs. Inner folds keep each of `groups` whole."""
    members = members[np.random.default_rng(0).permutation(members.shape[0])[:_PLAYLISTS_FOR_BLEND]]
    pairs, belongs = _practice_pairs(members)
    inner = random_folds(groups, _INNER_FOLDS, seed=0)
    fitted = dict(blocks.fit_blocks(inputs, optional))
    evidence = {}
    for name, block in fitted.items():
        columns, known = block.encode(inputs), blocks.covered(name, inputs)
        nearness = np.empty(len(belongs))
        for fold in np.unique(inner):
            rows = np.flatnonzero(inner[pairs.songs] == fold)
            usable = known & (inner != fold)
            nearness[rows] = _nearness(columns, usable, members, columns, pairs.take(rows))
        evidence[name] = _evidence(nearness, known[pairs.songs])
    return Matcher(fitted, Blend.fit(evidence, functools.partial(_weigh, belongs)))
