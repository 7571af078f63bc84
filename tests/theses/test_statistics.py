"""F-scores, significance tests and rank-sum tests, against arithmetic and against SciPy."""

import numpy as np
import pytest
from scipy import stats

from ml.statistics.rank_tests import rank_test
from ml.statistics.repeats import Estimate, comparisons, f_scores, mean_of


def test_an_svm_that_always_says_yes_scores_33_over_both_classes_and_67_on_the_genre():
    counts = np.tile([[0, 5], [0, 5]], (1, 2, 3, 1, 1))
    by_class = f_scores(counts)
    assert by_class[1][0].score("f1", 15).score == pytest.approx(2 / 3)
    assert mean_of(by_class)[0].score("macro_f1", 15).score == pytest.approx(1 / 3)
    assert by_class[1][0].score("f1", 15).ci_low is None  # not an interval of no width


def test_a_repeat_is_scored_on_all_its_folds_together():
    counts = np.array([[[[[0, 5], [0, 5]], [[5, 0], [5, 0]]]]])
    assert mean_of(f_scores(counts)).whole.tolist() == [[0.5]]


def of_folds(scores):
    """The estimate of a plain mean over folds, by cell, repeat and fold."""
    left = scores.sum(axis=2, keepdims=True) - scores
    return Estimate(scores.mean(axis=2), left / (scores.shape[2] - 1))


def test_both_tests_agree_with_their_formulas():
    scores = np.random.default_rng(0).normal([[[0.6]], [[0.7]], [[0.5]]], 0.1, (3, 4, 10))
    first, _ = comparisons(of_folds(scores), ["POS", "DR", "LEN"])
    assert (first.feature_set, first.best_feature_set) == ("POS", "DR")
    assert first.p_value == pytest.approx(stats.ttest_ind(*scores[:2].mean(axis=2)).pvalue)
    gaps = scores[1] - scores[0]
    t = gaps.mean() / (gaps.var(axis=1, ddof=1).mean() * (1 / 40 + 1 / 9)) ** 0.5
    assert first.corrected_p_value == pytest.approx(2 * 2 * stats.t.sf(t, 39))


def test_repeating_the_same_songs_does_not_make_a_small_lead_significant():
    generator = np.random.default_rng(1)
    scores = generator.normal(0.6, 0.1, (2, 1, 10)) + generator.normal(0, 0.001, (2, 10, 10))
    (comparison,) = comparisons(of_folds(scores), ["A", "B"])
    assert comparison.p_value < 0.001
    assert comparison.corrected_p_value > 0.05


def test_one_repeat_has_no_published_test():
    scores = np.random.default_rng(0).random((2, 1, 5))
    (comparison,) = comparisons(of_folds(scores), ["A", "B"])
    assert comparison.p_value is None


def test_the_rank_sum_test_is_scipys_with_ties_and_gaps():
    generator = np.random.default_rng(0)
    is_top = np.arange(200) < 40
    values = (generator.integers(6, size=200) + is_top).astype(float)
    values[[0, 199]] = np.nan
    test = rank_test(values, is_top)
    expected = stats.mannwhitneyu(values[1:40], values[40:199], use_continuity=False)
    assert (test.top_count, test.other_count) == (39, 159)
    assert test.p_value == pytest.approx(expected.pvalue)
    assert test.effect == pytest.approx(2 * expected.statistic / (39 * 159) - 1)
    assert test.ci_low < test.effect < test.ci_high


def test_ecdfs_count_songs_at_or_below_each_value():
    values = np.repeat([1.0, 2, 3, 1, 2], [2, 3, 5, 10, 10])
    test = rank_test(values, np.arange(30) < 10)
    assert test.ecdf_values == [1, 2, 3]
    assert (test.top_shares, test.other_shares) == ([0.2, 0.5, 1], [0.5, 1, 1])


def test_an_artists_habit_does_not_pass_for_a_mark_of_hits_under_the_strict_test():
    generator = np.random.default_rng(0)
    artists = np.repeat(np.arange(60), 10)
    alarms = np.zeros(2)
    for _ in range(200):
        values = generator.normal(size=60)[artists] + generator.normal(size=600)
        tests = (rank_test(values, artists < 12, groups) for groups in (None, artists))
        alarms += [test.p_value < 0.05 for test in tests]
    assert alarms[0] / 200 > 0.25
    assert alarms[1] / 200 < 0.07


@pytest.mark.parametrize(
    ("values", "top_count", "groups"),
    [
        (np.arange(100.0), 9, None),
        ((np.arange(100) < 3).astype(float), 20, None),
        (np.arange(100.0), 20, np.arange(100) // 5),
    ],
    ids=["few top songs", "nearly constant", "few top artists"],
)
def test_a_test_that_would_mean_nothing_is_not_made(values, top_count, groups):
    assert rank_test(values, np.arange(100) < top_count, groups) is None
