"""The experiment for playlists: telling each one's songs from as many random others."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import pandas as pd

from ml.arrays import Array, Matrix
from ml.data.folds import Draw
from ml.data.loading import Loader
from ml.data.memberships import load_memberships
from ml.experiments import questions
from ml.experiments.contenders import (
    Contender,
    Encoder,
    chosen_contenders,
    fit_and_predict,
    tfidf_baseline,
)
from ml.experiments.log import Cell, Run
from ml.experiments.questions import Questions
from ml.experiments.runner import Experiment, Job, Unit
from ml.model.blend import views
from ml.model.blocks import AUDIO, optional_blocks
from ml.model.importance import Importance, playlist_traits
from ml.model.playlists import Pairs, PlaylistClassifier, PlaylistModel
from ml.names import ALL, CHANCE, DEFAULT
from ml.statistics import metrics, resampling
from ml.statistics.metrics import Score

# For each contender, the chance that each case belongs. A plain classifier's is 0 or 1.
Chances = dict[Contender, Array]

_SMALLEST_PLAYLIST = 8
_DRAWS = 5
_FEWEST_TO_RESAMPLE = 10
_ACOUSTIC_BASELINE = Contender("AU", "linear_svm")


@dataclass(frozen=True)
class Contest:
    """What a worker needs."""

    encoder: Encoder
    members: Matrix
    contenders: list[Contender]
    # The default model's optional blocks; None if it is not to be fitted.
    optional: list[str] | None

    def train(
        self, artist_ids: Array, playlists: dict[str, Array]
    ) -> tuple[PlaylistModel, list[Importance]]:
        inputs = self.encoder.inputs
        model = PlaylistClassifier().fit(inputs, self.members.T).model_
        return model, list(playlist_traits(inputs, artist_ids, playlists))

    def _contender_chances(
        self, contender: Contender, drawn: Questions, fold: int, seed: int
    ) -> Array:
        cases, name = drawn.cases, contender.classifier
        tested = cases["fold"].to_numpy() == fold
        if name == CHANCE:
            return np.random.default_rng(seed).integers(2, size=int(tested.sum()))
        columns = self.encoder.columns(contender.feature_set, np.flatnonzero(drawn.folds != fold))
        songs, belongs = cases["song"].to_numpy(), cases["belongs"].to_numpy()
        chances = np.zeros(len(cases))
        for rows in cases.groupby(["playlist", "repeat"]).indices.values():
            asked, known = np.asarray(rows)[tested[rows]], np.asarray(rows)[~tested[rows]]
            if len(asked):
                trained, new = columns[songs[known]], columns[songs[asked]]
                chances[asked] = fit_and_predict(name, trained, belongs[known], new, seed)
        return np.asarray(chances[tested])

    def test(self, drawn: Questions, fold: int, seed: int) -> Chances:
        """Of the fold's cases, in order."""
        chances = {c: self._contender_chances(c, drawn, fold, seed) for c in self.contenders}
        if self.optional is None:
            return chances
        # The default model learns from all training songs, not only from the drawn negatives.
        inputs, cases = self.encoder.inputs, drawn.cases[drawn.cases["fold"] == fold]
        trained, tested = np.flatnonzero(drawn.folds != fold), np.flatnonzero(drawn.folds == fold)
        known, members = inputs[trained], self.members[:, trained]
        estimator = PlaylistClassifier(self.optional)
        model = estimator.fit(known, members.T, drawn.groups[trained]).model_
        pairs = Pairs(tested.searchsorted(cases["song"]), cases["playlist"].to_numpy())
        evidence = model.evidence(known, members, inputs[tested], pairs)
        for view in views(self.optional):
            chances[Contender(view, DEFAULT)] = model.chances(evidence, view)
        return chances


def _tables(cases: pd.DataFrame, chances: Array) -> dict[str, Array]:
    """Each metric, with a row for each playlist and a column for each draw."""
    chosen = chances > 0.5
    marked = cases.assign(right=chosen * cases["belongs"], chosen=chosen)
    sums = marked.groupby(["playlist", "repeat"])[["right", "belongs", "chosen"]].sum()
    counts = [sums[name].unstack().to_numpy() for name in sums]
    rates = metrics.class_rates(*counts)
    return {
        "accuracy": metrics.draw_accuracy(*counts),
        "f1": rates["f1"],
        "recall": rates["recall"],
    }


def clustering(cases: pd.DataFrame, chances: Array) -> Array:
    """For each playlist, the factor by which artists' songs, failing together, raise variance."""
    right = ((chances > 0.5) == cases["belongs"]).astype(float)
    draws = [cases["playlist"], cases["repeat"]]
    surprises = right - right.groupby(draws).transform("mean")
    alone = (surprises**2).groupby(cases["playlist"]).sum()
    together = (surprises.groupby([*draws, cases["artist"]]).sum() ** 2).groupby("playlist").sum()
    return np.asarray((together / alone).fillna(1).clip(lower=1))


def _mean_score(metric: str, table: Array, song_count: int, independent: Array, seed: int) -> Score:
    estimates = resampling.mean_estimates(table, seed)
    score = resampling.to_score(metric, estimates, song_count, len(table))
    if len(table) >= _FEWEST_TO_RESAMPLE:
        return score
    if metric != "accuracy":
        return score._replace(ci_low=None, ci_high=None)
    count = metrics.effective_count(independent)
    return metrics.accuracy_score(table.mean(axis=0), song_count, count)


class PlaylistExperiment(Experiment):
    """A unit is a protocol, and a job is one fold of all playlists."""

    def __init__(self, loader: Loader) -> None:
        super().__init__(loader)
        options, skips = self.options, loader.skips
        data = load_memberships(loader)
        data = data.within(loader.without_chains(data.corpus))
        smallest = options.min_size or _SMALLEST_PLAYLIST
        data = questions.testable(data, smallest, options.max_size, skips)
        self.data = data = questions.shuffled_if_asked(data, options)
        self.corpus, self.digest = data.corpus, data.digest
        self.drawn = {
            protocol: questions.ask(data, options, protocol, options.repeats or _DRAWS, skips)
            for protocol in options.protocols
        }
        self.contenders = chosen_contenders(options, self.corpus, quantity=False)
        if AUDIO in optional_blocks(self.corpus) and _ACOUSTIC_BASELINE not in self.contenders:
            self.contenders.append(_ACOUSTIC_BASELINE)
        self.units = [self._plan(drawn) for drawn in self.drawn.values() if drawn.draws]
        if not self.units:
            raise questions.NoTestablePlaylist(skips)
        which = f"{len(data.names):,} playlists" if len(data.names) > 1 else data.names[0]
        self.subject = f"{which} among {len(self.corpus):,} songs"

    def _plan(self, drawn: Questions) -> Unit:
        job_count = drawn.cases["fold"].nunique()
        # Chance needs no fit, and one of the default model serves all playlists.
        fit_count = sum(len(draw.fold_numbers) for draw in drawn.draws) * (len(self.contenders) - 1)
        fit_count += job_count if self.options.uses_default_model else 0
        return Unit(drawn.draws, fit_count, job_count, len(self.corpus))

    @cached_property
    def contest(self) -> Contest:
        optional = optional_blocks(self.corpus) if self.options.uses_default_model else None
        return Contest(self.encoder, self.data.members, self.contenders, optional)

    def jobs(self, draws: list[Draw]) -> Iterator[Job]:
        drawn = self.drawn[draws[0].protocol]
        for fold in np.unique(drawn.cases["fold"]).tolist():
            yield partial(self.contest.test, drawn, fold, self.options.seed_for(fold))

    def final_job(self) -> Job:
        playlists = {name: self.data.songs_of(place) for place, name in enumerate(self.data.names)}
        return partial(self.contest.train, self.corpus.songs["artist_id"].to_numpy(), playlists)

    def _scores(self, protocol: str, chances: Chances) -> Iterator[tuple[Cell, Score]]:
        cases, variant = self.drawn[protocol].cases, self.options.variant()
        cases = cases.assign(artist=self.corpus.songs["artist_id"].to_numpy()[cases["song"]])
        members = cases[(cases["repeat"] == 0) & (cases["belongs"] == 1)]
        playlists, sizes = np.unique(members["playlist"], return_counts=True)
        baseline = tfidf_baseline(quantity=False)
        baseline_accuracy = _tables(cases, chances[baseline])["accuracy"]
        for contender, answers in chances.items():
            tables, independent = _tables(cases, answers), sizes / clustering(cases, answers)
            for row, playlist in enumerate(playlists):
                accuracies = tables["accuracy"][row]
                score = metrics.accuracy_score(accuracies, sizes[row], independent[row])
                yield Cell(self.data.names[playlist], variant, protocol, *contender), score
            if contender != baseline:
                tables["accuracy_gain"] = tables["accuracy"] - baseline_accuracy
            for metric, table in tables.items():
                score = _mean_score(metric, table, len(members), independent, self.options.seed)
                yield Cell(ALL, variant, protocol, *contender), score

    def log(self, run: Run, draws: list[Draw], results: list[Chances]) -> None:
        protocol, variant = draws[0].protocol, self.options.variant()
        cases = self.drawn[protocol].cases
        # The results hold the cases fold by fold.
        order = cases["fold"].to_numpy().argsort(kind="stable").argsort()
        chances = {c: np.concatenate([fold[c] for fold in results])[order] for c in results[0]}
        run.log_scores(self._scores(protocol, chances))
        if self.options.uses_default_model:
            # Only the richest view's, as each song is asked about in many playlists and draws.
            *_, (contender, chance) = chances.items()
            answers = cases[["repeat", "fold"]].assign(
                target=np.array(self.data.names, object)[cases["playlist"]],
                song_id=self.corpus.song_ids[cases["song"]],
                actual=np.where(cases["belongs"], "in", "out"),
                predicted=np.where(chance > 0.5, "in", "out"),
                probability=np.maximum(chance, 1 - chance),
            )
            run.log_predictions(answers, variant=variant, protocol=protocol, **contender._asdict())
