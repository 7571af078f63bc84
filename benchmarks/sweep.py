"""Wurzinger's sweep beside a plain loop: python -m benchmarks.sweep DATABASE [--playlists N]

The database is one with playlists, as `versebase run` or `benchmarks.models` leaves it.
Both cross-validate the same 248 cells on the same songs and folds, in one process. The loop uses
scikit-learn's own preprocessing, SVMs and nearest neighbour, and our estimators for the four
classifiers that scikit-learn lacks.
"""

import argparse
import time

import numpy as np
import threadpoolctl
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.feature_selection import VarianceThreshold
from sklearn.impute import SimpleImputer
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC, LinearSVC, NuSVC

from etl.registry import installed_versions
from lyricsdb.database import Database
from ml.data.loading import open_marts
from ml.data.options import Options
from ml.theses.learners.estimators import J48, BayesNet, NaiveBayes, Part
from ml.theses.wurzinger.cases import load_cases
from ml.theses.wurzinger.classifiers import CLASSIFIERS
from ml.theses.wurzinger.tables import Grid, sweep
from versebase.tables.terminal import print_table

ESTIMATORS = {
    "bayes_net": BayesNet(),
    "j48": J48(),
    "knn": KNeighborsClassifier(1),
    "linear_svm": LinearSVC(dual=True, max_iter=100_000, random_state=0),
    "rbf_svm": SVC(gamma="auto"),
    "nu_svm": NuSVC(gamma="auto"),
    "naive_bayes": NaiveBayes(),
    "part": Part(),
}


class CommonestTerms(TransformerMixin, BaseEstimator):
    """Tf-idf of each model's 1,000 commonest terms. Model -1 marks a feature, which passes."""

    def __init__(self, models):
        self.models = models

    def fit(self, X, y=None):
        songs = np.count_nonzero(X, axis=0)
        kept = [np.flatnonzero(self.models < 0)]
        for model in np.unique(self.models[self.models >= 0]):
            own = np.flatnonzero((self.models == model) & (songs > 0))
            kept.append(np.sort(own[np.argsort(-songs[own], kind="stable")[:1000]]))
        self.kept_ = np.concatenate(kept)
        self.idf_ = np.where(self.models < 0, 1, 1 + np.log(len(X) / songs.clip(1)))[self.kept_]
        return self

    def transform(self, X):
        return X[:, self.kept_] * self.idf_


def plain_loop(members, draw, songs):
    """Accuracy by set, classifier and fold."""
    terms = np.unique(songs.counts.indices)
    table = np.hstack([songs.values, songs.counts[:, terms].toarray()], dtype=float)
    width = songs.values.shape[1]
    models = np.concatenate([np.full(width, -1), songs.model_starts.searchsorted(terms, "right")])
    scores = []
    for marks in members:
        chosen = np.concatenate([marks[:-1], np.full(len(terms), marks[-1])])
        columns = table[:, chosen]
        steps = [
            CommonestTerms(models[chosen]),
            SimpleImputer(keep_empty_features=True),
            VarianceThreshold(1e-20),
            MinMaxScaler(),
        ]
        if draw.protocol == "thesis":
            columns, steps = make_pipeline(*steps).fit_transform(columns), []
        pipelines = (make_pipeline(*steps, ESTIMATORS[name]) for name in CLASSIFIERS)
        folds = PredefinedSplit(draw.folds)
        scores.append([cross_val_score(p, columns, draw.labels, cv=folds) for p in pipelines])
    return np.array(scores)


def shared_sweep(members, draw, songs):
    right = sweep(Grid(members, CLASSIFIERS, {}), draw, songs) == draw.labels
    return np.stack([right[..., draw.folds == f].mean(axis=2) for f in np.unique(draw.folds)], 2)


def timed(method, tasks):
    method(tasks[0][0][:1], *tasks[0][1:])  # loads the compiled code
    started = time.process_time()
    scores = np.concatenate([method(*task) for task in tasks], axis=2)
    return scores, time.process_time() - started


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("database")
    parser.add_argument("--playlists", type=int, default=3)
    arguments = parser.parse_args()
    options = Options.of("playlist", preset="wurzinger-6.4", playlists=arguments.playlists)
    with (
        Database.named(arguments.database).connect(create=False) as connection,
        open_marts(connection, options, installed_versions()) as loader,
    ):
        cases = load_cases(loader)
    rows = []
    for protocol in options.protocols:
        tasks = [
            (cases.members, draw, cases.songs.take(draw.rows))
            for draw in cases.draws
            if draw.protocol == protocol
        ]
        with threadpoolctl.threadpool_limits(1):
            ours, our_time = timed(shared_sweep, tasks)
            theirs, their_time = timed(plain_loop, tasks)
        differing = np.count_nonzero(~np.isclose(ours, theirs), axis=(0, 2))
        sizes = [len(draw.rows) // 2 for _, draw, _ in tasks]
        times = [f"{our_time:.1f}", f"{their_time:.1f}", f"{their_time / our_time:.1f}x"]
        unequal = [f"{c} {n}" for c, n in zip(CLASSIFIERS, differing, strict=True) if n]
        rows.append([protocol, sizes, f"{ours.size:,}", *times, ", ".join(unequal)])
    headers = ["Protocol", "Sizes", "Fits", "Sweep, CPU s", "Loop, CPU s", "Ratio", "Unequal fits"]
    print_table(headers, rows)


if __name__ == "__main__":
    main()
