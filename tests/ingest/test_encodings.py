"""Text is read as it was written, or its rows are rejected with the cause."""

import zipfile

import pytest

from etl.clean.cleaner import clean
from etl.ingest.options import ImportOptions
from etl.ingest.reading import Reading
from tests.ingest.helpers import read, records_of, titles, write

HEADER = "artist,title,lyrics\r\n"
LYRIC = "Rain on the café roof, and the wind won’t stop"
ROW = f'Inès Valé,Boat,"{LYRIC}"\r\n'
ASCII_ROWS = f"Ada,Tin,{'Down the drain. ' * 100}\r\n" * 200  # more than detection reads


@pytest.mark.parametrize("count", [1, 6_000])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_common_encodings_need_no_option(tmp_path, encoding, count):
    records = records_of(write(tmp_path, "a.csv", (HEADER + ROW * count).encode(encoding)))
    assert [(record.artist, record.lyrics) for record in records] == [("Inès Valé", LYRIC)] * count


def test_utf8_whose_first_accent_comes_late(tmp_path):
    assert records_of(write(tmp_path, "a.csv", HEADER + ASCII_ROWS + ROW))[-1].lyrics == LYRIC


def test_cp1252_whose_first_accent_comes_late_is_explained(tmp_path):
    path = write(tmp_path, "a.csv", (HEADER + ASCII_ROWS + ROW).encode("cp1252"))
    _, (rejection,) = read(path)
    assert "--encoding (Excel writes cp1252" in rejection.reason
    assert records_of(path, encoding="cp1252")[-1].lyrics == LYRIC


@pytest.mark.parametrize(
    ("encoding", "title"),
    [
        ("cp1250", "Łódź płynie, příliš žlutý"),
        ("cp1254", "Barış için yağmur yağıyor, ışık kâğıt gemiye düşüyor"),
        ("cp1251", "Дождь идёт над рекой"),
        ("cp932", "紙の舟が流れる"),
        ("mac-roman", LYRIC),
    ],
)
def test_another_code_page_needs_the_option(tmp_path, encoding, title):
    path = write(tmp_path, "a.csv", f'artist,title\nAda,"{title}"\n'.encode(encoding))
    records, (rejection,) = read(path)
    assert not records
    assert "--encoding" in rejection.reason
    assert titles(records_of(path, encoding=encoding)) == [title]


def test_a_file_read_as_cp1252_is_pointed_out(tmp_path):
    reading = Reading(write(tmp_path, "a.csv", (HEADER + ROW).encode("cp1252")), ImportOptions())
    list(reading)
    assert "was read as cp1252" in reading.notes[0]


def test_names_that_a_spreadsheet_garbled_are_mended(tmp_path):
    garbled = "artist,title,genre\nInès Valé,Don’t Go,forró\n".encode().decode("cp1252")
    (record,) = records_of(write(tmp_path, "a.csv", garbled))
    assert (record.artist, record.title, *record.genres) == ("Inès Valé", "Don’t Go", "forró")


def test_a_stray_byte_in_utf8_spoils_no_other_song(tmp_path):
    records, _ = read(write(tmp_path, "a.csv", (HEADER + ROW).encode() + b"Bo,Tin,Caf\xe9\r\n"))
    assert records[0].artist == "Inès Valé"
    assert clean(records[0].lyrics).text == clean(LYRIC).text


def test_names_in_a_zip_that_does_not_state_their_encoding(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("Ada - Don___t.txt", "Rain")
    packed = (tmp_path / "a.zip").read_bytes()
    of_macos = write(tmp_path, "b.zip", packed.replace(b"___", "’".encode()))
    assert titles(records_of(of_macos)) == ["Don’t"]
    _, (rejection,) = read(write(tmp_path, "c.zip", packed.replace(b"___", "éèà".encode("cp437"))))
    assert "unpack it" in rejection.reason


def test_a_rejected_row_keeps_its_place_in_a_list(tmp_path):
    path = write(tmp_path, "a.csv", b"artist,title\nAda,Boat\nBo,Caf\xe9\nLi,Tin\n")
    records, (_,) = read(path, encoding="utf-8", constants={"chart": "best"})
    assert [(record.title, record.chart_rank) for record in records] == [("Boat", 1), ("Tin", 3)]
