"""Tokens, tags and lines as Wurzinger counts them. Ask for these through `lyric.shared`."""

import functools
from collections import Counter
from collections.abc import Iterable
from itertools import chain

from etl.annotate.lyric import Lyric
from etl.annotate.spelling import straighten

_NEWER_TAGS = {"ADD": "NN", "AFX": "JJ", "HYPH": ":"}
_CATCH_ALL_TAGS = frozenset({"NFP", "XX", "_SP"})
_SINGLE_QUOTE_TAGS = {"``": "`", "''": "'"}
_TAGS_OF_TOKENS = {"to": "TO", "#": "#"}


def token_sequence(lyric: Lyric) -> list[str]:
    """Every token, punctuation included, in lower case and standard spelling."""
    return list(chain.from_iterable(line.norms for line in lyric.lines))


def token_counts(lyric: Lyric) -> Counter[str]:
    return Counter(lyric.shared(token_sequence))


def token_total(lyric: Lyric) -> int:
    return len(lyric.shared(token_sequence))


def lemma_counts(lyric: Lyric) -> Counter[tuple[str, str]]:
    """How often each token stands with each lemma."""
    lemmas = chain.from_iterable(line.lemmas for line in lyric.lines)
    return Counter(zip(lyric.shared(token_sequence), lemmas, strict=True))


def count_of(counts: Counter[str], wanted: Iterable[str]) -> int:
    return sum(map(counts.__getitem__, counts.keys() & wanted))


def is_word(token: str) -> bool:
    return token.isalnum() or any(map(str.isalnum, token))


def character_total(lyric: Lyric) -> int:
    """The characters of all tokens as written, which is all but white space."""
    return sum(map(len, lyric.text.split()))


def line_total(lyric: Lyric) -> int:
    """Lines from the first sung one to the last, blank ones included; 0 for flattened text."""
    if not lyric.has_lines:
        return 0
    return lyric.text.count("\n", lyric.offsets[0], lyric.offsets[-1]) + 1


@functools.lru_cache(maxsize=1 << 16)
def _treebank_tag(token: str, tag: str) -> str:
    """spaCy's OntoNotes tag, turned into that of the original Penn Treebank."""
    if tag in _SINGLE_QUOTE_TAGS:
        return _SINGLE_QUOTE_TAGS[tag] if straighten(token) == "'" else tag
    if token == '"':
        return token
    if tag in _CATCH_ALL_TAGS and token not in _TAGS_OF_TOKENS:
        return "FW" if is_word(token) else "SYM" if token.strip(".…-–—") else ":"
    return _TAGS_OF_TOKENS.get(token) or _NEWER_TAGS.get(tag, tag)


def tag_counts(lyric: Lyric) -> Counter[str]:
    tags = chain.from_iterable(line.tags for line in lyric.lines)
    return Counter(map(_treebank_tag, lyric.shared(token_sequence), tags))
