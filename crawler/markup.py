"""From the HTML elements that hold a lyric to its lines."""

import re
from collections.abc import Sequence

from lxml import etree
from parsel import Selector

_UNSUNG = "script, style, noscript, iframe, ins, button"
_BREAKS = {"p": "\n\n", "div": "\n", "li": "\n"}
_BLANK_LINES = re.compile(r"\n{3,}")
_SPACE = re.compile(r"[ \t\r\n]+")


def _element_text(container: Selector) -> str:
    # A site that writes no <br> relies on the line breaks of its source, as <pre> does.
    keeps_breaks = not container.css("br, p, div div")
    pieces: list[str] = []
    is_line_open = False

    def write(text: str | None) -> None:
        nonlocal is_line_open
        if text:
            pieces.append(text if keeps_breaks else _SPACE.sub(" ", text))
            is_line_open = is_line_open or not text.isspace()

    for event, element in etree.iterwalk(container.root, ("start", "end", "comment", "pi")):
        if event == "start" and element.tag == "br":
            pieces.append("\n")
            is_line_open = False
        elif element.tag in _BREAKS and (is_line_open or element.tag == "p"):
            pieces.append(_BREAKS[element.tag])
            is_line_open = False
        if event == "start":
            write(element.text)
        elif element is not container.root:
            write(element.tail)
    return "".join(pieces).removesuffix("\n" if pieces[-1:] == ["\n"] else "")


def lyric_text(containers: Sequence[Selector], drop: str | None = None) -> str:
    """The text of all containers in order, less scripts and what the selector `drop` finds."""
    texts = []
    for container in containers:
        for element in container.css(f"{_UNSUNG}, {drop}" if drop else _UNSUNG):
            if element.root is not container.root:
                element.root.clear(keep_tail=True)
        texts.append(_element_text(container))
    lines = "\n".join(filter(str.strip, texts)).splitlines()
    return _BLANK_LINES.sub("\n\n", "\n".join(line.strip() for line in lines)).strip()
