"""The 24 rhyme features. Scores are sums of table cells: vowel + coda + stress."""

from math import exp, log
from statistics import median, pstdev

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.rhyme import correlations
from etl.features.sound import rhyme
from etl.features.sound.log_odds import UNSTRESSED, VOWELS
from gold.rhyme import (
    unparsed,
)
from tests.features.verses import values_of
from tests.shared_data import shared
from training.unstressed_scores import count_sounds

# Each stanza holds one kind of rhyme, and nothing else in it scores above the anchor's 1.
VERSE = """\
The dog sat
Blue moon cat

Night light

Red door
Floor shakes soon

Table runs out fast now
Cable

Moon cat hat soon

Go
We walk slow

The dog ran free
Tea"""


def values(text):
    return values_of(rhyme, unparsed(text))


def rhymes(text):
    spans = rhyme.compute(unparsed(text)).evidence["rhymes"]
    assert [span.group for span in spans] == [place // 2 for place in range(len(spans))]
    return [
        (text[first.start : first.end], text[second.start : second.end], first.label)
        for first, second in zip(spans[::2], spans[1::2], strict=True)
    ]


def test_finds_each_kind_of_rhyme():
    assert rhymes(VERSE) == [
        ("sat", "cat", "end"),
        ("Night", "light", "internal"),
        ("door", "Floor", "link"),
        ("Table", "Cable", "bridge"),
        ("cat", "hat", "internal"),
        ("Moon", "soon", "internal"),
        ("Go", "slow", "end"),
        ("free", "Tea", "end"),
    ]


def test_all_values_of_a_counted_verse():
    end_scores = (2.1 + 1.7 + 0.97) + (2.8 + 1 + 0.97) + (2.4 + 1 + 0.97)
    assert values(VERSE) == pytest.approx(
        {
            "syllables_per_line": 34 / 12,
            "syllables_per_word": 34 / 32,
            "syllable_variation": pstdev([3, 3, 2, 2, 3, 6, 2, 4, 1, 3, 4, 1]),
            "novel_word_ratio": 1,
            "rhymes_per_line": 8 / 12,
            "rhymes_per_syllable": 8 / 34,
            "rhyme_density": 9 / 34,
            "end_pairs_per_line": 3 / 12,
            "grown_end_pair_ratio": 1 / 3,
            "shrunk_end_pair_ratio": 1 / 3,
            "even_end_pair_ratio": 1 / 3,
            "mean_end_score": end_scores / 3,
            "mean_end_syllable_score": end_scores / 3,
            "single_rhyme_ratio": 7 / 8,
            "double_rhyme_ratio": 1 / 8,
            "triple_rhyme_ratio": 0,
            "quad_rhyme_ratio": 0,
            "long_rhyme_ratio": 0,
            # Only the end pairs: the others are followed by different consonants.
            "perfect_rhyme_ratio": 3 / 8,
            "internal_rhymes_per_line": 3 / 12,
            "link_rhymes_per_line": 1 / 12,
            "bridge_rhymes_per_line": 1 / 12,
            "compound_rhymes_per_line": 1 / 12,
            "chained_syllables_per_line": 2 / 12,
        }
    )


@pytest.mark.parametrize(
    ("line", "feature", "kind"),
    [
        ("red boat flies", "triple_rhyme_ratio", "end"),
        ("red boat flies south", "quad_rhyme_ratio", "bridge"),
        ("red boat flies south soon", "long_rhyme_ratio", "bridge"),
    ],
)
def test_a_repeated_line_is_one_rhyme(line, feature, kind):
    assert rhymes(f"{line}\n{line}") == [(line, line, kind)]
    assert values(f"{line}\n{line}")[feature] == 1


def test_a_longer_second_line_has_grown():
    assert values("Go\nWe walk slow")["grown_end_pair_ratio"] == 1


def test_end_scores_of_a_two_syllable_rhyme():
    found = values("table\ncable")
    score = (2.5 + 4.3 + 0.97) + (1.0 + 2.8 - 0.02)  # the second from the unstressed tables
    assert found["mean_end_score"] == pytest.approx(score)
    assert found["mean_end_syllable_score"] == pytest.approx(score / 2)


def test_counting_scores_tells_the_rhymed_unstressed_vowel_from_the_others():
    counts = count_sounds(["a table\na long cable\nhappy money"] * 100)[UNSTRESSED]
    vowels, _, _ = counts.tables()
    # Four of six unstressed vowels are AH, and all 100 pairs. One more pair is the prior.
    by_chance = 100 * (4 / 6) ** 2
    assert vowels[VOWELS["AH"], VOWELS["AH"]] == pytest.approx(
        log((100 + exp(2.2)) / (by_chance + 1))
    )
    assert vowels[VOWELS["IY"], VOWELS["IY"]] < 0
    assert vowels[VOWELS["OY"], VOWELS["OY"]] == pytest.approx(4.9)


def test_unequal_codas_are_aligned():
    # N matches N; D is left over, which earns its 1.2 less 1; the longer coda has two consonants.
    assert values("mine\nfind")["mean_end_score"] == pytest.approx(2.5 + (2.2 + 0.2) / 2 + 0.97)


def test_a_rhyme_jumps_a_syllable_that_does_not_match():
    assert rhymes("cat blue night\nhat red light") == [("cat blue night", "hat red light", "end")]


def test_novel_words_are_those_missing_from_the_line_before():
    assert values("tin roof\ntin cup tin lid\n\ntin")["novel_word_ratio"] == (1 + 2 / 4 + 1) / 3


@pytest.mark.parametrize("text", ["cat\n\nhat", "cat\nmoon\nhat", "me we fall"])
def test_far_lines_and_weak_words_do_not_rhyme(text):
    found = values(text)
    assert found["rhymes_per_line"] == 0
    assert found["perfect_rhyme_ratio"] is found["mean_end_score"] is None


def test_case_and_apostrophes_change_nothing():
    assert values("I’m HUMMIN’\n’Cause you’re Drummin’") == values(
        "i'm hummin\n'cause you're drummin'"
    )


def test_flattened_text_has_no_line_values():
    found = values("cat table " * 20)
    assert {name: value for name, value in found.items() if value is not None} == {
        "syllables_per_word": 1.5
    }


def test_a_chant_has_bounded_evidence():
    assert len(rhymes("la " * 200 + "\n" + "la " * 200)) <= 4 * 400


@given(st.lists(st.sampled_from(["la ", "cat ", "table ", "the ", "…", "\n", "\n\n", "月 "])))
def test_values_and_spans_are_in_range(pieces):
    text = "".join(pieces)
    findings = rhyme.compute(unparsed(text))
    for feature in rhyme.FEATURES:
        if (value := findings.values.get(feature.name)) is not None:
            assert feature.low is None or value >= feature.low
            assert feature.high is None or value <= feature.high
    for span in findings.evidence.get("rhymes", ()):
        assert len(text[span.start : span.end].strip().splitlines()) == 1


def test_follows_rhyme_analyzer_where_both_use_the_dictionary():
    _, on_listed_words = correlations(shared("gold").parent)
    assert median(on_listed_words) > 0.9
