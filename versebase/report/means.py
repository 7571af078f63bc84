"""Means of groups, with their intervals."""

import pandas as pd
from scipy import special


def group_means(values: "pd.Series[float]", groups: "pd.Series[int]") -> pd.DataFrame:
    """Each group's size, and its mean (`value`) with Student's 95% interval (`low`, `high`)."""
    grouped = values.astype(float).groupby(groups)
    size, mean = grouped.count(), grouped.mean()
    margin = special.stdtrit(size - 1, 0.975) * grouped.sem()
    return pd.DataFrame({"size": size, "value": mean, "low": mean - margin, "high": mean + margin})
