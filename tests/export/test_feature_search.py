import csv

import pytest

from lyricsdb.errors import UserError
from versebase.actions.feature_search import search


def test_the_feature_of_that_name_comes_first():
    assert search(["line_count"])[0]["name"] == "line_count"


def test_every_word_must_start_a_word_of_the_entry():
    assert {entry["family"] for entry in search(["VADER", "sentim"])} == {"vader"}


def test_the_command_lists_a_set_as_csv(cli):
    rows = list(csv.DictReader(cli("features", "--set", "au", "--csv").stdout.splitlines()))
    assert len(rows) == 10
    assert {row["family"] for row in rows} == {"acoustic"}


@pytest.mark.parametrize(
    ("words", "options", "message"),
    [
        (["pronuon"], {}, "Did you mean: pronoun"),
        ([], {"feature_set": "XX"}, "is named 'XX'.\nChoose from ALL, AU"),
        ([], {"family": "nope"}, "is named 'family:nope'"),
    ],
)
def test_a_search_that_finds_nothing_helps(words, options, message):
    with pytest.raises(UserError, match=message):
        search(words, **options)
