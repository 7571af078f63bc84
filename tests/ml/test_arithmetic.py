"""Our own arithmetic against scikit-learn's, and against cases that can be reasoned out."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn import metrics as reference
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import Ridge
from sklearn.metrics.pairwise import rbf_kernel

from ml.data import folds
from ml.experiments.playlists import clustering
from ml.model.dense import Kernel, Ranks
from ml.model.ngrams import TfIdf, count_terms
from ml.model.ridge import fit_ridges
from ml.statistics import resampling
from ml.statistics.metrics import wilson_interval
from tests.ml.invented import lyrics


@pytest.fixture
def random():
    return np.random.default_rng(0)


@pytest.mark.parametrize("container", [np.asarray, sparse.csr_array])
def test_ridge_agrees_with_scikit_learn_for_each_weighting(random, container):
    columns = random.random((60, 90), np.float32) / 3
    targets = random.normal(5, 1, (60, 2))
    weightings = random.random((60, 3)) * (random.random((60, 3)) > 0.3)
    found = fit_ridges(container(columns), targets, weightings, 2.0)
    for model, weights in zip(found, weightings.T, strict=True):
        expected = Ridge(2.0).fit(columns, targets, weights).predict(columns)
        assert model.apply(columns) == pytest.approx(expected, abs=0.02)


@pytest.mark.parametrize(
    ("of_characters", "settings"),
    [
        (False, {"ngram_range": (1, 2), "token_pattern": r"\w+"}),
        (True, {"ngram_range": (3, 4), "analyzer": "char_wb"}),
    ],
)
def test_tfidf_agrees_with_scikit_learn_on_texts_counted_apart(of_characters, settings):
    known = [lyrics(seed, "pop") for seed in range(12)]
    new = [lyrics(20, "metal"), lyrics(21, "pop"), ""]
    ours = TfIdf.fit(count_terms(known), of_characters=of_characters)
    theirs = TfidfVectorizer(sublinear_tf=True, min_df=2, **settings).fit(known)
    found = ours.encode(count_terms(new)) @ ours.encode(count_terms(known)).T
    expected = theirs.transform(new) @ theirs.transform(known).T
    assert found.toarray() == pytest.approx(expected.toarray(), abs=1e-5)


def test_texts_without_words_encode_as_zeros():
    terms = count_terms(["", "!!!"])
    assert TfIdf.fit(terms, of_characters=True).encode(terms).nnz == 0


def test_ranks_put_missing_values_in_the_middle_and_tame_outliers():
    ranks = Ranks.fit(np.array([[1, np.nan], [2, np.nan], [3, np.nan], [4, np.nan]]))
    found = ranks.encode(np.array([[2.5, 7], [1e9, 7], [np.nan, 7], [1, 7]]))
    assert found.tolist() == [[0, 0], [0.5, 0], [0, 0], [-0.375, 0]]


def test_kernel_columns_multiply_to_the_kernel_and_have_its_slopes(random):
    points = random.normal(size=(40, 3)).astype(np.float32)
    kernel = Kernel.fit(points)
    scaled = (points - kernel.centre) * kernel.scale
    columns = kernel.encode(points)
    expected = scaled @ scaled.T / 4 + rbf_kernel(scaled, gamma=0.5)
    assert columns @ columns.T == pytest.approx(expected, abs=0.01)
    coefficients = random.normal(size=(43, 1))
    moved = [kernel.encode(points + h) - kernel.encode(points - h) for h in np.eye(3) / 100]
    slopes = [(change @ coefficients).mean() * 50 for change in moved]
    assert kernel.mean_slopes(points, coefficients)[:, 0] == pytest.approx(slopes, abs=0.01)


def test_class_metrics_agree_with_scikit_learn(random):
    actual, predicted = random.integers(4, size=200), random.integers(3, size=200)
    fold = np.arange(200) % 2
    resamples = resampling.Resampling(np.arange(200), fold, 0)
    overall, by_class = resampling.class_estimates(actual, predicted, 4, resamples)
    score = resampling.to_score("macro_f1", overall["macro_f1"], 200, 200)
    assert score.score == pytest.approx(reference.f1_score(actual, predicted, average="macro"))
    assert score.ci_low < score.score < score.ci_high
    assert overall["accuracy"][2] == pytest.approx((actual == predicted)[fold == 1].mean())
    recalls = reference.recall_score(actual, predicted, average=None)
    assert [found["recall"][0] for found in by_class] == pytest.approx(recalls)
    assert np.isnan(by_class[3]["precision"][0])  # never chosen


def test_copies_of_an_artists_song_do_not_narrow_the_interval(random):
    errors = random.normal(size=100)

    def width(copies):
        groups = np.arange(100).repeat(copies)
        resamples = resampling.Resampling(groups, groups % 5, 0)
        found = resampling.error_estimates(np.zeros(len(groups)), errors[groups], resamples)
        score = resampling.to_score("mae", found["mae"], len(groups), 100)
        return score.ci_high - score.ci_low

    assert width(10) == pytest.approx(width(1))
    assert width(1) == pytest.approx(2 * 1.96 * np.abs(errors).std() / 10, rel=0.15)


def test_the_interval_of_five_artists_covers_the_truth(random):
    """Plain percentiles cover it about 84 times in 100."""
    artists = np.arange(5)
    covered = []
    for seed in range(200):
        resamples = resampling.Resampling(artists, artists, seed)
        found = resampling.error_estimates(np.zeros(5), random.normal(10, 1, 5), resamples)
        score = resampling.to_score("mae", found["mae"], 5, 5)
        covered.append(score.ci_low < 10 < score.ci_high)
    assert 0.91 < np.mean(covered) < 0.99


def test_ten_artists_all_right_do_not_prove_certainty():
    labels = np.arange(10) % 2
    overall, _ = resampling.class_estimates(
        labels, labels, 2, resampling.Resampling(np.arange(10), labels, 0)
    )
    score = resampling.to_score("accuracy", overall["accuracy"], 10, 10)
    assert (score.ci_low, score.ci_high) == pytest.approx((0.722, 1), abs=0.001)


def test_albums_that_fail_whole_count_as_single_songs():
    cases = pd.DataFrame({"playlist": np.repeat([0, 1], 40), "repeat": 0, "belongs": 1})
    cases["artist"] = [*np.arange(4).repeat(10), *range(40)]
    assert clustering(cases, np.tile(np.repeat([1, 1, 1, 0], 10), 2)) == pytest.approx([10, 1])


def test_wilson_interval_of_a_textbook_case():
    assert wilson_interval(0.8, 10) == pytest.approx((0.490, 0.943), abs=0.001)


def test_a_cover_ties_two_artists_into_one_group():
    songs = pd.DataFrame({"artist_id": [1, 1, 2, 2, 3], "group_id": [10, 11, 11, 12, 13]})
    assert folds.strict_groups(songs).tolist() == [0, 0, 0, 0, 1]
    assert not folds.chaining_covers(songs).any()


def test_covers_that_would_chain_every_artist_are_left_out():
    artists = np.arange(40).repeat(2)
    songs = pd.DataFrame({"artist_id": artists, "group_id": artists + np.tile([0, 1], 40)})
    kept = songs[~folds.chaining_covers(songs)]
    assert len(set(folds.strict_groups(songs))) == 1
    assert len(set(folds.strict_groups(kept))) == 40
    assert set(kept["group_id"]) == set(songs["group_id"])
