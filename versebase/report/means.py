"""Means of groups, with their intervals."""

import pandas as pd
from scipy import special


def group_means(values: "pd.Series[float]", groups: "pd.Series[int]") -> pd.DataFrame:
    """Each group's size, and its mean (`value`) with Student's 95% interval (`low`, `high`)."""
    means: pd.DataFrame = (
        values.astype(float).groupby(groups).agg(size="count", value="mean", error="sem")
    )
    margin = special.stdtrit(means["size"] - 1, 0.975) * means.pop("error")
    return means.assign(low=means["value"] - margin, high=means["value"] + margin)
