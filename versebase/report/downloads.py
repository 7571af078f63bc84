"""Tables as the CSV and LaTeX files that the page offers."""

import base64
import io
from collections.abc import Iterable

from lyricsdb.process.spreadsheet import write_csv
from lyricsdb.process.terminal import printable
from versebase.report.blocks import Column, Estimate, Table, is_missing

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


def data_url(media_type: str, text: str) -> str:
    return f"data:{media_type};charset=utf-8;base64,{base64.b64encode(text.encode()).decode()}"


def _plain(column: Column, value: object) -> object:
    if is_missing(value):
        return None
    return column.shown(value)[0] if column.spec is None else f"{value:.10g}"


def as_csv(table: Table) -> str:
    """Numbers are not rounded as the page's are, and an interval takes two more columns."""
    headers, columns = [], []
    for place, column in enumerate(table.columns):
        name = f"{column.group}: {column.heading}" if column.group else column.heading
        cells = [row[place] for row in table.rows]
        if any(isinstance(cell, Estimate) for cell in cells):
            headers += [name, f"{name}, 95% low", f"{name}, 95% high"]
            parts = list(
                zip(
                    *(c if isinstance(c, Estimate) else (c, None, None) for c in cells), strict=True
                )
            )
        else:
            headers.append(name)
            parts = [tuple(cells)]
        columns += [[_plain(column, value) for value in part] for part in parts]
    stream = io.StringIO()
    write_csv(stream, headers, zip(*columns, strict=True))
    return stream.getvalue()


def _escaped(text: str) -> str:
    return printable(text).translate(_LATEX)


def _line(cells: Iterable[str]) -> str:
    return " & ".join(cells) + r" \\"


def _latex_cell(table: Table, row: int, column: int) -> str:
    text, interval = map(_escaped, table.columns[column].shown(table.rows[row][column]))
    if (row, column) in table.bold:
        text = rf"\textbf{{{text}}}"
    if interval and table.is_dense:
        return rf"\begin{{tabular}}[t]{{@{{}}r@{{}}}}{text}\\{{\tiny {interval}}}\end{{tabular}}"
    return rf"{text} {{\scriptsize {interval}}}" if interval else text


def _latex_groups(table: Table) -> list[str]:
    cells, rules, first = [], [], 1
    for name, width in table.groups:
        cells.append(rf"\multicolumn{{{width}}}{{c}}{{{_escaped(name)}}}")
        if name:
            rules.append(rf"\cmidrule(lr){{{first}-{first + width - 1}}}")
        first += width
    return [_line(cells), " ".join(rules)] if cells else []


def as_latex(table: Table) -> str:
    """A booktabs table. A long one runs over pages."""
    alignment = "".join(_ALIGNMENTS[column.kind] for column in table.columns)
    caption = rf"\caption{{{_escaped(table.caption)}}}"
    head = [
        r"\toprule",
        *_latex_groups(table),
        _line(_escaped(column.heading) for column in table.columns),
        r"\midrule",
    ]
    body = [
        _line(_latex_cell(table, row, column) for column in range(len(table.columns)))
        for row in range(len(table.rows))
    ]
    body.append(r"\bottomrule")
    if table.is_long:
        lines = [
            r"% Needs \usepackage{booktabs,longtable}",
            r"\begingroup\scriptsize\setlength{\tabcolsep}{3pt}",
            *(rf"\begin{{longtable}}{{{alignment}}}", _line([caption])),
            *(*head, r"\endfirsthead", *head, r"\endhead", *body, r"\end{longtable}\endgroup"),
        ]
    else:
        lines = [
            r"% Needs \usepackage{booktabs,graphicx}",
            *(
                r"\begin{table}",
                r"\centering\small",
                caption,
                _SHRINK_TO_FIT,
                rf"\begin{{tabular}}{{{alignment}}}",
            ),
            *(*head, *body, r"\end{tabular}}", r"\end{table}"),
        ]
    return "\n".join(lines) + "\n"
