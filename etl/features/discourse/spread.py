"""The mean and deviation that Fang reports of positions and of lengths."""

import math
from collections.abc import Sequence
from statistics import fmean


def mean_and_deviation(numbers: Sequence[int]) -> tuple[float | None, float | None]:
    """The deviation is the population's, so one number has 0."""
    if not numbers:
        return None, None
    mean = fmean(numbers)
    # statistics.pstdev works in fractions, which is slow.
    return mean, math.sqrt(fmean([(number - mean) ** 2 for number in numbers]))
