"""Finds rhymes within a line and between adjacent lines, after Hirjee and Brown (2009, 2010)."""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from etl.annotate.lyric import Lyric
from etl.features.sound.log_odds import Table
from etl.features.sound.syllables import Integers, Syllables, pair_scores

Flags = NDArray[np.bool_]

KINDS = ("internal", "end", "link", "bridge")
INTERNAL, END, LINK, BRIDGE = range(4)

# In syllables. Two real lines are far shorter, and it keeps endless ones linear.
_FARTHEST = 96
_LINE_ENDING = 3
_ANCHOR, _STRONG = 1.0, 3.6
_GROWTH, _GROWTH_AT_END = 2.7, 1.08


class Rhymes(NamedTuple):
    """Parallel arrays, in order of `second`. A rhyme is two runs of `length` syllables."""

    first: Integers
    second: Integers
    length: Integers
    kind: Integers
    score: Table
    is_perfect: Flags
    is_compound: Flags


def find_rhymes(lyric: Lyric, syllables: Syllables) -> Rhymes:
    """The lyric must have a syllable."""
    line = syllables.line
    starts = np.searchsorted(line, np.arange(len(lyric.lines) + 1))
    earliest_line = np.arange(-1, len(lyric.lines) - 1)
    earliest_line[[stanza.start for stanza in lyric.stanzas]] += 1
    places = np.arange(len(line))
    reach = np.minimum(places - starts[earliest_line][line], _FARTHEST)
    left = starts[line + 1] - places
    scores = pair_scores(syllables, reach)

    first, second, length = _search(scores, syllables.stress > 0, line, left, reach)
    at_end = np.where(left[first] == left[second], END, LINK)
    across = np.where(left[first] <= _LINE_ENDING, at_end, BRIDGE)
    kind = np.where(line[first] == line[second], INTERNAL, across)
    sound = (syllables.sequel * 16 + syllables.vowel) * 3 + syllables.stress
    score, is_perfect = _judge(first, second, length, scores, sound)
    is_compound = (kind == INTERNAL) & _is_nested(first, second, length, line)
    return Rhymes(first, second, length, kind, score, is_perfect, is_compound)


@njit(cache=True)
def _search(
    scores: Table, stressed: Flags, line: Integers, left: Integers, reach: Integers
) -> Integers:
    """Rows `first`, `second` and `length`. `left` counts a line's syllables from each one on."""
    found = np.empty((3, reach.sum()), np.int64)
    count = 0
    # Of the last rhyme accepted over each syllable.
    held_length = np.zeros(len(line), np.int64)
    held_distance = np.zeros(len(line), np.int64)
    latest = np.full(scores.shape[1], -1)  # the last rhyme stored at each distance

    for second in range(len(line)):
        for distance in range(1, reach[second] + 1):
            if scores[second, distance] <= _ANCHOR:
                continue
            first = second - distance
            length = _rhyme_length(scores, stressed, line, left, first, second)
            if not length or (length <= held_length[second] and distance >= held_distance[second]):
                continue
            for place in range(second, second + length):
                held_length[place], held_distance[place] = length, distance

            last = latest[distance]
            if last >= 0:
                last_start = found[1, last]
                last_end = last_start + found[2, last]
                if second + length <= last_end:
                    continue
                same_lines = (
                    line[last_start] == line[second] and line[found[0, last]] == line[first]
                )
                joined = second + length - last_start
                if same_lines and second <= last_end and joined <= distance:
                    found[2, last] = joined
                    continue
            found[0, count], found[1, count], found[2, count] = first, second, length
            latest[distance] = count
            count += 1
    return found[:, :count].copy()


@njit(cache=True)
def _rhyme_length(
    scores: Table, stressed: Flags, line: Integers, left: Integers, first: int, second: int
) -> int:
    """How far the rhyme anchored at these two syllables runs. 0 if it is not accepted."""
    close_lines = left[first] == 1 and left[second] == 1
    if not (stressed[first] or stressed[second] or close_lines):
        return 0
    distance = second - first
    room = min(left[first], left[second], distance)
    at_end = line[first] != line[second] and left[first] == left[second] <= _LINE_ENDING
    anchor = scores[second, distance]
    both_stressed = stressed[first] and stressed[second]

    length = 1
    for jump in (2, 3):
        if (
            jump < room
            and min(anchor, scores[second + jump, distance]) >= _STRONG
            and (both_stressed or (stressed[first + jump] and stressed[second + jump]))
        ):
            length = jump + 1
    total = 0.0
    for place in range(second, second + length):
        total += scores[place, distance]
    while length < room:
        following = scores[second + length, distance]
        mean = (total + following) / (length + 1)
        if mean < (_GROWTH_AT_END if at_end else _GROWTH) and following <= _STRONG:
            break
        total += following
        length += 1
    is_accepted = length > 1 or at_end or close_lines or (anchor > _STRONG and both_stressed)
    return length if is_accepted else 0


@njit(cache=True)
def _judge(
    first: Integers, second: Integers, length: Integers, scores: Table, sound: Integers
) -> tuple[Table, Flags]:
    """Each rhyme's summed score, and whether its two runs sound the same."""
    totals = np.zeros(len(first))
    is_perfect = np.ones(len(first), np.bool_)
    for number in range(len(first)):
        distance = second[number] - first[number]
        for place in range(second[number], second[number] + length[number]):
            totals[number] += scores[place, distance]
            if sound[place] != sound[place - distance]:
                is_perfect[number] = False
    return totals, is_perfect


@njit(cache=True)
def _is_nested(first: Integers, second: Integers, length: Integers, line: Integers) -> Flags:
    """Whether each rhyme lies between the two runs of another that starts in its line."""
    # For each syllable, the latest second run among rhymes whose first run ended before it.
    open_until = np.zeros(len(line), np.int64)
    for number in range(len(first)):
        after = first[number] + length[number]
        if line[after] == line[first[number]]:
            open_until[after] = max(open_until[after], second[number])
    for place in range(1, len(line)):
        if line[place] == line[place - 1]:
            open_until[place] = max(open_until[place], open_until[place - 1])
    is_nested = np.empty(len(first), np.bool_)
    for number in range(len(first)):
        is_nested[number] = open_until[first[number]] >= second[number] + length[number]
    return is_nested
