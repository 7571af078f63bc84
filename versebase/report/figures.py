"""The kinds of panel, drawn as SVG. Each is called with a title in place of the axes."""

import functools
import io
import itertools
import textwrap
import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Concatenate

import numpy as np
import pandas as pd
from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullLocator, PercentFormatter, StrMethodFormatter

from lyricsdb.process.terminal import clipped, printable
from versebase.pages import Panel
from versebase.tables import Estimate

# Blue and orange differ for colour-blind readers too.
_BLUE, _ORANGE, _GREY, _INK = "#1f5c99", "#d0741c", "#8a919b", "#1d2228"
# Of the plotting area, in inches. Three such panels fill a wide page, and one fills a phone.
_WIDTH, _HEIGHT = 2.55, 1.65
_PIXELS_AN_INCH = 96
_LONGEST_LABEL = 28
_LOOKS = ((_BLUE, "o"), (_ORANGE, "s"))
_ECDF_POINTS = 300
_STYLE = {
    "text.parse_math": False,  # a name such as A$AP or Ke$ha is no formula
    "svg.fonttype": "none",  # text stays text, for editing and for scripts that our fonts lack
    "svg.hashsalt": "versebase",
    "font.sans-serif": ["Arial", "Liberation Sans", "DejaVu Sans"],
    "font.size": 8.5,
    "text.color": _INK,
    "axes.titlesize": 9,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.titley": 1.0,  # spares a second measurement of every label
    "axes.linewidth": 0.6,
    "axes.edgecolor": _GREY,
    "axes.axisbelow": True,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "grid.color": "#e6e8eb",
    "grid.linewidth": 0.6,
    "legend.frameon": False,
    "legend.fontsize": 8,
    "lines.linewidth": 1.3,
    **{f"{axis}tick.color": _GREY for axis in "xy"},
    **{f"{axis}tick.labelcolor": _INK for axis in "xy"},
}


def label(text: object, longest: int = _LONGEST_LABEL) -> str:
    """A user's name as one line that fits a drawing, and that XML allows."""
    line = " ".join(printable(text).replace("\ufffe", "").replace("\uffff", "").split())
    return clipped(line, longest)


def _as_panel(title: str, axes: Axes, figure: Figure) -> Panel:
    axes.set_title(textwrap.fill(title, 50))
    # The axes keep the size that they were given, and the drawing grows around their labels.
    box = figure.get_tightbbox().padded(0.04)
    stream = io.StringIO()
    figure.savefig(stream, format="svg", bbox_inches=box, metadata={"Date": None, "Creator": None})
    width, height = (round(inches * _PIXELS_AN_INCH) for inches in box.size)
    return Panel(title, stream.getvalue(), width, height)


def _panel[**Arguments](
    draw: Callable[Concatenate[Axes, Arguments], None],
) -> Callable[Concatenate[str, Arguments], Panel]:
    """Turn a function that draws on axes into one that takes a title and returns a panel."""

    @functools.wraps(draw)
    def drawn(title: str, /, *arguments: Arguments.args, **options: Arguments.kwargs) -> Panel:
        with style.context(["default", _STYLE]), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not")
            figure = Figure()
            axes = figure.add_axes((0, 0, 1, 1))
            _resize(axes, _WIDTH, _HEIGHT)
            draw(axes, *arguments, **options)
            return _as_panel(title, axes, figure)

    return drawn


def _resize(axes: Axes, width: float, height: float) -> None:
    """Set the size of the plotting area, in inches."""
    assert isinstance(axes.figure, Figure)
    axes.figure.set_size_inches(width, height)


def _whole_ticks(axes: Axes) -> None:
    axes.xaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))


def _legend_below(axes: Axes, inches: float = 0.42) -> None:
    height = axes.bbox.height / axes.figure.dpi
    axes.legend(
        loc="upper right",
        bbox_to_anchor=(1, -inches / height),
        ncols=2,
        columnspacing=1,
        handletextpad=0.4,
        borderpad=0,
    )


def _row_labels(axes: Axes, names: Sequence[str]) -> None:
    axes.set_yticks(range(len(names)), names)
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)


@_panel
def histogram(axes: Axes, counts: pd.Series[int], step: int, unit: str) -> None:
    """`counts` is indexed by the lower ends of bins that are `step` wide."""
    offset = 0 if step == 1 else step / 2
    axes.bar(counts.index.to_numpy() + offset, counts, width=step * 0.85, color=_BLUE)
    axes.set(xlabel=unit, ylabel="Songs")
    _whole_ticks(axes)
    axes.yaxis.set_major_locator(MaxNLocator(4, integer=True))
    axes.yaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))


@_panel
def bars(axes: Axes, counts: Mapping[str, int]) -> None:
    _resize(axes, 2.1, max(0.9, 0.19 * len(counts)))
    drawn = axes.barh(range(len(counts)), list(counts.values()), height=0.7, color=_BLUE)
    axes.bar_label(drawn, [f"{count:,}" for count in counts.values()], padding=3)
    _row_labels(axes, [label(name, 18) for name in counts])
    axes.set_xticks([])
    axes.margins(x=0.2)
    axes.spines["bottom"].set_visible(False)


@_panel
def intervals(
    axes: Axes, rows: Sequence[str], series: Mapping[str, Sequence[Estimate]], unit: str
) -> None:
    _resize(axes, 2.1, 0.3 * len(rows) + 0.1)
    for place, (name, estimates) in enumerate(series.items()):
        values, lows, highs = np.array(estimates, float).T
        colour, marker = _LOOKS[place]
        heights = np.arange(len(rows)) + (place - (len(series) - 1) / 2) * 0.3
        axes.hlines(heights, lows, highs, colour)
        axes.plot(values, heights, marker, color=colour, markersize=4, label=name)
    _row_labels(axes, [textwrap.fill(label(row, 36), 21) for row in rows])
    axes.set_xlabel(unit)
    axes.grid(axis="x")
    _legend_below(axes)


def _heatmap(
    axes: Axes, values: pd.DataFrame, colours: str, ends: tuple[float, float], spec: str
) -> None:
    numbers = values.to_numpy(float)
    edges = (np.arange(size + 1) - 0.5 for size in values.shape[::-1])
    axes.pcolormesh(
        *edges, numbers, cmap=colours, vmin=ends[0], vmax=ends[1], edgecolors="white", linewidth=0.8
    )
    for row, column in np.argwhere(np.isfinite(numbers)):
        text = format(numbers[row, column], spec).replace("-", "−")
        colour = "white" if abs(numbers[row, column]) > 0.6 * ends[1] else _INK
        axes.text(
            column,
            row,
            text,
            ha="center",
            va="center_baseline",
            color=colour,
            size=7.5,
            in_layout=False,
        )
    names = [label(name) for name in values.columns]
    if max(map(len, names)) > 7:
        axes.set_xticks(range(len(names)), names, rotation=40, ha="right", rotation_mode="anchor")
    else:
        axes.set_xticks(range(len(names)), names)
    _row_labels(axes, [label(name, 36) for name in values.index])
    axes.set(xlabel=values.columns.name, ylabel=values.index.name)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)


@_panel
def percentages(axes: Axes, values: pd.DataFrame) -> None:
    side = min(0.5, max(0.26, 1.7 / len(values)))
    _resize(axes, side * values.shape[1], side * len(values))
    _heatmap(axes, values, "Blues", (0, 100), ".0f")


@_panel
def z_scores(axes: Axes, values: pd.DataFrame) -> None:
    _resize(axes, 0.48 * values.shape[1], 0.22 * len(values))
    _heatmap(axes, values, "RdBu_r", (-2, 2), "z.1f")


@_panel
def trend(axes: Axes, points: pd.DataFrame, unit: str) -> None:
    """Columns: period, value, ci_low, ci_high and raw_value. Nothing is drawn between periods."""
    periods = points["period"].to_numpy(float)
    if points["is_length_controlled"].any():
        axes.plot(periods, points["raw_value"], "x", color=_GREY, markersize=3, markeredgewidth=0.7)
    axes.vlines(periods, points["ci_low"], points["ci_high"], _BLUE, alpha=0.4)
    axes.plot(periods, points["value"], "o", color=_BLUE, markersize=2.5 if len(points) > 12 else 4)
    axes.set_ylabel(unit, size=7.5)
    axes.locator_params(axis="y", nbins=4)
    _whole_ticks(axes)
    axes.grid(axis="y")


@_panel
def calibration(axes: Axes, bins: pd.DataFrame, unit: str) -> None:
    """Columns: actual, and the low, middle and high of its estimates."""
    ends = [
        min(bins["actual"].min(), bins["low"].min()),
        max(bins["actual"].max(), bins["high"].max()),
    ]
    axes.plot(ends, ends, "--", color=_GREY, linewidth=0.8)
    axes.vlines(bins["actual"], bins["low"], bins["high"], _BLUE, alpha=0.4, linewidth=3)
    axes.plot(bins["actual"], bins["middle"], "o", color=_BLUE, markersize=3)
    axes.set(xlabel=f"True {label(unit)}", ylabel="Estimate")
    axes.locator_params(nbins=5, steps=[1, 2, 5, 10])


@_panel
def ecdf(axes: Axes, series: Mapping[str, pd.Series[float]]) -> None:
    # The longest tail would squeeze the curves into a corner.
    end = max(float(values.quantile(0.99, "higher")) for values in series.values())
    for (name, values), (colour, _), line in zip(series.items(), _LOOKS, ("-", "--"), strict=True):
        ordered = np.sort(values.to_numpy(float))
        steps = np.unique(ordered[np.linspace(0, len(ordered) - 1, _ECDF_POINTS).astype(int)])
        shares = ordered.searchsorted(steps, "right") / len(ordered)
        axes.step([steps[0], *steps], [0, *shares], line, where="post", color=colour, label=name)
    start = min(values.min() for values in series.values())
    if end > start:
        axes.set_xlim(start - 0.03 * (end - start), end)
    axes.set(ylim=(0, 1.02), ylabel="Songs at or below")
    axes.locator_params(nbins=4)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.legend(loc="lower right")


@_panel
def by_size(axes: Axes, playlists: pd.DataFrame, bands: pd.DataFrame) -> None:
    """`playlists` has song_count and score; `bands` has song_count, value, low and high."""
    axes.axhline(50, color=_GREY, linestyle="--", linewidth=0.8)
    axes.scatter(playlists["song_count"], playlists["score"], 9, _BLUE, alpha=0.35, linewidths=0)
    axes.vlines(bands["song_count"], bands["low"], bands["high"], _ORANGE)
    axes.plot(bands["song_count"], bands["value"], "s", color=_ORANGE, markersize=4)
    axes.set(xscale="log", xlabel="Usable songs in the playlist", ylabel="Accuracy (%)")
    first, last = playlists["song_count"].min() / 1.5, playlists["song_count"].max() * 1.5
    steps = (1, 2, 5) if last > 10 * first else (1, 2, 3, 4, 6)
    ticks = [step * 10**power for power in range(7) for step in steps]
    ticks = [tick for tick in ticks if first <= tick <= last]
    axes.set_xticks(ticks, [f"{tick:,}" for tick in ticks])
    axes.xaxis.set_minor_locator(NullLocator())
    axes.set(xlim=(first, last), ylim=(0, 102))


@_panel
def curves(axes: Axes, accuracies: pd.DataFrame) -> None:
    """A line for each column, over an index of playlist sizes."""
    axes.axhline(50, color=_GREY, linestyle="--", linewidth=0.8)
    for name, marker in zip(accuracies.columns, itertools.cycle("os^vDPX*")):
        axes.plot(accuracies[name], marker=marker, markersize=3, linewidth=0.9, label=name)
    axes.set(xlabel="Usable songs in the playlist", ylabel="Accuracy (%)")
    _whole_ticks(axes)
    _legend_below(axes)
