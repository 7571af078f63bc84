"""The one way in which any experiment runs: load and plan, fit what is left, log, conclude.

A unit's folds commit together with its results, so a stopped run goes on with the units whose
folds are not in ml.folds. Whatever sums up the units commits together with the run's end.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any, NamedTuple

import psutil

from lyricsdb.connection import Connection
from lyricsdb.process.executor import Workers, run_batches
from lyricsdb.process.terminal import note, progress
from ml.data.corpus import Corpus
from ml.data.folds import Draw
from ml.data.loading import Loader, Skips, open_marts
from ml.data.options import Options
from ml.data.selection import marts_digest
from ml.experiments.contenders import Encoder
from ml.experiments.log import Run, open_run
from ml.model.storage import save_model

# A function with its arguments, which can be sent to a worker.
Job = Callable[[], Any]

# Below this many songs summed over all fits, starting workers takes longer than the fits.
_LEAST_WORK_FOR_WORKERS = 200_000
# A worker's peak memory, by which the default number of workers is limited.
_BYTES_A_WORKER = 400_000_000
_BYTES_A_SONG = 25_000
_MOST_NAMED = 30
# In place of a unit's number, for the job that gives the model to save.
_FINAL = -1


class Unit(NamedTuple):
    """A part of an experiment that commits whole: some draws, all under one protocol."""

    draws: list[Draw]
    fit_count: int
    job_count: int
    # How many songs each of its jobs holds.
    song_count: int


class Experiment:
    """Its constructor reads all that it needs and plans its units, or raises `TooLittleData`."""

    corpus: Corpus
    # Of the songs, their values and their labels.
    digest: str
    # What is trained, for a note.
    subject: str
    # How many fits of a plain classifier on a few features one of its fits costs.
    effort = 1

    def __init__(self, loader: Loader) -> None:
        self.options = loader.options
        self.units: list[Unit] = []
        self.variants = [self.options.variant()]

    @cached_property
    def encoder(self) -> Encoder:
        """Counting terms is slow, and a finished run never asks for it."""
        return Encoder.of(self.corpus)

    def prepare(self, run: Run, workers: Workers) -> None:
        """Work that the jobs share. It is done only if some unit is left."""

    def jobs(self, draws: list[Draw]) -> Iterable[Job]:
        """Those of the unit that has these draws."""
        raise NotImplementedError

    def log(self, run: Run, draws: list[Draw], results: list[Any]) -> None:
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


def _call[Key](batch: tuple[Key, Job]) -> tuple[Key, Any]:
    key, job = batch
    return key, job()


def run_jobs[Key](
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
    run: Run, experiment: Experiment, units: list[Unit], saves: bool, workers: Workers
) -> None:
    def jobs() -> Iterator[tuple[tuple[int, int], Job]]:
        for number, unit in enumerate(units):
            for place, job in enumerate(experiment.jobs(unit.draws)):
                yield (number, place), job
        if saves:
            yield (_FINAL, 0), experiment.final_job()

    if units:
        experiment.prepare(run, workers)
    count = sum(unit.job_count for unit in units) + saves
    work = experiment.effort * sum(unit.fit_count * unit.song_count for unit in units)
    songs = max((unit.song_count for unit in units), default=0)
    arrived: dict[int, dict[int, Any]] = defaultdict(dict)
    for (number, place), result in run_jobs(jobs(), count, workers, work=work, songs=songs):
        arrived[number][place] = result
        if number != _FINAL and len(arrived[number]) == units[number].job_count:
            draws, results = units[number].draws, arrived.pop(number)
            with run.connection.transaction():
                experiment.log(run, draws, [results[place] for place in sorted(results)])
                for variant in experiment.variants:
                    run.log_folds(draws, variant, experiment.corpus.song_ids)
    # Last, because `edit forget` finds the models that learnt from a song by their runs' folds.
    for model, importances in arrived[_FINAL].values():
        run.log_importances(importances)
        save_model(run.model_file, experiment.options.task, experiment.corpus, model)


def carry_out(
    kind: type[Experiment],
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
        logged = run.logged_draws()
        left = [unit for unit in experiment.units if unit.draws[0].name not in logged]
        # The largest first, so that no core is left alone with one at the end.
        left.sort(key=lambda unit: -unit.song_count)
        keeps_model = options.uses_default_model and not options.shuffle_labels
        to_save = keeps_model and not run.has_model()
        fits = sum(unit.fit_count for unit in left) + to_save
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
