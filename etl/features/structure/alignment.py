"""Fell's line similarity, and the blocks of aligned lines that it finds (Wurzinger 5.2.2)."""

import heapq
from itertools import count, pairwise
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from etl.annotate.lyric import Lyric
from etl.features.structure.bare_words import word_tokens

Integers = NDArray[np.int64]
Scores = NDArray[np.float64]

_ALIGNED = 0.25
# In lines. Longer than a real song, and it keeps the longest texts linear.
_FARTHEST = 400


class Block(NamedTuple):
    """Lines `[start, start + size)` align with as many from `partner`, in another stanza."""

    start: int
    size: int
    partner: int
    score: float  # summed over its lines


def find_blocks(lyric: Lyric) -> list[Block]:
    """The longest runs of aligned lines first, and then what they leave; in order of the text."""
    distinct = {line: number for number, line in enumerate(lyric.line_counts)}
    kinds = np.array([distinct[line] for line in lyric.lines])
    stanza = np.repeat(np.arange(len(lyric.stanzas)), list(map(len, lyric.stanzas)))
    similarity = _similarities(*_bigrams(lyric), kinds, stanza)
    sizes, partners = _longest_runs(similarity, stanza).tolist()

    waiting = [(-size, start) for start, size in enumerate(sizes) if size]
    heapq.heapify(waiting)
    is_taken = bytearray(len(sizes))
    blocks = []
    while waiting:
        negated, start = heapq.heappop(waiting)
        end = start - negated
        obstacle = is_taken.find(1, start, end)
        if obstacle < 0:
            is_taken[start:end] = b"\1" * (end - start)
            column = partners[start] - start + similarity.shape[1] // 2
            score = sum(similarity[start:end, column].tolist())
            blocks.append(Block(start, end - start, partners[start], score))
        elif obstacle > start:
            heapq.heappush(waiting, (start - obstacle, start))
    return sorted(blocks)


def _bigrams(lyric: Lyric) -> tuple[Integers, Integers, Integers]:
    """Numbered lemma bigrams of the distinct lines, their tag bigrams, and the lines' bounds."""
    lemma_pairs: list[tuple[str, str]] = []
    tag_pairs: list[tuple[str, str]] = []
    bounds = [0]
    for lemmas, tags in lyric.shared(word_tokens).values():
        if len(lemmas) == 1:
            # A lone word has no bigram. It aligns with the same word, and with no other.
            lemmas = tags = [lemmas[0], ""]
        lemma_pairs += pairwise(lemmas)
        tag_pairs += pairwise(tags)
        bounds.append(len(lemma_pairs))
    return _numbered(lemma_pairs), _numbered(tag_pairs), np.array(bounds)


def _numbered(pairs: list[tuple[str, str]]) -> Integers:
    """Each pair as the place of its first occurrence."""
    firsts: dict[tuple[str, str], int] = {}
    return np.fromiter(map(firsts.setdefault, pairs, count()), np.int64, len(pairs))


@njit(cache=True)
def _similarities(
    lemmas: Integers, tags: Integers, bounds: Integers, kinds: Integers, stanza: Integers
) -> Scores:
    """`[i, reach + d]` compares line i with line i + d. Lines of one stanza score 0."""
    reach = min(len(kinds) - 1, _FARTHEST)
    similarity = np.zeros((len(kinds), 2 * reach + 1))
    # Sets without clearing: an item belongs to one while its mark is the current pair's number.
    marks = np.zeros((4, len(lemmas)), np.int64)
    pair = 0
    for one in range(len(kinds)):
        for other in range(one + 1, min(one + reach + 1, len(kinds))):
            if stanza[one] != stanza[other]:
                pair += 1
                score = _similarity(lemmas, tags, bounds, kinds[one], kinds[other], marks, pair)
                similarity[one, reach + other - one] = score
                similarity[other, reach + one - other] = score
    return similarity


@njit(cache=True, inline="always")
def _similarity(
    lemmas: Integers,
    tags: Integers,
    bounds: Integers,
    one: int,
    other: int,
    marks: Integers,
    pair: int,
) -> float:
    most_lemmas = shared_lemmas = most_tags = shared_tags = 0
    for side, line in enumerate((one, other)):
        size = 0
        for place in range(bounds[line], bounds[line + 1]):
            lemma = lemmas[place]
            if marks[side, lemma] != pair:
                marks[side, lemma] = pair
                size += 1
                shared_lemmas += marks[1 - side, lemma] == pair
        most_lemmas = max(most_lemmas, size)
    for side, line in enumerate((one, other)):
        size = 0
        for place in range(bounds[line], bounds[line + 1]):
            tag = tags[place]
            if marks[1 - side, lemmas[place]] != pair and marks[2 + side, tag] != pair:
                marks[2 + side, tag] = pair
                size += 1
                shared_tags += marks[3 - side, tag] == pair
        most_tags = max(most_tags, size)
    wording = shared_lemmas / max(most_lemmas, 1)
    structure = (shared_tags / max(most_tags, 1)) ** 2
    return wording**2 + (1 - wording) * structure


@njit(cache=True)
def _longest_runs(similarity: Scores, stanza: Integers) -> Integers:
    """From each line, the size of the longest run of aligned lines, and its partner's start.

    Of equally long runs the best aligned wins, and then the earliest.
    """
    reach = similarity.shape[1] // 2
    best = np.zeros((2, len(stanza)), np.int64)
    sizes, totals = np.zeros(2 * reach + 1, np.int64), np.zeros(2 * reach + 1)
    for one in range(len(stanza) - 1, -1, -1):
        best_total = 0.0
        for other in range(max(one - reach, 0), min(one + reach + 1, len(stanza))):
            column = reach + other - one
            is_aligned = similarity[one, column] >= _ALIGNED
            goes_on = (
                max(one, other) + 1 < len(stanza)
                and stanza[one] == stanza[one + 1]
                and stanza[other] == stanza[other + 1]
            )
            if not (is_aligned and goes_on):
                sizes[column], totals[column] = 0, 0.0
            if is_aligned:
                sizes[column] += 1
                totals[column] += similarity[one, column]
                if (sizes[column], totals[column]) > (best[0, one], best_total):
                    best[0, one], best[1, one], best_total = sizes[column], other, totals[column]
    return best
