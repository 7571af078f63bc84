"""An annotated lyric: the one input that every family shares."""

import copy
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from etl.annotate.spelling import WORD, standard_word, straighten

ENGLISH = "en"

_LINE = re.compile(r"\S(?:[^\n]*\S)?")  # non-blank, without the white space around it
# A single line longer than this is a text whose line breaks were lost.
_LONGEST_LINE_WORDS = 25


class Name(NamedTuple):
    """Tokens `[start, end)` of a line name a PERSON, ORG, GPE, LOC or FAC."""

    start: int
    end: int
    label: str


class Section(NamedTuple):
    """Non-blank lines `[start, end)` stood under a label such as `chorus` or `verse`."""

    kind: str
    start: int
    end: int


@dataclass(frozen=True)
class SongContext:
    """What is known of a song besides its words."""

    title: str | None = None
    sections: Sequence[Section] = ()
    # danceability, energy, ..., duration_ms: those that are known.
    acoustic: Mapping[str, float] = field(default_factory=dict)

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> SongContext:
        """From `lyrics.choices.context`."""
        sections = [Section(*section) for section in stored.get("sections") or ()]
        return cls(stored.get("title"), sections, stored.get("acoustic") or {})


@dataclass(eq=False)
class Line:
    """A line's Treebank-style tokens, as parallel lists. Repeats of a line are one object."""

    text: str
    starts: list[int]  # offsets into this line's text
    ends: list[int]
    # Lower case, in standard spelling: "Runnin’" is "running"; "gonna" is "going", "to";
    # "don't" is "do", "n't".
    norms: list[str]
    lemmas: list[str]  # lower case
    tags: list[str]  # Penn Treebank
    pos: list[str]  # Universal Dependencies
    heads: list[int]  # index in this line; a root points to itself
    deps: list[str]  # spaCy's labels
    names: list[Name] = field(default_factory=list)

    @cached_property
    def tokens(self) -> list[str]:
        """The tokens as written."""
        text = self.text
        return [text[start:end] for start, end in zip(self.starts, self.ends, strict=True)]

    @cached_property
    def _word_matches(self) -> list[re.Match[str]]:
        return list(WORD.finditer(straighten(self.text)))

    @cached_property
    def words(self) -> list[str]:
        """The words as sung, in lower case: no punctuation, and "don't" and "runnin'" whole."""
        return [match[0].lower() for match in self._word_matches]

    @cached_property
    def word_spans(self) -> list[tuple[int, int]]:
        return [match.span() for match in self._word_matches]

    @cached_property
    def standard_words(self) -> list[str]:
        """`words` as a lexicon spells them, one for one: "running", "because", "don't"."""
        return list(map(standard_word, self.words))


def distinct_lines(text: str) -> list[str]:
    return list(dict.fromkeys(_LINE.findall(text)))


class Lyric:
    """`lines` are the non-blank lines in order, and `offsets` their starts in `text`."""

    def __init__(
        self, text: str, distinct: Mapping[str, Line], song: SongContext | None = None
    ) -> None:
        found = list(_LINE.finditer(text))
        self.text = text
        self.language = ENGLISH  # its ISO 639-1 code
        self.song = song or SongContext()
        self.lines = [distinct[line[0]] for line in found]
        self.offsets = [line.start() for line in found]
        self._shared: dict[Callable[[Lyric], Any], Any] = {}

    @cached_property
    def line_counts(self) -> Counter[Line]:
        """How often each distinct line is sung. Work per line is best done once and weighted."""
        return Counter(self.lines)

    @cached_property
    def stanzas(self) -> list[range]:
        """Runs of `lines` between blank lines."""
        offsets = self.offsets
        firsts = [
            number
            for number, offset in enumerate(offsets)
            if number == 0 or self.text.count("\n", offsets[number - 1], offset) > 1
        ]
        return list(map(range, firsts, [*firsts[1:], len(offsets)]))

    @cached_property
    def has_lines(self) -> bool:
        """False for empty or flattened text, which has no line-based values."""
        if len(self.lines) == 1:
            return len(self.words) <= _LONGEST_LINE_WORDS
        return bool(self.lines)

    @cached_property
    def words(self) -> list[str]:
        return [word for line in self.lines for word in line.words]

    @cached_property
    def standard_words(self) -> list[str]:
        return [word for line in self.lines for word in line.standard_words]

    def of_song(self, song: SongContext) -> Lyric:
        """The same annotation as the words of that song. Several songs may have one text."""
        lyric = copy.copy(self)
        lyric.song = song
        return lyric

    def shared[Shared](self, work: Callable[[Lyric], Shared]) -> Shared:
        """`work(self)`, done once however many families ask for it."""
        if work not in self._shared:
            self._shared[work] = work(self)
        result: Shared = self._shared[work]
        return result
