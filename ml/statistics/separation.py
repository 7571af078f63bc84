"""How groups of songs differ: their means, and the features that tell them apart."""

from collections.abc import Mapping

import pandas as pd
from scipy import special

from ml.statistics.traits import SAME_THING


def group_means(values: pd.Series[float], groups: pd.Series[int]) -> pd.DataFrame:
    """Each group's size, and its mean (`value`) with Student's 95% interval (`low`, `high`)."""
    grouped = values.astype(float).groupby(groups)
    size, mean = grouped.count(), grouped.mean()
    margin = special.stdtrit(size - 1, 0.975) * grouped.sem()
    return pd.DataFrame({"size": size, "value": mean, "low": mean - margin, "high": mean + margin})


def mean_z_scores(values: pd.DataFrame, groups: pd.Series[str]) -> pd.DataFrame:
    """Each group's mean of each column, in standard deviations from the mean of all rows."""
    return ((values - values.mean()) / values.std()).groupby(groups).mean()


def separating_features(
    values: pd.DataFrame, groups: pd.Series[str], families: Mapping[str, str], most: int
) -> pd.Series[float]:
    """Kruskal-Wallis epsilon squared of the best features, without those that repeat a better.

    One from each family, or else counts that all follow length would fill the list.
    """
    # A feature that few songs have, such as one from audio, could not be compared with the rest.
    ranks = values.loc[:, values.notna().mean() >= 0.5].rank()
    centred = ranks - ranks.mean()
    by_group = centred.groupby(groups)
    shares = ((by_group.mean() ** 2 * by_group.count()).sum() / (centred**2).sum()).dropna()
    chosen: list[str] = []
    for name in shares.sort_values(ascending=False, kind="stable").index:
        if len(chosen) == most:
            break
        if families[name] not in map(families.get, chosen) and not any(
            abs(ranks[name].corr(ranks[other])) > SAME_THING for other in chosen
        ):
            chosen.append(name)
    return shares[chosen]
