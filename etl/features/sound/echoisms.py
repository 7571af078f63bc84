"""Letters and words that echo: "shiiiiine", "go go go", "burning turning"."""

from bisect import bisect_left
from collections import Counter
from functools import lru_cache, partial
from itertools import groupby, pairwise
from typing import NamedTuple

from etl.annotate.lyric import Line, Lyric
from etl.annotate.spelling import standard_word
from etl.family import Evidence, Family, Feature, Findings, Span, ratio
from etl.features.wording.counts import token_total
from etl.features.wording.word_lists import STOP_WORDS, is_uncommon

_declare = partial(Feature, sets=("LI",), citation="Wurzinger 2017, 5.2.2, echoisms")
_DICTIONARY = "pyspellchecker's words stand in for Wiktionary."
_HARD_LIMIT, _SOFT_LIMIT = 0.4, 0.5
_COMPARED_LETTERS = 64  # edit distance is quadratic

_MUSICAL_WORD = "musical_word"
_KINDS = {
    "musical": 'similar words, none in the dictionary ("shoop shoo")',
    "reduplication": 'forms of one dictionary word ("go go go")',
    "rhyme_alike": 'similar dictionary words ("burning turning")',
}
_LENGTHS = {"pair": "two", "triple": "three", "long": "four or more"}

FEATURES = (
    _declare(
        f"{_MUSICAL_WORD}_ratio",
        'Words with few distinct letters for their length ("shiiiiiiiiine"), over all tokens.',
        high=1,
        departure=_DICTIONARY,
    ),
    *(
        _declare(
            f"{kind}_{length}_ratio",
            f"Runs in a line of {words} {meaning}, over all tokens.",
            high=1,
            departure="The thesis's lengths 1, 2 and over 2 are read as numbers of echoes, since a "
            f"run has at least two words. Punctuation does not break a run. {_DICTIONARY}",
        )
        for kind, meaning in _KINDS.items()
        for length, words in _LENGTHS.items()
    ),
)


class _Echoism(NamedTuple):
    first: int  # in the line's words
    last: int
    kind: str

    @property
    def feature(self) -> str:
        if self.first == self.last:
            return f"{self.kind}_ratio"
        return f"{self.kind}_{[*_LENGTHS][min(self.last - self.first, 3) - 1]}_ratio"


@lru_cache(maxsize=1 << 17)
def _is_musical(word: str) -> bool:
    innovation = len(set(word)) / len(word)
    if innovation >= _SOFT_LIMIT or not word.replace("'", "").isalpha():
        return False
    return innovation < _HARD_LIMIT or is_uncommon(standard_word(word))


def _echoes(words: list[str]) -> list[bool]:
    """Whether each two neighbours' edit distance is under half their geometric mean length."""
    from rapidfuzz.distance.DamerauLevenshtein import distance

    return [4 * distance(one, other) ** 2 < len(one) * len(other) for one, other in pairwise(words)]


def _echoisms(line: Line) -> list[_Echoism]:
    words = line.words
    found = []
    if any(map(_is_musical, words)):
        found = [_Echoism(at, at, _MUSICAL_WORD) for at, w in enumerate(words) if _is_musical(w)]
    if len(line.text) > 2 * _COMPARED_LETTERS:
        words = [word[:_COMPARED_LETTERS] for word in words]
    echoes = _echoes(words)
    if any(echoes):
        first = 0
        for is_echo, run in groupby(echoes):
            last = first + len(list(run))
            if is_echo and (kind := _kind(line, range(first, last + 1))):
                found.append(_Echoism(first, last, kind))
            first = last
    return sorted(found)


def _kind(line: Line, places: range) -> str | None:
    # By word, so that a word has one lemma however its repeats were tagged.
    lemmas = {line.standard_words[place]: _lemma(line, place) for place in places}
    unknown = list(map(is_uncommon, set(lemmas.values())))
    if all(unknown):
        return "musical"
    if any(unknown):
        return None
    return "reduplication" if len(unknown) == 1 else "rhyme_alike"


def _lemma(line: Line, place: int) -> str:
    """The lemma of the word's first token: "do" for "don't"."""
    start, _ = line.word_spans[place]
    token = bisect_left(line.starts, start)
    opens_token = token < len(line.starts) and line.starts[token] == start
    if opens_token and line.ends[token] <= line.word_spans[place][1]:
        return line.lemmas[token]
    return line.standard_words[place]


def compute(lyric: Lyric) -> Findings:
    if not lyric.words:
        return Findings()
    found = {line: _echoisms(line) for line in lyric.line_counts}
    counts: Counter[str] = Counter()
    spans: list[Span] = []
    for line, offset in zip(lyric.lines, lyric.offsets, strict=True):
        for echoism in found[line]:
            counts[echoism.feature] += 1
            start, end = line.word_spans[echoism.first][0], line.word_spans[echoism.last][1]
            spans.append(Span(offset + start, offset + end, len(spans), echoism.kind))
    total = token_total(lyric)
    values = {feature.name: ratio(counts[feature.name], total) for feature in FEATURES}
    return Findings(values, {"echoisms": spans})


FAMILY = Family(
    name="echoisms",
    description="Musical words, reduplications and rhyme-alikes.",
    features=FEATURES,
    compute=compute,
    version=1,
    requires=[STOP_WORDS],
    evidence=[Evidence("echoisms", "Echoisms", "echoism", is_default=False)],
)
