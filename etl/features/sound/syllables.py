"""A lyric as arrays of syllables, and the score of a pair of them (Hirjee and Brown 2009)."""

import functools
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from etl.annotate.lyric import Lyric
from etl.features.sound.log_odds import (
    CONSONANT_SCORES,
    CONSONANTS,
    STRESSED,
    UNMATCHED_SCORES,
    UNSTRESSED,
    VOWEL_SCORES,
    VOWELS,
    Table,
)
from etl.features.sound.pronunciation import is_vowel, pronounce

Integers = NDArray[np.int64]
Codes = NDArray[np.uint8]

# The dictionary stresses these as if spoken alone, which would add 70% more rhymes.
WEAK_WORDS = frozenset(
    """a all and be but cause don't em for from get got her him his i i'm i've im in is it it's
    like me my no now of on or our ours out so that the they this to up was we were when with
    ya ya'll you your""".split()
)

# A sound is one byte: a consonant's code, a boundary, or a vowel with its stress.
_WORD_END, _LINE_END, _FIRST_VOWEL = 30, 31, 32
LONGEST_CODA = 6
_HOPELESS_VOWELS = -2.0
_GAP_SCORES = UNMATCHED_SCORES - 1
_STRESS_SCORES = (-0.02, -0.80, 0.97)  # by how many of the two are stressed


class Syllables(NamedTuple):
    """Parallel arrays. Words are numbered through the whole lyric."""

    vowel: Integers
    stress: Integers
    coda: Integers  # the consonants, packed by `pack`
    sequel: Integers  # all consonants up to the line's next vowel, packed likewise
    word: Integers
    line: Integers


def syllables_of(lyric: Lyric) -> Syllables:
    coded = {
        line: b"".join([*map(_coded, line.words), bytes([_LINE_END])]) for line in lyric.line_counts
    }
    sounds = b"".join([coded[line] for line in lyric.lines])
    return Syllables(*_split(np.frombuffer(sounds, np.uint8)))


@functools.lru_cache(maxsize=1 << 17)
def _coded(word: str) -> bytes:
    is_weak = word.strip("'") in WEAK_WORDS
    codes = [
        _FIRST_VOWEL + 3 * VOWELS[phone[:-1]] + (0 if is_weak else int(phone[-1]))
        if is_vowel(phone)
        else CONSONANTS[phone]
        for phone in pronounce(word)
    ]
    return bytes([*codes, _WORD_END])


@njit(cache=True)
def pack(sounds: Codes) -> int:
    """The first few consonants as one number: five bits each, the first lowest; 0 for none."""
    packed = count = 0
    for sound in sounds:
        if sound < _WORD_END and count < LONGEST_CODA:
            packed |= (int(sound) + 1) << (5 * count)
            count += 1
    return packed


@njit(cache=True)
def _split(sounds: Codes) -> Integers:
    columns = np.empty((6, len(sounds)), np.int64)
    count = word = line = 0
    for place, sound in enumerate(sounds):
        if sound == _WORD_END:
            word += 1
        elif sound == _LINE_END:
            line += 1
        elif sound >= _FIRST_VOWEL:
            start = end = place + 1
            while sounds[end] < _WORD_END:
                end += 1
            # Within a word, the next syllable takes half of the consonants, rounded down.
            coda_end = end if sounds[end] == _WORD_END else end - (end - start) // 2
            while sounds[end] < _LINE_END:
                end += 1
            columns[0, count], columns[1, count] = divmod(int(sound) - _FIRST_VOWEL, 3)
            columns[2, count] = pack(sounds[start:coda_end])
            columns[3, count] = pack(sounds[start:end])
            columns[4, count], columns[5, count] = word, line
            count += 1
    return columns[:, :count]


def coda_score(first: int, second: int) -> float:
    """How well the packed codas of two stressed syllables match."""
    row = np.empty(LONGEST_CODA + 1)
    return float(_align(first, second, CONSONANT_SCORES, _GAP_SCORES, STRESSED, row))


def pair_scores(syllables: Syllables, reach: Integers) -> Table:
    """`[j, d]` scores syllable j against j - d, for d from 1 to `reach[j]`."""
    sounds = (syllables.vowel, syllables.stress, syllables.coda)
    # Handed in, since Numba's cache would keep its copy of a global after a table has changed.
    return _pair_scores(sounds, reach, VOWEL_SCORES, CONSONANT_SCORES, _GAP_SCORES)


@njit(cache=True, inline="always")
def _align(first: int, second: int, matches: Table, gaps: Table, table: int, row: Table) -> float:
    """The best alignment of two packed codas, per consonant of the longer. `row` is scratch."""
    if first < 32 and second < 32 and (first == 0) == (second == 0):
        return float(matches[table, first - 1, second - 1]) if first else 1.0
    row[0] = 0.0
    width = height = 0
    while second >> (5 * width):
        row[width + 1] = row[width] + gaps[table, (second >> (5 * width) & 31) - 1]
        width += 1
    while first >> (5 * height):
        mine = (first >> (5 * height) & 31) - 1
        diagonal = row[0]
        row[0] += gaps[table, mine]
        for column in range(width):
            theirs = (second >> (5 * column) & 31) - 1
            matched = diagonal + matches[table, mine, theirs]
            diagonal = row[column + 1]
            row[column + 1] = max(
                matched, diagonal + gaps[table, mine], row[column] + gaps[table, theirs]
            )
        height += 1
    return float(row[width]) / max(width, height)


@njit(cache=True)
def _pair_scores(
    sounds: tuple[Integers, ...], reach: Integers, vowels: Table, matches: Table, gaps: Table
) -> Table:
    vowel, stress, coda = sounds
    scores = np.empty((len(vowel), reach.max() + 1))
    row = np.empty(LONGEST_CODA + 1)
    for later in range(len(vowel)):
        for distance in range(1, reach[later] + 1):
            earlier = later - distance
            # As in Rhyme Analyzer, secondary stress counts for the codas but not for the vowels.
            table = STRESSED if stress[earlier] == 1 or stress[later] == 1 else UNSTRESSED
            score = vowels[table, vowel[earlier], vowel[later]]
            if score >= _HOPELESS_VOWELS:
                stresses = int(stress[earlier] > 0) + int(stress[later] > 0)
                table = STRESSED if stresses else UNSTRESSED
                score += _align(coda[earlier], coda[later], matches, gaps, table, row)
                score += _STRESS_SCORES[stresses]
            scores[later, distance] = score
    return scores
