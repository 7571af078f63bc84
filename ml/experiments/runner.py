"""The one way in which any experiment runs: load and plan, fit what is left, log, conclude.

A unit's folds commit together with its results, so a stopped run goes on with the units whose
folds are not in ml.folds. Whatever sums up the units commits together with the run's end.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any, Generic, NamedTuple, TypeVar

import psutil

from lyricsdb.connection import Connection
from lyricsdb.process.executor import Workers, run_batches
from lyricsdb.process.terminal import note, progress
from ml.data.corpus import Corpus
from ml.data.loading import Loader, Skips, open_marts
from ml.data.options import Options
from ml.experiments.contenders import Encoder
from ml.experiments.log import Run, Split, marts_digest, open_run
from ml.model.storage import save_model

Key = TypeVar("Key")
# A function with its arguments, which can be sent to a worker.
Job = Callable[[], Any]

# Below this many songs summed over all fits, starting workers takes longer than the fits.
_LEAST_WORK_FOR_WORKERS = 200_000
# A worker's peak memory, by which the default number of workers is limited.
_BYTES_A_WORKER = 400_000_000
_BYTES_A_SONG = 25_000
_MOST_NAMED = 30


class Unit(NamedTuple):
    """A part of an experiment that commits whole."""

    splits: list[Split]
    fit_count: int
    # How many songs each of its jobs holds.
    song_count: int
    job_count: int = 1


class Experiment(Generic[Key]):
    """Its constructor reads all that it needs and plans its units, or raises `TooLittleData`."""

    corpus: Corpus
    # Of the songs, their values and their labels.
    digest: str
    # What is trained, for a note.
    subject: str
    units: dict[Key, Unit]
    # How many fits of a plain classifier on a few features one of its fits costs.
    effort = 1

    def __init__(self, loader: Loader) -> None:
        self.options = loader.options
        self.units = {}

    @cached_property
    def encoder(self) -> Encoder:
        """Counting terms is slow, and a finished run never asks for it."""
        return Encoder.of(self.corpus)

    def prepare(self, run: Run, workers: Workers) -> None:
        """Work that the jobs share. It is done only if some unit is left."""

    def jobs(self, key: Key) -> Iterable[Job]:
        raise NotImplementedError

    def log(self, run: Run, key: Key, results: list[Any]) -> None:
        """`results` are those of the unit's jobs, in order."""
        raise NotImplementedError

    def conclude(self, run: Run) -> None:
        """Log what follows from all units together."""

    def final_job(self) -> Job:
        """It gives the default model of all the songs, and its importances."""
        raise NotImplementedError


def _tell_skips(skips: Skips) -> None:
    for reason in dict.fromkeys(reason for _, reason in skips):
        names = [name for name, why in skips if why == reason]
        rest = len(names) - _MOST_NAMED
        more = f" and {rest:,} more, named in ml.skips" if rest > 0 else ""
        note(f"Left out {', '.join(names[:_MOST_NAMED])}{more}: {reason}.")


def _call(batch: tuple[Key, Job]) -> tuple[Key, Any]:
    key, job = batch
    return key, job()


def run_jobs(
    jobs: Iterable[tuple[Key, Job]], count: int, workers: Workers, *, work: int, songs: int
) -> Iterator[tuple[Key, Any]]:
    """Results as they come. A job is made only when a worker is free, and holds up to `songs`."""
    if workers == Workers():
        room = psutil.virtual_memory().available // (_BYTES_A_WORKER + _BYTES_A_SONG * songs)
        most = min(room, workers.processes) if work >= _LEAST_WORK_FOR_WORKERS else 1
        workers = Workers(max(most, 1))
    with progress() as bars:
        yield from bars.track(run_batches(_call, jobs, workers), count, description="Fitting")


def _fit(
    run: Run, experiment: Experiment[Key], left: dict[Key, Unit], to_save: bool, workers: Workers
) -> None:
    def jobs() -> Iterator[tuple[tuple[Key | None, int], Job]]:
        # The largest first, so that no core is left alone with one at the end.
        for key in sorted(left, key=lambda key: -left[key].song_count):
            yield from (((key, place), job) for place, job in enumerate(experiment.jobs(key)))
        if to_save:
            yield (None, 0), experiment.final_job()

    if left:
        experiment.prepare(run, workers)
    count = sum(unit.job_count for unit in left.values()) + to_save
    work = experiment.effort * sum(unit.fit_count * unit.song_count for unit in left.values())
    songs = max((unit.song_count for unit in left.values()), default=0)
    arrived: dict[Key | None, dict[int, Any]] = defaultdict(dict)
    for (key, place), result in run_jobs(jobs(), count, workers, work=work, songs=songs):
        arrived[key][place] = result
        if key is not None and len(arrived[key]) == left[key].job_count:
            with run.connection.transaction():
                experiment.log(run, key, [its for _, its in sorted(arrived.pop(key).items())])
                run.log_splits(left[key].splits)
    # Last, because `edit forget` finds the models that learnt from a song by their runs' folds.
    for model, importances in arrived[None].values():
        run.log_importances(importances)
        save_model(run.model_file, experiment.options.task, experiment.corpus, model)


def carry_out(
    kind: type[Experiment[Any]],
    connection: Connection,
    options: Options,
    installed: Mapping[str, str],
    workers: Workers,
) -> int:
    with open_marts(connection, options, installed) as loader:
        experiment, stamp = kind(loader), marts_digest(connection)
    _tell_skips(loader.skips)
    with open_run(connection, options, experiment.corpus, experiment.digest, stamp) as run:
        run.log("ml.skips", ["target", "reason"], loader.skips, "target", "reason")
        logged = run.logged_splits()
        left = {
            key: unit
            for key, unit in experiment.units.items()
            if any((s.target, s.protocol, s.repeat) not in logged for s in unit.splits)
        }
        keeps_model = options.uses_default_model and not options.shuffle_labels
        to_save = keeps_model and not run.has_model()
        fits = sum(unit.fit_count for unit in left.values()) + to_save
        if run.is_finished:
            note(f"Run {run.run_id} has these {options.task} scores already: nothing has changed.")
        elif logged:
            note(f"Resuming run {run.run_id}, {experiment.subject}: {fits:,} fits are left.")
        elif fits:
            note(f"Training {experiment.subject}: {fits:,} fits.")
        if fits:
            _fit(run, experiment, left, to_save, workers)
        with connection.transaction():
            if not run.is_finished:
                experiment.conclude(run)
            if keeps_model:
                run.list_model_as_latest()
            run.finish()
    return run.run_id
