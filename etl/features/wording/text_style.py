"""Wurzinger's text statistics. The three that need a duration are in `pace`."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from etl.annotate.lyric import Lyric
from etl.annotate.spelling import straighten
from etl.family import Family, Feature, Findings, ratio
from etl.features.wording import word_lists
from etl.features.wording.counts import (
    character_total,
    count_of,
    line_total,
    token_counts,
    token_sequence,
)

# Name: its number in the thesis, and the characters counted.
_MARKS = {
    "exclamation_mark": (20, "!"),
    "question_mark": (21, "?"),
    "digit": (22, "0123456789"),
    "colon": (23, ":"),
    "semicolon": (24, ";"),
    "hyphen": (25, "-"),
    "dot": (26, "."),
    "comma": (27, ","),
    "single_quote": (28, "'"),
}
_LEGOMENA = {1: "hapax", 2: "dis", 3: "tris"}


def _feature(number: int, name: str, description: str, *more_sets: str) -> Feature:
    high = 1 if name.endswith("_ratio") else None
    citation = f"Wurzinger 2017, 5.2.1, no. {number}"
    return Feature(name, description, ("LX", *more_sets), citation, high=high)


def _by_length(number: int, name: str, description: str, *more_sets: str) -> Feature:
    return replace(_feature(number, name, description, *more_sets), depends_on_length=True)


FEATURES = (
    replace(
        _by_length(1, "token_count", 'Tokens, punctuation included; "don\'t" is two.', "LEN"),
        departure="Tokens are spaCy's, not Stanford's, so a hyphen splits a word. They are "
        'compared in standard spelling: "runnin\'" and "running" are the same token.',
    ),
    _by_length(2, "unique_token_ratio", "Distinct tokens over all tokens: the type-token ratio."),
    _by_length(3, "unique_bigram_ratio", "Distinct pairs of adjacent tokens over all such pairs."),
    _by_length(4, "unique_trigram_ratio", "Distinct runs of three tokens over all such runs."),
    _feature(5, "mean_token_length", "Characters per token, as written."),
    _by_length(6, "repeated_token_ratio", "Share of tokens that repeat an earlier one."),
    _by_length(7, "hapax_legomenon_ratio", "Distinct tokens used once, over all tokens."),
    _by_length(8, "dis_legomenon_ratio", "Distinct tokens used twice, over all tokens."),
    _by_length(9, "tris_legomenon_ratio", "Distinct tokens used three times, over all tokens."),
    _by_length(10, "unique_tokens_per_line", "Distinct tokens over line_count."),
    _feature(11, "tokens_per_line", "Tokens over line_count.", "LEN"),
    _by_length(12, "line_count", "Lines, with the blank ones between stanzas.", "LEN"),
    _by_length(13, "unique_line_count", "Distinct lines, in any case. All blank lines are one."),
    _by_length(14, "blank_line_count", "Blank lines between stanzas."),
    _feature(15, "blank_line_ratio", "Share of lines that are blank."),
    _by_length(16, "repeated_line_ratio", "Share of lines, blank or not, that repeat another."),
    *(
        _feature(
            number,
            f"{name}_ratio",
            f"Share of non-space characters that are {name.replace('_', ' ')}s.",
        )
        for name, (number, marks) in _MARKS.items()
    ),
    *(
        replace(feature, departure=word_lists.STOP_WORDS_DEPARTURE)
        for feature in (
            _feature(29, "stop_word_ratio", "Share of tokens that are stop words."),
            _feature(30, "stop_words_per_line", "Stop words over line_count."),
        )
    ),
)


def _unique_ngram_ratio(tokens: Sequence[str], length: int) -> float | None:
    ngrams = set(zip(*(tokens[start:] for start in range(length)), strict=False))
    return ratio(len(ngrams), max(len(tokens) - length + 1, 0))


def _line_values(lyric: Lyric, stop_word_count: int) -> dict[str, float | None]:
    counts = lyric.shared(token_counts)
    lines = line_total(lyric)
    blank = lines - len(lyric.lines)
    unique = len({tuple(line.norms) for line in lyric.line_counts}) + bool(blank)
    return {
        "unique_tokens_per_line": len(counts) / lines,
        "tokens_per_line": counts.total() / lines,
        "line_count": lines,
        "unique_line_count": unique,
        "blank_line_count": blank,
        "blank_line_ratio": blank / lines,
        "repeated_line_ratio": (lines - unique) / lines,
        "stop_words_per_line": stop_word_count / lines,
    }


def compute(lyric: Lyric) -> Findings:
    tokens = lyric.shared(token_sequence)
    counts = lyric.shared(token_counts)
    total = len(tokens)
    characters = lyric.shared(character_total)
    stop_word_count = count_of(counts, word_lists.stop_words())
    values = {
        "token_count": total,
        "unique_token_ratio": ratio(len(counts), total),
        "unique_bigram_ratio": _unique_ngram_ratio(tokens, 2),
        "unique_trigram_ratio": _unique_ngram_ratio(tokens, 3),
        "mean_token_length": ratio(characters, total),
        "repeated_token_ratio": ratio(total - len(counts), total),
        "stop_word_ratio": ratio(stop_word_count, total),
    }
    spectrum = Counter(counts.values())
    for frequency, name in _LEGOMENA.items():
        values[f"{name}_legomenon_ratio"] = ratio(spectrum[frequency], total)
    text = straighten(lyric.text)
    for name, (_, marks) in _MARKS.items():
        values[f"{name}_ratio"] = ratio(sum(map(text.count, marks)), characters)
    if lyric.has_lines:
        values |= _line_values(lyric, stop_word_count)
    return Findings(values)


FAMILY = Family(
    name="text_style",
    description="Length, variety of tokens, lines, punctuation and stop words.",
    features=FEATURES,
    compute=compute,
    version=1,
    requires=[word_lists.STOP_WORDS],
)
