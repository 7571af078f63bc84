"""Comparing the words of two texts, whatever their case, accents and punctuation."""

import itertools
import re
import unicodedata

# Transcriptions, edits and remixes of a song share far more than this; other songs far less.
SAME_SONG_OVERLAP = 0.25

_WORD = re.compile(r"[^\W_]+")
_DROPPED = re.compile("['’‘`´\u0300-\u036f]")


def words(text: str) -> list[str]:
    """Lower case and without apostrophes, because some sites drop them."""
    return _WORD.findall(_DROPPED.sub("", unicodedata.normalize("NFKD", text.casefold())))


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
