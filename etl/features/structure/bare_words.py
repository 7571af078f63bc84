"""Words reduced so that two transcriptions of the same sung words compare equal."""

import functools
from itertools import chain, compress

from etl.annotate.lyric import Line, Lyric
from etl.annotate.spelling import standard_word
from etl.features.wording.counts import is_word

Wording = tuple[str, ...]

_is_word = functools.lru_cache(maxsize=1 << 16)(is_word)


@functools.lru_cache(maxsize=1 << 17)
def bare_word(word: str) -> str:
    return standard_word(word).replace("'", "")


def line_wordings(lyric: Lyric) -> list[Wording]:
    """For each line, its words without case, punctuation or sung spellings."""
    distinct = {line: tuple(map(bare_word, line.words)) for line in lyric.line_counts}
    return [distinct[line] for line in lyric.lines]


def word_tokens(lyric: Lyric) -> dict[Line, tuple[list[str], list[str]]]:
    """The lemmas and tags of each distinct line, without its punctuation."""
    found = {}
    for line in lyric.line_counts:
        kept = list(map(_is_word, line.norms))
        found[line] = (list(compress(line.lemmas, kept)), list(compress(line.tags, kept)))
    return found


def bare_words(lyric: Lyric) -> list[str]:
    return list(chain.from_iterable(lyric.shared(line_wordings)))
