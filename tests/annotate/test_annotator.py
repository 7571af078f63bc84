import dataclasses
import os
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from etl.annotate.annotator import annotate, annotator_version, load_annotator
from etl.annotate.lyric import distinct_lines
from etl.annotate.packing import pack, unpack
from etl.annotate.pipeline import is_default_pipeline, load_pipeline, pipeline_folder, run_pipeline
from etl.run import run_etl
from lyricsdb.connection import scalar
from lyricsdb.errors import UserError
from lyricsdb.process import conda
from lyricsdb.songs.records import Record, add_records
from versebase.demo import demo_songs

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
    plain = run_pipeline(load_pipeline(), lines)
    assert [*map(dataclasses.astuple, annotate_lines(lines))] == [*map(dataclasses.astuple, plain)]
    assert [name.label for name in plain[0].names] == ["GPE", "PERSON"]


def test_shortcuts_follow_the_plain_pipeline_on_all_demo_lyrics():
    tokenize, annotate_lines = load_annotator()
    texts = [song.lyrics for song in demo_songs() if song.lyrics]
    lines = [line for text in texts for line in tokenize(distinct_lines(text))]
    pairs = list(zip(annotate_lines(lines), run_pipeline(load_pipeline(), lines), strict=True))
    assert len(pairs) > 1000
    # Two libraries' matrix products round differently, which can turn a near tie.
    moved = [a.text for a, b in pairs if vars(a) | {"names": None} != vars(b) | {"names": None}]
    assert len(moved) <= 2, moved
    # Names are not sought in a line with neither a capital nor a proper noun.
    sought = [
        (fast, plain)
        for (fast, plain), line in zip(pairs, lines, strict=True)
        if "PROPN" in plain.pos or any(form[0].isupper() and form != "I" for form in line.forms)
    ]
    assert sum(len(plain.names) for _, plain in sought) > 20
    assert sum(fast.names != plain.names for fast, plain in sought) <= 2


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


def test_only_an_unchanged_copy_of_the_default_pipeline_counts_as_the_default(
    tmp_path, monkeypatch
):
    default, folder = annotator_version(), pipeline_folder()
    for name in ("same", "retrained"):
        shutil.copytree(folder, tmp_path / name)
    with (tmp_path / "retrained/tagger/model").open("ab") as weights:
        weights.write(b"0")
    monkeypatch.setenv("VERSEBASE_SPACY_MODEL", str(tmp_path / "same"))
    assert annotator_version() == default and is_default_pipeline()
    monkeypatch.setenv("VERSEBASE_SPACY_MODEL", str(tmp_path / "retrained"))
    assert annotator_version() != default and not is_default_pipeline()


def test_a_second_pipeline_annotates_and_recomputes_everything(db, cli):
    spec = "spacy-model-en_core_web_md ==3.8.0"
    root = conda.installed("en_core_web_md-3.8.0", spec, dependencies=False, alternative="retry")
    medium = os.environ | {"VERSEBASE_SPACY_MODEL": str(root / "site-packages/en_core_web_md")}
    add_records(db, [Record(source="test", artist="Ada Vale", title="Ferry", lyrics=VERSE)])
    run_etl(db)
    query = "select name, version from features.families where version is not null"
    before = set(db.execute(query))
    assert "1 texts. 1 of 1 songs are usable" in cli("etl", env=medium).stdout
    after = set(db.execute(query))
    assert len(after) == len(before) and not after & before
    version, packed = db.execute("select version, arrays from features.annotations").fetchone()
    assert "en_core_web_md-3.8.0" in version
    first = unpack(scalar(db, "select text from lyrics.texts"), packed).lines[0]
    assert (first.tags[:2], first.lemmas[1], first.deps[0]) == (["PRP", "VBD"], "drive", "nsubj")
    assert first.names[0] == (3, 4, "GPE")
    assert scalar(db, "select names_per_word from features.entity_density") > 0
