"""One table in each medium, with no database."""

import subprocess
import sys

import pandas as pd
import pytest
from rich.console import Console

from lyricsdb.process import terminal
from tests.report.reading import cells_of
from versebase.tables import Column, Estimate, Table
from versebase.tables.latex import as_latex
from versebase.tables.spreadsheet import as_csv
from versebase.tables.terminal import show_table

ROWS = [
    ["=1+1", Estimate(-1.25, -2, 0.5)],
    [r"[x] 5% & $_#{}\~^", Estimate(3.0)],
    ["-a", Estimate(None)],
]
TABLE = Table("R&B", [Column("@name"), Column("Gain", ".1f", "Strict")], ROWS, marks_highest=True)


def test_csv_keeps_numbers_whole_and_formulas_inert():
    assert as_csv(TABLE).splitlines() == [
        '\'@name,Strict: Gain,"Strict: Gain, 95% low","Strict: Gain, 95% high"',
        "'=1+1,-1.25,-2,0.5",
        r"[x] 5% & $_#{}\~^,3,,",
        "'-a,,,",
    ]


def test_latex_escapes_every_special_character():
    lines = as_latex(TABLE).splitlines()
    assert (
        r"\caption{R\&B Brackets hold 95\% intervals. Bold marks a column's highest value.}"
        in lines
    )
    assert r"=1+1 & $-$1.2 {\scriptsize {[}$-$2.0, 0.5{]}} \\" in lines
    assert (
        r"{[}x{]} 5\% \& \$\_\#\{\}\textbackslash{}\textasciitilde{}\textasciicircum{}"
        r" & \textbf{3.0} \\"
    ) in lines


@pytest.fixture
def on_a_terminal(monkeypatch):
    def shown(table, width):
        console = Console(width=width, force_terminal=True, color_system=None, markup=False)
        monkeypatch.setattr(terminal, "out", console)
        monkeypatch.setattr("versebase.tables.terminal.out", console)
        with console.capture() as capture:
            show_table(table)
        return capture.get()

    return shown


def test_a_pipe_gets_plain_signs_and_a_star_for_bold(capsys):
    show_table(TABLE)
    printed = capsys.readouterr().out
    assert "A star marks" in printed
    assert cells_of(printed) == [["=1+1", "-1.2 [-2.0, 0.5]"], [ROWS[1][0], "*3.0"], ["-a", ""]]


def test_a_commands_csv_keeps_long_text_and_ids_whole(capsys):
    frame = pd.DataFrame({"title": ["w" * 900, None], "id": pd.array([None, 2**62 + 1], "Int64")})
    table = Table.of_frame("Songs", {"title": Column("Title"), "id": Column("Id", "d")}, frame)
    show_table(table, as_csv=True)
    assert capsys.readouterr().out == f"Title,Id\n{'w' * 900},\n,{2**62 + 1}\n"


@pytest.mark.parametrize(("width", "parts"), [(120, [3, 1]), (60, [2, 1, 1]), (40, [1, 1, 1, 1])])
def test_a_wide_table_goes_on_below_and_no_number_is_folded(on_a_terminal, width, parts):
    columns = [Column("F1", ".1f", group) for group in ("Old", "Old", "Old", "New")]
    table = Table("", [Column("Model"), *columns], [["Chance", *[Estimate(50, 40, 60)] * 4]])
    rows = cells_of(on_a_terminal(table, width))
    assert rows == [["Chance", *["50.0 [40.0, 60.0]"] * count] for count in parts]


def test_a_dense_table_claims_no_intervals_that_the_terminal_leaves_out(on_a_terminal):
    columns = [Column("Set"), *(Column(name, ".0f") for name in "abcdefg")]
    table = Table("Scores.", columns, [["DR", *[Estimate(50, 40, 60)] * 7]])
    printed = on_a_terminal(table, 80)
    assert cells_of(printed) == [["DR", *["50"] * 7]]
    assert "intervals" not in printed and "intervals" in as_latex(table)


@pytest.mark.parametrize(
    ("module", "unwanted"),
    [
        ("versebase.tables.terminal", {"pandas", "matplotlib", "ml"}),
        ("versebase.results", {"matplotlib", "jinja2", "versebase.demo"}),
    ],
)
def test_printing_imports_nothing_that_only_pages_need(module, unwanted):
    code = f"import sys, {module}; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert module in loaded and not loaded & unwanted
