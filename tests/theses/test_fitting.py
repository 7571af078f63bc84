"""Shared work gives the answers of plain fits, and the strict protocol never reads a test song."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.svm import SVC

from benchmarks.sweep import plain_loop, shared_sweep
from ml.data.folds import DealtFolds, Draw
from ml.theses.columns import Scale, fittings
from ml.theses.fang import svm
from ml.theses.fang.svm import count_ngrams, top_ngrams
from ml.theses.fang.tasks import Task, draw_sample
from ml.theses.wurzinger.features import SETS, ValuesAndBags, encode, with_bags
from ml.theses.wurzinger.ranking import select


@pytest.mark.parametrize("protocol", ["strict", "thesis"])
def test_the_sweep_scores_as_a_plain_loop_does(protocol):
    generator = np.random.default_rng(0)
    labels = np.repeat([0, 1], 20)
    values = generator.normal(labels[:, None] * 0.7, 1, (40, 9))
    values[3, 2], values[:, 4] = np.nan, 1
    counts = sparse.csr_array(generator.poisson(0.2 + 0.2 * labels[:, None], (40, 30)))
    songs = ValuesAndBags(values, counts, np.array([10]))
    members = np.array([[1] * 3 + [0] * 7, [0] * 2 + [1] * 8, [1] * 10], bool)
    folds = DealtFolds(3, generator).folds(labels)
    task = (members, Draw("Mine", protocol, 0, np.arange(40), labels, folds), songs)
    scores = shared_sweep(*task)
    assert scores == pytest.approx(plain_loop(*task))
    assert len(np.unique(scores)) > 8


@pytest.mark.parametrize("limit", [10, 1_000], ids=["large corpus", "shared kernels"])
def test_fangs_svm_is_libsvms_with_wekas_defaults(limit, monkeypatch):
    monkeypatch.setattr(svm, "_MOST_SONGS_FOR_SHARING", limit)
    generator = np.random.default_rng(0)
    labels = np.arange(90) % 3
    columns = generator.normal(labels[:, None] * 0.5, 1, (90, 6))
    members = np.array([[1, 1, 0, 0, 0, 0], [0, 1, 1, 1, 1, 0]], bool)
    folds = DealtFolds(4, generator).folds(labels)
    tests = [folds == fold for fold in range(4)]
    predicted = svm.predictions(columns, members, labels, tests)
    for usable, ours in zip(members, predicted, strict=True):
        model = SVC(C=1, gamma=1 / usable.sum())
        theirs = cross_val_predict(model, columns[:, usable], labels, cv=PredefinedSplit(folds))
        assert ours.tolist() == theirs.tolist()


def test_only_the_thesis_fits_on_test_songs():
    def fitted(protocol):
        draw = Draw("all", protocol, 0, np.arange(4), np.zeros(4), np.array([0, 1, 0, 1]))
        return [(list(rows), folds) for rows, folds in fittings(draw)]

    assert fitted("thesis") == [([0, 1, 2, 3], [0, 1])]
    assert fitted("strict") == [([1, 3], [0]), ([0, 2], [1])]


def test_a_scale_drops_constants_and_fills_gaps_with_the_mean():
    scale = Scale.fit(
        np.array([[0, 5, np.nan], [1, 5, np.nan], [np.nan, 5, np.nan], [8, 5, np.nan]])
    )
    assert scale.normalised(np.array([[np.nan, 1, 1], [16, 1, 1]])).tolist() == [[3 / 8], [2]]


def test_terms_and_scales_come_from_the_fitted_songs_alone():
    bags = [
        (7, "words", ["sun"], [2]),
        (8, "words", ["rain"], [1]),
        (9, "words", ["sun", "fog"], [6, 1]),
    ]
    songs, names = with_bags(np.zeros((3, 1)), pd.Series([7, 8, 9]), bags)
    columns, numbers = encode(songs, np.array([0, 1]))
    assert [names[number - 1] for number in numbers] == ["words:rain", "words:sun"]
    assert columns == pytest.approx(np.array([[0, 1], [1, 0], [0, 3]]))


def test_vocabulary_is_taken_from_the_classes_in_turn():
    texts = ["amber amber brick", "cedar cedar cedar dune", "elm"]
    words, pairs, triples = count_ngrams(texts)
    assert (words.shape[1], pairs.shape[1], triples.shape[1]) == (5, 4, 3)
    labels = np.array([0, 1, 2])
    assert words[:, top_ngrams(words, labels, [1])].toarray().tolist() == [[0, 0], [3, 1], [0, 0]]
    in_turn = words[:, top_ngrams(words, labels, [0, 1])].sum(axis=0)
    assert (sorted(in_turn[:2]), in_turn[2:].tolist()) == ([2, 3], [1, 1])


def test_strict_samples_keep_artists_whole_and_every_fold_balanced():
    artists = np.repeat(np.arange(30), np.arange(30) % 7 + 1)
    labels = (artists % 5 == 0).astype(np.int8)
    sample = draw_sample(Task("rap", [None, "rap"], labels), artists, 5, 0, 0)
    assert pd.Series(sample.folds).groupby(artists[sample.rows]).nunique().max() == 1
    sizes = pd.crosstab(sample.folds, labels[sample.rows])
    assert len(sizes) == 5
    assert sizes[0].tolist() == sizes[1].tolist()
    assert len(set(sample.rows)) == len(sample.rows) == 2 * labels.sum()


def test_there_are_31_distinct_sets():
    assert len(set(SETS)) == 31


def test_selection_keeps_the_best_100_or_the_best_80_percent():
    gains = np.arange(310.0)
    audio, terms = np.arange(11) < 10, np.arange(11) == 10
    selection = select(gains, np.array([audio, terms]))
    chosen = [selection.columns[row].tolist() for row in selection.members]
    assert chosen == [list(range(2, 10)), list(range(210, 310))]
