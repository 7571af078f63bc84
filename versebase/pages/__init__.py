"""Self-contained HTML pages: what the report and the explained song share."""

import base64
import hashlib
from pathlib import Path

import jinja2
from markupsafe import Markup

from lyricsdb.process.terminal import printable

_PACKAGE = Path(__file__).parent.parent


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
    script = _asset("pages/base.js") + _asset(f"{page}/page.js")
    filled = environment.get_template(f"{page}/page.html").render(
        style=Markup(_asset("pages/base.css") + _asset(f"{page}/page.css")),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        **values,
    )
    # A page may be printed to a terminal.
    return printable(filled)


def brief(value: float) -> str:
    """Three significant digits, or all of a larger number's whole digits."""
    return format(value, ",.0f" if abs(value) >= 100 else "z.3g")
