"""Readability formulas with the line as the sentence, since lyrics are hardly punctuated."""

from collections import Counter
from functools import partial

from etl.annotate.lyric import Lyric
from etl.family import Family, Feature, Findings
from etl.features.sound.pronunciation import PRONUNCIATION, syllable_count

_HARD_WORD_SYLLABLES = 3
_BY_LINE = "Each sung line counts as a sentence."
_declare = partial(Feature, sets=("EXTRA",), departure=_BY_LINE)

FEATURES = (
    _declare(
        "flesch_reading_ease",
        "Ease of reading from words per line and syllables per word. Over 90 is very easy.",
        citation="Flesch 1948",
        low=None,
    ),
    _declare(
        "flesch_kincaid_grade",
        "US school grade needed, from words per line and syllables per word.",
        citation="Kincaid et al. 1975",
        low=None,
    ),
    _declare(
        "gunning_fog_index",
        "Years of schooling needed, from words per line and the share of long words.",
        citation="Gunning 1952",
        departure=f"{_BY_LINE} Every word of three or more syllables is long.",
    ),
)


def compute(lyric: Lyric) -> Findings:
    word_count = len(lyric.words)
    if not lyric.has_lines or not word_count:
        return Findings()
    lengths = Counter(map(syllable_count, lyric.words))
    per_line = word_count / sum(bool(line.words) for line in lyric.lines)
    per_word = sum(length * count for length, count in lengths.items()) / word_count
    hard = sum(count for length, count in lengths.items() if length >= _HARD_WORD_SYLLABLES)
    return Findings(
        {
            "flesch_reading_ease": 206.835 - 1.015 * per_line - 84.6 * per_word,
            "flesch_kincaid_grade": 0.39 * per_line + 11.8 * per_word - 15.59,
            "gunning_fog_index": 0.4 * (per_line + 100 * hard / word_count),
        }
    )


FAMILY = Family(
    name="readability",
    description="Readability, with lines as sentences.",
    features=FEATURES,
    compute=compute,
    version=1,
    requires=PRONUNCIATION,
)
