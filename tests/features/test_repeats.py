"""Echoisms, repetitive blocks, compression and song form."""

from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from etl.annotate.lyric import Lyric, Section, SongContext
from etl.features.sound import echoisms
from etl.features.structure import blocks, repetition, song_form
from etl.features.structure.alignment import find_blocks
from gold.rhyme import (
    unparsed,
)
from tests.features.verses import line_of, lyric_of, values_of


def stanzas_of(*stanzas):
    """Each stanza is a list of lines written `word|TAG word|TAG`."""
    lines = {text: line_of(text) for stanza in stanzas for text in stanza}
    text = "\n\n".join("\n".join(lines[text].text for text in stanza) for stanza in stanzas)
    return Lyric(text, {line.text: line for line in lines.values()})


def lettered(*stanzas):
    """Each letter is a line that resembles no other."""
    return stanzas_of(*([f"{x}1|{x} {x}2|{x} {x}3|{x}" for x in stanza] for stanza in stanzas))


@pytest.mark.parametrize(
    ("line", "feature", "echo"),
    [
        ("we shiiiiiiiiiine", "musical_word_ratio", "shiiiiiiiiiine"),  # 5 letters of 14
        ("we shiiiiiiine", "musical_word_ratio", "shiiiiiiine"),  # 5 of 11, and no word
        ("we sing zwip zwap", "musical_pair_ratio", "zwip zwap"),
        ("zwip zwip zwip", "musical_triple_ratio", "zwip zwip zwip"),
        ("zwip zwap zwop zwip", "musical_long_ratio", "zwip zwap zwop zwip"),
        ("the stone stones", "reduplication_pair_ratio", "stone stones"),
        ("Row, row, row away", "reduplication_triple_ratio", "Row, row, row"),
        ("don’t don't DON'T don't", "reduplication_long_ratio", "don’t don't DON'T don't"),
        ("a glowin’ flowin’ sea", "rhyme_alike_pair_ratio", "glowin’ flowin’"),
        ("cold gold fold", "rhyme_alike_triple_ratio", "cold gold fold"),
        ("cold gold fold hold bold", "rhyme_alike_long_ratio", "cold gold fold hold bold"),
    ],
)
def test_each_kind_of_echoism(line, feature, echo):
    text = f"{line}\n{line}"
    lyric = lyric_of(text)
    nonzero = {name: value for name, value in values_of(echoisms, lyric).items() if value}
    assert nonzero == {feature: 1 / len(lyric.lines[0].tokens)}
    spans = echoisms.compute(lyric).evidence["echoisms"]
    assert [text[span.start : span.end] for span in spans] == [echo, echo]


@pytest.mark.parametrize(
    "text",
    [
        "senseless",  # 4 letters of 9, but a word
        "go so",  # a distance of exactly 0.5
        "gold golx",  # one word known and one not
        "gold\ngold",
        "10000000",
    ],
)
def test_near_misses_are_no_echoisms(text):
    assert set(values_of(echoisms, text).values()) == {0}


def test_echoisms_are_counted_over_all_tokens():
    assert values_of(echoisms, "Row, row away!\nRow on")["reduplication_pair_ratio"] == 1 / 7


def test_blocks_of_the_thesis_first_figure():
    lyric = lettered("abcd", "abcd", "bcd", "e")
    assert values_of(blocks, lyric) == pytest.approx(
        {
            "block_count": 3,
            "mean_block_size": 11 / 3,
            "blocks_per_line": 3 / 12,
            "repetitivity": 11 / 12,
            "unique_block_ratio": 2 / 3,
            "line_type_token_ratio": 5 / 12,
            "inline_type_token_ratio": 1,
            "mean_alignment_score": 1,
        }
    )
    spans = blocks.compute(lyric).evidence["blocks"]
    assert [lyric.text[span.start : span.end] for span in spans] == lyric.text.split("\n\n")[:3]
    assert [(span.group, span.label) for span in spans] == [
        (0, "like line 5"),
        (0, "like line 1"),
        (1, "like line 2"),
    ]


@pytest.mark.parametrize(
    ("stanzas", "expected"),
    [
        (("abcd", "abcd", "dad"), [(0, 4), (4, 4), (8, 1), (9, 1), (10, 1)]),
        # "bcd" is longer than "ab", which keeps the line that is left.
        (("abcd", "ab", "bcd"), [(0, 1), (1, 3), (4, 2), (6, 3)]),
        (("ab", "a", "b"), [(0, 1), (1, 1), (2, 1), (3, 1)]),
        (("aa", "b"), []),
    ],
)
def test_blocks_are_longest_first_and_stay_in_a_stanza(stanzas, expected):
    assert [block[:2] for block in find_blocks(lettered(*stanzas))] == expected


def test_similarity_weighs_words_against_structure():
    # One of three lemma bigrams is shared. The other two have the same tags in both lines.
    lyric = stanzas_of(["we|P row|V the|D boat|N ,|,"], ["we|P row|V a|D raft|N"])
    assert values_of(blocks, lyric)["mean_alignment_score"] == pytest.approx(1 / 9 + 2 / 3)


@pytest.mark.parametrize(("other", "count"), [("hey|UH", 2), ("ho|UH", 0)])
def test_a_lone_word_aligns_only_with_itself(other, count):
    assert values_of(blocks, stanzas_of(["hey|UH"], [other]))["block_count"] == count


_LINES = st.lists(st.tuples(st.sampled_from("abcd"), st.sampled_from("NV")), min_size=2, max_size=6)


@given(_LINES, _LINES)
def test_similarity_follows_the_formula_written_with_sets(one, other):
    def bigrams(line):
        return [((a, b), (s, t)) for (a, s), (b, t) in pairwise(line)]

    def overlap(first, second):
        return len(first & second) / max(len(first), len(second), 1)

    x, y = ({lemmas for lemmas, _ in bigrams(line)} for line in (one, other))
    tags = [{t for lemmas, t in bigrams(line) if lemmas not in x & y} for line in (one, other)]
    expected = overlap(x, y) ** 2 + (1 - overlap(x, y)) * overlap(*tags) ** 2
    # The full stop keeps the lines apart where their words are the same.
    written = [" ".join(map("|".join, line)) for line in (one, [*other, (".", ".")])]
    found = [block.score for block in find_blocks(stanzas_of(written[:1], written[1:]))]
    assert found == pytest.approx([expected] * 2 if expected >= 0.25 else [])


def test_one_stanza_has_type_token_ratios_but_no_blocks():
    values = values_of(blocks, "Stones and a stone\nRunnin' home\nrunning home!")
    assert {name: value for name, value in values.items() if value is not None} == pytest.approx(
        {"line_type_token_ratio": 2 / 3, "inline_type_token_ratio": (3 / 4 + 1 + 1) / 3}
    )


def test_compression_counts_only_what_is_copied():
    # 39 bytes. A 3-bit header, "hey h" in 40 bits, a copy of the rest in 14 and a 7-bit end.
    assert values_of(repetition, unparsed("Hey, hey!\n" * 5)) == {
        "compression_repetitiveness": 1 - 8 / 39,
        "has_chorus": 0,
    }
    assert values_of(repetition, unparsed("tin roof"))["compression_repetitiveness"] == 0


@pytest.mark.parametrize(("length", "expected"), [(11, 0), (12, 1)])
def test_a_chorus_is_twelve_words_sung_again(length, expected):
    passage = " ".join(f"w{number}" for number in range(length))
    text = f"{passage} and then\n{passage.upper()}"
    assert values_of(repetition, unparsed(text))["has_chorus"] == expected


def test_a_passage_that_overlaps_itself_is_no_chorus():
    assert values_of(repetition, unparsed("la " * 23))["has_chorus"] == 0


def form_of(lyric, **context):
    lyric.song = SongContext(**context)
    return values_of(song_form, lyric)


@pytest.mark.parametrize("stanzas", [("abc", "xy", "def", "xy", "ghi", "xy"), ("abcxydefxyghixy",)])
def test_form_is_inferred_with_or_without_blank_lines(stanzas):
    assert form_of(lettered(*stanzas)) == {
        "section_count": 6,
        "lines_per_section": 15 / 6,
        "chorus_count": 3,
        "chorus_line_ratio": 6 / 15,
        "first_chorus_position": 3 / 15,
        "has_title_in_lyrics": None,
        "title_mention_count": None,
    }


def test_a_verse_sung_twice_is_not_the_chorus():
    assert form_of(lettered("ab", "xy", "ab", "xy", "xy"))["first_chorus_position"] == 2 / 10


def test_labels_outrank_repetition_and_unlabelled_lines_are_a_section():
    form = form_of(lettered("xy", "abc", "xy"), sections=[Section("hook", 2, 5)])
    assert (form["section_count"], form["chorus_line_ratio"]) == (3, 3 / 7)


def test_a_song_without_repeats_has_no_chorus():
    form = form_of(lettered("ab", "cd"), sections=[Section("verse", 0, 2)])
    assert (form["chorus_count"], form["first_chorus_position"]) == (0, None)


@pytest.mark.parametrize(
    ("title", "count"),
    [
        ("Running Home", 2),
        ("Runnin' Home (feat. Bo Finch) - 2011 Remaster", 2),
        ("(I Keep) Running Home", 2),
        ("dont-stop", 1),
        ("Salt & Cafe", 1),
        ("9 Kites", 1),
        ("Run", 0),
        ("???", None),
    ],
)
def test_title_mentions(title, count):
    form = form_of(
        unparsed("Runnin’ home, running\nhome\nDon’t stop for salt and café\nnine kites"),
        title=title,
    )
    assert form["title_mention_count"] == count
    assert form["has_title_in_lyrics"] == (None if count is None else count > 0)
