"""One cross-validation of Fang's RBF SVM on every feature set (4.3.3)."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from sklearn.svm import SVC

from ml.arrays import Array
from ml.theses.baselines import Baselines
from ml.theses.columns import members_among, rbf_gamma, squared_distances, summed_over_sets
from ml.theses.fang.features import Encoding, Songs
from ml.theses.jobs import fittings, unchecked
from ml.theses.presets import RAW

# Ten blocks of distances between this many songs take 360 MB. Past it, LibSVM computes its own.
_MOST_SONGS_FOR_SHARING = 3_000


class Key(NamedTuple):
    target: str
    protocol: str
    repeat: int


class Job(NamedTuple):
    key: Key
    songs: Songs
    folds: Array
    fold_count: int
    # The labels whose n-grams make the vocabulary.
    named: list[int]
    members: Array
    variants: tuple[str, ...]
    # Under the thesis's protocol it is fitted beforehand, on the whole corpus.
    encoding: Encoding | None
    baselines: Baselines
    seed: int


def _distances(columns: Array) -> Array:
    """In single precision, like LibSVM's own kernel values."""
    return squared_distances(columns @ columns.T).astype(np.float32)


def svm_predictions(
    columns: Array, members: Array, labels: Array, tests: list[Array]
) -> Iterator[Array]:
    """For each set, the class of each song that `tests` marks, from an SVM fitted on the others."""
    shares = len(columns) <= _MOST_SONGS_FOR_SHARING
    distances = summed_over_sets(columns, members, _distances)
    for usable in members:
        kernel = np.exp(-rbf_gamma(usable) * next(distances)) if shares else None
        predicted = np.zeros(len(labels), np.int8)
        for tested in tests:
            if kernel is not None:
                model, inputs = SVC(kernel="precomputed"), kernel.compress(~tested, axis=1)
            else:
                model = SVC(gamma=rbf_gamma(usable))
                inputs = columns[:, usable] if usable.any() else np.zeros((len(labels), 1))
            predicted[tested] = model.fit(inputs[~tested], labels[~tested]).predict(inputs[tested])
        yield predicted


def cross_validate(job: Job) -> tuple[Key, Array]:
    """Counts by variant, cell (the sets, then the baselines), fold, actual and predicted class."""
    labels, set_count = job.songs.labels, len(job.members)
    baselines = job.baselines.predictions(labels, job.folds, job.seed)
    predicted = np.zeros((len(job.variants), set_count + len(baselines), len(labels)), np.int8)
    predicted[:, set_count:] = baselines
    for fitted, folds in fittings(job.key.protocol, job.folds):
        encoding = job.encoding or Encoding.fit(job.songs.take(fitted), job.named)
        scale, values = encoding.scale, job.songs.columns(encoding.vocabulary)
        members = members_among(job.members, scale.kept)
        tests = [job.folds == fold for fold in folds]
        for place, variant in enumerate(job.variants):
            columns = scale.raw(values) if variant == RAW else scale.normalised(values)
            with unchecked():
                predicted[place, :set_count] += list(
                    svm_predictions(columns, members, labels, tests)
                )
    classes = labels.max() + 1
    counts = np.zeros((*predicted.shape[:2], job.fold_count, classes, classes), np.int32)
    variants, cells, _ = np.indices(predicted.shape, sparse=True)
    np.add.at(counts, (variants, cells, job.folds, labels, predicted), 1)
    return job.key, counts
