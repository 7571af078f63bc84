"""Cutting sung lines into tokens, spelled and cased as the prose that spaCy learnt from."""

import functools
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from etl.annotate.spelling import FUSED, WORD, standard_word, straighten

# spaCy's tokenizer is quadratic in a run without spaces; no sung word is this long.
_CHUNK = re.compile(r"\S{1,100}")
_INITIAL = re.compile(r"\W*\w[.-]\w")  # the "U" of "U.S." and "U-turn" is not "you"
_OPENERS = frozenset('.!?:([{"“')
_BEFORE_THE_NOUN_OR_VERB_CAUSE = frozenset(
    {"a", "the", "no", "my", "your", "our", "their", "his", "lost", "good", "of", "for"}
    | {"to", "will", "'ll", "would", "could", "can", "may", "might", "n't", "not", "they"}
)
_SHORTEST_HEADLINE = 4


class Piece(NamedTuple):
    """A token at `[start, end)` of a run without spaces, and how the model is shown it."""

    start: int
    end: int
    form: str
    model_norm: str


class TokenLine(NamedTuple):
    """A line ready for the model."""

    text: str
    starts: list[int]
    ends: list[int]
    forms: list[str]
    model_norms: list[str]

    @property
    def spaces(self) -> list[bool]:
        return [*map(int.__lt__, self.ends, self.starts[1:]), False]


class Tokenizer:
    def __init__(self, spacy_tokenizer: Callable[[str], Any]) -> None:
        self._spacy = spacy_tokenizer
        self._pieces = functools.lru_cache(maxsize=1 << 17)(self._cut)

    def _as_written(self, text: str, offset: int) -> list[Piece]:
        return [
            Piece(offset + token.idx, offset + token.idx + len(token), token.text, token.norm_)
            for token in self._spacy(text)
        ]

    def _respelled(self, word: str, start: int) -> Iterator[Piece]:
        lower = word.lower()
        parts: Sequence[tuple[int, str]] = FUSED.get(lower, ())
        if not parts:
            tokens = [token.text for token in self._spacy(standard_word(lower))]
            if len(tokens) == 2:  # a contraction that was typed without its apostrophe
                parts = [(len(tokens[0]), tokens[0]), (len(word) - len(tokens[0]), tokens[1])]
            else:
                parts = [(len(word), standard_word(lower))]
        for length, form in parts:
            yield Piece(start, start + length, form, form.lower())
            start += length

    def _cut(self, chunk: str) -> tuple[Piece, ...]:
        pieces: list[Piece] = []
        done = 0
        for match in WORD.finditer(chunk):
            lower = match[0].lower()
            if lower in FUSED or (standard_word(lower) != lower and not _INITIAL.match(chunk)):
                pieces += self._as_written(chunk[done : match.start()], done)
                pieces += self._respelled(match[0], match.start())
                done = match.end()
        return (*pieces, *self._as_written(chunk[done:], done))

    def _line(self, text: str) -> TokenLine:
        line = TokenLine(text, [], [], [], [])
        shown = straighten(text)
        if _is_headline(shown) and len(shown.lower()) == len(shown):
            shown = shown.lower()
        for chunk in _CHUNK.finditer(shown):
            offset = chunk.start()
            for start, end, form, model_norm in self._pieces(chunk[0]):
                line.starts.append(offset + start)
                line.ends.append(offset + end)
                line.forms.append(form)
                line.model_norms.append(model_norm)
        return line

    def __call__(self, lines: Sequence[str]) -> list[TokenLine]:
        """Tokenize the distinct lines of one text, which tell each other what is a name."""
        tokenized = [self._line(line) for line in lines]
        names = {
            form
            for line in tokenized
            for before, form in zip(line.forms, line.forms[1:], strict=False)
            if form[0].isupper() and before[-1].isalnum()
        }
        for line in tokenized:
            _recase(line, names)
        return tokenized


def _is_headline(line: str) -> bool:
    """In a line that is ALL CAPITALS or In Title Case, a capital says nothing about names."""
    if line.isupper():
        return True
    words = line.split()
    return len(words) >= _SHORTEST_HEADLINE and not any(word[0].islower() for word in words)


def _recase(line: TokenLine, names: set[str]) -> None:
    """Drop a capital that only opens a line or sentence, so that case habits do not move tags."""
    forms = line.forms
    opens = True
    for index, form in enumerate(forms):
        lower = form.lower()
        if lower == "i":
            forms[index] = "I"
        elif lower == "cause" and (
            opens or forms[index - 1].lower() not in _BEFORE_THE_NOUN_OR_VERB_CAUSE
        ):
            forms[index] = line.model_norms[index] = "because"
        elif opens and form not in names and not _starts_full_name(line, index):
            forms[index] = lower
        opens = form in _OPENERS or (opens and not form[0].isalnum())


def _starts_full_name(line: TokenLine, index: int) -> bool:
    following = line.forms[index + 1] if index + 1 < len(line.forms) else ""
    return len(following) > 1 and following.istitle()
