"""Rhyme Analyzer's 24 values, and the rhymes behind them as spans of text."""

from itertools import chain

import numpy as np

from etl.annotate.lyric import Lyric
from etl.family import Findings, Span, ratio
from etl.features.sound.detection import BRIDGE, END, INTERNAL, KINDS, LINK, Rhymes, find_rhymes
from etl.features.sound.syllables import Integers, Syllables, syllables_of

Values = dict[str, float | None]

_EVEN = 0.85
_LENGTH_NAMES = ("single", "double", "triple", "quad", "long")
# In a chant every syllable rhymes with every other. All of them count; the nearest are shown.
_MOST_SHOWN_PER_SYLLABLE = 4


def measure(lyric: Lyric) -> Findings:
    syllables = syllables_of(lyric)
    if not len(syllables.line):
        return Findings()
    per_word = {"syllables_per_word": ratio(len(syllables.line), len(lyric.words))}
    if not lyric.has_lines:
        return Findings(per_word)
    line_lengths = np.bincount(syllables.line, minlength=len(lyric.lines))
    rhymes = find_rhymes(lyric, syllables)
    values = {
        **per_word,
        "syllables_per_line": len(syllables.line) / len(lyric.lines),
        "syllable_variation": float(line_lengths.std()),
        "novel_word_ratio": _novel_word_ratio(lyric),
        **_rhyme_values(rhymes, len(lyric.lines), len(syllables.line)),
        **_end_pair_values(rhymes, line_lengths[syllables.line]),
    }
    return Findings(values, {"rhymes": _spans(lyric, syllables, rhymes)})


def _novel_word_ratio(lyric: Lyric) -> float | None:
    shares = []
    for stanza in lyric.stanzas:
        before: set[str] = set()
        for line in lyric.lines[stanza.start : stanza.stop]:
            if words := line.words:
                shares.append(1 - len([word for word in words if word in before]) / len(words))
            before = set(words)
    return ratio(sum(shares), len(shares))


def _rhyme_values(rhymes: Rhymes, line_count: int, syllable_count: int) -> Values:
    count = len(rhymes.length)
    kinds = np.bincount(rhymes.kind, minlength=len(KINDS)).tolist()
    lengths = np.bincount(np.minimum(rhymes.length, 5), minlength=6)[1:].tolist()
    is_chain = (rhymes.kind == INTERNAL) & (rhymes.first + rhymes.length == rhymes.second)
    return {
        "rhymes_per_line": count / line_count,
        "rhymes_per_syllable": count / syllable_count,
        "rhyme_density": int(rhymes.length.sum()) / syllable_count,
        "end_pairs_per_line": kinds[END] / line_count,
        **{
            f"{name}_rhyme_ratio": ratio(part, count)
            for name, part in zip(_LENGTH_NAMES, lengths, strict=True)
        },
        "perfect_rhyme_ratio": ratio(int(rhymes.is_perfect.sum()), count),
        "internal_rhymes_per_line": kinds[INTERNAL] / line_count,
        "link_rhymes_per_line": kinds[LINK] / line_count,
        "bridge_rhymes_per_line": kinds[BRIDGE] / line_count,
        "compound_rhymes_per_line": int(rhymes.is_compound.sum()) / line_count,
        "chained_syllables_per_line": int(rhymes.length[is_chain].sum()) / line_count,
    }


def _end_pair_values(rhymes: Rhymes, line_length_at: Integers) -> Values:
    is_end = rhymes.kind == END
    before, after = line_length_at[rhymes.first[is_end]], line_length_at[rhymes.second[is_end]]
    count = len(before)
    grown, shrunk = int((after * _EVEN > before).sum()), int((after < before * _EVEN).sum())
    score = float(rhymes.score[is_end].sum())
    return {
        "grown_end_pair_ratio": ratio(grown, count),
        "shrunk_end_pair_ratio": ratio(shrunk, count),
        "even_end_pair_ratio": ratio(count - grown - shrunk, count),
        "mean_end_score": ratio(score, count),
        "mean_end_syllable_score": ratio(score, int(rhymes.length[is_end].sum())),
    }


def _spans(lyric: Lyric, syllables: Syllables, rhymes: Rhymes) -> list[Span]:
    """Whole words, so a rhyme inside one word ("mama") has no evidence."""
    in_line = chain.from_iterable(line.word_spans for line in lyric.lines)
    word_spans = np.fromiter(chain.from_iterable(in_line), np.int64).reshape(-1, 2)
    starts, ends = word_spans[syllables.word].T + np.array(lyric.offsets)[syllables.line]

    first, second, last = rhymes.first, rhymes.second, rhymes.length - 1
    rank = np.arange(len(second)) - np.searchsorted(second, second)
    is_shown = (rank < _MOST_SHOWN_PER_SYLLABLE) & (starts[first] < starts[second])
    columns = (starts[first], ends[first + last], starts[second], ends[second + last], rhymes.kind)
    rows = dict.fromkeys(zip(*np.array(columns)[:, is_shown].tolist(), strict=True))
    spans = []
    for group, (first_start, first_end, second_start, second_end, kind) in enumerate(rows):
        spans.append(Span(first_start, first_end, group, KINDS[kind]))
        spans.append(Span(second_start, second_end, group, KINDS[kind]))
    return spans
