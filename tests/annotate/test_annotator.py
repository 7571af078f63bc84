import dataclasses

import pytest
from hypothesis import given
from hypothesis import strategies as st

from etl.annotate.annotator import annotate, load_annotator
from etl.annotate.lyric import distinct_lines
from etl.annotate.packing import pack, unpack
from etl.annotate.pipeline import load_pipeline, pipeline_folder
from etl.annotate.plain import annotate_plainly
from lyricsdb.errors import UserError

VERSE = """\
We drove to Denver with Ada Vale, and nobody slept.
There's a kettle that I ain't gonna boil. Let's go!
What were you waiting for when the ferry left?

We drove to Denver with Ada Vale, and nobody slept.
The lantern which she gave me, who is it from?"""


def line(text):
    return annotate([text])[0].lines[0]


def fields(lyric):
    return [dataclasses.astuple(line) for line in lyric.lines]


def test_shortcuts_give_what_the_plain_pipeline_gives():
    tokenize, annotate_lines = load_annotator()
    lines = tokenize(distinct_lines(VERSE))
    plain = annotate_plainly(load_pipeline(), lines)
    assert [*map(dataclasses.astuple, annotate_lines(lines))] == [*map(dataclasses.astuple, plain)]
    assert [name.label for name in plain[0].names] == ["GPE", "PERSON"]


@pytest.mark.parametrize(
    "sung",
    [
        "I’m runnin’ ’cause you’re gonna leave",
        "i'm runnin cause you're gonna leave",
        "Im running cuz youre going to leave",
        "I'M RUNNIN' 'CAUSE YOU'RE GONNA LEAVE",
        "I'm Running Because You're Going To Leave",
    ],
)
def test_spelling_and_case_do_not_move_tags(sung):
    standard, other = line("I'm running because you're going to leave"), line(sung)
    assert standard.tags == ["PRP", "VBP", "VBG", "IN", "PRP", "VBP", "VBG", "TO", "VB"]
    assert (other.tags, other.lemmas, other.heads) == (
        standard.tags,
        standard.lemmas,
        standard.heads,
    )


def test_look_alikes_keep_their_spelling():
    assert "cause" in line("a rebel with no cause").norms
    assert "you" not in line("we made a U-turn in the U.S.").norms
    assert line("she said 'begin' in the cabin").standard_words[2:] == [
        "begin",
        "in",
        "the",
        "cabin",
    ]


def test_repeated_lines_are_one_object_and_stanzas_follow_blank_lines():
    (lyric,) = annotate([VERSE])
    assert lyric.lines[0] is lyric.lines[3]
    assert lyric.stanzas == [range(3), range(3, 5)]


PIECES = ["gonna", "İ", "'", "’cause", " ", "\n", "\r", "\t", "dont", "A", "ß", "(", "in'", "\x1c"]


@given(st.lists(st.sampled_from(PIECES) | st.characters(codec="utf-8"), max_size=30).map("".join))
def test_tokens_cover_the_text_and_survive_packing(text):
    (lyric,) = annotate([text])
    assert "".join(token for line in lyric.lines for token in line.tokens) == "".join(text.split())
    assert fields(unpack(text, pack(lyric))) == fields(lyric)


def test_a_pipeline_can_be_named_by_its_folder(monkeypatch):
    folder = pipeline_folder()
    monkeypatch.setenv("VERSEBASE_SPACY_MODEL", str(folder.parent))
    assert pipeline_folder() == folder
    monkeypatch.setenv("VERSEBASE_SPACY_MODEL", "no_such_pipeline")
    with pytest.raises(UserError, match="not a spaCy pipeline"):
        pipeline_folder()
