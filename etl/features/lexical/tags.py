"""spaCy's OntoNotes tags, turned into those of the original Penn Treebank."""

import functools
from collections import Counter
from itertools import chain

from etl.annotate.lyric import Lyric
from etl.annotate.spelling import straighten
from etl.features.lexical.counts import is_word, token_sequence

_NEWER_TAGS = {"ADD": "NN", "AFX": "JJ", "HYPH": ":"}
_CATCH_ALL_TAGS = frozenset({"NFP", "XX", "_SP"})
_SINGLE_QUOTE_TAGS = {"``": "`", "''": "'"}
_TAGS_OF_TOKENS = {"to": "TO", "#": "#"}


@functools.lru_cache(maxsize=1 << 16)
def _treebank_tag(token: str, tag: str) -> str:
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
