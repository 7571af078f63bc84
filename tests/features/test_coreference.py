from collections import defaultdict

import pytest

from etl.annotate.annotator import annotate
from etl.features.discourse.coreference import FAMILY


def findings(text):
    return FAMILY.compute(annotate([text])[0])


def chains(text):
    groups = defaultdict(list)
    for span in findings(text).evidence["chains"]:
        groups[span.group].append(text[span.start : span.end])
    return list(groups.values())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        pytest.param(
            "Why would I wait for you\nYou sold me the boat that I built\nAnd left me on my porch",
            [["I", "me", "I", "me", "my"], ["you", "You"]],
            id="the speaker and the addressee, as in the thesis",
        ),
        pytest.param(
            "The girl has a dog\nShe walks it every day\nMy brother loves her\nHe never speaks",
            [["The girl", "She", "her"], ["a dog", "it"], ["My brother", "He"]],
            id="gender",
        ),
        pytest.param(
            "The sailors found a lantern\nThey carried it home",
            [["The sailors", "They"], ["a lantern", "it"]],
            id="number",
        ),
        pytest.param(
            "I loved Sarah Miller\nThe whole town knew Sarah",
            [["Sarah Miller", "Sarah"]],
            id="part of a name",
        ),
        pytest.param(
            "A red kite rose\nThe wind took the kite", [["A red kite", "the kite"]], id="same noun"
        ),
        pytest.param(
            'The old man sold my guitar\nHe said "I need money"\nI cried',
            [["The old man", "He", "I"], ["my", "I"]],
            id="a quoted voice",
        ),
        pytest.param('I said "wait\nI ran', [["I", "I"]], id="a stray quotation mark"),
        pytest.param(
            "A bell is ringing\nA bell is ringing", [["A bell", "A bell"]], id="a repeated line"
        ),
        pytest.param("I dig in a coal mine", [], id="no singletons"),
    ],
)
def test_chains(text, expected):
    assert chains(text) == expected


def test_values():
    # Of 10 words, "I" to "me" spans all and "you" to "You" 2. "I" is 0 and "me" 2 lines from
    # the mention before; "You" is 1.
    assert findings("I think I see you\nYou wave\nRain soaks me").values == {
        "chain_count": 2,
        "long_chain_count": 1,
        "coreferences_per_chain": 2.5,
        "inference_distance_per_chain": 1,
        "active_chains_per_word": 1.2,
    }


def test_means_are_undefined_without_chains():
    values = findings("Snow falls").values
    assert values["chain_count"] == 0
    assert values["coreferences_per_chain"] is None
    assert values["inference_distance_per_chain"] is None
