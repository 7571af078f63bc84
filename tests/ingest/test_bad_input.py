"""Bad input is refused with its cause, and the other rows go through."""

import csv
import gzip
import io
import json
import tracemalloc
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from etl.ingest.reading import read_records
from lyricsdb.errors import UserError
from tests.ingest.helpers import read, records_of, titles, write

BEFORE, AFTER = 'artist,title,lyrics\nInès,Before,"Café\nrain"\n', 'Bo,After,"Tin\nroof"\n'
JSON_BEFORE, JSON_AFTER = (json.dumps({"artist": "A", "title": t}) for t in ("Before", "After"))


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        (b"Ada,,Rain\n", "no title"),
        (b" ,Boat,Rain\n", "no artist"),
        (b"Ada,Boat,Rain,wind\n", "4 cells"),
        (b'Ada,Boat,"never closed\nrain, wind, tin\n', "quotation mark"),
        (b'Ada,Boat,"a "stray" quote\nrain, wind, tin\nend"\n', "quotation mark"),
        (b'Ada,Boat,"a "stray quote\nrain, wind, tin\nend"\n', "quotation mark"),
        (b"Ada," + b"o" * 1001 + b",Rain\n", "name in it is longer"),
        (b'Ada,Boat,"' + b"rain, wind, tin\n" * 70_000 + b'"\n', "longer than 1,000,000"),
        (b'Ada,Boat,"' + b"rain, wind, tin\n" * 200_000 + b'"\n', "longer than 1,000,000"),
        (b'Ada,Boat,"' + b"la " * 1_000_000 + b'"\n', "longer than 1,000,000"),
        (b"a," * 1_500_000 + b"\n", "longer than 1,000,000"),
    ],
    ids=lambda value: repr(value[:30]),
)
def test_a_bad_csv_row_is_rejected_alone(tmp_path, row, reason):
    records, (rejection,) = read(write(tmp_path, "a.csv", BEFORE.encode() + row + AFTER.encode()))
    assert [(r.artist, r.lyrics) for r in records] == [("Inès", "Café\nrain"), ("Bo", "Tin\nroof")]
    assert rejection.line == 4
    assert reason in rejection.reason
    assert records[1].line == 4 + row.count(b"\n")


@pytest.mark.parametrize("line_end", [" ", "\n"])
def test_a_huge_lyric_takes_little_memory(tmp_path, line_end):
    lyric = ("la " * 1000 + line_end) * 17_000
    path = write(tmp_path, "a.csv", f'{BEFORE}Ada,Boat,"{lyric}"\n{AFTER}')
    del lyric
    tracemalloc.start()
    records, rejections = read(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (titles(records), len(rejections)) == (["Before", "After"], 1)
    assert peak < 30 * 2**20


@pytest.mark.parametrize("name", ["a.jsonl", "a.json"])
@pytest.mark.parametrize(
    ("item", "reason"),
    [
        (r'{"artist": "A", "title": "\ud83d"}', "not text"),
        ('{"artist": "A", "title": "B", "x": ' + "[" * 20_000 + "]" * 20_000 + "}", "nested"),
        ('{"artist": "A", "title": "B", "x": ' + "[" * 40 + "]" * 40 + "}", "nested"),
        ('{"x": ' * 40 + "1" + "}" * 40, "nested"),
        ('{"artist": "A", "title": "B", "lyrics": "' + "la " * 700_000 + '"}', "longer than"),
        ("7", "not a JSON object"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_json_row_is_rejected_alone(tmp_path, name, item, reason):
    items = (JSON_BEFORE, item, JSON_AFTER)
    text = "\n".join(items) if name == "a.jsonl" else f"[{','.join(items)}]"
    records, (rejection,) = read(write(tmp_path, name, text))
    assert (titles(records), rejection.line) == (["Before", "After"], 2)
    assert reason in rejection.reason


@pytest.mark.parametrize("lyric", ['"never closed', '"' + "la,la,la\n" * 200_000 + '"'], ids=len)
def test_unquoted_rows_after_a_damaged_lyric_go_through(tmp_path, lyric):
    records, (_,) = read(write(tmp_path, "a.csv", f"{BEFORE}Ada,Boat,{lyric}\nBo,After,Tin\n"))
    assert titles(records) == ["Before", "After"]


def test_nul_is_dropped(tmp_path):
    (record,) = records_of(write(tmp_path, "a.csv", "artist,title,mood\nAda\0,Bo\0at,calm\0\n"))
    assert (record.artist, record.title, record.extra) == ("Ada", "Boat", {"mood": "calm"})


def test_escapes_in_a_list_of_artists_stay_text(tmp_path):
    path = write(tmp_path, "a.csv", "artists,title\n" + r"['A\ud800\x00'],Boat")
    assert [record.artist for record in records_of(path)] == [r"A\ud800\0"]


def test_a_truncated_gzip_gives_its_whole_rows_only(tmp_path):
    rows = "".join(f"Ada,Song {number},Rain {number**3} end\n" for number in range(500))
    packed = gzip.compress(f"artist,title,lyrics\n{rows}".encode())
    records, (rejection,) = read(write(tmp_path, "a.csv.gz", packed[: len(packed) // 2]))
    assert 200 < len(records) < 300
    assert all(record.lyrics.endswith(" end") for record in records)
    assert "truncated" in rejection.reason


def test_bombs_are_refused(tmp_path):
    bomb = gzip.compress(BEFORE.encode()) + gzip.compress(b"a" * 2**22) * 1000
    records, rejections = read(write(tmp_path, "a.csv.gz", bomb))
    assert titles(records) == ["Before"]
    assert "zip bomb" in rejections[-1].reason
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("bomb.csv", bytes(100 * 2**20))
        archive.writestr("songs.csv", BEFORE)
    records, (rejection,) = read(tmp_path / "a.zip")
    assert titles(records) == ["Before"]
    assert "zip bomb" in rejection.reason


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "", "it is empty"),
        ("a.csv", "title,lyrics\nBoat,Rain\n", "give --artist"),
        ("a.json", '[{"artist": ', "not valid JSON"),
        ("a.csv", gzip.compress(BEFORE.encode(), mtime=0), "correct its suffix"),
        ("a.xls", "x", "save it as CSV"),
        *(
            (f"a.{suffix}", "x" * 200, "damaged")
            for suffix in ("csv.gz", "zip", "xlsx", "parquet", "db")
        ),
    ],
)
def test_an_unreadable_file_names_its_cause(tmp_path, name, content, message):
    with pytest.raises(UserError, match=message):
        list(read_records(write(tmp_path, name, content)))


PIECES = st.sampled_from(
    [
        *(letter.encode() for letter in ',;\t"\\\n\r\0{}[]: a1é'),
        *(b"\xff", b"null", b'"title"', b'"artist"', b'"data"', b'"playlists"', b'"columns"'),
        *(b"1e999", b"2020-13-45", b"{title:", b"{sot}", b"[ar:", b"[Am]", b"\\ud800", b"['"),
    ]
)
OPENINGS = {
    "a.csv": b"artist,title,genre,date,rank,duration,lyrics\nA,B,",
    "b.csv": b"artist,title\n",
    "a.jsonl": b'{"artist": "A", "title": "B", "date": ',
    "a.json": b'{"data": [{"artist": "A", "title": "B", "year": ',
    "a.cho": b"",
    "a.lrc": b"",
}


@pytest.mark.parametrize("name", OPENINGS)
@settings(max_examples=100)
@given(noise=st.lists(PIECES, max_size=30).map(b"".join))
def test_noise_gives_storable_records_or_explained_rejections(tmp_path_factory, name, noise):
    path = write(tmp_path_factory.getbasetemp(), name, OPENINGS[name] + noise)
    records, rejections = read(path, encoding="utf-8")
    for record in records:
        assert record.artist and record.title and record.record_id
        assert "\\u0000" not in json.dumps(record, default=str).replace("\\\\", "")
    # That wording is for a library's failure, so here it would hide a fault of ours.
    assert not any("damaged" in rejection.reason for rejection in rejections)


@given(
    texts=st.lists(st.text('ab ,;"\\\n\t', max_size=12).map("x{}x".format), max_size=8),
    delimiter=st.sampled_from(",;\t|"),
)
def test_any_well_formed_csv_is_read_exactly(tmp_path_factory, texts, delimiter):
    stream = io.StringIO()
    rows = [("artist", "lyrics", "title"), *(("A", text, "B") for text in texts)]
    csv.writer(stream, delimiter=delimiter).writerows(rows)
    path = write(tmp_path_factory.getbasetemp(), "sound.csv", stream.getvalue())
    assert [record.lyrics for record in records_of(path)] == texts
