"""The end-rhyme scheme, and alliteration."""

import orjson
import pytest
from hypothesis import given
from hypothesis import strategies as st

from etl.features.sound import SCHEME_WEIGHTS, alliteration, end_rhyme
from etl.features.sound.scheme import shipped_model
from gold.rhyme import (
    line_pairs,
    read_verses,
    scores,
    training_data,
    unparsed,
)
from tests.features.verses import values_of
from tests.shared_data import shared
from training.end_rhyme import fit


def spans(text):
    return end_rhyme.compute(unparsed(text)).evidence["end_rhymes"]


@pytest.mark.parametrize(
    ("lines", "scheme"),
    [
        ("night/stone/light/bone", "abab"),
        ("night/light/stone/bone", "aabb"),
        ("night/stone/bone/white", "abba"),
        ("go/tree/sea/though", "abba"),
        ("night/stone/rain/light/bone/lane", "abcabc"),
        ("cup/stone/rain/bone", "abcb"),
        ("time/road/line/boat", "abab"),  # slant
        ("river/mountain/shiver/fountain", "abab"),
        ("hummin’/drumming/cat", "aab"),
        ("the wind/we sinned", "aa"),
        ("the wind/my mind", "aa"),
        ("paper kite (oh no)/sail all night", "aa"),
        ("it's 9/feel fine", "aa"),
        ("cat/…/hat/!!", "abac"),
        ("cat/moon/tree/stone/bird/hat", "abcdef"),
    ],
)
def test_scheme(lines, scheme):
    assert "".join("abcdef"[span.group] for span in spans(lines.replace("/", "\n"))) == scheme


def test_evidence_marks_each_last_word_and_how_it_answers():
    text = "Take your time,\n\n  Hold the line (hold it)\nAll is fine\nso fine!"
    assert [(text[span.start : span.end], span.label) for span in spans(text)] == [
        ("time", ""),
        ("line", "slant"),
        ("fine", "perfect"),
        ("fine", "identical"),
    ]


def test_all_values_of_a_counted_verse():
    stanzas = [
        "night stone light bone",  # abab
        "cat hat moon soon",  # aabb
        "rain tree sea lane",  # abba
        "cup time door line",  # abcb, slant
        "bell bell well tell",  # aaaa, one identical
        "bird",
    ]
    text = "\n\n".join(stanza.replace(" ", "\n") for stanza in stanzas)
    assert values_of(end_rhyme, unparsed(text)) == pytest.approx(
        {
            "end_rhymed_line_ratio": 18 / 21,
            "lines_per_end_rhyme": 18 / 8,
            "identical_end_rhyme_ratio": 1 / 10,
            "perfect_end_rhyme_ratio": 8 / 10,
            "slant_end_rhyme_ratio": 1 / 10,
            "couplet_rhymes_per_line": 6 / 21,
            "alternate_rhymes_per_line": 3 / 21,
            **{f"{name}_scheme_ratio": 1 / 5 for name in ("aaaa", "aabb", "abab", "abba", "abcb")},
        }
    )


def test_one_line_has_no_values():
    assert set(values_of(end_rhyme, unparsed("cat hat")).values()) == {None}


@given(st.text("ao tn'()\n…月1", max_size=40))
def test_one_span_for_each_line(text):
    lyric = unparsed(text)
    for span, line, offset in zip(spans(text), lyric.lines, lyric.offsets, strict=True):
        assert offset <= span.start < span.end <= offset + len(line.text)


def test_beats_rhyme_analyzer_on_unseen_poems():
    poems = read_verses(shared("gold/chicago/dev.jsonl.gz"), 4)
    assert scores(line_pairs(poems, shipped_model().groups, 1))[2] > 85.8


def test_training_rebuilds_the_shipped_weights():
    fitted = fit(*training_data(shared("gold").parent))
    for stage, weights in orjson.loads(SCHEME_WEIGHTS.path.read_bytes()).items():
        assert fitted[stage] == pytest.approx(weights, abs=0.05)


def test_alliteration_goes_by_sound_and_skips_stop_words():
    text = "Phantom of the frozen field sings\nKnights nod, city cats\nRain rain\nApple arms"
    assert values_of(alliteration, unparsed(text)) == {
        "alliterations_per_line": 2 / 4,
        "alliterative_word_ratio": 5 / 12,
        "longest_alliteration": 3,
    }
    found = alliteration.compute(unparsed(text)).evidence["alliterations"]
    assert [(text[span.start : span.end], span.group, span.label) for span in found] == [
        ("Phantom", 0, "F"),
        ("frozen", 0, "F"),
        ("field", 0, "F"),
        ("Knights", 1, "N"),
        ("nod", 1, "N"),
    ]
