"""The columns of the theses' feature sets, and the work that overlapping sets can share."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lyricsdb.catalog import resolve
from ml.arrays import Array
from ml.data.folds import Draw

# Stands for a thesis's n-grams or bags of words, whose columns are chosen in training.
TERMS = "terms"


def set_members(
    catalog: pd.DataFrame, sets: Sequence[str], unions: Mapping[str, Sequence[str]]
) -> Array:
    """Marks the features of each set, a row a set. One more column stands for all terms."""
    members = np.zeros((len(sets), len(catalog) + 1), bool)
    for row, expression in zip(members, sets, strict=True):
        found = resolve(catalog, expression, unions=unions, others=[TERMS])
        row[:-1], row[-1] = found.features, bool(found.others)
    return members


def members_among(members: Array, columns: Array) -> Array:
    """`members` for these columns, of which any past the last feature is a term."""
    return members[:, columns.clip(max=members.shape[1] - 1)]


def fittings(draw: Draw) -> list[tuple[Array, list[int]]]:
    """The songs that vocabulary and scale are fitted on, and the folds that this fit serves."""
    if draw.protocol == "thesis":
        return [(np.arange(len(draw.folds)), draw.fold_numbers)]
    return [(np.flatnonzero(draw.folds != fold), [fold]) for fold in draw.fold_numbers]


@dataclass(frozen=True)
class Scale:
    """Drops constant columns, and fills gaps with the mean as Weka's SVMs do."""

    kept: Array
    means: Array
    lows: Array
    spans: Array

    @classmethod
    def fit(cls, values: Array) -> Scale:
        lows, highs = np.fmin.reduce(values), np.fmax.reduce(values)
        kept = np.flatnonzero(highs > lows)
        return cls(kept, np.nanmean(values[:, kept], axis=0), lows[kept], (highs - lows)[kept])

    def raw(self, values: Array) -> Array:
        values = values[:, self.kept]
        return np.where(np.isnan(values), self.means, values)

    def normalised(self, values: Array) -> Array:
        """From 0 to 1 on the rows that it was fitted on."""
        return np.asarray((self.raw(values) - self.lows) / self.spans)


def summed_over_sets(
    columns: Array, members: Array, measure: Callable[[Array], Array]
) -> Iterator[Array]:
    """`measure` of each set's columns, where it is a sum over columns, such as inner products.

    Columns that belong to the same sets are measured together, and once.
    """
    packed = np.ascontiguousarray(np.packbits(members, axis=0).T)
    _, firsts, blocks = np.unique(
        packed.view(f"V{packed.shape[1]}").ravel(), return_index=True, return_inverse=True
    )
    measured = {
        first: measure(columns[:, blocks == block])
        for block, first in enumerate(firsts)
        if members[:, first].any()
    }
    for row in members:
        parts = [part for first, part in measured.items() if row[first]]
        yield sum(parts[1:], parts[0]) if parts else measure(columns[:, :0])


def squared_distances(products: Array) -> Array:
    """Between all rows, from their inner products."""
    lengths = products.diagonal()
    distances = -2 * products
    distances += lengths
    distances += lengths[:, None]
    return distances


def rbf_gamma(members: Array) -> float:
    """Weka's default for LibSVM: one over the number of features."""
    return 1 / max(int(np.count_nonzero(members)), 1)
