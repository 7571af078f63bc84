"""Pronouns, tags and chunks. Most annotations here are written out, not a model's."""

import pytest

from benchmarks import chunks as benchmark
from etl.features.syntax import chunks, parts_of_speech, pronouns
from etl.features.syntax.chunks import chunk_line
from tests.features.verses import line_of, lyric_of, tagged, values_of
from tests.shared_data import shared


def test_pronouns_of_a_counted_verse():
    verse = "I gave you my coat and my word\nWe told them she lost it"  # 14 tokens
    assert values_of(pronouns, verse) == pytest.approx(
        {
            "pronoun_i_ratio": 3 / 14,
            "pronoun_you_ratio": 1 / 14,
            "pronoun_it_ratio": 2 / 14,
            "pronoun_we_ratio": 1 / 14,
            "pronoun_they_ratio": 1 / 14,
            "excentricity": 0.5,
            "i_versus_you": 1,
            "first_person_ratio": 4 / 14,
            "third_person_ratio": 3 / 14,
            "self_to_other_ratio": 1,
            "i_to_you_ratio": 3,
        }
    )


@pytest.mark.parametrize(
    ("verse", "expected"),
    [("me my you", 1), ("me my I you your", 0.5), ("me you your", 0), ("rain", None)],
)
def test_one_side_wins_from_twice_the_other(verse, expected):
    values = values_of(pronouns, verse)
    assert values["excentricity"] == values["i_versus_you"] == expected


WORD_TAGS = (
    "CC CD DT EX FW IN JJ JJR JJS LS MD NN NNS NNP NNPS PDT POS PRP PRP$ RB RBR RBS RP SYM TO UH "
    "VB VBD VBG VBN VBP VBZ WDT WP WP$ WRB"
)
MARKS = {
    "hash": "#|$",
    "currency": "$|$",
    "sentence_end": "?|.",
    "comma": ",|,",
    "colon": ";|:",
    "left_bracket": "(|-LRB-",
    "right_bracket": ")|-RRB-",
    "straight_quote": '"|NFP',
    "left_single_quote": "‘|``",
    "left_double_quote": '"|``',
    "right_single_quote": "'|''",
    "right_double_quote": "”|''",
}


def test_every_tag_and_group():
    tokens = {tag.lower().replace("$", "_possessive"): f"la|{tag}" for tag in WORD_TAGS.split()}
    tokens |= MARKS
    # The first tag occurs once and the 48th 48 times, so that no two can be mistaken.
    lyric = tagged(*(f"{token} " * count for count, token in enumerate(tokens.values(), 1)))
    counts = {f"tag_{name}_ratio": count for count, name in enumerate(tokens, 1)} | {
        "verb_ratio": 27 + 28 + 29 + 30 + 31 + 32,
        "noun_ratio": 12 + 13 + 14 + 15,
        "adjective_ratio": 7 + 8 + 9,
        "adverb_ratio": 20 + 21 + 22,
        "wh_word_ratio": 33 + 34 + 35 + 36,
        "special_character_ratio": sum(range(37, 49)),
    }
    expected = {name: count / 1176 for name, count in counts.items()}
    expected["past_tense_ratio"] = (28 + 30) / 177
    assert values_of(parts_of_speech, lyric) == pytest.approx(expected)


def test_newer_tags_become_the_treebanks():
    values = values_of(parts_of_speech, tagged("to|IN -|HYPH ...|NFP *|NFP zib|XX"))
    assert {name: value for name, value in values.items() if value} == {
        "tag_to_ratio": 0.2,
        "tag_colon_ratio": 0.4,
        "tag_sym_ratio": 0.2,
        "tag_fw_ratio": 0.2,
        "special_character_ratio": 0.4,
    }
    assert values["past_tense_ratio"] is None


def test_past_tense_through_the_tagger():
    verse = "She walked to the river\nThe water is cold\nWe sang and we laughed"
    assert values_of(parts_of_speech, verse)["past_tense_ratio"] == 3 / 4


def test_every_kind_of_chunk():
    refrain = "oh|UH|intj|4 the|DT|det|3 old|JJ|amod|3 bell|NN|nsubj|4 rang|VBD out|RP|prt|4"
    lyric = tagged(
        refrain,
        refrain,
        "if|IN|mark|3 it|PRP|nsubj|3 has|VBZ|aux|3 been|VBN so|RB|advmod|5 cold|JJ|acomp|3",
        "a|LS run|VB very|RB|advmod|3 far|RB|advmod|1 because|IN|prep|1 of|IN|pcomp|4 rain|NN",
        "salt|NN as|RB|advmod|3 well|RB|advmod|3 as|IN|cc|0 smoke|NN|conj|0 !|.|punct|0",
    )
    # Kind: its chunks, and the tokens in them. There are 31 tokens in all.
    counted = {"np": (6, 10), "vp": (4, 5), "pp": (1, 2), "adjp": (1, 2), "advp": (1, 2)}
    counted |= {"sbar": (1, 1), "prt": (2, 2), "intj": (2, 2), "conjp": (1, 3), "lst": (1, 1)}
    expected = {"chunk_ap_ratio": 2 / 31, "chunk_xp_ratio": 6 / 31, "chunk_mean_length": 30 / 20}
    for kind, (count, tokens) in counted.items():
        expected[f"chunk_{kind}_ratio"] = count / 31
        expected[f"chunk_{kind}_mean_length"] = tokens / count
    assert values_of(chunks, lyric) == pytest.approx(expected)


def bracketed(line):
    return " ".join(
        f"[{kind} {line.text[line.starts[start] : line.ends[end - 1]]}]"
        for kind, start, end in chunk_line(line)
    )


@pytest.mark.parametrize(
    "expected",
    [
        "[NP I] [VP don’t wanna leave] [NP the harbor]",
        "[NP My brother] [NP 's truck] [VP is] [ADJP very slow]",
        "[NP We] [VP were dancin'] [PP on] [NP a cold, dark night]",
        "[NP She] [VP sold] [NP her worn-out boots]",
    ],
)
def test_chunks_of_sung_lines(expected):
    text = " ".join(word.rstrip("]") for word in expected.split() if word[0] != "[")
    assert bracketed(lyric_of(text.replace(" 's", "'s")).lines[0]) == expected


def test_an_inverted_auxiliary_is_outside_all_chunks():
    line = line_of("do|VBP|aux|2 you|PRP|nsubj|2 mind|VB")
    assert bracketed(line) == "[NP you] [VP mind]"


def test_chunks_agree_with_conll_2000():
    sentences = benchmark.read_conll(shared("gold/conll2000/dev.txt.gz"))[:150]
    overall = next(benchmark.scores(sentences, benchmark.annotated(sentences)))
    assert overall.f1 >= 88
