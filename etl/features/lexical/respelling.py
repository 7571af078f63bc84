"""Lines in standard spelling, for scorers that read text rather than tokens."""

import functools
import re

from etl.annotate.spelling import FUSED, WORD, standard_word, straighten


def _respelled_word(match: re.Match[str]) -> str:
    written = match[0]
    lower = written.lower()
    if lower in FUSED:
        standard = " ".join(word for _, word in FUSED[lower]).replace(" n't", "n't")
    else:
        standard = standard_word(lower)
    if standard == lower:
        return written
    return standard.upper() if written.isupper() else standard


@functools.lru_cache(maxsize=1 << 16)
def respelled(chunk: str) -> str:
    """A run without spaces, with its punctuation and shouting kept: "LOVIN’!" is "LOVING!"."""
    return WORD.sub(_respelled_word, straighten(chunk))
