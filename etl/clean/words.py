"""What the cleaner's rules ask of words, names and titles."""

import re

from lyricsdb.songs.wording import words

_VOCABLE = re.compile(
    r"[aeiouyhw]+|[hm]+|(?:[bdlnpt]a+h?|d[ou]o+|du+h?|de+|sha+|[bd]u+m|[bw]o+p|o+p|hm+|ra+h?){1,12}"
)
NAME_JOINER = re.compile(r" ?(?:[,;&+/()\[\]]| x |\b(?:and|with|featuring|feat|ft)\b\.?) ?", re.I)
_TITLE_SUFFIX = re.compile(r" - | [(\[]| / ")
_SMALL_WORD = 3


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
