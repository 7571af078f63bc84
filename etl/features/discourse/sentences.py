"""Fang's unit of text: a line, or each sentence of a line that holds several."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate
from statistics import fmean

from etl.annotate.lyric import Line, Lyric
from etl.features.discourse.nominals import is_noun, pronouns_in

_STOPS = frozenset(".!?…")
_CLOSERS = frozenset({")", "]", '"', "”", "'"})
# One line of longer sentences than this is a lyric that lost its line breaks, not a paragraph.
_LONGEST_MEAN_SENTENCE_WORDS = 40


class Syntax:
    """A line's sentences, nouns and pronouns, and its dependency tree seen from the heads."""

    def __init__(self, line: Line) -> None:
        self.line = line
        self.sentence_starts = _sentence_starts(line)

    def sentence_of(self, token: int) -> int:
        return bisect_right(self.sentence_starts, token) - 1

    def bounds(self, token: int) -> tuple[int, int]:
        """The tokens `[start, end)` of the sentence that holds `token`."""
        starts = self.sentence_starts
        after = bisect_right(starts, token)
        return starts[after - 1], starts[after] if after < len(starts) else len(self.line.norms)

    @cached_property
    def nouns(self) -> list[int]:
        line = self.line
        return [
            token for token, tag in enumerate(line.tags) if "NN" in tag and is_noun(line, token)
        ]

    @cached_property
    def pronouns(self) -> dict[int, str]:
        return pronouns_in(self.line)

    @cached_property
    def children(self) -> list[list[int]]:
        children: list[list[int]] = [[] for _ in self.line.heads]
        for token, head in enumerate(self.line.heads):
            if head != token:
                children[head].append(token)
        return children


class Sentences:
    """The sentences of a lyric, numbered from 0. Get it with `lyric.shared(Sentences)`."""

    def __init__(self, lyric: Lyric) -> None:
        self.syntax = {line: Syntax(line) for line in lyric.line_counts}
        sizes = (len(self.syntax[line].sentence_starts) for line in lyric.lines)
        # The number of each line's first sentence.
        *self.firsts, self.count = accumulate(sizes, initial=0)
        # Where this is false, no value that is measured in sentences is defined.
        self.are_known = lyric.has_lines or (
            0 < len(lyric.words) <= _LONGEST_MEAN_SENTENCE_WORDS * self.count
        )


def _sentence_starts(line: Line) -> list[int]:
    starts = [0]
    if _STOPS.isdisjoint(line.text[:-1]):
        return starts
    has_word = has_stopped = False
    start = None
    for token, norm in enumerate(line.norms):
        if _STOPS.issuperset(norm):
            has_stopped, start = has_word, None
        elif has_stopped and start is None:
            closes = norm in _CLOSERS and line.starts[token] == line.ends[token - 1]
            start = None if closes else token
        if any(map(str.isalnum, norm)):
            if start is not None and not _trails_on(line, start):
                starts.append(start)
            has_word, has_stopped, start = True, False, None
    return starts


def _trails_on(line: Line, token: int) -> bool:
    """An ellipsis or a closing quotation mark ends a sentence only before a capital."""
    return line.norms[token - 1] not in (".", "!", "?") and line.text[line.starts[token]].islower()


def mean_and_deviation(numbers: Sequence[int]) -> tuple[float | None, float | None]:
    """As Fang reports them. The deviation is the population's, so one number has 0."""
    if not numbers:
        return None, None
    mean = fmean(numbers)
    # statistics.pstdev works in fractions, which is slow.
    return mean, math.sqrt(fmean([(number - mean) ** 2 for number in numbers]))
