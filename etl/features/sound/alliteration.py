"""Neighbouring content words that begin with the same consonant sound."""

from functools import lru_cache, partial
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from etl.annotate.lyric import Line, Lyric
from etl.annotate.spelling import FUSED, standard_word
from etl.family import Evidence, Family, Feature, Findings, Span, ratio
from etl.features.sound.pronunciation import PRONUNCIATION, is_vowel, pronounce
from etl.features.wording.word_lists import STOP_WORDS, stop_words

_declare = partial(Feature, sets=("EXTRA",), citation="versebase")

FEATURES = (
    _declare(
        "alliterations_per_line",
        "Runs of content words in a line that begin with the same consonant sound, per line. "
        "Stop words may come between them; one word sung over and over is no run.",
    ),
    _declare("alliterative_word_ratio", "Share of content words that are in such a run.", high=1),
    _declare(
        "longest_alliteration",
        "Most different words in one run; 0 without a run.",
        depends_on_length=True,
    ),
)


class _Run(NamedTuple):
    sound: str
    places: list[int]  # in the line's words
    variety: int


@lru_cache(maxsize=1 << 17)
def _opening(word: str) -> str | None:
    """A content word's first consonant, "" if it opens with a vowel; None for a stop word."""
    head = standard_word(word).partition("'")[0]
    if word in FUSED or head in stop_words() or standard_word(word).endswith("n't"):
        return None
    phones = pronounce(word)
    return phones[0] if phones and not is_vowel(phones[0]) else ""


def _scan(line: Line) -> tuple[int, list[_Run]]:
    """The number of content words, and the runs among them."""
    content = [pair for pair in enumerate(map(_opening, line.words)) if pair[1] is not None]
    runs = []
    if len({sound for _, sound in content}) < len(content):
        for sound, run in groupby(content, itemgetter(1)):
            places = [place for place, _ in run]
            variety = len({line.standard_words[place] for place in places}) if places[1:] else 1
            if sound and variety > 1:
                runs.append(_Run(sound, places, variety))
    return len(content), runs


def compute(lyric: Lyric) -> Findings:
    if not lyric.words:
        return Findings()
    scanned = {line: _scan(line) for line in lyric.line_counts}
    spans = []
    content_count = run_count = longest = 0
    for line, offset in zip(lyric.lines, lyric.offsets, strict=True):
        count, runs = scanned[line]
        content_count += count
        for sound, places, variety in runs:
            for place in places:
                start, end = line.word_spans[place]
                spans.append(Span(offset + start, offset + end, run_count, sound))
            run_count += 1
            longest = max(longest, variety)
    values = {
        "alliterations_per_line": run_count / len(lyric.lines) if lyric.has_lines else None,
        "alliterative_word_ratio": ratio(len(spans), content_count),
        "longest_alliteration": longest,
    }
    return Findings(values, {"alliterations": spans})


FAMILY = Family(
    name="alliteration",
    description="Neighbouring words that begin with the same sound.",
    features=FEATURES,
    compute=compute,
    version=1,
    requires=[*PRONUNCIATION, STOP_WORDS],
    evidence=[Evidence("alliterations", "Alliteration", "run", is_default=False)],
)
