"""The default models on arrays: optional inputs, and what they must not learn from."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone, is_classifier, is_regressor
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_predict, cross_val_score
from sklearn.utils import estimator_checks
from sklearn.utils.validation import check_is_fitted

from ml.data.folds import Draw, GroupFolds, StratifiedFolds
from ml.experiments import labels as label_experiment
from ml.experiments import playlists as playlist_experiment
from ml.experiments.contenders import Contender, Encoder
from ml.experiments.questions import Questions
from ml.model.blocks import Inputs
from ml.model.importance import playlist_traits
from ml.model.labeller import DefaultClassifier, DefaultRegressor
from ml.model.ngrams import count_terms
from ml.model.playlists import PlaylistClassifier
from tests.ml.invented import lyrics

SIZE = 200
LABELS = np.arange(SIZE) // 2 % 2
TESTED = np.arange(SIZE) >= 150
CATALOG = pd.DataFrame(
    {
        "name": ["noise", "energy"],
        "family": ["text_style", "acoustic"],
        "feature_sets": [["LX"], ["AU"]],
        "in_default_models": True,
    }
)


def noise(seed, signal_in=None):
    """Songs in which only the named block tells the labels apart."""
    random = np.random.default_rng(seed)
    values = random.normal(size=(SIZE, 2)).astype(np.float32)
    embeddings = random.normal(size=(SIZE, 8)).astype(np.float32)
    values[:, 1] += 6 * LABELS * (signal_in == "audio")
    embeddings[:, 0] += 6 * LABELS * (signal_in == "embedding")
    texts = [lyrics(seed * SIZE + number, "pop") for number in range(SIZE)]
    return Inputs(CATALOG, values, {"embedding": embeddings}, count_terms(texts)), texts


@pytest.mark.parametrize("block", ["embedding", "audio"])
def test_an_optional_block_helps_songs_that_have_it_and_spares_the_others(block):
    inputs, _ = noise(1, block)
    known = inputs.take(np.flatnonzero(~TESTED))
    model = DefaultClassifier().fit(known, LABELS[~TESTED]).model_
    new = inputs.take(np.flatnonzero(TESTED))
    evidence = model.evidence(new)
    assert (model.chances(evidence).argmax(axis=1) == LABELS[TESTED]).mean() > 0.95
    bare = replace(new, vectors={}, values=new.values * np.float32([1, np.nan]))
    chances = model.chances(model.evidence(bare))
    assert chances == pytest.approx(model.chances(evidence, "lyrics"))
    assert np.abs(chances - 0.5).mean() < 0.15  # and it knows that it is guessing


def with_other_test_songs():
    """The same songs twice, but for all test songs after the first."""
    (inputs, texts), (other, _) = noise(1), noise(2)
    changed = np.arange(SIZE)[:, None] > 150
    texts = texts[:151] + [lyrics(number, "metal") + texts[150] for number in range(49)]
    values = np.where(changed, 9 * other.values, inputs.values)
    embeddings = np.where(changed, 9 * other.vectors["embedding"], inputs.vectors["embedding"])
    return inputs, Inputs(CATALOG, values, {"embedding": embeddings}, count_terms(texts))


@pytest.mark.parametrize("classes", [["a", "b"], []])
def test_no_test_song_or_label_affects_another_songs_prediction(classes):
    found = []
    for inputs, labels in zip(with_other_test_songs(), [LABELS, LABELS ^ TESTED], strict=True):
        contenders = [Contender("LX+tfidf", "linear_svm" if classes else "ridge")]
        optional = ["embedding", "audio"]
        encoder = Encoder(inputs, inputs.values)
        labels = labels if classes else labels.astype(float)
        draw = Draw("all", "thesis", 0, np.arange(SIZE), labels, TESTED.astype(int))
        contest = label_experiment.Contest(encoder, labels, classes, contenders, optional)
        rows = contest.test(draw, 1, np.arange(SIZE), 0).query("row == 150")
        found.append(rows[["predicted", "probability"]].to_numpy(float))
    assert len(found[0]) == 5
    assert found[0] == pytest.approx(found[1], abs=1e-3, nan_ok=True)


def test_no_test_song_or_membership_affects_another_songs_fit_to_a_playlist():
    cases = pd.DataFrame({"playlist": 0, "repeat": 0, "fold": 1, "belongs": 1, "song": [150, 151]})
    draws = Questions(np.arange(SIZE), TESTED.astype(int), cases, [])
    found = []
    for inputs, labels in zip(with_other_test_songs(), [LABELS, LABELS ^ TESTED], strict=True):
        members = sparse.csr_array(labels[None].astype(np.float32))
        encoder = Encoder(inputs, inputs.values)
        contest = playlist_experiment.Contest(encoder, members, [], ["embedding", "audio"])
        chances = contest.test(draws, 1, 0)
        found.append(np.column_stack(list(chances.values())))
    assert found[0][0] == pytest.approx(found[1][0], abs=1e-3)
    assert found[0][1] != pytest.approx(found[1][1], abs=1e-3)


def test_traits_find_a_real_difference_and_seldom_a_lucky_one():
    inputs, _ = noise(1, "audio")
    [trait] = playlist_traits(inputs, np.arange(SIZE), {"loud": np.flatnonzero(LABELS)[:20]})
    assert (trait.name, trait.effect > 0) == ("energy", True)
    random = np.random.default_rng(0)
    playlists = {str(number): random.choice(SIZE, 20, replace=False) for number in range(100)}
    lucky = {trait.target for trait in playlist_traits(inputs, np.arange(SIZE), playlists)}
    assert len(lucky) <= 10


def test_a_year_model_learns_a_word_that_came_and_went():
    years = 1950.0 + np.arange(SIZE) % 50
    marks = [["disco"] if 1970 <= year < 1980 else [] for year in years]
    texts = [lyrics(number, "pop", *mark) for number, mark in enumerate(marks)]
    inputs = replace(noise(1)[0], terms=count_terms(texts))
    model = DefaultRegressor(optional=[]).fit(inputs[:150], years[:150]).model_
    chances = model.chances(model.evidence(inputs.take(np.arange(150, SIZE))))
    widths = model.outcomes.choose(chances, 0.9) - model.outcomes.choose(chances, 0.1)
    # With the word or without it the mean year is the same, so a straight line learns nothing.
    assert np.median(widths[20:30]) < 20 < 30 < np.median(widths[:20])


def test_a_model_that_knows_nothing_picks_a_rare_class_rarely():
    labels = (np.arange(SIZE) % 10 == 0).astype(int)
    model = DefaultClassifier(optional=[]).fit(noise(1)[0], labels)
    assert 0.01 < model.predict(noise(2)[0]).mean() < 0.25


@pytest.mark.parametrize("family", ["tone", "words", "audio"])
def test_any_familys_vector_is_read_as_the_embedding_is(family):
    inputs, _ = noise(1, "embedding")
    renamed = replace(inputs, vectors={family: inputs.vectors["embedding"]})
    ours, expected = (
        DefaultClassifier().fit(songs[~TESTED], LABELS[~TESTED]).predict_proba(songs[TESTED])
        for songs in (renamed, inputs)
    )
    assert ours.tolist() == expected.tolist()
    assert (ours.argmax(axis=1) == LABELS[TESTED]).mean() > 0.95


@pytest.mark.parametrize(
    ("kind", "targets", "is_of_its_kind"),
    [
        (DefaultClassifier, LABELS, is_classifier),
        (DefaultRegressor, LABELS, is_regressor),
        (PlaylistClassifier, LABELS[:, None], is_classifier),
    ],
)
def test_a_default_model_is_a_scikit_learn_estimator(kind, targets, is_of_its_kind):
    """Those of scikit-learn's checks that do not feed it a table of numbers in place of songs."""
    model = kind(optional=["audio"])
    assert is_of_its_kind(model)
    for check in (
        estimator_checks.check_parameters_default_constructible,
        estimator_checks.check_no_attributes_set_in_init,
        estimator_checks.check_get_params_invariance,
        estimator_checks.check_set_params,
    ):
        check(kind.__name__, model)
    inputs, _ = noise(1, "audio")
    with pytest.raises(NotFittedError):
        model.predict(inputs)
    check_is_fitted(model.fit(inputs, targets))
    copy = clone(model)
    with pytest.raises(NotFittedError):
        check_is_fitted(copy)
    assert copy.fit(inputs, targets).predict(inputs).tolist() == model.predict(inputs).tolist()


def test_scikit_learn_cross_validates_and_tunes_the_default_models():
    inputs, artists = noise(1, "audio")[0], np.arange(SIZE) // 5
    names = np.array(["calm", "loud"])[LABELS]
    search = GridSearchCV(DefaultClassifier(), {"optional": [[], ["audio"]]}, cv=StratifiedFolds(2))
    search.fit(inputs, names, groups=artists)
    assert search.best_params_ == {"optional": ["audio"]}
    assert search.best_score_ > 0.95
    years = 1960.0 + 30 * LABELS
    assert cross_val_score(DefaultRegressor(), inputs, years, cv=GroupFolds(2)).min() > 0.8
    members = np.column_stack([LABELS, 1 - LABELS]) * (np.arange(SIZE) % 2)[:, None]
    fits = cross_val_predict(PlaylistClassifier(), inputs, members, cv=GroupFolds(2))
    assert (fits == np.column_stack([LABELS, 1 - LABELS])).mean() > 0.9
