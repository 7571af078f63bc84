"""A table gives the same records however it was saved."""

import bz2
import datetime
import gzip
import json
import zipfile

import openpyxl
import pandas as pd
import pytest

from etl.ingest.options import ImportOptions
from etl.ingest.reading import Reading, read_records
from lyricsdb.errors import UserError
from tests.ingest.helpers import QUOTED_VERSE, VERSE, read, records_of, stated, titles, write

CLEAN = (
    "artist,title,year,energy,mood,lyrics\n"
    f"Inès Valé,NA,1999,0.1,calm,{QUOTED_VERSE}\n"
    "Bo Finch,1999,,,,Down the drain\n"
)
EXPECTED = [
    {
        "artist": "Inès Valé",
        "title": "NA",
        "release_year": 1999,
        "energy": 0.1,
        "extra": {"mood": "calm"},
        "lyrics": VERSE,
    },
    {"artist": "Bo Finch", "title": "1999", "lyrics": "Down the drain"},
]
COLUMNS = ("artist", "title", "year", "energy", "mood", "lyrics")
ROWS = [
    dict(zip(COLUMNS, ("Inès Valé", "NA", 1999, 0.1, "calm", VERSE), strict=True)),
    dict(zip(COLUMNS, ("Bo Finch", "1999", None, None, None, "Down the drain"), strict=True)),
]
WITH_NAN = [ROWS[0], {**ROWS[1], "year": float("nan")}]
FRAME = pd.DataFrame(ROWS)
SAVED = {
    "clean.csv": CLEAN,
    "bom.CSV": CLEAN.encode("utf-8-sig"),
    "windows.csv": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "mac.csv": CLEAN.replace("\n", "\r"),
    "unicode.txt": FRAME.to_csv(sep="\t", index=False).encode("utf-16"),
    "titled.txt": "My songs\n\n" + FRAME.to_csv(sep="\t", index=False),
    "german.csv": "sep=;\n" + FRAME.to_csv(sep=";", decimal=",", index=False),
    "titled.csv": "My songs\nExported today,by me\n\n" + CLEAN + ",,,,,\n  \n",
    "indexed.csv": FRAME.to_csv(na_rep="NA").replace("NA,Down", ",Down"),
    "twice.csv": CLEAN.replace("Bo Finch", "artist,title,year,energy,mood,lyrics\nBo Finch"),
    "headers.csv": CLEAN.replace("artist,title,year", "Artist Name , Song, Release Date"),
    "songs.csv.gz": gzip.compress(CLEAN.encode()),
    "songs.csv.bz2": bz2.compress(CLEAN.encode()),
    "lines.jsonl": "\n".join(map(json.dumps, WITH_NAN)),
    "lines.json": "\n".join(map(json.dumps, ROWS)),
    "list.json": json.dumps(WITH_NAN, indent=1),
    "wrapped.json": json.dumps({"count": 2, "songs": ROWS}),
    **{
        f"{orient}.json": FRAME.to_json(orient=orient)
        for orient in ("columns", "index", "split", "records")
    },
    "songs.parquet": FRAME.astype({"energy": "float32"}).to_parquet(),
}


@pytest.mark.parametrize("name", SAVED)
def test_every_way_of_saving_gives_the_same_records(tmp_path, name):
    assert list(map(stated, records_of(write(tmp_path, name, SAVED[name])))) == EXPECTED


def test_workbook_in_a_zip(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Notes, with no table"])
    sheet = workbook.create_sheet()
    for row in (
        ["My songs"],
        list(ROWS[0]),
        ["Inès Valé", "NA", datetime.date(1999, 3, 4), 0.1, "calm", VERSE],
        [],
        ["Bo Finch", 1999, None, None, None, "Down the drain"],
    ):
        sheet.append(row)
    workbook.save(tmp_path / "songs.xlsx")
    with zipfile.ZipFile(tmp_path / "songs.zip", "w") as archive:
        archive.write(tmp_path / "songs.xlsx", "songs.xlsx")
        archive.writestr("__MACOSX/._songs.xlsx", b"\0")
    records = records_of(tmp_path / "songs.zip")
    assert list(map(stated, records)) == EXPECTED
    assert [record.line for record in records] == [3, 5]


@pytest.mark.parametrize(
    ("column", "cell", "field", "value"),
    [
        *(
            ("released", date, "release_year", 2004)
            for date in ("2004-03", "01/02/2004", "3 Feb 2004", "2004.0", "38021", "20040203")
        ),
        ("duration", "3:45", "duration_ms", 225_000),
        ("duration", "225", "duration_ms", 225_000),
        ("duration_ms", "225,000", "duration_ms", 225_000),
        ("tempo", "120,500", "tempo", 120.5),
        ("tempo", "0", "tempo", None),
        ("loudness", "−7.5 dB", "loudness", -7.5),
        ("energy", "83", "energy", 0.83),
        ("energy", "8.3%", "energy", 0.083),
        ("genre", "pop/rock", "genres", ("pop/rock",)),
        ("genre", "hip-hop/rnb; pop", "genres", ("hip-hop/rnb", "pop")),
        ("genre", "['r&b', 'soul']", "genres", ("r&b", "soul")),
        ("genre", "NA", "genres", None),
    ],
)
def test_spellings_of_a_value(tmp_path, column, cell, field, value):
    (record,) = records_of(write(tmp_path, "a.csv", f'artist,title,{column}\nA,B,"{cell}"\n'))
    assert (getattr(record, field), record.extra) == (value, None)


def test_a_value_that_needs_a_guess_is_kept_as_text_and_reported(tmp_path):
    reading = Reading(write(tmp_path, "a.csv", "artist,title,year\nA,B,1/2/04\n"), ImportOptions())
    (record,) = reading
    assert (record.release_year, record.extra) == (None, {"year": "1/2/04"})
    assert "'1/2/04' on line 2" in reading.notes[0]


def test_an_ambiguous_chart_date_needs_the_order(tmp_path):
    path = write(tmp_path, "a.csv", "date,rank,artist,title\n01/02/2020,1,A,B\n02/02/2020,1,A,B\n")
    records, (rejection,) = read(path)
    assert "--date-order" in rejection.reason
    assert records[0].chart_date == datetime.date(2020, 2, 2)
    assert records_of(path, date_order="dmy")[0].chart_date == datetime.date(2020, 2, 1)


@pytest.mark.parametrize(
    ("others", "week"),
    [
        (["13/02/2020"], datetime.date(2020, 2, 1)),
        (["2/13/2020"], datetime.date(2020, 1, 2)),
        (["13/02/2020", "2/13/2020"], None),
    ],
)
def test_other_rows_may_show_the_order_of_a_date(tmp_path, others, week):
    rows = "".join(f"{date},1,A,{date}\n" for date in ["01/02/2020", *others])
    records, _ = read(write(tmp_path, "a.csv", "date,rank,artist,title\n" + rows))
    assert {record.title: record.chart_date for record in records}.get("01/02/2020") == week


def test_track_numbers_are_not_taken_for_titles(tmp_path):
    path = write(tmp_path, "a.csv", "Artist,Album,Track,Name\nAda,X,1,Boat\nAda,Y,1,Tin\n")
    with pytest.raises(UserError, match="numbers, not titles"):
        list(read_records(path))
    assert titles(records_of(path, columns={"title": "Name"})) == ["Boat", "Tin"]
    path = write(tmp_path, "b.csv", "Artist,Track\nAda,22\nAda,Tin\n")
    assert titles(records_of(path)) == ["22", "Tin"]


def test_other_columns_are_named_by_the_user(tmp_path):
    path = write(tmp_path, "a.csv", "Who;What;text;Words\nAda;Boat;a note;Rain\n")
    with pytest.raises(UserError, match=r"among: Who, What.*--column title="):
        list(read_records(path))
    columns = {"artist": "who", "title": "What", "lyrics": "Words"}
    assert stated(records_of(path, columns=columns)[0]) == {
        "artist": "Ada",
        "title": "Boat",
        "lyrics": "Rain",
        "extra": {"text": "a note"},
    }
    with pytest.raises(UserError, match="no column 'Stile'"):
        list(read_records(path, ImportOptions({**columns, "genre": "Stile"})))
    with pytest.raises(UserError, match="'singer' is not a field"):
        list(read_records(path, ImportOptions({"singer": "Who"})))


def test_lyrics_alone_are_enough_for_predicting(tmp_path):
    path = write(tmp_path, "a.csv", f'lyrics\n{QUOTED_VERSE}\n""\nDrain\n')
    assert [row.lyrics for row in read_records(path, needs_names=False)] == [VERSE, None, "Drain"]


def test_rows_that_span_blocks_keep_their_lines(tmp_path):
    rows = "".join(f"Ada,Song {number},{QUOTED_VERSE}\n" for number in range(9000))
    records = records_of(write(tmp_path, "a.csv", "artist,title,lyrics\n" + rows))
    assert titles(records) == [f"Song {number}" for number in range(9000)]
    assert [record.line for record in records] == list(range(2, 18_002, 2))
    assert {record.lyrics for record in records} == {VERSE}
