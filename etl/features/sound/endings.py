"""The sounds that close a line, and the cues that tell whether two such endings rhyme."""

import functools
import re
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from etl.annotate.lyric import Line
from etl.features.sound.log_odds import CONSONANTS, STRESSED, VOWEL_SCORES, VOWELS
from etl.features.sound.pronunciation import Phones, is_vowel, readings
from etl.features.sound.syllables import coda_score, pack

FARTHEST = 4  # in lines
_MOST_READINGS = 3
_MOST_SYLLABLES = 3
# After another word these are sung as its tail: "want it" rhymes with "bonnet".
_CLITICS = frozenset({"it", "'em", "em", "ya", "her", "him", "them", "us"})
_NASALS = frozenset({"M", "N", "NG"})
_SPELT_RIME = re.compile(r"[aeiouy]{1,3}[^aeiouy]{0,4}(?:e[sd]?)?$")
_VOWEL_SCORES = VOWEL_SCORES[STRESSED].tolist()


class Rime(NamedTuple):
    """A vowel and the consonants up to the next one."""

    vowel: int
    is_stressed: bool
    consonants: Phones


Tail = tuple[Rime, ...]  # from the last stressed syllable to the end


@dataclass(frozen=True, eq=False)
class Sound:
    """Words that end alike share one of these, so that caches can key on its identity."""

    tails: tuple[Tail, ...]  # one for each reading


class Ending(NamedTuple):
    word: str
    spelling: str
    sound: Sound


Comparison = tuple[Sound, Sound, bool, bool]


class Cues(NamedTuple):
    """Each is 0 where it does not apply."""

    same_word: float
    same_spelling: float
    same_vowel: float
    vowel_score: float
    same_consonants: float
    consonant_score: float
    same_rime: float
    one_open: float
    one_coloured: float
    one_nasal: float
    one_unstressed: float
    both_unstressed: float
    same_stressed_vowel: float
    stressed_vowel_score: float
    inner_consonant_score: float


def ending_of(line: Line) -> Ending | None:
    """None for a line with nothing to pronounce."""
    words = line.words[: own_word_count(line)]
    if not words:
        return None
    return _ending(words[-1], words[-2] if words[-1] in _CLITICS and words[1:] else "")


def own_word_count(line: Line) -> int:
    """The words before a closing aside such as "(oh yeah)", unless the aside is all there is."""
    aside = line.text.rfind("(") if line.text.endswith(")") else -1
    if aside <= 0:
        return len(line.words)
    return sum(start < aside for start, _ in line.word_spans) or len(line.words)


@functools.lru_cache(maxsize=1 << 16)
def _ending(word: str, host: str) -> Ending | None:
    spoken = readings(word)[:_MOST_READINGS]
    if host:
        weak = tuple(phone.replace("1", "0") for phone in spoken[0])
        spoken = (*spoken, readings(host)[0] + weak)
    tails = tuple(dict.fromkeys(filter(None, map(_tail, spoken))))
    spelling = _SPELT_RIME.search(word[-10:].replace("'d", "ed"))
    return Ending(word, spelling[0] if spelling else word, _sound(tails)) if tails else None


_sound = functools.lru_cache(maxsize=1 << 15)(Sound)


def _tail(phones: Phones) -> Tail:
    rimes: list[Rime] = []
    end = len(phones)
    for place in reversed(range(len(phones))):
        if is_vowel(phone := phones[place]):
            rimes.append(Rime(VOWELS[phone[:-1]], phone[-1] != "0", phones[place + 1 : end]))
            end = place
            if rimes[-1].is_stressed or len(rimes) == _MOST_SYLLABLES:
                break
    return tuple(reversed(rimes))


@functools.lru_cache(maxsize=1 << 16)
def _consonant_score(one: Phones, other: Phones) -> float:
    first, second = (
        pack(np.array([CONSONANTS[phone] for phone in phones], np.uint8)) for phones in (one, other)
    )
    return coda_score(first, second)


def is_perfect(one: Ending, other: Ending) -> bool:
    """Whether some reading of each sounds the same from its last stressed vowel on."""
    return any(map(other.sound.tails.__contains__, one.sound.tails))


def near_pairs(endings: Sequence[Ending | None]) -> Iterator[tuple[int, int, Comparison]]:
    """Each two lines at most `FARTHEST` apart, with the arguments that `cues` takes for them."""
    recent: deque[tuple[int, str, str, Sound]] = deque(maxlen=FARTHEST)
    for later, ending in enumerate(endings):
        if ending:
            word, spelling, sound = ending
            for earlier, their_word, their_spelling, theirs in recent:
                if later - earlier <= FARTHEST:
                    comparison = (theirs, sound, word == their_word, spelling == their_spelling)
                    yield earlier, later, comparison
            recent.append((later, *ending))


def cues(one: Sound, other: Sound, same_word: bool, same_spelling: bool) -> list[Cues]:
    """For each pairing of the two endings' readings that has any prospect of rhyming."""
    found = []
    for mine in one.tails:
        for theirs in other.tails:
            last, their_last = mine[-1], theirs[-1]
            vowel_score = _VOWEL_SCORES[last.vowel][their_last.vowel]
            same_consonants = last.consonants == their_last.consonants
            same_vowel = last.vowel == their_last.vowel
            both_unstressed = len(mine) > 1 and len(theirs) > 1
            stressed_score = _VOWEL_SCORES[mine[0].vowel][theirs[0].vowel] * both_unstressed
            closed_alike = same_consonants and last.consonants
            if not (vowel_score > 0 or stressed_score > 0 or closed_alike or same_spelling):
                continue
            inner = (mine[0].consonants, theirs[0].consonants)
            found.append(
                Cues(
                    same_word=same_word,
                    same_spelling=same_spelling,
                    same_vowel=same_vowel,
                    vowel_score=0 if same_vowel else vowel_score,
                    same_consonants=same_consonants,
                    consonant_score=_consonant_score(last.consonants, their_last.consonants),
                    same_rime=same_vowel and same_consonants,
                    one_open=bool(last.consonants) != bool(their_last.consonants),
                    one_coloured=(last.consonants[:1] == ("R",))
                    != (their_last.consonants[:1] == ("R",)),
                    one_nasal=_NASALS.isdisjoint(last.consonants)
                    != _NASALS.isdisjoint(their_last.consonants),
                    one_unstressed=(len(mine) > 1) != (len(theirs) > 1),
                    both_unstressed=both_unstressed,
                    same_stressed_vowel=both_unstressed and mine[0].vowel == theirs[0].vowel,
                    stressed_vowel_score=stressed_score,
                    inner_consonant_score=_consonant_score(*inner) if both_unstressed else 0,
                )
            )
    return found
