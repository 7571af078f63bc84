"""The data sets and exports that users bring, restated with invented songs."""

import contextlib
import datetime
import json
import sqlite3

import pytest

from etl.ingest.layouts import EXPORTIFY_HEADER
from tests.ingest.helpers import read, records_of, stated, write
from tests.shared_data import shared

BOAT = {"artist": "Ada", "title": "Boat"}
WEEK = {"chart_date": datetime.date(2020, 2, 1), "chart_year": 2020, "chart": "hot-100"}
TRACK = {"trackName": "Boat", "artistName": "Ada", "trackUri": "spotify:track:x1"}
IN_RAIN = {"source": "spotify", "external_id": "x1", "playlist": "Rain", "playlist_position": 1}
HOT_JSON = {"data": [{"song": "Boat", "artist": "Ada", "this_week": 3, "peak_position": None}]}
MPD_TRACK = {"pos": 1, "artist_name": "Ada", "track_uri": "spotify:track:x1", "track_name": "Boat"}

LAYOUTS = {
    "genius.csv": (
        "title,tag,artist,year,views,features,lyrics,id\nBoat,rap,Ada,2004,7,,Rain,12\n",
        {"source": "genius", "external_id": "12", "lyrics": "Rain", "release_year": 2004}
        | {"genres": ("rap",), "genre_level": "song", "extra": {"views": "7"}},
    ),
    "songdata.csv": (
        "artist,song,link,text\nAda,Boat,/a/boat.html,Rain\n",
        {"source": "lyricsfreak", "url": "/a/boat.html", "lyrics": "Rain"},
    ),
    "tidy.csv": (
        "track_id,track_name,track_artist,track_album_release_date,playlist_name,playlist_id,"
        "playlist_genre\nx1,Boat,Ada,2019-06-14,Rain,p1,pop\n",
        {"external_id": "x1", "album_year": 2019, "genres": ("pop",), "genre_level": "playlist"}
        | {"playlist": "Rain", "playlist_external_id": "p1", "playlist_position": 1},
    ),
    "Rain (2).csv": (
        "Track URI,Track Name,Artist Name(s),Release Date,Added At,Genres\n"
        'spotify:track:x1,Boat,Ada,1999,,"folk,celtic"\n',
        IN_RAIN | {"album_year": 1999, "genres": ("folk", "celtic"), "genre_level": "artist"},
    ),
    "mpd.slice.0-999.json": (
        json.dumps({"info": {}, "playlists": [{"tracks": [MPD_TRACK], "name": "Rain", "pid": 0}]}),
        IN_RAIN | {"playlist_external_id": "0"},
    ),
    "Playlist1.json": (
        json.dumps(
            {
                "playlists": [
                    {"name": "Empty", "items": []},
                    {"name": "Rain", "items": [{"track": TRACK, "episode": None}]},
                ]
            }
        ),
        IN_RAIN,
    ),
    "hot.csv": (
        "chart_week,current_week,title,performer,last_week\n2020-02-01,3,Boat,Ada,-\n",
        WEEK | {"chart_rank": 3, "extra": {"last_week": "-"}},
    ),
    "week.json": (json.dumps(HOT_JSON | {"date": "2020-02-01"}), WEEK | {"chart_rank": 3}),
    "all.json": (json.dumps([HOT_JSON | {"date": "2020-02-01"}]), WEEK | {"chart_rank": 3}),
    "year-end.csv": (
        "artist,title,year,rank\nAda,Boat,1960,17\n",
        {"chart": "year-end chart", "chart_year": 1960, "chart_rank": 17},
    ),
    "top.csv": ("Position,Artist,Title\n#4,Ada,Boat\n", {"chart": "top songs", "chart_rank": 4}),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_layout(tmp_path, name):
    content, expected = LAYOUTS[name]
    assert list(map(stated, records_of(write(tmp_path, name, content)))) == [BOAT | expected]


@pytest.mark.parametrize(
    ("credit", "artist_count", "expected"),
    [
        ("Ada, Bo", 2, "Ada; Bo"),
        ("Oh, Otter", 1, "Oh, Otter"),
        ("Milo, The Maker, Bo", 2, "Milo, The Maker; Bo"),
        (r"Oh\, Otter, Bo", 2, "Oh, Otter; Bo"),
    ],
)
def test_exportify_in_any_language(tmp_path, credit, artist_count, expected):
    header = [name if "URI" in name or name == "ISRC" else "欄" for name in EXPORTIFY_HEADER]
    cells = ["spotify:track:x1", "Boat", ", ".join(["id"] * artist_count), credit] + [""] * 15
    text = "\n".join(",".join(f'"{cell}"' for cell in row) for row in (header, cells))
    (record,) = records_of(write(tmp_path, "Rain.csv", text))
    assert (record.artist, record.title, record.playlist) == (expected, "Boat", "Rain")


def test_pichl_playlists_with_their_broken_quoting(tmp_path):
    text = r""""user_id", "artistname", "trackname", "playlistname"
"u1","Ada","Boat (12\" Mix)","Rain"
"u2","Ada","The "Tin" Roof","Rain"
"u1","Bo","Broken
"u1","Bo","Wind","Rain"
"""
    records, rejections = read(write(tmp_path, "spotify_dataset.csv", text))
    assert [(r.playlist_owner, r.title, r.playlist_position) for r in records] == [
        ("u1", 'Boat (12" Mix)', 1),
        ("u2", 'The "Tin" Roof', 1),
        ("u1", "Wind", 2),
    ]
    assert [rejection.line for rejection in rejections] == [4]


def test_a_bare_list_becomes_a_chart_or_playlist_in_its_order(tmp_path):
    path = write(tmp_path, "a.csv", "artist,title\nAda,Boat\nBo,Tin\n")
    chart = records_of(path, constants={"chart": "Best"})
    assert [(r.chart, r.chart_rank) for r in chart] == [("Best", 1), ("Best", 2)]
    playlist = records_of(path, constants={"playlist": "Rain"})
    assert [(r.playlist, r.playlist_position) for r in playlist] == [("Rain", 1), ("Rain", 2)]


def test_the_years_of_an_all_time_list_date_its_songs(tmp_path):
    rows = "".join(f"{rank},Ada,Song {rank},{1960 + rank}\n" for rank in range(1, 13))
    first = records_of(write(tmp_path, "a.csv", "rank,artist,title,year\n" + rows))[0]
    assert (first.chart, first.chart_year, first.release_year) == ("top songs", None, 1961)


def test_lrclib_dump(tmp_path):
    with contextlib.closing(sqlite3.connect(tmp_path / "db dump?.sqlite3")) as dump:
        dump.executescript("""
            create table tracks (id, name, artist_name, album_name, duration, last_lyrics_id);
            create table lyrics (id, plain_lyrics, synced_lyrics, track_id, instrumental, source);
            insert into tracks values
                (1, 'Boat', 'Ada', 'Harbour', 201.5, 2), (2, 'Hum', 'Bo', null, null, 3),
                (3, 'Tin', 'Bo', null, null, 4);
            insert into lyrics values
                (1, 'Old', null, 1, 0, ''), (2, 'New', '[00:01.00]New', 1, 0, ''),
                (3, null, null, 2, 1, ''), (4, '', '[00:01.00]Tin', 3, 0, '');
        """)
    records = records_of(tmp_path / "db dump?.sqlite3")
    assert [(r.source, r.title, r.lyrics, r.is_instrumental, r.duration_ms) for r in records] == [
        ("lrclib", "Boat", "New", False, 201_500),
        ("lrclib", "Hum", None, True, None),
        ("lrclib", "Tin", "[00:01.00]Tin", False, None),
    ]


@pytest.mark.parametrize(
    ("name", "count", "field"),
    [
        ("charts.csv.gz", 2778, "chart_rank"),
        ("genres.csv.gz", 4648, "genres"),
        ("playlists.csv.gz", 7407, "playlist_position"),
        ("playlist_songs.csv.gz", 3529, "energy"),
        ("suspect.csv.gz", 581, "lyrics"),
        ("versions.csv.gz", 3272, "source"),
        ("recorded/billboard", 100, "chart_date"),
        ("samples", 1142, "title"),
    ],
)
def test_every_real_row_is_read(name, count, field):
    assert sum(getattr(r, field) is not None for r in records_of(shared(name))) == count
