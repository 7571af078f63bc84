import struct
import wave

import mutagen
from mutagen import id3

from tests.ingest.helpers import VERSE, read, records_of, stated, write


def test_names_come_from_tags_then_file_names_then_folders(tmp_path):
    for name, text in {
        "Ada Vale/Harbour/03 Boat.txt": VERSE,
        "Ada Vale/Tin - Live.txt": VERSE,
        "calm/Bo Finch - Wind.txt": VERSE,
        "track.lrc": "[ar: Li Wen]\n[ti:Honey]\n[00:01.00]Rain",
        "untitled.txt": VERSE,
        "README.txt": "About these files",
        "cover.jpg": "",
        ".git/notes.txt": "",
    }.items():
        write(tmp_path, name, text)
    assert [(r.artist, r.title, r.album, r.extra) for r in records_of(tmp_path)] == [
        ("Ada Vale", "Boat", "Harbour", None),
        ("Ada Vale", "Tin - Live", None, None),
        ("Bo Finch", "Wind", None, {"folder": "calm"}),
        ("Li Wen", "Honey", None, None),
        ("Unknown artist", "untitled", None, None),
    ]
    assert records_of(tmp_path / "untitled.txt", constants={"artist": "Bo"})[0].artist == "Bo"


def test_chordpro_keeps_the_words_and_sections(tmp_path):
    text = """{title: Boat}
{meta: artist Ada}
# a remark
[G] [D/F#]
[Am7]Rain on the [C]ti[G]n [softly]
{c: Play slowly}
{soc}
Wind in [Bbmaj7]wires
{eoc}
{sot}
e|--3--|
{eot}
{chorus}
{new_song}
{t:Tin}
{composer: Bo}
Drain
"""
    first, second = records_of(write(tmp_path, "book.cho", text))
    assert stated(first) == {
        "artist": "Ada",
        "title": "Boat",
        "lyrics": "Rain on the tin [softly]\n\n[Chorus]\nWind in wires\n\n[Chorus]",
    }
    assert (second.artist, second.title, second.lyrics, second.line) == ("Bo", "Tin", "Drain", 14)


def test_audio_tags(tmp_path):
    with wave.open(str(tmp_path / "a.wav"), "wb") as sound:
        sound.setparams((1, 1, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(16_000))
    wav = mutagen.File(tmp_path / "a.wav")
    wav.add_tags()
    for frame in (
        id3.TPE1(text=["Ada", "Bo"]),
        id3.TIT2(text="Boat"),
        id3.TCON(text="(17)"),
        id3.TDRC(text="1999-03-04"),
        id3.USLT(lang="eng", text=VERSE.replace("\n", "\r")),
    ):
        wav.tags.add(frame)
    wav.save()
    three_seconds = struct.pack(">HH6xQ16x", 16, 16, 8000 << 44 | 15 << 36 | 24_000)
    flac = mutagen.File(write(tmp_path, "b.flac", b"fLaC\x80\0\0\x22" + three_seconds))
    flac.update({"ARTIST": "Li", "TITLE": "Honey", "UNSYNCEDLYRICS": "Drain"})
    flac.save()
    write(tmp_path, "c.mp3", "not a sound")
    records, (rejection,) = read(tmp_path)
    assert list(map(stated, records)) == [
        {"artist": "Ada; Bo", "title": "Boat", "lyrics": VERSE, "duration_ms": 2000}
        | {"genres": ("Rock",), "genre_level": "song", "album_year": 1999},
        {"artist": "Li", "title": "Honey", "lyrics": "Drain", "duration_ms": 3000},
    ]
    assert "not an audio file" in rejection.reason
