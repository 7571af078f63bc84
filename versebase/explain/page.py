"""Songs as one HTML page with switchable layers."""

from collections.abc import Sequence

from lyricsdb.process.terminal import counted
from versebase.explain import layout
from versebase.explain.layers import LAYERS
from versebase.explain.layout import Piece
from versebase.explain.song import Song
from versebase.pages import brief, render

# These are drawn beside whole lines; the other layers are drawn on the words.
_OF_LINES = ("segments", "blocks")


def _attributes(piece: Piece) -> dict[str, str]:
    marks = [mark for mark in piece.marks if mark.layer not in _OF_LINES]
    if not marks:
        return {}
    # The mark that began last, as an inner one does, gives its layer's colour.
    colours = {mark.layer: mark.colour for mark in marks}
    return {
        "class": " ".join(colours),
        "style": "".join(f"--{layer}:var(--c{colour});" for layer, colour in colours.items()),
        "title": "\n".join(dict.fromkeys(mark.note for mark in marks)),
        "data-groups": " ".join(f"{mark.layer}-{mark.group}" for mark in marks),
    }


def songs_page(songs: Sequence[Song], layers: Sequence[str]) -> bytes:
    """`layers` are those switched on at first."""
    articles = []
    for song in songs:
        marks = layout.marks_of(song.evidence)
        articles.append((song, layout.lay_out(song.text, marks), layout.group_counts(marks)))
    page = render(
        "explain",
        articles=articles,
        layers=LAYERS,
        switched_on=layers,
        attributes=_attributes,
        brief=brief,
        counted=counted,
    )
    return page.encode(errors="replace")
