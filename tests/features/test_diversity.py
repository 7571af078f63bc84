"""Lexical diversity and readability."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from etl.features.sound import readability
from etl.features.wording import diversity
from tests.features.verses import tagged, values_of


def test_mtld_of_a_counted_verse():
    # Forwards, "tin roof tin" ends a factor, and "rain on slate" adds nothing.
    # Backwards, no factor ends: 5 types in 6 words go (1/6) / 0.28 of the way.
    forwards, backwards = 6 / 1, 6 / (1 / 6 / 0.28)
    values = values_of(diversity, "Tin roof, tin\nRain on slate")
    assert values == {"mtld": pytest.approx((forwards + backwards) / 2), "mattr": None}


def test_mtld_is_undefined_without_a_repeat():
    assert values_of(diversity, "rain on slate")["mtld"] is None


@given(st.lists(st.integers(0, 70), min_size=50, max_size=130))
def test_mattr_is_the_mean_over_all_windows(numbers):
    ratios = [len(set(numbers[start : start + 50])) / 50 for start in range(len(numbers) - 49)]
    lyric = tagged(" ".join(f"w{number}|NN" for number in numbers))
    assert values_of(diversity, lyric)["mattr"] == pytest.approx(sum(ratios) / len(ratios))


def test_readability_of_a_counted_verse():
    # 8 words of 12 syllables on 2 lines. "Umbrella" is the one long word.
    values = values_of(readability, "Under my umbrella\n\nThe rain is runnin' down")
    assert values == pytest.approx(
        {
            "flesch_reading_ease": 206.835 - 1.015 * 4 - 84.6 * 1.5,
            "flesch_kincaid_grade": 0.39 * 4 + 11.8 * 1.5 - 15.59,
            "gunning_fog_index": 0.4 * (4 + 12.5),
        }
    )


@pytest.mark.parametrize("text", ["tin roof " * 20, "?!\n..."])
def test_readability_needs_lines_of_words(text):
    assert set(values_of(readability, text).values()) == {None}
