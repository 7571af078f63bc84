"""Every query of the manual's cookbook answers its question on the demo songs."""

import re
from pathlib import Path

import pytest

from tests.dbt.corpus import LOGGED_RUNS

PAGE = (Path(__file__).parents[2] / "docs" / "sql.md").read_text(encoding="utf-8")
RECIPES = dict(re.findall(r"^### (.+)\n\n```sql\n([^`]+)```", PAGE, re.MULTILINE))


@pytest.fixture(scope="module")
def demo(new_database, built_template):
    with new_database(built_template) as connection:
        connection.execute(LOGGED_RUNS)
        yield connection


def test_no_query_of_the_page_is_missed():
    assert len(RECIPES) == PAGE.count("```sql") >= 12


@pytest.mark.parametrize("question", RECIPES)
def test_recipe(demo, question):
    rows = demo.execute(RECIPES[question]).fetchall()
    assert all(any(cell is not None for cell in column) for column in zip(*rows, strict=True))
    assert rows
