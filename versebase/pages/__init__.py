"""Self-contained HTML pages, and the parts that they are made of.

A page is a folder of `versebase` with a `page.html`, a `page.css` and a `page.js`.
"""

import base64
import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, Literal, NamedTuple

import jinja2
from markupsafe import Markup

from lyricsdb.process.terminal import printable
from versebase.tables import Table
from versebase.tables.latex import as_latex
from versebase.tables.spreadsheet import as_csv

_PACKAGE = Path(__file__).parent.parent
_WIDEST_TO_SHRINK = 440


class Panel(NamedTuple):
    """One drawing. Its size is in CSS pixels."""

    title: str
    svg: str
    width: int
    height: int

    @property
    def is_wide(self) -> bool:
        return self.width > _WIDEST_TO_SHRINK


@dataclass(frozen=True)
class Figure:
    """Panels stand side by side where there is room, and one under another where there is not."""

    kind: ClassVar[str] = "figure"
    caption: str
    panels: Sequence[Panel]


@dataclass(frozen=True)
class Text:
    """Backticks enclose commands, but not in a heading or muted text, which hold users' names."""

    text: str
    kind: Literal["paragraph", "heading", "warning", "muted"] = "paragraph"


Part = Table | Figure | Text


def _data_url(media_type: str, text: str) -> str:
    return f"data:{media_type};charset=utf-8;base64,{base64.b64encode(text.encode()).decode()}"


def _asset(name: str) -> str:
    return (_PACKAGE / name).read_text("utf-8")


def render(page: str, **values: object) -> str:
    """Fill `<page>/page.html`, with the `page.css` and `page.js` beside it."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_PACKAGE),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(as_csv=as_csv, as_latex=as_latex, data_url=_data_url)
    script = _asset("pages/base.js") + _asset(f"{page}/page.js")
    filled = environment.get_template(f"{page}/page.html").render(
        style=Markup(_asset("pages/base.css") + _asset(f"{page}/page.css")),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        **values,
    )
    # A page may be printed to a terminal.
    return printable(filled)
