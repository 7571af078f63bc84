"""A table as LaTeX, in the style of booktabs."""

from collections.abc import Iterable

from lyricsdb.process.terminal import printable
from versebase.tables import Table

_LATEX = str.maketrans(
    {
        **{mark: f"\\{mark}" for mark in "&%$#_{}"},
        # After the \\ that ends a row, LaTeX would read [ or * as that command's option.
        **{mark: f"{{{mark}}}" for mark in "[]*"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "−": "$-$",
        "–": "--",
        "\n": " ",
    }
)
_SHRINK_TO_FIT = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"
_ALIGNMENTS = {"name": "l", "number": "r", "prose": r"p{0.3\linewidth}"}


def _escaped(text: str) -> str:
    return printable(text).translate(_LATEX)


def _line(cells: Iterable[str]) -> str:
    return " & ".join(cells) + r" \\"


def _cell(table: Table, row: int, column: int) -> str:
    text, interval = map(_escaped, table.columns[column].shown(table.rows[row][column]))
    if (row, column) in table.marked:
        text = rf"\textbf{{{text}}}"
    if interval and table.is_dense:
        return rf"\begin{{tabular}}[t]{{@{{}}r@{{}}}}{text}\\{{\tiny {interval}}}\end{{tabular}}"
    return rf"{text} {{\scriptsize {interval}}}" if interval else text


def _group_headings(table: Table) -> list[str]:
    cells, rules, first = [], [], 1
    for name, width in table.groups:
        cells.append(rf"\multicolumn{{{width}}}{{c}}{{{_escaped(name)}}}")
        if name:
            rules.append(rf"\cmidrule(lr){{{first}-{first + width - 1}}}")
        first += width
    return [_line(cells), " ".join(rules)] if cells else []


def as_latex(table: Table) -> str:
    """A long table runs over pages, and any other shrinks to the width of the line."""
    alignment = "".join(_ALIGNMENTS[column.kind] for column in table.columns)
    caption = rf"\caption{{{_escaped(table.caption_with_key())}}}"
    head = [
        r"\toprule",
        *_group_headings(table),
        _line(_escaped(column.heading) for column in table.columns),
        r"\midrule",
    ]
    body = [
        _line(_cell(table, row, column) for column in range(len(table.columns)))
        for row in range(len(table.rows))
    ]
    if table.is_long:
        opening = [
            r"% Needs \usepackage{booktabs,longtable}",
            r"\begingroup\scriptsize\setlength{\tabcolsep}{3pt}",
            rf"\begin{{longtable}}{{{alignment}}}",
            _line([caption]),
        ]
        head = [*head, r"\endfirsthead", *head, r"\endhead"]
        closing = [r"\end{longtable}\endgroup"]
    else:
        opening = [
            r"% Needs \usepackage{booktabs,graphicx}",
            r"\begin{table}",
            r"\centering\small",
            caption,
            _SHRINK_TO_FIT,
            rf"\begin{{tabular}}{{{alignment}}}",
        ]
        closing = [r"\end{tabular}}", r"\end{table}"]
    return "\n".join([*opening, *head, *body, r"\bottomrule", *closing]) + "\n"
