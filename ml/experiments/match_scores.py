"""Scoring and logging the answers to playlists' test cases."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from ml import metrics
from ml.arrays import Array
from ml.experiments.draws import Draws
from ml.experiments.memberships import Memberships
from ml.experiments.plain import Contender, tfidf_baseline
from ml.experiments.running import variant_of
from ml.labels import ALL
from ml.options import Options
from ml.runlog import DEFAULT, Cell, Run, Score, Split

# For each contender, the chance that each case belongs. A plain model's is 0 or 1.
Chances = Mapping[Contender, Array]

_FEWEST_TO_RESAMPLE = 10


def _tables(cases: pd.DataFrame, chances: Array) -> dict[str, Array]:
    """Each metric, with a row for each playlist and a column for each draw."""
    chosen = chances > 0.5
    counts = cases.assign(chosen=chosen, hit=chosen * cases["belongs"])
    sums = counts.groupby(["playlist", "repeat"])[["belongs", "chosen", "hit"]].sum()
    size, picked, hits = (sums[name].unstack().to_numpy() for name in sums)
    return {
        "accuracy": (size + 2 * hits - picked) / (2 * size),
        "f1": 2 * hits / (size + picked),
        "recall": hits / size,
    }


def clustering(cases: pd.DataFrame, chances: Array) -> Array:
    """For each playlist, the factor by which artists' songs, failing together, raise variance."""
    right = ((chances > 0.5) == cases["belongs"]).astype(float)
    draws = [cases["playlist"], cases["repeat"]]
    surprises = right - right.groupby(draws).transform("mean")
    alone = (surprises**2).groupby(cases["playlist"]).sum()
    together = (surprises.groupby([*draws, cases["artist"]]).sum() ** 2).groupby("playlist").sum()
    return np.asarray((together / alone).fillna(1).clip(lower=1))


def _accuracy(draws: Array, size: int, independent: float) -> Score:
    """Draws share their positives, so the interval is left as wide as that of a single draw."""
    mean = float(draws.mean())
    interval = metrics.wilson_interval(mean, 2 * independent)
    return Score("accuracy", mean, *interval, size, draws.tolist())


def _mean_score(metric: str, table: Array, song_count: int, independent: Array, seed: int) -> Score:
    score = metrics.to_score(metric, metrics.mean_estimates(table, seed), song_count, len(table))
    if len(table) >= _FEWEST_TO_RESAMPLE:
        return score
    if metric != "accuracy":
        return score._replace(ci_low=None, ci_high=None)
    # Playlists count alike, so the smallest ones decide how sure their mean is.
    return _accuracy(table.mean(axis=0), song_count, len(table) ** 2 / (1 / independent).sum())


def _scores(
    data: Memberships, cases: pd.DataFrame, chances: Chances, seed: int
) -> Iterator[tuple[str, Contender, Score]]:
    cases = cases.assign(artist=data.corpus.songs["artist_id"].to_numpy()[cases["song"]])
    members = cases[(cases["repeat"] == 0) & (cases["belongs"] == 1)]
    playlists, sizes = np.unique(members["playlist"], return_counts=True)
    baseline = tfidf_baseline(quantity=False)
    baseline_accuracy = _tables(cases, chances[baseline])["accuracy"]
    for contender, answers in chances.items():
        tables, independent = _tables(cases, answers), sizes / clustering(cases, answers)
        for row, playlist in enumerate(playlists):
            score = _accuracy(tables["accuracy"][row], int(sizes[row]), independent[row])
            yield data.names[playlist], contender, score
        if contender != baseline:
            tables["accuracy_gain"] = tables["accuracy"] - baseline_accuracy
        for metric, table in tables.items():
            yield ALL, contender, _mean_score(metric, table, int(sizes.sum()), independent, seed)


def log_protocol(
    run: Run, data: Memberships, options: Options, protocol: str, draws: Draws, chances: Chances
) -> None:
    form = (variant_of(options), protocol)
    cases = draws.cases
    song_ids = data.corpus.songs["song_id"].to_numpy()[cases["song"]]
    playlists, repeats, folds = (cases[name].to_numpy() for name in ("playlist", "repeat", "fold"))
    scores = [
        (Cell(target, *form, *contender), score)
        for target, contender, score in _scores(data, cases, chances, options.seed)
    ]
    splits = [
        Split(data.names[playlists[rows[0]]], *form, repeats[rows[0]], song_ids[rows], folds[rows])
        for rows in cases.groupby(["playlist", "repeat"]).indices.values()
    ]
    with run.connection.transaction():
        run.log_scores(scores)
        run.log_folds(splits)
        # Only the richest view's, as each song is asked about in many playlists and draws.
        for contender in [key for key in chances if key.classifier == DEFAULT][-1:]:
            chance = chances[contender]
            answers = np.where(np.array([cases["belongs"], chance > 0.5]), "in", "out")
            columns = (
                playlists,
                repeats,
                song_ids,
                folds,
                *answers,
                np.maximum(chance, 1 - chance),
            )
            rows = zip(*(column.tolist() for column in columns), strict=True)
            run.log_predictions(
                ["actual", "predicted", "probability"],
                ((data.names[playlist], *form, *contender, *rest) for playlist, *rest in rows),
            )
