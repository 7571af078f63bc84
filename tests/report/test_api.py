"""The Python API, given what a notebook has at hand."""

import io

import pandas as pd
import pytest

import versebase
from versebase.tables.spreadsheet import write_csv


def test_load_takes_one_name_or_any_collection_of_names(built_db):
    assert list(versebase.load("songs", "title")) == ["title"]
    assert list(versebase.load("songs", pd.Index(["year", "title"]))) == ["year", "title"]


def test_a_mistyped_database_is_not_created(db):
    for read in (versebase.load, versebase.sql):
        with pytest.raises(versebase.UserError, match="'typo' does not exist"):
            read("songs", db="typo")


def test_a_line_break_in_a_column_name_adds_no_row(db):
    assert versebase.sql("select 'x' as \"a\nb\"").to_dict("list") == {"a\nb": ["x"]}


def test_a_missing_title_from_a_dataframe_is_no_title():
    text = "I swept the porch and forgot your name\nI left the light on, but you never came"
    assert versebase.analyze(text, title=float("nan"), artist=pd.NA) == versebase.analyze(text)


def test_the_case_of_a_feature_set_does_not_matter():
    lower, upper = (versebase.LyricFeatures([name]).fit([]) for name in ("lx", "LX"))
    assert lower.feature_names_ == upper.feature_names_


@pytest.mark.parametrize(("is_terminal", "shown"), [(True, "\ufffd[2J"), (False, "\x1b[2J")])
def test_csv_cannot_drive_a_terminal(is_terminal, shown):
    class Stream(io.StringIO):
        def isatty(self):
            return is_terminal

    stream = Stream()
    write_csv(stream, ["a", "b", "c"], [["\x1b[2J", None, -1.5]])
    assert stream.getvalue() == f"a,b,c\n{shown},,-1.5\n"
