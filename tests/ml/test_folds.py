"""The splitters, through scikit-learn's own tools."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, PredefinedSplit, cross_val_score

from ml.data.folds import DealtFolds, GroupFolds, GroupFoldsByClass, StratifiedFolds

ARTISTS = np.repeat(np.arange(24), np.arange(24) % 5 + 1)
LABELS = np.array(["pop", "pop", "rap"])[ARTISTS % 3]
COLUMNS = np.random.default_rng(0).normal((LABELS == "rap")[:, None], 1, (len(LABELS), 2))
BY_GROUP = [StratifiedFolds, GroupFolds, GroupFoldsByClass]


@pytest.mark.parametrize("kind", [*BY_GROUP, DealtFolds])
def test_cross_val_score_uses_the_folds_that_experiments_log(kind):
    splitter, model = kind(4, random_state=7), LogisticRegression()
    scores = cross_val_score(model, COLUMNS, LABELS, groups=ARTISTS, cv=splitter)
    logged = PredefinedSplit(splitter.folds(LABELS, ARTISTS))
    assert scores.tolist() == cross_val_score(model, COLUMNS, LABELS, cv=logged).tolist()
    assert len(scores) == splitter.get_n_splits() == 4
    assert kind(4, random_state=8).folds(LABELS, ARTISTS).tolist() != logged.test_fold.tolist()


@pytest.mark.parametrize("kind", BY_GROUP)
def test_a_named_group_stays_whole_and_every_song_is_tested_once(kind):
    names = np.array([f"Band {artist}" for artist in ARTISTS])
    splits = list(kind(4).split(COLUMNS, LABELS, names))
    assert all(set(names[trained]).isdisjoint(names[tested]) for trained, tested in splits)
    assert sorted(np.concatenate([tested for _, tested in splits])) == list(range(len(names)))


@pytest.mark.parametrize("kind", [StratifiedFolds, DealtFolds])
def test_without_groups_each_class_is_spread_evenly(kind):
    counts = [(LABELS[tested] == "rap").sum() for _, tested in kind(4).split(COLUMNS, LABELS)]
    assert np.ptp(counts) <= 1


def test_an_empty_fold_is_no_split():
    search = GridSearchCV(LogisticRegression(), {"C": [1]}, cv=GroupFolds(5))
    assert search.fit(COLUMNS, LABELS, groups=ARTISTS % 2).n_splits_ == 2
