"""Searching sorted columns for the cuts that best separate the classes. Entropies are in bits."""

import numba
import numpy as np

from ml.arrays import Array

# Rounding must not decide between two equally good cuts. The lower one wins, as in Weka.
_TIE = 1e-9


class Examples:
    """Training rows, sorted once for all learners. Labels are numbers from 0."""

    def __init__(self, columns: Array, labels: Array, class_count: int) -> None:
        self.columns = columns
        self.labels = labels.astype(np.int64)
        self.class_count = class_count
        transposed = np.ascontiguousarray(columns.T, float)
        # A row for each column, highest value first, so that the zeros of rare words come last.
        self.rows = np.argsort(-transposed, axis=1)
        self.values = np.take_along_axis(transposed, self.rows, axis=1)
        counts = np.arange(len(labels) + 1)
        self.n_log_n = counts * np.log2(counts.clip(1))


@numba.njit(inline="always")
def _disorder(counts: Array, n_log_n: Array) -> float:
    """Entropy times the number of rows."""
    size, total = 0, 0.0
    for label in range(len(counts)):
        size += counts[label]
        total -= n_log_n[counts[label]]
    return float(total + n_log_n[size])


@numba.njit(cache=True)
def _between(lower: float, higher: float) -> float:
    middle = (lower + higher) / 2
    return middle if middle < higher else lower  # neighbouring floats have nothing between them


@numba.njit(cache=True)
def best_cuts(
    values: Array,
    rows: Array,
    labels: Array,
    n_log_n: Array,
    inside: Array,
    totals: Array,
    fewest: float,
) -> Array:
    """C4.5's cut of each column, for the rows `inside`, leaving `fewest` of them on each side.

    Returns column, gain, gain ratio and threshold for each cut whose gain pays for the choice among
    the column's cuts (Quinlan 1996).
    """
    found = np.empty((len(values), 4))
    above, below = totals.copy(), totals.copy()
    size, before, kept = totals.sum(), _disorder(totals, n_log_n), 0
    for column in range(len(values)):
        for label in range(len(totals)):
            above[label], below[label] = 0, totals[label]
        least, threshold, previous, bottom = np.inf, 0.0, 0.0, values[column, -1]
        passed = tried = chosen = 0
        for place in range(len(inside)):
            value, row = values[column, place], rows[column, place]
            at_bottom = value == bottom
            if not (inside[row] or at_bottom):
                continue
            if passed >= fewest and value < previous:
                tried += 1
                after = _disorder(above, n_log_n) + _disorder(below, n_log_n)
                if after <= least + _TIE:
                    least, threshold, chosen = after, _between(value, previous), passed
            passed += 1
            if at_bottom or size - passed < fewest:
                break
            above[labels[row]] += 1
            below[labels[row]] -= 1
            previous = value
        gain = before - least - np.log2(tried) if tried else 0.0
        if gain > _TIE:
            found[kept, 0] = column
            found[kept, 1] = gain / size
            found[kept, 2] = gain / (n_log_n[size] - n_log_n[chosen] - n_log_n[size - chosen])
            found[kept, 3] = threshold
            kept += 1
    return found[:kept].copy()


@numba.njit(cache=True)
def _classes_and_bits(counts: Array, n_log_n: Array) -> tuple[int, float]:
    classes = size = 0
    for count in counts:
        classes += count > 0
        size += count
    return classes, classes * _disorder(counts, n_log_n) / size


@numba.njit(cache=True)
def mdl_cuts(values: Array, rows: Array, labels: Array, n_log_n: Array, class_count: int) -> Array:
    """Fayyad and Irani's (1993) discretisation. Marks each place that a cut comes before."""
    is_cut = np.zeros(values.shape, np.bool_)
    totals = np.zeros(class_count, np.int64)
    above, below, best = totals.copy(), totals.copy(), totals.copy()
    for column in range(len(values)):
        start = 0
        while start < len(labels):
            end = start + 1
            while end < len(labels) and not is_cut[column, end]:
                end += 1
            for label in range(class_count):
                totals[label] = above[label] = 0
            for place in range(start, end):
                totals[labels[rows[column, place]]] += 1
            least, chosen = np.inf, 0
            for place in range(start + 1, end):
                above[labels[rows[column, place - 1]]] += 1
                if values[column, place] < values[column, place - 1]:
                    for label in range(class_count):
                        below[label] = totals[label] - above[label]
                    after = _disorder(above, n_log_n) + _disorder(below, n_log_n)
                    if after <= least + _TIE:
                        least, chosen = after, place
                        for label in range(class_count):
                            best[label] = above[label]
            if chosen:
                for label in range(class_count):
                    below[label] = totals[label] - best[label]
                classes, bits = _classes_and_bits(totals, n_log_n)
                bits -= _classes_and_bits(best, n_log_n)[1] + _classes_and_bits(below, n_log_n)[1]
                cost = np.log2((end - start - 1) * (3.0**classes - 2)) - bits
                if _disorder(totals, n_log_n) - least > max(cost, _TIE):
                    is_cut[column, chosen] = True
                    continue  # with the upper part
            start = end
    return is_cut
