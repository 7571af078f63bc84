"""Wurzinger 4.3.3, and the default rule."""

import itertools

import pytest

from etl.clean.choosing import Version, agreement, choose
from etl.clean.cleaner import Cleaned
from lyricsdb.songs.wording import bigrams, jaccard

SONG = "\n".join(f"line {n} rolls past gate{n} and field{n}" for n in range(12))
TYPO = SONG.replace("gate3", "grate3")
OTHER = "\n".join(f"bell{n} rings over town{n}" for n in range(12))
INSTRUMENTAL = Cleaned("", "instrumental", "the source says so")


def versions(*texts, sources="abcdef"):
    given = [Cleaned(text, "ok") if isinstance(text, str) else text for text in texts]
    return [Version(n, sources[n], cleaned) for n, cleaned in enumerate(given)]


def test_the_worked_example():
    given = versions(
        "and all the boats we meant to row are leaking",
        "You never meant to row alone",
        "And all the boats we meant to row are creaking",
        "And all the boats we meant to row are leaking",
    )
    first = [jaccard(given[0].bigrams, other.bigrams) for other in given[1:]]
    assert first == pytest.approx([2 / 12, 0.8, 1])
    sums = [sum(agreement(version, given).values()) for version in given]
    assert sums == pytest.approx([1.8, 0, 1.6, 1.8])
    choice = choose(given)
    assert choice.version.cleaned.text.endswith("leaking")
    assert (choice.status, choice.agreeing_source_count) == ("ok", 3)


def test_exactly_the_threshold_agrees():
    assert jaccard(bigrams("a b c d e"), bigrams("a b c d f")) == 0.6
    assert choose(versions("a b c d e", "a b c d f")).agreeing_source_count == 2


@pytest.mark.parametrize(
    ("texts", "status", "chosen", "agreeing", "contradicting"),
    [
        ([SONG], "ok", SONG, 1, 0),
        ([SONG, TYPO, SONG], "ok", SONG, 3, 0),
        ([SONG.replace("\n", " "), SONG.replace("\n", " "), TYPO], "ok", TYPO, 3, 0),
        ([SONG, SONG, OTHER], "ok", SONG, 2, 1),
        ([SONG, OTHER, Cleaned(SONG[:90], "excerpt")], "ok", SONG, 1, 1),
        ([SONG, Cleaned(OTHER, "not_lyrics")], "ok", SONG, 1, 0),
        ([SONG, SONG, INSTRUMENTAL], "ok", SONG, 2, 1),
        ([SONG, INSTRUMENTAL], "conflict", SONG, 1, 1),
        ([SONG, OTHER], "conflict", SONG, 1, 1),
        ([Cleaned("", "no_lyrics"), INSTRUMENTAL], "instrumental", "", 0, 0),
    ],
    ids=itertools.count(),
)
def test_the_default_rule_in_any_order(texts, status, chosen, agreeing, contradicting):
    [choice] = {
        (c.status, c.version.cleaned.text, c.version.record_id, *c[3:])
        for c in map(choose, itertools.permutations(versions(*texts)))
    }
    assert (*choice[:2], *choice[3:]) == (status, chosen, agreeing, contradicting)


@pytest.mark.parametrize("sources", ["aaa", ["genius", "lyrics.ovh", "genius"]])
def test_only_independent_sources_count(sources):
    assert choose(versions(SONG, TYPO, SONG, sources=sources)).agreeing_source_count == 1


@pytest.mark.parametrize(
    ("texts", "status"),
    [
        ([SONG, TYPO, SONG], "ok"),
        ([SONG, TYPO, OTHER], "conflict"),
        (["\n".join(SONG.split("\n")[:10])] * 3, "ok"),
        (["\n".join(SONG.split("\n")[:9])] * 3, "not_lyrics"),
        ([f"{SONG}\n{'o' * 200}"] * 3, "ok"),
        ([f"{SONG}\n{'o' * 201}"] * 3, "not_lyrics"),
    ],
    ids=itertools.count(),
)
def test_the_thesis_rule(texts, status):
    assert choose(versions(*texts), thesis_rule=True).status == status
