"""Terminals and locales that are not UTF-8."""

import contextlib
import os
import pty
import subprocess
import sys

import pytest

SETTINGS = {
    "ascii": {"PYTHONIOENCODING": "ascii"},
    "latin-1": {"PYTHONIOENCODING": "latin-1"},
    "C": {"LC_ALL": "C", "PYTHONUTF8": "0"},
}
QUERY = r"select U&'caf\00e9 \7d19' as word union all select 'plain'"
VERSE = "She left the café in the rain\nbecause she missed the 紙 train\n"


def on_terminal(setting, *arguments):
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "versebase", *map(str, arguments)]
    environment = os.environ | SETTINGS[setting] | {"TERM": "dumb"}
    with subprocess.Popen(command, stdout=theirs, stderr=theirs, env=environment) as process:
        os.close(theirs)
        shown = b""
        with contextlib.suppress(OSError):  # Linux's sign that the other end has closed
            while block := os.read(ours, 4096):
                shown += block
    os.close(ours)
    assert process.returncode == 0, shown
    return shown.decode("latin-1" if setting == "latin-1" else "ascii")


@pytest.mark.parametrize("setting", SETTINGS)
def test_a_pipe_gets_utf8(setting, db, cli):
    options = {"env": os.environ | SETTINGS[setting], "encoding": "utf-8"}
    assert cli("sql", "--csv", QUERY, **options).stdout == "word\ncafé 紙\nplain\n"
    assert "café 紙" in cli("sql", QUERY, **options).stdout


@pytest.mark.parametrize(
    ("setting", "cell"), [("ascii", r"caf\xe9 \u7d19"), ("latin-1", r"café \u7d19")]
)
def test_a_terminal_gets_escapes_in_straight_columns(setting, cell, db):
    table = on_terminal(setting, "sql", QUERY)
    assert cell in table
    assert len({len(line) for line in table.splitlines()}) == 1
    assert cell in on_terminal(setting, "sql", "--csv", QUERY)


def test_analyze_draws_its_marks_in_ascii(tmp_path):
    (tmp_path / "verse.txt").write_text(VERSE, encoding="utf-8")
    shown = on_terminal("C", "analyze", "--no-clean", "--layer", "all", tmp_path / "verse.txt")
    assert r"caf\xe9" in shown
    assert "(<sense>)" in shown
    assert "(_1, _2)" in shown


def test_an_argument_that_is_not_text_is_named(db, cli):
    refused = cli("sql", os.fsdecode(b"select 'caf\xe9'"), check=False)
    assert "Set LC_ALL" in refused.stderr


def test_a_home_whose_name_the_locale_cannot_spell(cli, tmp_path):
    environment = os.environ | SETTINGS["C"] | {"VERSEBASE_HOME": str(tmp_path / "café")}
    try:
        assert "café" in cli("env", env=environment, encoding="utf-8").stdout
    finally:
        cli("db", "stop", env=environment)
