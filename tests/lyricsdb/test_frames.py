import datetime
import io

import pandas as pd
import pytest

import versebase
from lyricsdb.bulk import merge_rows
from lyricsdb.frames import read_frame
from versebase.tables.spreadsheet import write_csv


def test_awkward_values_arrive_as_they_were_stored(db):
    texts = ["NA", "", None, 'two\n"lines", quoted', "1999", "\\.", "紙の舟"]
    frame = read_frame(db, "select unnest(%s::text[]) as title", [texts])
    assert [None if pd.isna(title) else title for title in frame["title"]] == texts


def test_ids_stay_exact_beside_nulls(db):
    frame = read_frame(db, "select unnest(array[9007199254740993, null]) as id")
    assert frame["id"][0] == 9007199254740993
    assert frame["id"].isna().tolist() == [False, True]


def test_arrays_json_and_dates_become_python_values(db):
    query = """select array['a,b'] as x, '{"k": 1}'::jsonb as x, date '2001-02-03' as day"""
    assert read_frame(db, query).iloc[0].tolist() == [["a,b"], {"k": 1}, datetime.date(2001, 2, 3)]


def test_sql_runs_any_statement_once(db):
    assert versebase.sql("create table notes (note text)").empty
    added = versebase.sql("insert into notes values (%s) returning note", ["'; drop table notes"])
    assert added["note"].tolist() == ["'; drop table notes"]
    assert versebase.sql("select count(*) from notes where note like '%drop%';").iloc[0, 0] == 1
    assert versebase.load("public.notes").shape == (1, 1)
    with pytest.raises(versebase.UserError, match="no table or view"):
        versebase.load("public.notes; drop table notes")
    with pytest.raises(versebase.UserError, match="syntax error"):
        versebase.sql("selec 1")


def test_merging_adds_new_keys_and_replaces_only_when_asked(db):
    db.execute("create table pairs (id int primary key, name text)")
    options = {"connection": db, "table": "pairs", "columns": ["id", "name"], "key": ["id"]}
    assert merge_rows(rows=[(1, "a"), (1, "twice")], **options) == 1
    assert merge_rows(rows=[(1, "b"), (2, "c")], **options) == 1
    assert merge_rows(rows=[(2, "d")], replace=True, **options) == 1
    assert db.execute("select * from pairs order by id").fetchall() == [(1, "a"), (2, "d")]


def test_formulas_stay_text_in_csv_and_numbers_stay_numbers():
    stream = io.StringIO()
    write_csv(stream, ["cell"], [["=1+1"], ["@x"], ["-1.5e-05"], [-3], ["- intro -"]])
    assert stream.getvalue().splitlines() == [
        "cell",
        "'=1+1",
        "'@x",
        "-1.5e-05",
        "-3",
        "'- intro -",
    ]
