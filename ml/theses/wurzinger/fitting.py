"""Cross-validating every feature set and classifier on one playlist."""

from typing import NamedTuple

import numpy as np

from ml.arrays import Array
from ml.theses.baselines import Baselines
from ml.theses.columns import members_among
from ml.theses.jobs import fittings, unchecked
from ml.theses.wurzinger.cases import Draw, Key
from ml.theses.wurzinger.classifiers import Fold, predict
from ml.theses.wurzinger.features import Songs, encode
from ml.theses.wurzinger.ranking import Selection


class Grid(NamedTuple):
    members: Array
    classifiers: tuple[str, ...]
    # Each fold's selection; empty if all columns are used.
    selections: dict[int, Selection]


class Job(NamedTuple):
    key: Key
    grid: Grid
    draws: list[tuple[Draw, Songs, Baselines]]
    seed: int


def sweep(grid: Grid, protocol: str, draw: Draw, songs: Songs) -> Array:
    """The predicted class by set, classifier and song."""
    predicted = np.empty((len(grid.members), len(grid.classifiers), len(draw.rows)), np.int8)
    for fitted, folds in fittings(protocol, draw.folds):
        if selection := grid.selections.get(folds[0]):
            columns, numbers = encode(songs, fitted, selection.columns)
            members = selection.members_among(numbers)
        else:
            columns, numbers = encode(songs, fitted)
            members = members_among(grid.members, numbers)
        used = members.any(axis=0)
        columns, members = columns[:, used], members[:, used]
        for tested in (draw.folds == number for number in folds):
            fold = Fold(columns, draw.labels, tested)
            with unchecked():
                predicted[:, :, tested] = predict(fold, members, grid.classifiers)
    return predicted


def cross_validate(job: Job) -> tuple[Key, Array]:
    """Songs rightly, then wrongly, put in the playlist: by cell, with baselines last, and draw."""
    counts = []
    for repeat, (draw, songs, baselines) in enumerate(job.draws):
        swept = sweep(job.grid, job.key.protocol, draw, songs).reshape(-1, len(draw.rows))
        plain = baselines.predictions(draw.labels, draw.folds, job.seed + 100 * repeat)
        predicted = np.vstack([swept, plain])
        counts.append([predicted[:, draw.labels == label].sum(axis=1) for label in (1, 0)])
    return job.key, np.stack(counts, axis=-1)
