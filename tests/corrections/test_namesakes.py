"""Different songs stay different, and one song stays one."""

import csv
import io
import itertools

import pandas as pd
import pytest

from crawler.ledger import pending_songs
from lyricsdb.songs.identity import song_id
from lyricsdb.songs.namesakes import Traits, tell_apart
from tests.corrections.store import Store, label, song, songs, verse

ONE, OTHER = verse(1), verse(2)
CENSORED = ONE + "\nOh what the h**l"
SPOTIFY_ID = "1a2B3c4D5e6F7g8H9i0JkL"


def row(title="Home", source="a", artist="Ada Vale", **traits):
    return Traits(artist, title, source, **traits)


@pytest.mark.parametrize(
    ("count", "rows"),
    [
        (1, [row(album="First", lyrics=ONE), row(album="Hits", lyrics=ONE + "\nOh oh")]),
        (1, [row(album="First", lyrics=ONE), row(album="Hits")]),
        (1, [row(ids=("1",), lyrics=ONE), row(ids=("2",), lyrics=f"[Verse]\n{ONE.upper()}3Embed")]),
        (1, [row(lyrics=ONE), row(lyrics=OTHER, source="b")]),
        (1, [row(lyrics=ONE, ids=("1",)), row(lyrics=CENSORED, ids=("2",), source="b")]),
        (1, [row(lyrics=ONE), row(lyrics="We do not have the lyrics for this song yet.")]),
        (1, [row(source="lrclib", ids=(str(n),), lyrics=ONE + " oh" * n) for n in range(3)]),
        (1, [row("Intro", album="First"), row("Intro", album="First (Deluxe Edition)")]),
        (1, [row("Intro", album="First", lyrics=ONE), row("Intro", album="Hits", lyrics=ONE)]),
        (1, [row(lyrics=f"Home Lyrics{ONE}"), row(lyrics=f"Albums of 2021 Lyrics{OTHER}")]),
        (2, [row("Intro", album="First"), row("Intro", album="Second")]),
        (2, [row("Skit #1", ids=("1",)), row("Skit #1", ids=("2",))]),
        (2, [row("Untitled", lyrics=ONE), row("Untitled", "b", lyrics=OTHER)]),
        (2, [row(lyrics=ONE), row(lyrics=OTHER)]),
        (2, [row(lyrics=ONE, album="First"), row(lyrics=OTHER, album="Second", source="b")]),
        (2, [row(lyrics=ONE), row("Home - Radio Edit", lyrics=CENSORED)]),
        (2, [row(ids=(str(n),), lyrics=text) for n, text in enumerate([ONE, CENSORED, ONE])]),
        (2, [row(artist="Unknown artist", source=t, lyrics=t) for t in (ONE, OTHER, ONE + " oh")]),
    ],
)
def test_how_many_songs_rows_describe_in_any_order(count, rows):
    found = {
        tuple(song.mark for song in tell_apart(order)) for order in itertools.permutations(rows)
    }
    assert [len(set(marks)) for marks in found] == [count]


@pytest.mark.parametrize(
    ("title", "is_guest"),
    [
        ("Six Ft. Deep", False),
        ("Six ft. Under", False),
        ("Six (With the Devil)", False),
        ("Six (with the Devil)", False),
        ("Six (With Fire)", False),
        ("Six (With All My Heart)", False),
        ("SIX (WITH FIRE)", False),
        ("Six (With 김보라)", True),
        ("Six (With BQX)", True),
        ("six (with bofinch)", True),
        ("Six ft. Bo", True),
        ("Six (with Bo)", True),
        ("Six (with The Lanterns)", True),
        ("SIX (WITH BO FINCH)", True),
    ],
)
def test_only_guests_leave_a_title(title, is_guest):
    assert (song_id("Di", title) == song_id("Di", "Six")) == is_guest


def test_facts_join_the_namesake_that_they_fit_and_no_other(store):
    rows = [song("Intro", lyrics=verse(n), album=f"Album {n}", id=f"T{n}") for n in (1, 2)]
    store.load("songs.csv", rows)
    store.load("albums.csv", [label("Intro", album="album 2", mood="by album")])
    store.load("ids.csv", [{"id": "T1", "mood": "by id"}])
    store.load("names.csv", [label("Intro", mood="by name")])
    store.choose()
    assert store.rows(
        "select max(external_id), array_agg(extra ->> 'mood') filter (where extra is not null) "
        "from lyrics.statements group by song_id order by 1"
    ) == [("T1", ["by id"]), ("T2", ["by album"]), (None, ["by name"])]
    assert not list(pending_songs(store.db, "a", gives=["lyrics"]))


def test_names_alone_mean_the_uncensored_edit(store):
    store.load(
        "songs.csv", [song("Home", lyrics=CENSORED, id="1"), song("Home", lyrics=ONE, id="2")]
    )
    store.load("hits.csv", [label("Home", rank=1)])
    store.choose()
    ranked = "select song_id from lyrics.statements where chart_rank = 1 or external_id = '2'"
    assert store.rows(ranked) == [(song_id("Ada Vale", "Home"),)] * 2


def test_files_with_no_artist_and_one_name_are_apart(store):
    for folder, text in (("a", ONE), ("b", OTHER)):
        store.load(f"{folder}/Kite.txt", text)
    assert store.lyrics() == sorted([("Kite", ONE), ("Kite", OTHER)])
    store.load("b/Kite.txt", verse(3))
    assert store.lyrics() == sorted([("Kite", ONE), ("Kite", verse(3))])


def test_an_edition_corrects_one_namesake_and_keeps_the_other(store):
    rows = [song("Intro", lyrics=verse(n), album=f"Album {n}") for n in (1, 2)]
    store.load("songs.csv", rows)
    ids = store.stated("song_id")
    store.load("songs.csv", [{**rows[1], "lyrics": verse(3)}])
    assert store.lyrics() == sorted([("Intro", ONE), ("Intro", verse(3))])
    assert store.stated("song_id") == ids


def test_ids_join_labels_and_come_back(store):
    uri = f"spotify:track:{SPOTIFY_ID}"
    store.load(
        "songs.csv",
        [song("Boat", track_id="007", spotify_uri=uri, ISRC="us-ab1-99-00001"), song("Kite")],
    )
    store.load("duets.csv", [song("Duet", "Ada Vale & Bo Finch")])
    tables = {
        "track_id": "007",
        "Track URI": f"https://open.spotify.com/track/{SPOTIFY_ID}?si=abc",
        "isrc": "USAB19900001",
        "song_id": song_id("Ada Vale", "Boat"),
    }
    for number, (column, known) in enumerate(tables.items()):
        store.load(f"{column}.csv", [{column: known, f"label {number}": "x"}])
    store.load("titled.csv", [{"track_id": "007", "title": "Bote", "label 4": "x"}])
    solo = {"artist": "ADA VALE", "gender": "f", "year": 1950, "genre": "folk"}
    store.load("artists.csv", [solo, {"artist": "Ada Vale and Bo Finch", "gender": "both"}])
    store.load("dates.csv", [label("Boat", year=1999, gender="x")])
    store.load("years.csv", [{"year": 1999, "jobless": "4.2"}, {"year": 2000, "jobless": "4.0"}])
    store.build()
    assert store.rows("select source, external_id, isrc from marts.song_ids order by 1") == [
        ("songs.csv", "007", "USAB19900001"),
        ("spotify", SPOTIFY_ID, "USAB19900001"),
    ]
    own = "select title, name, value from marts.song_extras join marts.songs using (song_id)"
    assert set(store.rows(own)) >= {("Boat", f"label {n}", "x") for n in range(5)}
    assert store.rows(f"{own} where name in ('gender', 'jobless') order by 1, 2") == [
        ("Boat", "gender", "x"),
        ("Boat", "jobless", "4.2"),
        ("Duet", "gender", "both"),
        ("Kite", "gender", "f"),
    ]
    assert store.rows("select year, genre, genre_level from marts.songs order by title") == [
        (1999, "folk", "artist"),
        (None, None, None),
        (None, "folk", "artist"),
    ]
    store.command("export", store.folder / "out.csv", "--label", "gender")
    exported = pd.read_csv(store.folder / "out.csv", dtype=str).set_index("title").fillna("")
    assert exported.loc[
        ["Boat", "Kite"], ["external_id", "spotify_id", "isrc", "label"]
    ].to_numpy().tolist() == [
        ["007", SPOTIFY_ID, "USAB19900001", "x"],
        ["", "", "", "f"],
    ]


def test_predict_gives_ids_back(released_db, cli, tmp_path):
    (tmp_path / "new.csv").write_text(f'id,isrc,lyrics\n007,USAB19900001,"{ONE}"\n8,,\n')
    rows = list(csv.DictReader(io.StringIO(cli("predict", tmp_path / "new.csv", "--csv").stdout)))
    assert [(row["external_id"], row["isrc"]) for row in rows] == [
        ("007", "USAB19900001"),
        ("8", ""),
    ]
    assert "spotify_id" not in rows[0]


def test_recommend_gives_ids_back(built_db, cli, tmp_path):
    store = Store(built_db, tmp_path)
    names = store.rows("select artist, title from marts.songs")
    store.load("ids.csv", [label(title, artist, track_id=f"#{title}") for artist, title in names])
    store.build()
    [(playlist,)] = store.rows("select min(playlist) from marts.playlist_tracks")
    rows = list(csv.DictReader(io.StringIO(cli("recommend", playlist, "--csv").stdout)))
    assert rows and all(row["external_id"] == f"#{row['title']}" for row in rows)


@pytest.mark.parametrize(
    "rows",
    [
        [{"artist": "Ada", "Naam": title, "genre": "pop"} for title in ("Boat", "Kite")],
        [{"artist": "Ada", "Naam": "Boat", "Tekst": ONE}],
        [{"id": 1, "artist": "Ada", "Naam": "Boat", "lyrics": "Rain"}],
    ],
)
def test_songs_under_an_unknown_heading_are_no_table_of_artists(store, rows):
    assert "no title column" in store.command("import", store.write("a.csv", rows), succeeds=False)


def test_no_table_holds_a_listeners_address(store):
    addresses = ["203.0.113.7", "2001:db8::8a2e:370:7334"]
    rows = [
        {**row, "ip_addr": address, "seen": f"at 12:30:45 from {address}"}
        for row, address in zip(
            [*songs("Boat Kite"), label(""), label("")], addresses * 2, strict=True
        )
    ]
    store.load("history.csv", rows)
    stored = str(
        store.rows(
            "select records::text from raw.records union all select text from raw.rejections"
        )
    )
    assert stored.count("at 12:30:45 from [IP address]") == 4
    assert not any(address in stored for address in addresses)


@pytest.mark.parametrize("title", ["Intro", "Home"])
def test_an_id_never_passes_to_a_namesake(store, title):
    store.load("two.csv", [song(title, lyrics=OTHER, album="Two", year=2015)])
    [noted] = store.stated("song_id")[title]
    store.load("one.csv", [song(title, lyrics=ONE, album="One", year=1980)])
    store.load("moods.csv", [{"song_id": noted, "mood": "calm"}])
    assert noted not in store.stated("song_id")[title]
    assert store.rows(
        "select max(album) from lyrics.statements group by song_id having count(extra) > 0"
    ) == [("Two",)]


@pytest.mark.parametrize(
    "columns",
    [{"spotify_id": SPOTIFY_ID}, {"bio": "Born by the sea.\nSings."}, {"rank": 1, "age": 30}],
)
def test_tables_of_artists_as_people_keep_them(store, columns):
    store.load("songs.csv", songs("Boat"))
    store.load(
        "artists.csv", [{"artist": name, "gender": "f", **columns} for name in ("Ada Vale", "Bo")]
    )
    assert "1 row joined no song of another file, such as 'Bo'" in store.said
    store.choose()
    assert store.rows(
        "select count(*) from lyrics.group_records join lyrics.songs using (artist_id)"
    ) == [(1,)]
