"""The mean and deviation that Fang reports of positions and of lengths."""

from collections.abc import Sequence
from statistics import fmean, pstdev


def mean_and_deviation(numbers: Sequence[int]) -> tuple[float | None, float | None]:
    """The deviation is the population's, so one number has 0."""
    return (fmean(numbers), pstdev(numbers)) if numbers else (None, None)
