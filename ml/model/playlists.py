"""The default model of playlists: how near a song lies to a playlist's songs, block by block.

A playlist has too few songs to fit weights of its own. So its centre is compared with the whole
training corpus, and only the blend, which all playlists share, is fitted.
"""

import functools
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy import sparse, special
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from ml.arrays import Array, Matrix
from ml.data.folds import GroupFolds
from ml.model import blocks
from ml.model.blend import Blend, Evidence, weigh_for_membership
from ml.model.blocks import Inputs
from ml.model.dense import whitening_of

_PLAYLISTS_AT_ONCE = 256
_REFERENCE_SONGS = 2_000
# The power of two playlists' correlation with which one speaks for the other.
_KINSHIP_POWER = 3
_INNER_FOLDS = 5
_NEGATIVES_A_SONG = 3
_PLAYLISTS_FOR_BLEND = 256
_SONGS_FOR_COVARIANCE = 10_000
# The share of a block's variance below which a direction is taken for noise and not magnified.
_NOISE_SHARE = 0.02
# The weights of a block's inputs, from which a few songs cannot move the blend far.
_USUAL_WEIGHTS = np.array([0.3, 0.1, 0.1, 0.0])


@dataclass(frozen=True)
class Pairs:
    """Questions of whether a song belongs in a playlist, as parallel arrays of row numbers."""

    songs: Array
    playlists: Array


def _dense(matrix: Matrix) -> Array:
    return np.asarray(matrix.toarray() if sparse.issparse(matrix) else matrix)


def _moments(scores: Array, counted: Array) -> tuple[Array, Array]:
    counts = counted.sum(axis=0).clip(1)
    centres = (scores * counted).sum(axis=0) / counts
    return centres, np.sqrt(((scores - centres) ** 2 * counted).sum(axis=0) / counts) + 1e-6


def _kinship(scores: Array) -> Array:
    """Playlists are akin if they draw the same songs near. None is its own kin."""
    centres, spreads = _moments(scores, np.ones_like(scores))
    standard = (scores - centres) / spreads
    kinship = (standard.T @ standard / len(scores)).clip(0) ** _KINSHIP_POWER
    np.fill_diagonal(kinship, 0)
    return np.asarray(kinship)


def _near_centres(
    known: Matrix, usable: Array, members: Matrix, asked: Matrix, pairs: Pairs
) -> Array:
    """Three values for each pair, in standard deviations of outsiders' nearness.

    They are the song's nearness to the playlist, its nearness to kindred playlists, which steadies
    a centre of few songs, and the nearness of the playlist's own songs to one another. `members` is
    playlists x `known` songs, of which only `usable` ones count. NaN for a playlist with none.
    """
    found = np.full((len(pairs.songs), 3), np.nan)
    if not usable.any():
        return found
    mean = known.T @ (usable / usable.sum()).astype(np.float32)
    squares = (known * known).sum(axis=1) if sparse.issparse(known) else np.vecdot(known, known)
    reference = np.random.default_rng(0).permutation(np.flatnonzero(usable))[:_REFERENCE_SONGS]
    reference_songs = known[reference]
    members = sparse.csr_array(members.multiply(usable))
    # Playlists are dealt into parts of one size, and find their kin within their part.
    part_count = -(-members.shape[0] // _PLAYLISTS_AT_ONCE)
    places, parts = np.divmod(pairs.playlists, part_count)
    for number in np.unique(parts):
        part = members[number::part_count]
        sizes, sums = part.sum(axis=1), _dense(part @ known)
        directions = np.ascontiguousarray((sums - np.outer(sizes, mean)).T)
        outsiders = 1 - _dense(part[:, reference]).T
        theirs = reference_songs @ directions
        centres, spreads = _moments(theirs, outsiders)
        theirs = (theirs - centres) / spreads
        kinship = _kinship(theirs)
        kin_centres, kin_spreads = _moments(theirs @ kinship, outsiders)
        # The mean score of a member against the centre of the other members.
        own = (np.vecdot(sums, directions.T) + sums @ mean - part @ squares) / sizes.clip(1)

        rows = np.flatnonzero((parts == number) & (sizes[places.clip(max=len(sizes) - 1)] > 0))
        songs, song_places = np.unique(pairs.songs[rows], return_inverse=True)
        near = (asked[songs] @ directions - centres) / spreads
        near_kin = (near @ kinship - kin_centres) / kin_spreads
        found[rows, 0] = near[song_places, places[rows]]
        found[rows, 1] = near_kin[song_places, places[rows]]
        found[rows, 2] = ((own - centres) / spreads)[places[rows]]
    return found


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
class PlaylistModel:
    """What the estimator below learns, and what is saved. It serves any playlists."""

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
            found = _near_centres(columns, blocks.covered(name, known), members, theirs, pairs)
            evidence[name] = _evidence(found, blocks.covered(name, asked)[pairs.songs])
        return evidence

    def chances(self, evidence: Evidence, view: str | None = None) -> Array:
        """The probability that each song belongs, were it as likely to as not beforehand."""
        return np.asarray(special.expit(self.blend.apply(evidence, view)[:, 0]))


def _fit(
    inputs: Inputs, members: Matrix, groups: Array, optional: list[str] | None
) -> PlaylistModel:
    members = members[np.random.default_rng(0).permutation(members.shape[0])[:_PLAYLISTS_FOR_BLEND]]
    pairs, belongs = _practice_pairs(members)
    inner = GroupFolds(_INNER_FOLDS).folds(None, groups)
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
            asked = Pairs(pairs.songs[rows], pairs.playlists[rows])
            found[rows] = _near_centres(columns, known & (inner != fold), members, columns, asked)
        evidence[name] = _evidence(found, known[pairs.songs])
    weigh = functools.partial(weigh_for_membership, belongs, _USUAL_WEIGHTS)
    return PlaylistModel(fitted, whitenings, Blend.fit(evidence, weigh))


class PlaylistClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """y has a column of marks for each playlist. `optional` is as for `DefaultClassifier`."""

    def __init__(self, optional: list[str] | None = None) -> None:
        self.optional = optional

    def fit(self, X: Inputs, y: Matrix, groups: Any = None) -> Self:
        """Inner folds keep `groups` whole. Without them, a song by a member's artist fits well."""
        self.songs_, self.members_ = X, sparse.csr_array(y.T, dtype=np.float32)
        self.classes_ = np.arange(y.shape[1])
        groups = np.arange(len(X)) if groups is None else groups
        self.model_ = _fit(X, self.members_, groups, self.optional)
        return self

    def predict_proba(self, X: Inputs) -> Array:
        check_is_fitted(self)
        shape = (len(X), len(self.classes_))
        pairs = Pairs(*np.indices(shape).reshape(2, -1))
        evidence = self.model_.evidence(self.songs_, self.members_, X, pairs)
        return self.model_.chances(evidence).reshape(shape)

    def predict(self, X: Inputs) -> Array:
        return self.predict_proba(X) > 0.5
