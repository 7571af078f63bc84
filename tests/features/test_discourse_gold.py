"""The shipped models on GUM's dev split. The test split is left to the benchmark."""

import pytest

from benchmarks.discourse import conll, detection, senses
from etl.features.discourse import connectives
from etl.features.discourse.weights import load_weights
from gold.discourse import read_gold
from tests.shared_data import shared
from training.connectives import train


@pytest.fixture(scope="module")
def dev():
    return read_gold(shared("gold"), "gum/dev")


def test_connectives(dev):
    assert detection(dev)["F1"] > 0.83
    assert senses(dev)["class"] > 0.89


def test_coreference(dev):
    assert conll(dev)["CoNLL F1"] > 0.56


def test_training_rebuilds_the_shipped_detector():
    rebuilt, shipped = train(shared("gold")), load_weights(connectives.MODEL)
    cues = rebuilt.keys() | shipped.keys()
    moved = [cue for cue in cues if abs(rebuilt.get(cue, 0) - shipped.get(cue, 0)) > 0.1]
    # Another processor's rounding can change a few tags, and so a few weights.
    assert len(moved) < len(cues) / 50
