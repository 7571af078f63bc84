"""A matplotlib drawing as an SVG panel, in the report's style."""

import functools
import io
import textwrap
import warnings
from collections.abc import Callable
from typing import Concatenate, ParamSpec

from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from lyricsdb.process.terminal import printable
from versebase.report.blocks import Panel

Arguments = ParamSpec("Arguments")

# Blue and orange differ for colour-blind readers too.
BLUE, ORANGE, GREY, INK = "#1f5c99", "#d0741c", "#8a919b", "#1d2228"
# Of the plotting area, in inches. Three such panels fill a wide page, and one fills a phone.
_WIDTH, _HEIGHT = 2.55, 1.65
_PIXELS_AN_INCH = 96
_LONGEST_LABEL = 28
_STYLE = {
    "text.parse_math": False,  # a name such as A$AP or Ke$ha is no formula
    "svg.fonttype": "none",  # text stays text, for editing and for scripts that our fonts lack
    "svg.hashsalt": "versebase",
    "font.sans-serif": ["Arial", "Liberation Sans", "DejaVu Sans"],
    "font.size": 8.5,
    "text.color": INK,
    "axes.titlesize": 9,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.titley": 1.0,  # spares a second measurement of every label
    "axes.linewidth": 0.6,
    "axes.edgecolor": GREY,
    "axes.axisbelow": True,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "grid.color": "#e6e8eb",
    "grid.linewidth": 0.6,
    "legend.frameon": False,
    "legend.fontsize": 8,
    "lines.linewidth": 1.3,
    **{f"{axis}tick.color": GREY for axis in "xy"},
    **{f"{axis}tick.labelcolor": INK for axis in "xy"},
}


def label(text: object, longest: int = _LONGEST_LABEL) -> str:
    """A user's name as one line that fits a drawing, and that XML allows."""
    line = " ".join(printable(text).replace("\ufffe", "").replace("\uffff", "").split())
    return line if len(line) <= longest else line[: longest - 1] + "…"


def _as_panel(title: str, axes: Axes, figure: Figure) -> Panel:
    axes.set_title(textwrap.fill(title, 50))
    # The axes keep the size that they were given, and the drawing grows around their labels.
    box = figure.get_tightbbox().padded(0.04)
    stream = io.StringIO()
    figure.savefig(stream, format="svg", bbox_inches=box, metadata={"Date": None, "Creator": None})
    width, height = (round(inches * _PIXELS_AN_INCH) for inches in box.size)
    return Panel(title, stream.getvalue(), width, height)


def panel(
    draw: Callable[Concatenate[Axes, Arguments], None],
) -> Callable[Concatenate[str, Arguments], Panel]:
    """Turn a function that draws on axes into one that takes a title and returns a panel."""

    @functools.wraps(draw)
    def drawn(title: str, /, *arguments: Arguments.args, **options: Arguments.kwargs) -> Panel:
        with style.context(["default", _STYLE]), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not")
            figure = Figure()
            axes = figure.add_axes((0, 0, 1, 1))
            resize(axes, _WIDTH, _HEIGHT)
            draw(axes, *arguments, **options)
            return _as_panel(title, axes, figure)

    return drawn


def resize(axes: Axes, width: float, height: float) -> None:
    """Set the size of the plotting area, in inches."""
    assert isinstance(axes.figure, Figure)
    axes.figure.set_size_inches(width, height)
