"""Cutting a text into lines and pieces, each with the evidence that lies on it.

Spans overlap freely and run over line ends. A piece is a stretch that no span's end divides, so a
page or a terminal can style it whole.
"""

import functools
import itertools
import string
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from etl.family import Span
from lyricsdb.process.terminal import printable

COLOUR_COUNT = 8
_SENSE_CLASSES = ("Temporal", "Contingency", "Comparison", "Expansion")


class Mark(NamedTuple):
    """A span as it is shown. `tag` is printed beside it, and `note` explains it."""

    layer: str
    start: int
    end: int
    group: int
    colour: int
    tag: str
    note: str


class Piece(NamedTuple):
    text: str
    marks: Sequence[Mark]
    opening: Sequence[Mark]
    closing: Sequence[Mark]


class Line(NamedTuple):
    """A blank line has no number and no pieces."""

    number: int | None
    pieces: Sequence[Piece]

    def mark(self, layer: str) -> Mark | None:
        """The line's first mark of the layer."""
        return next((m for piece in self.pieces for m in piece.marks if m.layer == layer), None)


def letters(number: int) -> str:
    """A, B, ..., Z, AA, AB, ..."""
    rest, last = divmod(number, 26)
    return (letters(rest - 1) if rest else "") + string.ascii_uppercase[last]


def _numbered(spans: Sequence[Span]) -> Iterator[tuple[int, Span]]:
    """Spans in the text's order, with their groups numbered from 0 as they first occur."""
    numbers: dict[int, int] = {}
    for span in sorted(spans):
        yield numbers.setdefault(span.group, len(numbers)), span


# Each gives a span with its group, colour, tag and note.
Styled = Iterator[tuple[Span, int, int, str, str]]


def _end_rhymes(spans: Sequence[Span]) -> Styled:
    sizes = Counter(span.group for span in spans)
    for number, span in _numbered([span for span in spans if sizes[span.group] > 1]):
        closeness = f": {span.label}" if span.label else ""
        yield span, number, number, letters(number), f"End rhyme {letters(number)}{closeness}"


def _rhymes(spans: Sequence[Span]) -> Styled:
    # A pair takes the colour of an earlier pair that shares a word with it.
    colours_by_end: dict[int, int] = {}
    colours_by_pair: dict[int, int] = {}
    unused = itertools.count()
    for number, span in _numbered(spans):
        if number not in colours_by_pair:
            known = colours_by_end.get(span.end)
            colours_by_pair[number] = next(unused) if known is None else known
        colour = colours_by_end.setdefault(span.end, colours_by_pair[number])
        yield span, number, colour, "", f"Rhyme: {span.label}"


def _connectives(spans: Sequence[Span]) -> Styled:
    for number, span in _numbered(spans):
        sense_class, _, sense = span.label.partition(".")
        colour = _SENSE_CLASSES.index(sense_class)
        yield span, number, colour, sense.lower(), f"Connective: {sense_class}, {sense}"


def _chains(spans: Sequence[Span]) -> Styled:
    for number, span in _numbered(spans):
        yield span, number, number, str(number + 1), f"Coreference chain {number + 1}"


def _segments(spans: Sequence[Span]) -> Styled:
    for number, span in _numbered(spans):
        yield span, number, number, f"§{number + 1}", f"Topic segment {number + 1}"


def _blocks(spans: Sequence[Span]) -> Styled:
    for number, span in _numbered(spans):
        yield span, number, number, span.label, f"Repeated block, {span.label}"


def _labelled(kind: str, spans: Sequence[Span]) -> Styled:
    for number, span in _numbered(spans):
        note = f"{kind}: {span.label}" if span.label else kind
        yield span, number, number, printable(span.label or kind), note


# The kinds that have a look of their own. Any other is underlined and tagged with its label.
STYLES: dict[str, Callable[[Sequence[Span]], Styled]] = {
    "end_rhymes": _end_rhymes,
    "rhymes": _rhymes,
    "connectives": _connectives,
    "chains": _chains,
    "segments": _segments,
    "blocks": _blocks,
}


def in_layer_order(kinds: Collection[str]) -> list[str]:
    return [kind for kind in STYLES if kind in kinds] + sorted(set(kinds) - STYLES.keys())


def marks_of(evidence: Mapping[str, Sequence[Span]]) -> list[Mark]:
    return [
        Mark(kind, span.start, span.end, group, colour % COLOUR_COUNT, tag, note)
        for kind in in_layer_order(evidence)
        for style in [STYLES.get(kind) or functools.partial(_labelled, kind)]
        for span, group, colour, tag, note in style(evidence[kind])
        if span.start < span.end
    ]


def group_counts(marks: Sequence[Mark]) -> Counter[str]:
    return Counter(layer for layer, _ in {(mark.layer, mark.group) for mark in marks})


def lay_out(text: str, marks: Sequence[Mark]) -> list[Line]:
    # One character for one, so that the offsets hold.
    text = printable(text.replace("\r", " "))
    opening, closing = defaultdict(list), defaultdict(list)
    for mark in dict.fromkeys(marks):
        if mark.start >= 0 and mark.end <= len(text):  # a plug-in's span may be astray
            opening[mark.start].append(mark)
            closing[mark.end].append(mark)
    breaks = [place for place, character in enumerate(text) if character == "\n"]
    cuts = sorted({0, len(text), *opening, *closing, *breaks, *(place + 1 for place in breaks)})
    rows: list[list[Piece]] = [[]]
    active: dict[Mark, None] = {}
    for start, end in itertools.pairwise(cuts):
        active.update(dict.fromkeys(opening[start]))
        if text[start] == "\n":
            rows.append([])
        else:
            rows[-1].append(Piece(text[start:end], list(active), opening[start], closing[end]))
        for mark in closing[end]:
            del active[mark]
    numbers = itertools.count(1)
    return [
        Line(next(numbers), row) if any(piece.text.strip() for piece in row) else Line(None, [])
        for row in rows
    ]
