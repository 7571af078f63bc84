"""What the presets' cross-validations share: their folds, and their pool of workers."""

import contextlib
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

import numpy as np
import sklearn

from lyricsdb.process.executor import Workers, run_batches
from lyricsdb.process.terminal import note, progress
from ml.arrays import Array
from ml.runlog import Run

Job = TypeVar("Job")
Result = TypeVar("Result")

# Below this many songs summed over all fits, starting workers takes longer than the fits.
_LEAST_WORK_FOR_WORKERS = 200_000


def dealt_folds(labels: Array, count: int, generator: np.random.Generator) -> Array:
    """Weka's stratified folds: shuffled, sorted by class, and dealt out like cards."""
    shuffled = generator.permutation(len(labels))
    folds = np.empty(len(labels), np.int16)
    folds[shuffled[np.argsort(labels[shuffled], kind="stable")]] = np.arange(len(labels)) % count
    return folds


def fittings(protocol: str, folds: Array) -> Iterator[tuple[Array, list[int]]]:
    """The songs that vocabulary and scale are fitted on, and the folds that this fit serves."""
    numbers = np.unique(folds).tolist()
    if protocol == "thesis":
        yield np.arange(len(folds)), numbers
    else:
        yield from ((np.flatnonzero(folds != fold), [fold]) for fold in numbers)


def unchecked() -> contextlib.AbstractContextManager[None]:
    """On a playlist, scikit-learn's checks take longer than its fits."""
    context: contextlib.AbstractContextManager[None] = sklearn.config_context(
        assume_finite=True, skip_parameter_validation=True
    )
    return context


def announce(run: Run, subject: str, fits: int, *, resumed: bool) -> None:
    if not fits:
        note(f"Run {run.run_id} has these scores already: nothing has changed.")
    elif resumed:
        note(f"Resuming run {run.run_id}, {subject}: {fits:,} fits are left.")
    else:
        note(f"Training {subject}: {fits:,} fits.")


def run_lazily(
    work: Callable[[Job], Result], jobs: Iterable[Job], count: int, workers: Workers, size: int
) -> Iterator[Result]:
    """Each job carries its own songs, so it is made only when a worker is free for it."""
    if size < _LEAST_WORK_FOR_WORKERS and workers == Workers():
        workers = Workers(1)
    with progress() as bars:
        yield from bars.track(run_batches(work, jobs, workers), count, description="Fitting")
