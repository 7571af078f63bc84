"""Turning features and embeddings into the columns of a linear model."""

from dataclasses import dataclass

import numpy as np
from scipy import linalg
from sklearn.metrics.pairwise import rbf_kernel

from ml.arrays import Array

_QUANTILES = (np.arange(64) + 0.5) / 64
_LANDMARKS = 1_000
_GAMMA = 0.5
_LINEAR_WEIGHT = 0.5
_JITTER = 1e-3
_SONGS_AT_ONCE = 5_000


def whitening_of(moments: Array, floor: float) -> Array:
    """W, such that W @ W.T is the inverse of `moments` with `floor` added to its diagonal."""
    factor = linalg.cholesky(moments + floor * np.eye(len(moments), dtype=moments.dtype))
    return np.asarray(linalg.get_lapack_funcs("trtri", [factor])(factor)[0], np.float32)


@dataclass(frozen=True)
class Ranks:
    """Each value's place among the training songs, from -0.5 to 0.5. A missing one is average.

    Counts have long tails, which ranks tame, and a count that is nearly always 0 barely varies,
    as befits the little that it tells.
    """

    quantiles: Array

    @classmethod
    def fit(cls, values: Array) -> Ranks:
        ordered = np.sort(values, axis=0)  # NaN sorts last
        places = (_QUANTILES[:, None] * np.isfinite(values).sum(axis=0)).astype(int)
        return cls(np.take_along_axis(ordered, places, axis=0).T.copy())

    def encode(self, values: Array) -> Array:
        ranks = np.zeros(values.shape, np.float32)
        for place, (column, quantiles) in enumerate(zip(values.T, self.quantiles, strict=True)):
            if np.isfinite(quantiles[0]):
                twice = quantiles.searchsorted(column) + quantiles.searchsorted(column, "right")
                ranks[:, place] = np.where(np.isnan(column), 0, twice / (2 * len(quantiles)) - 0.5)
        return ranks


@dataclass(frozen=True)
class Kernel:
    """Columns whose inner products are a linear kernel plus a Gaussian one.

    The Gaussian part is Nyström's approximation, so its cost is linear in the number of songs.
    """

    centre: Array
    scale: float
    landmarks: Array
    whitening: Array

    @classmethod
    def fit(cls, points: Array) -> Kernel:
        centre = points.mean(axis=0)
        scale = 1 / (float(points.var(axis=0).sum()) ** 0.5 or 1)
        chosen = np.random.default_rng(0).permutation(len(points))[:_LANDMARKS]
        landmarks = (points[chosen] - centre) * scale
        gram = rbf_kernel(landmarks.astype(float), gamma=_GAMMA)
        return cls(centre, scale, landmarks, whitening_of(gram, _JITTER))

    def encode(self, points: Array) -> Array:
        width = points.shape[1]
        columns = np.empty((len(points), width + len(self.landmarks)), np.float32)
        for start in range(0, len(points), _SONGS_AT_ONCE):
            part = slice(start, start + _SONGS_AT_ONCE)
            scaled = (points[part] - self.centre) * self.scale
            columns[part, :width] = _LINEAR_WEIGHT * scaled
            nearness = rbf_kernel(scaled, self.landmarks, gamma=_GAMMA)
            columns[part, width:] = nearness @ self.whitening
        return columns

    def mean_slopes(self, points: Array, coefficients: Array) -> Array:
        """How a linear model over these columns moves with each input, averaged over `points`."""
        width = points.shape[1]
        scaled = (points[:_SONGS_AT_ONCE] - self.centre) * self.scale
        nearness = rbf_kernel(scaled, self.landmarks, gamma=_GAMMA) / len(scaled)
        pulls = self.landmarks.T * nearness.sum(axis=0) - scaled.T @ nearness
        gaussian = 2 * _GAMMA * pulls @ (self.whitening @ coefficients[width:])
        return np.asarray(self.scale * (_LINEAR_WEIGHT * coefficients[:width] + gaussian))
