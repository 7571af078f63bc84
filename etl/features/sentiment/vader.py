"""Hutto and Gilbert's VADER, line by line."""

from collections.abc import Sequence
from functools import cache, lru_cache, partial
from itertools import batched
from typing import Any

from etl.annotate.lyric import Lyric
from etl.annotate.spelling import respelled
from etl.family import Family, Feature, Findings
from etl.features.sentiment.means import LINE_DEPARTURE, mean_line_scores
from etl.resources.requirements import DataFile

# Its negations, boosters and idioms are listed in its code.
_WORD_LISTS = ("vader_lexicon.txt", "emoji_utf8_lexicon.txt", "vaderSentiment.py")
# VADER's time grows with the square of a line's length. No sung line is this long.
_LONGEST_LINE_WORDS = 100
_NEUTRAL = (0.0, 0.0, 1.0, 0.0)
_CITATION = "Wurzinger 2017, 5.2.3; Hutto and Gilbert 2014"
_declare = partial(Feature, sets=("SE",), citation=_CITATION, high=1, departure=LINE_DEPARTURE)

FEATURES = (
    _declare("vader_positive_ratio", "Mean share of a line that VADER finds positive."),
    _declare("vader_negative_ratio", "Mean share of a line that VADER finds negative."),
    _declare("vader_neutral_ratio", "Mean share of a line that VADER finds neutral."),
    _declare("vader_compound_score", "Mean of the lines' overall VADER sentiment.", low=-1),
)


@cache
def _analyzer() -> Any:
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    return SentimentIntensityAnalyzer()


@lru_cache(maxsize=1 << 16)
def _may_score(chunk: str) -> bool:
    """All of VADER's rules modify a word or emoji of its lexicons; without one, nothing scores."""
    from vaderSentiment.vaderSentiment import SentiText

    analyzer = _analyzer()
    text = respelled(chunk)
    return any(character in analyzer.emojis for character in text) or any(
        word.lower() in analyzer.lexicon for word in SentiText(text).words_and_emoticons
    )


def _score_chunks(chunks: Sequence[str]) -> Sequence[float]:
    if not any(map(_may_score, chunks)):
        return _NEUTRAL
    scores = _analyzer().polarity_scores(" ".join(map(respelled, chunks)))
    return scores["pos"], scores["neg"], scores["neu"], scores["compound"]


def _score_line(text: str) -> Sequence[float]:
    chunks = text.split()
    if len(chunks) <= _LONGEST_LINE_WORDS:
        return _score_chunks(chunks)
    parts = [_score_chunks(part) for part in batched(chunks, _LONGEST_LINE_WORDS, strict=False)]
    return [sum(column) / len(parts) for column in zip(*parts, strict=True)]


def compute(lyric: Lyric) -> Findings:
    return Findings(mean_line_scores(lyric, FAMILY.feature_names, _score_line))


FAMILY = Family(
    name="vader",
    description="Sentiment by VADER's lexicon and rules.",
    features=FEATURES,
    compute=compute,
    version=1,
    requires=[DataFile(name, package="vaderSentiment") for name in _WORD_LISTS],
)
