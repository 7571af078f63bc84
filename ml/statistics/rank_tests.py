"""Wilcoxon's rank-sum test of some songs against the rest, with Cliff's delta and both ECDFs."""

from typing import NamedTuple

import numpy as np
from scipy import special, stats

from ml.arrays import Array

FEWEST_SONGS = 10
FEWEST_ARTISTS = 5
# Cochran's rule: the normal approximation fails for a value that nearly all songs share.
_FEWEST_EXPECTED = 5
_QUANTILES = np.linspace(0, 1, 101)


class RankTest(NamedTuple):
    top_count: int
    other_count: int
    top_median: float
    other_median: float
    effect: float
    ci_low: float
    ci_high: float
    p_value: float
    ecdf_values: list[float]
    top_shares: list[float]
    other_shares: list[float]


def rank_test(values: Array, is_top: Array, groups: Array | None = None) -> RankTest | None:
    """Wilcoxon's test with ties; None where it would mean nothing. Songs of a group are not
    independent: the variance grows by the factor by which their contributions move together.
    """
    known = np.isfinite(values)
    values, is_top = values[known], is_top[known]
    top, other = np.sort(values[is_top]), np.sort(values[~is_top])
    smaller, size = min(len(top), len(other)), len(values)
    if smaller < FEWEST_SONGS:
        return None
    if smaller * (1 - np.unique(values, return_counts=True)[1].max() / size) < _FEWEST_EXPECTED:
        return None
    ranks = stats.rankdata(values) - (size + 1) / 2
    pairs = len(top) * len(other)
    effect = 2 * ranks[is_top].sum() / pairs
    error = 2 * (ranks.var(ddof=1) / size / pairs) ** 0.5
    freedom = np.inf
    if groups is not None:
        groups = groups[known]
        freedom = min(len(np.unique(groups[is_top])), len(np.unique(groups[~is_top]))) - 1
        if freedom < FEWEST_ARTISTS - 1:
            return None
        parts = ranks * (is_top - is_top.mean())
        error *= max((np.bincount(groups, parts) ** 2).sum() / (parts**2).sum(), 1) ** 0.5
    margin = special.stdtrit(freedom, 0.975) * error
    points = np.unique(np.quantile(values, _QUANTILES, method="inverted_cdf"))
    return RankTest(
        top_count=len(top),
        other_count=len(other),
        top_median=float(np.median(top)),
        other_median=float(np.median(other)),
        effect=effect,
        ci_low=max(effect - margin, -1),
        ci_high=min(effect + margin, 1),
        p_value=2 * special.stdtr(freedom, -abs(effect) / error),
        ecdf_values=points.tolist(),
        top_shares=(top.searchsorted(points, "right") / len(top)).tolist(),
        other_shares=(other.searchsorted(points, "right") / len(other)).tolist(),
    )
