"""Looking a word up in a lexicon of words and stems, such as `heart` and `hear*`."""

from collections.abc import Mapping
from typing import TypeVar

Value = TypeVar("Value")

_LONGEST_STEM = 40


def most_specific(entries: Mapping[str, Value], word: str) -> Value | None:
    """The entry for the word itself, or else for the longest stem that it starts with."""
    if word in entries:
        return entries[word]
    for end in range(min(len(word), _LONGEST_STEM), 0, -1):
        if (stem := word[:end] + "*") in entries:
            return entries[stem]
    return None
