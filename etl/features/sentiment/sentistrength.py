"""Thelwall's SentiStrength, line by line: its word lists and its rules."""

import io
import re
from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import pairwise
from typing import NamedTuple

from etl.annotate.lyric import Lyric
from etl.annotate.spelling import WORD, dictionary, respelled
from etl.family import Family, Feature, Findings
from etl.features.sentiment.means import LINE_DEPARTURE, mean_line_scores
from etl.resources.lexicon import GITHUB, Lexicon, most_specific

_declare = partial(Feature, sets=("SE",), citation="Wurzinger 2017, 5.2.3; Thelwall 2017")
_DEPARTURE = f"Our own code for the rules, over the word lists of 2019. {LINE_DEPARTURE}"
_STRONGEST = 5
_MOST_BOOSTERS = 5
_WORD_OR_MARKS = re.compile(rf"({WORD.pattern})|[.!?,;:]+", re.IGNORECASE)
_STRETCH = re.compile(r"([a-z])\1{2,}")
_REPEAT = re.compile(r"([a-z])\1+")
_ARCHIVE = "SentiStrengthDataEnglishOctober2019.zip"

FEATURES = (
    _declare(
        "sentistrength_positive_per_line",
        "Mean strength of a line's most positive term: 1 for none, up to 5.",
        low=1,
        high=5,
        departure=_DEPARTURE,
    ),
    _declare(
        "sentistrength_negative_per_line",
        "Mean strength of a line's most negative term: -1 for none, down to -5.",
        low=-5,
        high=-1,
        departure=_DEPARTURE,
    ),
    _declare(
        "sentistrength_polarity_per_line",
        "Mean class of a line: 1 if more positive than negative, -1 if less, 0 if neutral.",
        low=-1,
        high=1,
        departure="SentiStrength has no neutral score, so its third output, this class, is taken "
        f"to be what the thesis calls the neutral sentiment ratio. {_DEPARTURE}",
    ),
)


class StrengthTables:
    """Strengths run from 2 to 5 and from -2 to -5. Both 1 and -1 mean no sentiment."""

    def __init__(self, archive: bytes) -> None:
        from zipfile import ZipFile

        with ZipFile(io.BytesIO(archive)) as files:
            self._terms = dict(_scored(files.read("SentimentLookupTable.txt").lower()))
            self.boosters = dict(_scored(files.read("BoosterWordList.txt")))
            self.emoticons = dict(_scored(files.read("EmoticonLookupTable.txt")))
            negators = files.read("NegatingWordList.txt").decode("latin-1").split()
            idioms = dict(_scored(files.read("IdiomLookupTable.txt").lower()))
        # The commonest negator in songs is not on SentiStrength's list.
        self.negators = frozenset([*negators, "ain't"])
        # By their first two words, the longest first.
        self.idioms: dict[tuple[str, ...], list[tuple[list[str], int]]] = {}
        for idiom in sorted(idioms, key=len, reverse=True):
            words = idiom.split()
            self.idioms.setdefault(tuple(words[:2]), []).append((words, idioms[idiom]))

    def strength(self, word: str) -> int:
        return most_specific(self._terms, word) or 1


def _scored(table: bytes) -> Iterator[tuple[str, int]]:
    for line in table.splitlines():
        if line.strip():
            term, score, *_ = line.decode("latin-1").split("\t")
            yield term.strip(), int(score)


SENTISTRENGTH = Lexicon(
    name="sentistrength",
    title="SentiStrength's English data (Mike Thelwall)",
    terms="No licence is stated for the data. Ask the author before commercial use.",
    home="https://github.com/MikeThelwall/SentiStrength",
    url=f"{GITHUB}/MikeThelwall/SentiStrength/6d49fb6e4cb002722fd6f80ba9899816c33f28f5",
    downloads={_ARCHIVE: "b403cded85fae039ab9fe020b3bd4f5850f500e82f5e387ce5acf68d9ef38211"},
    files=(_ARCHIVE,),
    parse=StrengthTables,
    published_version="a16f5ccc",
)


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


@lru_cache(maxsize=1 << 16)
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
    if before >= 0 and terms[before].text in tables.negators:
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


def compute(lyric: Lyric) -> Findings:
    tables = SENTISTRENGTH.load()

    def score(text: str) -> tuple[int, int, int]:
        positive, negative = line_strengths(text, tables)
        return positive, negative, (positive > -negative) - (positive < -negative)

    return Findings(mean_line_scores(lyric, FAMILY.feature_names, score))


FAMILY = Family(
    name="sentistrength",
    description="Positive and negative sentiment by SentiStrength's lexicon and rules.",
    features=FEATURES,
    compute=compute,
    version=1,
    requires=[SENTISTRENGTH],
)
