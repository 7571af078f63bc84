"""Words for comparing texts and names, whatever their case, accents and punctuation."""

import itertools
import re
import unicodedata

_WORD = re.compile(r"[^\W_]+")
_DROPPED = re.compile("['’‘`´\u0300-\u036f]")
_VOCABLE = re.compile(
    r"[aeiouyhw]+|[hm]+|(?:[bdlnpt]a+h?|d[ou]o+|du+h?|de+|sha+|[bd]u+m|[bw]o+p|o+p|hm+|ra+h?){1,12}"
)
NAME_JOINER = re.compile(r" ?(?:[,;&+/()\[\]]| x |\b(?:and|with|featuring|feat|ft)\b\.?) ?", re.I)
_TITLE_SUFFIX = re.compile(r" - | [(\[]| / ")
_SMALL_WORD = 3


def words(text: str) -> list[str]:
    """Lower case and without apostrophes, because some sites drop them."""
    return _WORD.findall(_DROPPED.sub("", unicodedata.normalize("NFKD", text.casefold())))


def squashed(text: str) -> str:
    return "".join(words(text))


def title_stem(title: str) -> str:
    """Without anything in brackets or after a dash, which pages often leave out."""
    return _TITLE_SUFFIX.split(title, 1)[0]


def is_capitalised(text: str) -> bool:
    parts = NAME_JOINER.sub(" ", text).split()
    return bool(parts) and not any(part[0].islower() for part in parts)


def is_title_case(text: str) -> bool:
    """Titles leave short words such as "of" and "the" in lower case."""
    return not any(len(word) > _SMALL_WORD and word[0].islower() for word in text.split())


def is_vocable(word: str) -> bool:
    """True for sounds such as "ooh" and "lalala", and for a few short words that look like them."""
    return _VOCABLE.fullmatch(word) is not None


def bigrams(text: str) -> frozenset[str]:
    """The set of Wurzinger 4.3.3. A text of one word has that word."""
    found = words(text)
    return frozenset(map(" ".join, itertools.pairwise(found)) if len(found) > 1 else found)


def jaccard(first: frozenset[str], second: frozenset[str]) -> float:
    shared = len(first & second)
    return shared / (len(first) + len(second) - shared) if shared else 0.0


def overlap(first: frozenset[str], second: frozenset[str]) -> float:
    """The share of the smaller set that is in the larger."""
    shared = len(first & second)
    return shared / min(len(first), len(second)) if shared else 0.0
