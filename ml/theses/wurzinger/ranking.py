"""Ranking features by their mean information gain over all playlists, and selecting some (6.5)."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from lyricsdb.process.executor import Workers
from ml.arrays import Array
from ml.data.folds import Draw
from ml.experiments.runner import run_jobs
from ml.model.importance import Importance
from ml.names import ALL
from ml.theses.columns import fittings, members_among
from ml.theses.learners.bayes import information_gains
from ml.theses.learners.scans import Examples
from ml.theses.wurzinger.cases import Cases
from ml.theses.wurzinger.features import ValuesAndBags, encode

_MOST_SELECTED = 100
_SHARE_OF_A_SMALL_SET = 0.8
# Gains are summed as integers, so that the order in which workers finish changes nothing.
_STEPS_A_BIT = 10**9
# An information gain costs about as much as this many of the sweep's fits.
_FITS_A_RANKING = 20


@dataclass(frozen=True)
class BestColumns:
    columns: Array
    # Sets x columns.
    members: Array

    def members_among(self, columns: Array) -> Array:
        is_selected = np.isin(columns, self.columns)
        members = np.zeros((len(self.members), len(columns)), bool)
        members[:, is_selected] = self.members[:, self.columns.searchsorted(columns[is_selected])]
        return members


def _gains(draw: Draw, songs: ValuesAndBags) -> list[tuple[list[int], Array, Array]]:
    found = []
    for fitted, folds in fittings(draw):
        columns, numbers = encode(songs, fitted)
        gains = information_gains(Examples(columns[fitted], draw.labels[fitted], 2))
        steps = np.rint(gains * _STEPS_A_BIT).astype(np.int64)
        found.append((folds, numbers[steps > 0], steps[steps > 0]))
    return found


def mean_gains(cases: Cases, workers: Workers) -> dict[tuple[str, int], Array]:
    """Each column's gain for each protocol and fold. A strict fold's leaves its own songs out."""
    jobs = ((d.protocol, partial(_gains, d, cases.songs.take(d.rows))) for d in cases.draws)
    sizes = [len(draw.rows) for draw in cases.draws]
    work = _FITS_A_RANKING * sum(sizes)
    sums: dict[tuple[str, int], Array] = {}
    counts: dict[tuple[str, int], int] = {}
    for protocol, found in run_jobs(jobs, len(sizes), workers, work=work, songs=max(sizes)):
        for folds, numbers, steps in found:
            for key in ((protocol, fold) for fold in folds):
                sums.setdefault(key, np.zeros(len(cases.names), np.int64))[numbers] += steps
                counts[key] = counts.get(key, 0) + 1
    return {key: sums[key] / counts[key] / _STEPS_A_BIT for key in sorted(sums)}


def select(gains: Array, members: Array) -> BestColumns:
    """Each set's best 100 columns, or its best 80% if it has fewer."""
    ranked = np.argsort(-gains, kind="stable")
    chosen = []
    for marks in members_among(members, ranked):
        size = marks.sum()
        most = _MOST_SELECTED if size >= _MOST_SELECTED else round(_SHARE_OF_A_SMALL_SET * size)
        chosen.append(ranked[marks][:most])
    columns = np.unique(np.concatenate(chosen))
    return BestColumns(columns, np.array([np.isin(columns, own) for own in chosen]))


def ranked_columns(cases: Cases, gains: Array) -> Iterator[Importance]:
    """The best 100 columns of all the sets together."""
    ranked = np.argsort(-gains, kind="stable")
    ranked = ranked[members_among(cases.members, ranked).any(axis=0) & (gains[ranked] > 0)]
    ranks = {"feature": 0, "word": 0}
    for column in ranked[:_MOST_SELECTED]:
        kind = "feature" if column < cases.songs.values.shape[1] else "word"
        ranks[kind] += 1
        yield Importance(ALL, kind, cases.names[column], ranks[kind], float(gains[column]), None)
