"""Songs as one HTML page with switchable layers."""

import re
from collections.abc import Sequence

from lyricsdb.process.terminal import counted
from versebase.explain import layout
from versebase.explain.explanation import Explanation, layers_of
from versebase.explain.layout import Piece
from versebase.pages import render
from versebase.tables import brief

# These are drawn beside whole lines; the other layers are drawn on the words.
_OF_LINES = ("segments", "blocks")


def _css_name(kind: str) -> str:
    """A plug-in's kind may be any text, or the name of one of the page's own classes."""
    return kind if kind in layout.STYLES else "evidence_" + re.sub("[^a-z0-9]", "_", kind)


def _attributes(piece: Piece) -> dict[str, str]:
    marks = [mark for mark in piece.marks if mark.layer not in _OF_LINES]
    if not marks:
        return {}
    # The mark that began last, as an inner one does, gives its layer's colour.
    colours = {_css_name(mark.layer): mark.colour for mark in marks}
    return {
        "class": " ".join(colours),
        "style": "".join(f"--{layer}:var(--c{colour});" for layer, colour in colours.items()),
        "title": "\n".join(dict.fromkeys(mark.note for mark in marks)),
        "data-groups": " ".join(f"{_css_name(mark.layer)}-{mark.group}" for mark in marks),
    }


def songs_page(songs: Sequence[Explanation], layers: Sequence[str]) -> bytes:
    """`layers` are those switched on at first."""
    known = layers_of(songs)
    articles = []
    for song in songs:
        marks = layout.marks_of(song.evidence)
        articles.append((song, layout.lay_out(song.text, marks), layout.group_counts(marks)))
    page = render(
        "explain",
        articles=articles,
        layers=known,
        labelled=[kind for kind in known if kind not in layout.STYLES],
        css_name=_css_name,
        switched_on=layers,
        attributes=_attributes,
        brief=brief,
        counted=counted,
    )
    return page.encode(errors="replace")
