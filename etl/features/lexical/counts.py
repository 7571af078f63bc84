"""Tokens and lines as Wurzinger counts them. Ask for these through `lyric.shared`."""

from collections import Counter
from collections.abc import Iterable
from itertools import chain

from etl.annotate.lyric import Lyric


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
