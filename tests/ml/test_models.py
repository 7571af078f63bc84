"""The default models on arrays: optional inputs, and what they must not learn from."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from ml.experiments import labelling, matching
from ml.experiments.draws import Draws
from ml.experiments.plain import Contender
from ml.experiments.traits import Traits
from ml.model.inputs import Inputs
from ml.model.labeller import fit_labeller
from ml.model.ngrams import count_terms
from tests.ml.invented import lyrics

SIZE = 200
LABELS = np.arange(SIZE) // 2 % 2
TESTED = np.arange(SIZE) >= 150
CATALOG = pd.DataFrame(
    {
        "name": ["noise", "energy"],
        "family": ["text_style", "acoustic"],
        "feature_sets": [["LX"], ["AU"]],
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
    return Inputs(CATALOG, values, embeddings, count_terms(texts)), texts


@pytest.mark.parametrize("block", ["embedding", "audio"])
def test_an_optional_block_helps_songs_that_have_it_and_spares_the_others(block):
    inputs, _ = noise(1, block)
    known = inputs.take(np.flatnonzero(~TESTED))
    model = fit_labeller(known, LABELS[~TESTED], np.arange(150), ["a", "b"], ["embedding", "audio"])
    new = inputs.take(np.flatnonzero(TESTED))
    evidence = model.evidence(new)
    assert (model.chances(evidence).argmax(axis=1) == LABELS[TESTED]).mean() > 0.95
    bare = replace(new, embeddings=None, values=new.values * np.float32([1, np.nan]))
    chances = model.chances(model.evidence(bare))
    assert chances == pytest.approx(model.chances(evidence, "lyrics"))
    assert np.abs(chances - 0.5).mean() < 0.15  # and it knows that it is guessing


def with_other_test_songs():
    """The same songs twice, but for all test songs after the first."""
    (inputs, texts), (other, _) = noise(1), noise(2)
    changed = np.arange(SIZE)[:, None] > 150
    texts = texts[:151] + [lyrics(number, "metal") + texts[150] for number in range(49)]
    values = np.where(changed, 9 * other.values, inputs.values)
    embeddings = np.where(changed, 9 * other.embeddings, inputs.embeddings)
    return inputs, Inputs(CATALOG, values, embeddings, count_terms(texts))


@pytest.mark.parametrize("classes", [["a", "b"], []])
def test_no_test_song_or_label_affects_another_songs_prediction(classes):
    found = []
    for inputs, labels in zip(with_other_test_songs(), [LABELS, LABELS ^ TESTED], strict=True):
        contenders = [Contender("LX+tfidf", "linear_svm" if classes else "ridge")]
        optional = ["embedding", "audio"]
        problem = labelling.Problem(inputs, inputs.values, labels, classes, contenders, optional)
        job = labelling.Job(problem, "thesis", np.arange(SIZE), 0, 0, TESTED, 0)
        rows = labelling.work(job).predictions.query("row == 150")
        found.append(rows[["predicted", "probability"]].to_numpy(float))
    assert len(found[0]) == 5
    assert found[0] == pytest.approx(found[1], abs=1e-3, nan_ok=True)


def test_no_test_song_or_membership_affects_another_songs_fit_to_a_playlist():
    cases = pd.DataFrame({"playlist": 0, "repeat": 0, "fold": 1, "belongs": 1, "song": [150, 151]})
    draws = Draws(np.arange(SIZE), TESTED.astype(int), cases)
    found = []
    for inputs, labels in zip(with_other_test_songs(), [LABELS, LABELS ^ TESTED], strict=True):
        members = sparse.csr_array(labels[None].astype(np.float32))
        problem = matching.Problem(inputs, inputs.values, members, [], ["embedding", "audio"])
        chances = matching.work(matching.Job(problem, "thesis", draws, 1, 0)).chances
        found.append(np.column_stack(list(chances.values())))
    assert found[0][0] == pytest.approx(found[1][0], abs=1e-3)
    assert found[0][1] != pytest.approx(found[1][1], abs=1e-3)


def test_traits_find_a_real_difference_and_seldom_a_lucky_one():
    inputs, _ = noise(1, "audio")
    traits = Traits(inputs, pd.DataFrame({"artist_id": np.arange(SIZE)}))
    [trait] = traits.of("loud", np.flatnonzero(LABELS)[:20])
    assert (trait.name, trait.effect > 0) == ("energy", True)
    random = np.random.default_rng(0)
    lucky = [bool(traits.of("random", random.choice(SIZE, 20, replace=False))) for _ in range(100)]
    assert sum(lucky) <= 10


def test_a_year_model_learns_a_word_that_came_and_went():
    years = 1950.0 + np.arange(SIZE) % 50
    marks = [["disco"] if 1970 <= year < 1980 else [] for year in years]
    texts = [lyrics(number, "pop", *mark) for number, mark in enumerate(marks)]
    inputs = replace(noise(1)[0], terms=count_terms(texts))
    model = fit_labeller(inputs.take(np.arange(150)), years[:150], np.arange(150), [], [])
    chances = model.chances(model.evidence(inputs.take(np.arange(150, SIZE))))
    widths = model.outcomes.choose(chances, 0.9) - model.outcomes.choose(chances, 0.1)
    # With the word or without it the mean year is the same, so a straight line learns nothing.
    assert np.median(widths[20:30]) < 20 < 30 < np.median(widths[:20])


def test_a_model_that_knows_nothing_picks_a_rare_class_rarely():
    labels = (np.arange(SIZE) % 10 == 0).astype(int)
    model = fit_labeller(noise(1)[0], labels, np.arange(SIZE), ["other", "top"], [])
    assert 0.01 < model.chances(model.evidence(noise(2)[0])).argmax(axis=1).mean() < 0.25
