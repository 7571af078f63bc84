"""The experiment for playlists: telling each one's songs from as many random others."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from lyricsdb.connection import Connection
from lyricsdb.process.executor import Workers
from lyricsdb.process.terminal import note
from ml.arrays import Array, Matrix
from ml.classifiers import CHANCE
from ml.errors import TooLittleData
from ml.experiments import plain, running
from ml.experiments.draws import Draws, draw_cases, shuffled, testable
from ml.experiments.match_scores import Chances, log_protocol
from ml.experiments.memberships import Memberships, load_memberships
from ml.experiments.plain import Contender
from ml.experiments.songs import without_chains
from ml.experiments.traits import Traits
from ml.folds import seed_for
from ml.model import storage
from ml.model.blend import views
from ml.model.blocks import AUDIO, optional_blocks
from ml.model.inputs import Inputs
from ml.model.nearness import Pairs
from ml.model.playlists import Matcher, fit_matcher
from ml.options import Options
from ml.runlog import DEFAULT, Run

_DRAWS = 5
_ACOUSTIC_BASELINE = Contender("AU", "linear_svm")


@dataclass(frozen=True)
class Problem:
    inputs: Inputs
    artefacts: Array
    members: Matrix
    contenders: list[Contender]
    # The default model's optional blocks; None if it is not to be fitted.
    optional: list[str] | None


class Job(NamedTuple):
    problem: Problem
    protocol: str
    draws: Draws
    fold: int
    seed: int


class Tested(NamedTuple):
    protocol: str
    cases: Array
    chances: Chances


def _default_chances(job: Job, optional: list[str], cases: pd.DataFrame) -> dict[Contender, Array]:
    """The default model learns from all training songs, not only from the drawn negatives."""
    inputs, in_fold = job.problem.inputs, job.draws.folds == job.fold
    trained, tested = np.flatnonzero(~in_fold), np.flatnonzero(in_fold)
    known, members = inputs.take(trained), job.problem.members[:, trained]
    matcher = fit_matcher(known, members, job.draws.groups[trained], optional)
    pairs = Pairs(tested.searchsorted(cases["song"]), cases["playlist"].to_numpy())
    evidence = matcher.evidence(known, members, inputs.take(tested), pairs)
    return {Contender(view, DEFAULT): matcher.fit_of(evidence, view) for view in views(optional)}


def _plain_chances(job: Job, contender: Contender) -> Array:
    cases, problem = job.draws.cases, job.problem
    tested = cases["fold"].to_numpy() == job.fold
    if contender.classifier == CHANCE:
        return np.random.default_rng(job.seed).integers(2, size=int(tested.sum()))
    trained = np.flatnonzero(job.draws.folds != job.fold)
    columns = plain.encode(
        contender.feature_set, problem.inputs, problem.artefacts, trained, quantity=False
    )
    songs, belongs = cases["song"].to_numpy(), cases["belongs"].to_numpy()
    chances = np.zeros(len(cases))
    for rows in cases.groupby(["playlist", "repeat"]).indices.values():
        asked, known = np.asarray(rows)[tested[rows]], np.asarray(rows)[~tested[rows]]
        if len(asked):
            chances[asked] = plain.fit_and_predict(
                contender.classifier,
                *(columns[songs[known]], belongs[known], columns[songs[asked]], job.seed),
                quantity=False,
            )
    return np.asarray(chances[tested])


def work(job: Job) -> Tested:
    cases = job.draws.cases[job.draws.cases["fold"] == job.fold]
    chances = {contender: _plain_chances(job, contender) for contender in job.problem.contenders}
    if job.problem.optional is not None:
        chances |= _default_chances(job, job.problem.optional, cases)
    return Tested(job.protocol, cases.index.to_numpy(), chances)


def fit_for_recommending(inputs: Inputs, members: Matrix) -> Matcher:
    """Inner folds are random, because another song by the same artist is a fair recommendation."""
    return fit_matcher(inputs, members, np.arange(len(inputs)), optional_blocks(inputs))


def _save(run: Run, data: Memberships, inputs: Inputs) -> None:
    traits = Traits(inputs, data.corpus.songs)
    found = [traits.of(name, data.songs_of(place)) for place, name in enumerate(data.names)]
    run.log_importances(trait for of_playlist in found for trait in of_playlist)
    matcher = fit_for_recommending(inputs, data.members)
    storage.save_model(run, "playlist", data.corpus, matcher)


def run_matching(connection: Connection, options: Options, workers: Workers) -> int:
    """Cross-validate, log and save whatever is not there yet. Returns the run's id."""
    data = load_memberships(connection, options)
    if "strict" in options.protocols:
        corpus = without_chains(data.corpus, data.skips)
        members = data.members[:, data.corpus.rows_of(corpus.songs["song_id"])]
        data = replace(data, corpus=corpus, members=members)
    data = testable(data, options)
    if options.shuffle_labels:
        data = shuffled(data, options.seed)
    corpus = data.corpus
    counts = (options.folds or running.DEFAULT_FOLDS, options.repeats or _DRAWS)
    drawn = {p: draw_cases(data, options, p, *counts) for p in options.protocols}
    drawn = {protocol: draws for protocol, draws in drawn.items() if len(draws.cases)}
    if not drawn:
        raise TooLittleData(f"No playlist can be tested: {data.skips[-1][1]}.\nImport more songs.")
    contenders = plain.plain_contenders(options, corpus, quantity=False)
    with_default = not plain.picks_own_models(options)
    with running.experiment_run(connection, options, corpus, data.digest, data.skips) as run:
        protocols = running.protocols_left(run, list(drawn), options.task)
        to_save = with_default and not options.shuffle_labels and not storage.is_saved(run)
        if not protocols and not to_save:
            return run.run_id
        inputs = Inputs.of(corpus)
        optional = optional_blocks(inputs)
        if AUDIO in optional and _ACOUSTIC_BASELINE not in contenders:
            contenders.append(_ACOUSTIC_BASELINE)
        problem = Problem(
            inputs,
            plain.artefacts(corpus),
            data.members,
            contenders,
            optional if with_default else None,
        )
        jobs = [
            Job(problem, protocol, drawn[protocol], fold, seed_for(options.seed, fold))
            for protocol in protocols
            for fold in np.unique(drawn[protocol].cases["fold"]).tolist()
        ]
        tasks = sum(
            drawn[p].cases.groupby(["playlist", "repeat", "fold"]).ngroups for p in protocols
        )
        fits = tasks * (len(contenders) - 1) + with_default * len(jobs) + to_save
        which = f"{len(data.names):,} playlists" if len(data.names) > 1 else data.names[0]
        note(f"Training {which} among {len(corpus):,} songs: {fits:,} fits.")
        results = running.run_jobs(work, jobs, workers, len(corpus), options.task)
        for protocol, folds in running.by_protocol(results, [job.protocol for job in jobs]):
            order = np.concatenate([fold.cases for fold in folds]).argsort()
            chances = {
                contender: np.concatenate([fold.chances[contender] for fold in folds])[order]
                for contender in folds[0].chances
            }
            log_protocol(run, data, options, protocol, drawn[protocol], chances)
        if to_save:
            _save(run, data, inputs)
    return run.run_id
