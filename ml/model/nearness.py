"""How near songs lie to playlists' centres, within one block's columns."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ml.arrays import Array, Matrix

_PLAYLISTS_AT_ONCE = 256
_REFERENCE_SONGS = 2_000
# The power of two playlists' correlation with which one speaks for the other.
_KINSHIP_POWER = 3


@dataclass(frozen=True)
class Pairs:
    """Questions of whether a song belongs in a playlist, as parallel arrays of row numbers."""

    songs: Array
    playlists: Array

    def take(self, rows: Array) -> "Pairs":
        return Pairs(self.songs[rows], self.playlists[rows])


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


def nearness(known: Matrix, usable: Array, members: Matrix, asked: Matrix, pairs: Pairs) -> Array:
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
