"""SentiStrength's rules: how strongly positive, and how strongly negative, a line is."""

import functools
import re
from itertools import pairwise
from typing import NamedTuple

from etl.annotate.spelling import WORD, dictionary
from etl.features.lexical.respelling import respelled
from etl.resources.sentistrength import StrengthTables

_STRONGEST = 5
_MOST_BOOSTERS = 5
_WORD_OR_MARKS = re.compile(rf"({WORD.pattern})|[.!?,;:]+", re.IGNORECASE)
_STRETCH = re.compile(r"([a-z])\1{2,}")
_REPEAT = re.compile(r"([a-z])\1+")
# The commonest negator in songs is not on SentiStrength's list.
_SUNG_NEGATOR = "ain't"


class _Term(NamedTuple):
    """A word, an emoticon or a run of punctuation."""

    text: str
    strength: int = 1
    is_stretched: bool = False


def _word(word: str, tables: StrengthTables) -> _Term:
    """Letters added for emphasis are dropped, and two or more of them count as stretching."""
    if not _STRETCH.search(word):
        return _Term(word, tables.strength(word))
    spellings = (_STRETCH.sub(r"\1\1", word), _STRETCH.sub(r"\1", word), _REPEAT.sub(r"\1", word))
    plain = next((spelling for spelling in spellings if spelling in dictionary()), spellings[1])
    return _Term(plain, tables.strength(plain), len(word) - len(plain) >= 2)


@functools.lru_cache(maxsize=1 << 16)
def _terms(chunk: str, tables: StrengthTables) -> tuple[_Term, ...]:
    if tables.emoticons.get(chunk) and not chunk.isalnum():
        return (_Term(chunk, 2 * tables.emoticons[chunk]),)
    return tuple(
        _word(match[0], tables) if match[1] else _Term(match[0])
        for match in _WORD_OR_MARKS.finditer(respelled(chunk).lower())
    )


def _apply_idioms(terms: list[_Term], tables: StrengthTables) -> None:
    """An idiom's strength replaces those of its words."""
    words = [term.text for term in terms]
    free = 0
    for start, pair in enumerate(pairwise(words)):
        if pair in tables.idioms and start >= free:
            for idiom, strength in tables.idioms[pair]:
                if words[start : start + len(idiom)] == idiom:
                    free = start + len(idiom)
                    terms[start:free] = map(_Term, idiom)
                    terms[start] = _Term(idiom[0], strength)
                    break


def _in_context(terms: list[_Term], index: int, tables: StrengthTables) -> int:
    """The strength of a sentiment word, as its neighbours change it."""
    term = terms[index]
    size = abs(term.strength) + term.is_stretched
    before = index - 1
    if before >= 0 and term.strength <= -3 and terms[before].strength <= -3:
        size += 1
    while (
        before >= 0 and terms[before].text in tables.boosters and index - before <= _MOST_BOOSTERS
    ):
        size += tables.boosters[terms[before].text]
        before -= 1
    following = terms[index + 1].text if index + 1 < len(terms) else ""
    if "!" in following and len(following) > 1:
        size += 1
    size = max(1, min(size, _STRONGEST))
    if before >= 0 and (
        terms[before].text in tables.negators or terms[before].text == _SUNG_NEGATOR
    ):
        # Half as strong, rounded up, on a scale that starts at 1.
        return -(size // 2 + 1) if term.strength > 0 else -1
    return size if term.strength > 0 else -size


def line_strengths(text: str, tables: StrengthTables) -> tuple[int, int]:
    """The strongest positive term, 1 to 5, and the strongest negative one, -1 to -5."""
    terms = [term for chunk in text.split() for term in _terms(chunk, tables)]
    _apply_idioms(terms, tables)
    positive, negative = 1, -1
    for index, (word, strength, is_stretched) in enumerate(terms):
        if strength not in (1, -1):
            strength = _in_context(terms, index, tables)
            positive, negative = max(positive, strength), min(negative, strength)
            if word == "miss":  # both fondness and sorrow
                positive = max(positive, 2)
        elif is_stretched:
            positive = max(positive, 2)
    if "!" in text and negative == -1:
        positive = max(positive, 2)
    return positive, negative
