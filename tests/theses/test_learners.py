"""Weka's classifiers, on cases small enough to work out on paper."""

from statistics import NormalDist

import numpy as np
import pytest
from sklearn.utils.estimator_checks import check_estimator

from ml.theses.learners.bayes import Intervals, information_gains
from ml.theses.learners.estimators import J48, BayesNet, NaiveBayes, Part
from ml.theses.learners.scans import Examples
from ml.theses.learners.trees import Grower, Search, Tree, estimated_errors


def examples(columns, labels):
    labels = np.array([int(label) for label in labels])
    return Examples(np.array(columns, float).T, labels, labels.max() + 1)


def table(*groups):
    """Rows and labels from (count, row, label)."""
    rows = [(row, label) for count, row, label in groups for _ in range(count)]
    return np.array([row for row, _ in rows], float), np.array([label for _, label in rows])


def written(rules):
    return [
        ([(cut.column, ">" if above else "<=", cut.threshold) for cut, above in tests], counts)
        for tests, counts in rules.rules
    ]


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize("estimator", [BayesNet, NaiveBayes, J48, Part])
def test_it_is_a_scikit_learn_estimator(estimator):
    check_estimator(estimator())


@pytest.mark.parametrize(
    ("labels", "cuts"),
    [
        # The cut saves 4 bits and costs log2(3) + log2(7) - 2 = 2.4.
        ("0011", [2.5]),
        # The best cut saves 4 - 2.75 = 1.25 bits, and costs 4.2.
        ("0101", []),
        # It saves 8 - 3.61 = 4.39 bits, and costs log2(7) + log2(7) - 2 + 1.44 = 5.06.
        ("00010111", []),
        ("000011112222", [8.5, 4.5]),
    ],
)
def test_a_cut_must_save_more_bits_than_it_costs(labels, cuts):
    intervals = Intervals(examples([range(1, len(labels) + 1)], labels))
    assert intervals.cuts.ravel().tolist() == cuts


def test_equal_values_are_never_cut_apart():
    assert not len(Intervals(examples([[7] * 8], "00001111")).columns)


def test_information_gain_is_that_of_the_intervals():
    labels = "0" * 8 + "1" * 8
    partly = [0] * 10 + [1] * 6
    gains = information_gains(examples([range(16), partly, [0, 1] * 8], labels))
    # Ten rows are left at 8 to 2, whose entropy is 0.7219.
    assert gains == pytest.approx([1, 1 - 10 / 16 * 0.7219, 0], abs=1e-4)


def test_bayes_net_adds_half_a_song_to_each_count():
    rows, labels = table((3, [1, 5], "a"), (5, [2, 5], "b"))
    a, b = 3.5 / 9 * 3.5 / 4, 5.5 / 9 * 0.5 / 6
    probabilities = BayesNet().fit(rows, labels).predict_proba([[1.4, 99]])
    assert probabilities[0] == pytest.approx([a / (a + b), b / (a + b)])


def test_naive_bayes_does_not_let_an_unseen_value_veto_a_class():
    rows, labels = table((2, [0], "a"), (1, [0], "b"), (1, [1], "b"))
    # The precision is 1, so the value 1 stands for 0.5 to 1.5.
    a, b = (bell.cdf(1.5) - bell.cdf(0.5) for bell in (NormalDist(0, 1 / 6), NormalDist(0.5, 0.5)))
    probabilities = NaiveBayes().fit(rows, labels).predict_proba([[1]])
    assert probabilities[0] == pytest.approx([a / (a + b), b / (a + b)])


def test_estimated_errors_of_a_leaf():
    # Six clean rows could hide an error rate p with (1 - p)^6 = 0.25.
    assert estimated_errors(6, 0, 0.25) == pytest.approx(6 * 0.2063, abs=1e-3)
    # With z = 0.6745 and a share of 1.5 / 16, Wilson's upper limit is 0.1547.
    assert estimated_errors(16, 1, 0.25) == pytest.approx(16 * 0.1547, abs=1e-2)


def test_a_threshold_is_a_value_that_occurs():
    model = J48().fit([[1], [2], [3], [10], [11], [12]], list("aaabbb"))
    assert model.predict([[3], [3.1]]).tolist() == ["a", "b"]


def test_a_leaf_needs_two_rows():
    assert J48().fit([[1], [2], [3], [4], [5]], list("abbbb")).model_.cut is None


def test_the_best_ratio_wins_among_cuts_of_average_gain():
    labels = "0" * 10 + "1" * 10
    even = [0] * 8 + [1] * 2 + [0] * 2 + [1] * 8  # gain 0.278, ratio 0.278
    uneven = [0] * 16 + [1] * 4  # gain 0.236, ratio 0.328
    tiny = [0] * 18 + [1] * 2  # gain 0.108, ratio 0.230
    search = Search(examples([even, uneven, tiny], labels))

    def chosen(*columns):
        return search.best(search.all_rows, (10, 10), np.isin(range(3), columns)).column

    assert chosen(0, 1) == 0
    assert chosen(0, 1, 2) == 1


def test_a_branch_that_corrects_one_row_of_many_is_pruned():
    # Estimated errors: 7.75 as one leaf, which is within 0.1 of the cut's 4.51 + 3.22.
    rows, labels = table((5, [0], 0), (3, [0], 1), (2, [1], 0), (3, [1], 1), (1, [0], 0))
    assert J48().fit(rows, labels).model_.cut is None
    assert J48(confidence=0.5).fit(rows, labels).model_.cut is not None


def test_a_subtree_is_raised_over_a_cut_that_it_makes_needless():
    rows, labels = table((8, [0, 0], 0), (8, [0, 1], 1), (2, [1, 1], 1))
    search = Search(Examples(rows, labels, 2))
    needless, useful = search._cut(0, 0.5), search._cut(1, 0.5)
    leaf = Tree((), 0)
    tree = Tree((), 0, needless, (Tree((), 0, useful, (leaf, leaf)), leaf))
    pruned = Grower(search, np.ones(2, bool))._pruned(tree, search.all_rows)
    assert (pruned.cut, [branch.counts for branch in pruned.branches]) == (
        useful,
        [(8, 0), (0, 10)],
    )


def test_part_makes_a_rule_of_the_largest_explored_leaf_and_starts_again():
    rows, labels = table((9, [0, 0], 0), (3, [0, 1], 0), (4, [1, 0], 0), (6, [1, 1], 1))
    # Column 1 has the higher gain: 0.470 against 0.404. Its pure side, of 13, is the largest leaf.
    # Of the 9 rows left, column 0 parts 6 from 3.
    assert written(Part().fit(rows, labels).model_) == [
        ([(1, "<=", 0)], (13, 0)),
        ([(0, ">", 0)], (0, 6)),
        ([], (3, 0)),
    ]


def test_part_prefers_a_large_leaf_deep_in_the_tree_to_a_small_one_at_its_top():
    rows, labels = table((6, [0], 0), (20, [1], 1), (8, [2], 0))
    assert written(Part().fit(rows, labels).model_) == [
        ([(0, "<=", 1), (0, ">", 0)], (0, 20)),
        ([], (14, 0)),
    ]


@pytest.mark.parametrize("estimator", [J48(confidence=0.9), Part(min_samples_leaf=0)])
def test_senseless_settings_are_refused(estimator):
    with pytest.raises(ValueError, match="confidence must be"):
        estimator.fit([[0], [1]], [0, 1])
