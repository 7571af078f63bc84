import random

import pytest

from benchmarks.discourse import nltk_boundaries
from etl.annotate.annotator import annotate
from etl.features.discourse.segments import FAMILY
from etl.features.discourse.tiling import boundaries
from etl.features.wording.word_lists import stop_words

SEA = ["salt wave sail gull harbour anchor tide"] * 5
FARM = ["barn wheat plough goat meadow tractor hay"] * 5


def findings(text):
    return FAMILY.compute(annotate([text])[0])


def segments(text):
    return [text[span.start : span.end] for span in findings(text).evidence["segments"]]


@pytest.mark.parametrize("separator", ["\n", "\n\n", ". ", " "])
def test_a_change_of_words_is_a_boundary_in_any_layout(separator):
    first, second = segments(separator.join(SEA + FARM))
    assert (first.rstrip("."), second) == (separator.join(SEA), separator.join(FARM))


def test_values():
    assert findings("\n".join([*SEA, SEA[0], *FARM])).values == {
        "segment_count": 2,
        "segment_words_mean": 38.5,
        "segment_words_deviation": 3.5,
    }


def test_under_28_words_are_one_segment():
    assert len(segments("salt wave\n" * 7 + "barn goat\n" * 6)) == 1
    assert len(segments("salt wave\n" * 7 + "barn goat\n" * 7)) == 2


def test_stop_words_alone_have_no_topics():
    assert len(segments("and you and I\n" * 20)) == 1


def test_no_words_no_segments():
    assert findings("...").values == {}


@pytest.mark.parametrize("seed", range(25))
def test_the_gaps_are_those_of_nltk(seed):
    draw = random.Random(seed)
    size = draw.randint(2, 9)
    vocabulary = ["the", "you", *SEA[0].split(), *FARM[0].split()][: draw.randint(4, 16)]
    words = draw.choices(vocabulary, k=draw.randint(60, 200))
    assert boundaries(words, size, stop_words()) == nltk_boundaries(words, size)
