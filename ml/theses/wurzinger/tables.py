"""Wurzinger's Tables 6.2 to 6.6: every feature set and classifier on each playlist."""

from collections.abc import Iterator
from functools import partial
from itertools import groupby, product
from typing import NamedTuple

import numpy as np

from lyricsdb.errors import UserError
from lyricsdb.process.executor import Workers
from lyricsdb.process.terminal import note
from ml.arrays import Array
from ml.data.folds import Draw
from ml.data.loading import Loader
from ml.experiments.contenders import BASELINES, Encoder, unchecked
from ml.experiments.log import Cell, Run
from ml.experiments.runner import Experiment, Job, Unit
from ml.names import ALL, DEFAULT
from ml.statistics import metrics
from ml.statistics.metrics import Score
from ml.theses.columns import fittings, members_among
from ml.theses.wurzinger import ranking
from ml.theses.wurzinger.cases import load_cases
from ml.theses.wurzinger.classifiers import CLASSIFIERS, Fold, predict
from ml.theses.wurzinger.features import ValuesAndBags, encode

SELECTED = "selected"


class Grid(NamedTuple):
    members: Array
    classifiers: tuple[str, ...]
    # By fold; empty if all columns are used.
    best: dict[int, ranking.BestColumns]


def sweep(grid: Grid, draw: Draw, songs: ValuesAndBags) -> Array:
    """The predicted class by set, classifier and song."""
    predicted = np.empty((len(grid.members), len(grid.classifiers), len(draw.rows)), np.int8)
    for fitted, folds in fittings(draw):
        if best := grid.best.get(folds[0]):
            columns, numbers = encode(songs, fitted, best.columns)
            members = best.members_among(numbers)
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


def _cross_validate(
    grid: Grid, draw: Draw, songs: ValuesAndBags, encoder: Encoder, seed: int
) -> Array:
    """Songs rightly put in the playlist, and all put in it: by cell, with the baselines last."""
    swept = sweep(grid, draw, songs).reshape(-1, len(draw.rows))
    predicted = np.vstack([swept, encoder.baseline_predictions(draw, seed)])
    return np.array([predicted[:, draw.labels == 1].sum(axis=1), predicted.sum(axis=1)])


class WurzingerSweep(Experiment):
    """A unit is a playlist under a protocol, and a job is one of its draws."""

    def __init__(self, loader: Loader) -> None:
        super().__init__(loader)
        options = self.options
        classifiers = options.classifiers or options.plan.classifiers or CLASSIFIERS
        for name in classifiers:
            if name not in CLASSIFIERS:
                raise UserError(
                    f"{options.preset} has no classifier named {name!r}.\n"
                    f"Choose from {', '.join(CLASSIFIERS)}."
                )
        self.cases = cases = load_cases(loader)
        self.corpus, self.digest = cases.data.corpus, cases.data.digest
        self.subject = f"{options.preset} on {len(cases.data.names):,} playlists"
        self.variants = [options.variant(SELECTED if options.plan.selects else DEFAULT)]
        self.contenders = [*product(cases.sets, classifiers), *BASELINES]
        self.grids = {name: Grid(cases.members, classifiers, {}) for name in options.protocols}
        for _, of_playlist in groupby(cases.draws, lambda draw: (draw.target, draw.protocol)):
            draws = list(of_playlist)
            fit_count = len(self.contenders) * sum(len(draw.fold_numbers) for draw in draws)
            self.units.append(Unit(draws, fit_count, len(draws), len(draws[0].rows)))

    def prepare(self, run: Run, workers: Workers) -> None:
        if not self.options.plan.selects:
            return
        gains = ranking.mean_gains(self.cases, workers)
        for (protocol, fold), its in gains.items():
            self.grids[protocol].best[fold] = ranking.select(its, self.cases.members)
        shown = max(protocol for protocol, _ in gains)  # the thesis's, if it was run
        mean = np.mean([its for (protocol, _), its in gains.items() if protocol == shown], axis=0)
        run.log_importances(ranking.ranked_columns(self.cases, mean))
        if shown == "thesis":
            note("The thesis ranks features on test songs too: few playlists inflate its scores.")

    def jobs(self, draws: list[Draw]) -> Iterator[Job]:
        for draw in draws:
            songs, encoder = self.cases.songs.take(draw.rows), self.encoder.for_baselines(draw.rows)
            seed = self.options.seed_for(draw.target, draw.protocol) + 100 * draw.repeat
            yield partial(_cross_validate, self.grids[draw.protocol], draw, songs, encoder, seed)

    def log(self, run: Run, draws: list[Draw], results: list[Array]) -> None:
        (target, protocol, _), (variant,) = draws[0].name, self.variants
        size, (right, chosen) = int(draws[0].labels.sum()), np.stack(results, axis=-1)
        cells = [Cell(target, variant, protocol, *contender) for contender in self.contenders]
        accuracies = metrics.draw_accuracy(right, size, chosen)
        scores = (metrics.accuracy_score(by_draw, size, size) for by_draw in accuracies)
        run.log_scores(zip(cells, scores, strict=True))
        if self.options.plan.selects:
            rates = metrics.class_rates(right.sum(axis=1), size * len(results), chosen.sum(axis=1))
            for metric, values in rates.items():
                scores = (Score(metric, value, song_count=size) for value in values)
                run.log_scores(zip(cells, scores, strict=True))

    def conclude(self, run: Run) -> None:
        """The means over playlists. In `numeric`, a sum is the same in any order."""
        means = run.connection.execute(
            """
            select
                variant, protocol, feature_set, classifier, metric, avg(score::numeric)::float8,
                coalesce(stddev(score::numeric), 0)::float8, count(score), sum(song_count)
            from ml.scores where run_id = %s group by 1, 2, 3, 4, 5
            """,
            [run.run_id],
        )
        scores = []
        for *cell, metric, mean, deviation, count, songs in means:
            low, high = metrics.student_interval(mean, deviation, count - 1, count)
            scores.append((Cell(ALL, *cell), Score(metric, mean, low, high, songs)))
        run.log_scores(scores)
