"""Words reduced so that two transcriptions of the same sung words compare equal."""

import functools
from itertools import chain

from etl.annotate.lyric import Lyric
from etl.annotate.spelling import standard_word

Wording = tuple[str, ...]


@functools.lru_cache(maxsize=1 << 17)
def plain_word(word: str) -> str:
    return standard_word(word).replace("'", "")


def line_wordings(lyric: Lyric) -> list[Wording]:
    """For each line, its words without case, punctuation or sung spellings."""
    distinct = {line: tuple(map(plain_word, line.words)) for line in lyric.line_counts}
    return [distinct[line] for line in lyric.lines]


def plain_words(lyric: Lyric) -> list[str]:
    return list(chain.from_iterable(lyric.shared(line_wordings)))
