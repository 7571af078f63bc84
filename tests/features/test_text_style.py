"""Text style, pace, acoustic values and word counts, on verses counted by hand."""

import pytest

from etl.annotate.annotator import annotate
from etl.annotate.lyric import SongContext
from etl.features import acoustic
from etl.features.wording import bag_of_words, pace, text_style
from tests.features.verses import lyric_of, values_of

# 6 + 6 + 6 + 4 = 22 tokens, 13 of them distinct, of 22 + 18 + 22 + 11 = 73 characters.
VERSE = """The kettle sings, it sings
Rain falls on the tin!

the kettle sings, it sings
Is rain warm?"""


def test_text_style_of_a_counted_verse():
    assert values_of(text_style, VERSE) == pytest.approx(
        {
            "token_count": 22,
            "unique_token_ratio": 13 / 22,
            # The third line repeats the first: five of its pairs and four of its triples.
            "unique_bigram_ratio": 16 / 21,
            "unique_trigram_ratio": 16 / 20,
            "mean_token_length": 73 / 22,
            "repeated_token_ratio": 9 / 22,
            "hapax_legomenon_ratio": 7 / 22,  # falls on tin ! is warm ?
            "dis_legomenon_ratio": 4 / 22,  # kettle , it rain
            "tris_legomenon_ratio": 1 / 22,  # the
            "unique_tokens_per_line": 13 / 5,
            "tokens_per_line": 22 / 5,
            "line_count": 5,
            "unique_line_count": 4,
            "blank_line_count": 1,
            "blank_line_ratio": 1 / 5,
            "repeated_line_ratio": 1 / 5,
            "exclamation_mark_ratio": 1 / 73,
            "question_mark_ratio": 1 / 73,
            "digit_ratio": 0,
            "colon_ratio": 0,
            "semicolon_ratio": 0,
            "hyphen_ratio": 0,
            "dot_ratio": 0,
            "comma_ratio": 2 / 73,
            "single_quote_ratio": 0,
            "stop_word_ratio": 7 / 22,  # the (3), it (2), on, is
            "stop_words_per_line": 7 / 5,
        }
    )


def test_each_mark_is_counted_over_the_characters():
    values = values_of(text_style, "go 1 :: ;;; ---- ..... it’s 'ok' ,,,,,,, 90")  # 34 characters
    counts = {"digit": 3, "colon": 2, "semicolon": 3, "hyphen": 4, "dot": 5, "single_quote": 3}
    for mark, count in counts.items():
        assert values[f"{mark}_ratio"] == pytest.approx(count / 34)


def test_flattened_text_has_no_line_values():
    values = values_of(text_style, "tin roof rain " * 10)
    assert values["token_count"] == 30
    assert {value for name, value in values.items() if "line" in name} == {None}


def test_one_token_has_no_ngrams():
    values = values_of(text_style, "rain")
    assert values["unique_bigram_ratio"] is values["unique_trigram_ratio"] is None


def with_acoustic(text, **values):
    (lyric,) = annotate([text])
    lyric.song = SongContext(acoustic=values)
    return lyric


def test_pace_over_half_a_minute():
    assert values_of(pace, with_acoustic(VERSE, duration_ms=30_000)) == {
        "words_per_minute": 44,
        "lines_per_minute": 10,
        "characters_per_minute": 146,
    }


@pytest.mark.parametrize("known", [{}, {"duration_ms": 0}, {"duration_ms": -1}])
def test_pace_needs_a_duration(known):
    assert set(values_of(pace, with_acoustic(VERSE, **known)).values()) == {None}


def test_acoustic_values_pass_through_and_unknown_ones_stay_null():
    known = {
        "danceability": 0.1,
        "energy": 0.2,
        "speechiness": 0.3,
        "liveness": 0.4,
        "acousticness": 0.5,
        "valence": 0.6,
        "tempo": 98,
        "duration_ms": 200_000,
        "loudness": -7,
        "instrumentalness": 0,
    }
    assert values_of(acoustic, with_acoustic("rain", **known)) == known
    assert values_of(acoustic, "rain") == dict.fromkeys(known)


def test_the_five_bags_of_words():
    terms = bag_of_words.FAMILY.compute(lyric_of("The dogs were runnin'\nThe dog runs!")).terms
    assert terms == {
        "words": {"the": 2, "dogs": 1, "were": 1, "running": 1, "dog": 1, "runs": 1},
        "stop_words": {"the": 2, "were": 1},
        "content_words": {"dogs": 1, "running": 1, "dog": 1, "runs": 1},
        "content_lemmas": {"dog": 2, "run": 2},
        "tags": {"DT": 2, "NNS": 1, "VBD": 1, "VBG": 1, "NN": 1, "VBZ": 1, ".": 1},
    }
