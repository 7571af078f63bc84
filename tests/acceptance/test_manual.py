"""The manual's Python examples run, and its links and commands exist."""

import asyncio
import dataclasses
import re
import shlex
from pathlib import Path

import click
import pytest

from etl.annotate.annotator import annotate
from versebase.cli import versebase

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


def run_examples(name):
    names = {}
    for example in blocks(ROOT / "docs" / name, "python"):
        exec(example, names)
    return names


def test_the_python_page_runs_under_an_event_loop(built_db):
    async def notebook_cell():
        return run_examples("python.md")

    names = asyncio.run(notebook_cell())
    assert len(names["features"]) == 90
    assert names["result"]["evidence"]["end_rhymes"] == [0, 0, 1, 1]
    assert list(names["model"].classes_) == ["country", "metal", "rap"]


def test_the_example_family_counts_what_it_says():
    found = run_examples("families.md")["FAMILY"].compute(annotate(["Two storms\nand no sun"])[0])
    values, evidence, *_ = dataclasses.astuple(found)
    assert values == {"weather_word_ratio": 2 / 5}
    assert [(span.start, span.end) for span in evidence["weather"]] == [(4, 10), (18, 21)]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_options_exist(page):
    for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8")):
        assert (page.parent / target).exists(), target
    lines = [line for block in blocks(page, "sh") for line in block.splitlines()]
    for line in lines:
        if line.startswith("versebase ") and line.count('"') % 2 == 0:
            words = shlex.split(re.sub(r"--db \S+", "", line.rstrip("\\")), comments=True)[1:]
            command = versebase
            while isinstance(command, click.Group):
                if not words or words[0].startswith("-"):
                    break
                command = command.get_command(click.Context(command), words.pop(0))
                assert command, line
            known = {name for option in command.params for name in option.opts} | {"--help"}
            given = {word.partition("=")[0] for word in words if word.startswith("--")}
            assert given <= known or command.name == "dbt" or "dbt" in line, line
