"""The experiment for one label a song: genre, year, popularity, or the user's own."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from lyricsdb.connection import Connection
from lyricsdb.process.executor import Workers
from lyricsdb.process.terminal import note
from ml import metrics
from ml.arrays import Array
from ml.experiments import plain, running
from ml.experiments.importance import importances
from ml.experiments.plain import Contender
from ml.experiments.songs import Labelled, load_labelled
from ml.folds import assign_folds, protocol_groups, seed_for, strict_groups
from ml.labels import ALL
from ml.model import storage
from ml.model.blend import views
from ml.model.blocks import optional_blocks
from ml.model.inputs import Inputs
from ml.model.labeller import Labeller, fit_labeller
from ml.options import Options
from ml.runlog import DEFAULT, Cell, Importance, Run, Score, Split

_QUANTITY_STRATA = 5
_FEWEST_ARTISTS_TO_RESAMPLE = 5


@dataclass(frozen=True)
class Problem:
    inputs: Inputs
    artefacts: Array
    labels: Array
    classes: list[str]
    contenders: list[Contender]
    # The default model's optional blocks; None if it is not to be fitted.
    optional: list[str] | None


class Job(NamedTuple):
    """One fold, or with no song tested, the model to save."""

    problem: Problem
    protocol: str
    groups: Array
    repeat: int
    fold: int
    tested: Array
    seed: int


class Tested(NamedTuple):
    protocol: str
    # A row for each contender and song.
    predictions: pd.DataFrame


class Trained(NamedTuple):
    protocol: str
    model: Labeller
    importances: list[Importance]


def work(job: Job) -> Tested | Trained:
    problem, quantity = job.problem, not job.problem.classes
    trained, tested = np.flatnonzero(~job.tested), np.flatnonzero(job.tested)
    labels = problem.labels[trained]
    guesses: dict[Contender, tuple[Array, Array | None]] = {}
    if problem.optional is not None:
        inputs, groups = problem.inputs.take(trained), job.groups[trained]
        model = fit_labeller(inputs, labels, groups, problem.classes, problem.optional)
        if not len(tested):
            return Trained(job.protocol, model, importances(model, inputs, labels, groups))
        del inputs
        evidence = model.evidence(problem.inputs.take(tested))
        for view in views(problem.optional):
            chances = model.chances(evidence, view)
            guesses[Contender(view, DEFAULT)] = (model.outcomes.choose(chances), chances)
    for contender in problem.contenders:
        feature_set, name = contender
        columns = plain.encode(
            feature_set, problem.inputs, problem.artefacts, trained, quantity=quantity
        )
        predicted = plain.fit_and_predict(
            name, columns[trained], labels, columns[tested], job.seed, quantity=quantity
        )
        guesses[contender] = (predicted, None)
    where = {"repeat": job.repeat, "fold": job.fold, "row": tested}
    frames = [
        pd.DataFrame({**contender._asdict(), **where, "predicted": predicted}).assign(
            probability=np.nan if chances is None else chances.max(axis=1)
        )
        for contender, (predicted, chances) in guesses.items()
    ]
    return Tested(job.protocol, pd.concat(frames))


def _units(data: Labelled, protocol: str) -> tuple[Array, Array]:
    """What is resampled whole, and how many such units each class has, or else the corpus.

    An artist's songs are not independent under either protocol. But where random folds test a class
    of very few artists, the score speaks of just those artists, and their songs are resampled.
    """
    units = strict_groups(data.corpus.songs)
    strata = data.labels if data.classes else np.zeros(len(units), int)

    def counted() -> Array:
        return pd.Series(units).groupby(strata).nunique().to_numpy()

    if protocol != "strict":
        few = counted()[strata] < _FEWEST_ARTISTS_TO_RESAMPLE
        units = np.where(few, -1 - np.arange(len(units)), units)
    return units, counted()


def _scores(
    data: Labelled, options: Options, protocol: str, predictions: pd.DataFrame
) -> Iterator[tuple[Cell, Score]]:
    units, unit_counts = _units(data, protocol)
    # Classes count alike, so those with the fewest artists decide how sure the whole is.
    unit_count = min(len(unit_counts) ** 2 / (1 / unit_counts).sum(), len(set(units)))
    overall: dict[Contender, metrics.Estimates] = {}
    variant = running.variant_of(options)
    for key, frame in predictions.groupby(list(Contender._fields)):
        contender = Contender(*map(str, key))
        rows, predicted = frame["row"].to_numpy(), frame["predicted"].to_numpy()
        folds = frame.groupby(["repeat", "fold"]).ngroup().to_numpy()
        resampling = metrics.Resampling(units[rows], folds, options.seed)
        if not data.classes:
            overall[contender] = metrics.error_estimates(data.labels[rows], predicted, resampling)
            continue
        overall[contender], by_class = metrics.class_estimates(
            data.labels[rows], predicted, len(data.classes), resampling
        )
        for place, size in enumerate(np.bincount(data.labels).tolist()):
            cell = Cell(data.classes[place], variant, protocol, *contender)
            for metric, estimates in by_class[place].items():
                yield cell, metrics.to_score(metric, estimates, size, unit_counts[place])
    baseline = overall[plain.tfidf_baseline(quantity=not data.classes)]
    main, sign = ("macro_f1", 1) if data.classes else ("mae", -1)
    for contender, found in overall.items():
        gain = {} if found is baseline else {f"{main}_gain": sign * (found[main] - baseline[main])}
        for metric, estimates in {**found, **gain}.items():
            cell = Cell(ALL, variant, protocol, *contender)
            yield cell, metrics.to_score(metric, estimates, len(data.labels), unit_count)


def _log(run: Run, data: Labelled, options: Options, protocol: str, frame: pd.DataFrame) -> None:
    frame = frame.sort_values([*Contender._fields, "repeat", "row"])
    scores = list(_scores(data, options, protocol, frame))
    kept = frame[frame["classifier"] == DEFAULT]
    rows = kept["row"].to_numpy()
    outcomes = {"actual_value": data.labels[rows], "predicted_value": kept["predicted"]}
    if data.classes:
        names = np.array(data.classes, object)
        outcomes = {
            "actual": names[data.labels[rows]],
            "predicted": names[kept["predicted"]],
            "probability": kept["probability"],
        }
    song_ids = data.corpus.songs["song_id"].to_numpy()[rows]
    columns = [*(kept[name] for name in (*Contender._fields, "repeat")), song_ids, kept["fold"]]
    listed = (column.tolist() for column in (*columns, *outcomes.values()))
    split = (ALL, running.variant_of(options), protocol)
    with run.connection.transaction():
        run.log_scores(scores)
        run.log_predictions(list(outcomes), ((*split, *row) for row in zip(*listed, strict=True)))


def _fold_jobs(
    run: Run, data: Labelled, problem: Problem, options: Options, protocol: str
) -> Iterator[Job]:
    count = options.folds or running.DEFAULT_FOLDS
    groups = protocol_groups(data.corpus.songs, protocol)
    strata = data.labels
    if not data.classes:
        stratum_count = min(_QUANTITY_STRATA, len(strata) // count)
        strata = strata.argsort(kind="stable").argsort() * stratum_count // len(strata)
    song_ids = data.corpus.songs["song_id"].to_numpy()
    for repeat in range(options.repeats or 1):
        folds = assign_folds(strata, groups, count, seed_for(options.seed, "folds", repeat))
        variant = running.variant_of(options)
        run.log_folds([Split(ALL, variant, protocol, repeat, song_ids, folds)])
        for fold in np.unique(folds).tolist():
            seed = seed_for(options.seed, repeat, fold)
            yield Job(problem, protocol, groups, repeat, fold, folds == fold, seed)


def run_labelling(connection: Connection, options: Options, workers: Workers) -> int:
    """Cross-validate, log and save whatever is not there yet. Returns the run's id."""
    data = load_labelled(connection, options, options.folds or running.DEFAULT_FOLDS)
    corpus = data.corpus
    contenders = plain.plain_contenders(options, corpus, quantity=not data.classes)
    with_default = not plain.picks_own_models(options)
    with running.experiment_run(connection, options, corpus, data.digest, data.skips) as run:
        protocols = running.protocols_left(run, options.protocols, options.task)
        to_save = with_default and not options.shuffle_labels and not storage.is_saved(run)
        if not protocols and not to_save:
            return run.run_id
        inputs = Inputs.of(corpus)
        optional = optional_blocks(inputs) if with_default else None
        problem = Problem(
            inputs, plain.artefacts(corpus), data.labels, data.classes, contenders, optional
        )
        jobs = [job for p in protocols for job in _fold_jobs(run, data, problem, options, p)]
        fits = len(jobs) * (len(contenders) + with_default) + to_save
        note(f"Training {options.task} on {len(corpus):,} songs: {fits:,} fits.")
        if to_save:
            groups = protocol_groups(corpus.songs, options.protocols[0])
            jobs.append(Job(problem, "none", groups, 0, 0, np.zeros(len(corpus), bool), 0))
        results = running.run_jobs(work, jobs, workers, len(corpus), options.task)
        for protocol, parts in running.by_protocol(results, [job.protocol for job in jobs]):
            if isinstance(trained := parts[0], Trained):
                run.log_importances(trained.importances)
                storage.save_model(run, options.task, corpus, trained.model)
            else:
                frames = [part.predictions for part in parts if isinstance(part, Tested)]
                _log(run, data, options, protocol, pd.concat(frames))
    return run.run_id
