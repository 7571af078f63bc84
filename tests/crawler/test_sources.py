"""Every source on invented responses, in one crawl of servers on loopback."""

import gzip
import re
from types import SimpleNamespace
from urllib.parse import unquote

import pytest

from etl.clean.refresh import refresh_lyrics
from lyricsdb.process.executor import Workers
from tests.crawler.loopback import (
    MISS,
    VERSE,
    VERSE_HTML,
    Reply,
    add_songs,
    latest_answers,
    letras_page,
    mirrors,
    page,
    serve_all,
    track,
)
from versebase.demo import demo_songs

ADA = "Ada Vale"
TOKEN = "s3cret-t0ken"
SPOTIFY_IDS = {"Paper Boat": "a" * 22, "Tin Roof": "b" * 22, "Honey": "c" * 22}
CAFE = 'It’s a "café" by the sea'
SONGS = [
    *((ADA, title, {"external_id": f"spotify:track:{id_}"}) for title, id_ in SPOTIFY_IDS.items()),
    (ADA, "Long Cut", {"duration_ms": 300_000}),
    *(
        (ADA, title)
        for title in (
            "Karaoke", "Overture", "Unwritten", "Time", "Moved", "Cafe", "紙の舟", "Ain't Home",
            "Paper Boat (Club Refix)", "Kite - 2010 Remaster", "Lamp (with Bo Finch)",
            "Stay (With Me)", "Private", "A+B / C?", "Robert'); drop table songs;--",
        )
    ),
    ("Ada Vale feat. Bo Finch", "Guest"),
    ("Ada Vale/Bo Finch", "Slash"),
    ("AC/XY", "Volt"),
    ("Lanterns, The", "L'été d'Inès"),
]  # fmt: skip

TRACKS = [
    *(track(ADA, title) for title in ("Paper Boat", "Kite", "Lamp", "Guest", "Slash", "A+B / C?")),
    track(ADA, "Robert'); drop table songs;--", "Rain\0 on tin"),
    track(ADA, "Stay", "Another song"),
    track(ADA, "Stay (With Me)"),
    track("AC/XY", "Volt"),
    track("AC", "Volt", "Another song"),
    track("Li Wen", "Honey"),
    track(
        ADA, "Karaoke", None, syncedLyrics="[ar:Ada]\n[00:01.00] Rain on\n[00:02.50]\n[00:03]tin"
    ),
    track(ADA, "Overture", None, instrumental=True),
    track(ADA, "Unwritten", None),
    track(ADA, "Long Cut", "Short", duration=1.0),
    track(ADA, "Long Cut", duration=305),
]


def lrclib(request):
    asked = request.query["artist_name"], request.query["track_name"]
    if asked[1] == "Private":
        return MISS
    if request.path == "/api/search":
        return [t for t in TRACKS if t["trackName"] == asked[1]]
    if asked[1] == "Time":
        return track(ADA, "Wasting My Time")
    if asked[1] == "Moved":
        return "<html>We have a new API</html>"
    hits = [t for t in TRACKS if (t["artistName"], t["trackName"]) == asked]
    return hits[0] if hits and "duration" not in request.query else MISS


def hit(artist, title, path, state="complete"):
    result = {"title": title, "artist_names": artist, "lyrics_state": state}
    return {"result": {**result, "url": f"http://127.0.0.1:1{path}"}}


def container(content):
    return f'<div data-lyrics-container="true">{content}</div>'


GENIUS_HITS = {
    "Paper Boat": [
        hit("Genius Deutsche Übersetzungen", "Paper Boat", "/german"),
        hit(ADA, "Paper Boat", "/boat"),
    ],
    "Paper Boat (Club Refix)": [hit(ADA, "Paper Boat (Club Refix)", "/tracks")],
    "Kite - 2010 Remaster": [hit("Prof. Lee", "A History of the Kite - 2010", "/book")],
    "Kite": [hit(ADA, "Kite", "/kite")],
    "Honey": [hit("Li Wen", "Honey", "/german")],
    "Overture": [hit(ADA, "Overture", "/overture")],
    "Unwritten": [hit(ADA, "Unwritten", "/german", "unreleased")],
    "Moved": [hit(ADA, "Moved", "/moved")],
    "Time": [hit(ADA, "Time", "/boat")],
}
GENIUS_PAGES = {
    "/boat": (
        "Paper Boat",
        container('<div data-exclude-from-selection="true">3 Contributors</div>Rain <a>on</a> tin')
        + container("")
        + container("<i>Wind</i> in wires<br><br>Down the drain it goes"),
    ),
    "/kite": ("Kite", container(VERSE_HTML)),
    "/tracks": ("Paper Boat (Club Refix)", container('1. "Paper Boat"<br>2. "Tin Roof"')),
    "/overture": (
        "Overture",
        '<div class="LyricsPlaceholder__Message-x1">This song is an instrumental</div>',
    ),
    "/moved": ("Moved", f"<main>{VERSE_HTML}</main>"),
}


def genius(request):
    if request.path == "/search":
        return {"response": {"hits": GENIUS_HITS.get(request.query["q"][len(ADA) + 1 :], [])}}
    if request.path not in GENIUS_PAGES:
        return MISS
    title, body = GENIUS_PAGES[request.path]
    return page(f"{ADA} – {title} Lyrics | Genius Lyrics", body)


def songlyrics_page(title, body):
    return page(f"ADA VALE - {title} LYRICS", f'<p id="songLyricsDiv">{body}</p>')


PAGES = {
    "letras": {
        "/robots.txt": "User-agent: *\nDisallow: /ada-vale/private/",
        "/ada-vale/private/": letras_page(ADA, "Private"),
        "/ada-vale/paper-boat/": Reply("", 301, {"Location": "/ada-vale/275/"}),
        "/ada-vale/275/": letras_page(
            ADA,
            "Paper Boat (feat. Bo Finch)",
            "<p>Rain on tin<script>var slot=1</script><br/>Wind in wires</p>"
            "<!-- advert --><p>Down the drain it goes</p>",
        ),
        "/ada-vale/time/": Reply("", 302, {"Location": "/ada-vale/9/"}),
        "/ada-vale/9/": letras_page(ADA, "Wasting My Time"),
        "/ada-vale/honey/": Reply("", 302, {"Location": "/"}),
        "/": page("Letras de músicas", "Welcome"),
        "/ada-vale/overture/": letras_page(ADA, "Overture", demo_songs()[0].lyrics),
        "/ada-vale/unwritten/": letras_page(ADA, "Unwritten", "Esta música não possui letra"),
        "/ada-vale/cafe/": letras_page(ADA, "Cafe", CAFE),
        "/ada-vale/moved/": page("Moved - Ada Vale - LETRAS.MUS.BR", VERSE_HTML),
        "/the-lanterns/lete-dines/": letras_page("The Lanterns", "L'été d'Inès"),
    },
    "songlyrics": {
        "/ada-vale/paper-boat-lyrics/": songlyrics_page("PAPER BOAT", VERSE_HTML),
        "/ada-vale/overture-lyrics/": songlyrics_page("OVERTURE", "[Instrumental]<br />"),
        "/ada-vale/ain-t-home-lyrics/": songlyrics_page(
            "AIN’T HOME FT BO", "We do not have the lyrics for Ain’t Home ft Bo yet."
        ),
    },
    "elyrics": {
        "/read/t/the-lanterns-lyrics/l_ete-d_ines-lyrics.html": Reply(
            page("L'été d'Inès Lyrics - The Lanterns", '<div id="inlyr">Été<div>Ad</div></div>')
            .encode("latin-1"),
            headers={"Content-Type": "text/html; charset=ISO-8859-1"},
        ),
        "/read/a/ada-vale-lyrics/honey-lyrics.html": page("eLyrics", "Page not Found"),
    },
    "lyricsmode": {
        "/lyrics/l/lanterns/lete_dines.html": page(
            "The Lanterns - L'été d'Inès lyrics | LyricsMode.com",
            f'<div id="lyrics_text">{VERSE_HTML}</div>',
        ),
    },
    "mine": {
        "/song/ada+vale/paper+boat": page("Songs", f"<h1>Paper Boat by Ada Vale</h1><pre>{VERSE}"),
    },
}  # fmt: skip
OWN_SITE = """
[mine]
url = "http://127.0.0.1:1/song/{artist}/{title}"
slug = { separator = "+" }
lyrics = "pre"
names_in = "h1"
page_title = "{title} by {artist}"
"""


def lyrics_ovh(request):
    texts = {"Paper Boat": VERSE, "A+B / C?": VERSE, "Honey": ""}
    _, _, _artist, title = map(unquote, request.path.split("/"))
    return {"lyrics": texts[title]} if title in texts else MISS


def recording(id_, title, date, artist=ADA):
    def release(group, date, *kinds):
        return {"date": date, "release-group": {"id": group, "secondary-types": kinds}}

    return {
        "id": id_,
        "title": title,
        "first-release-date": date,
        "artist-credit": [{"name": artist, "artist": {"id": "ada"}}],
        "releases": [release("hits", "1900", "Compilation"), release(f"{id_}-album", date)],
    }


def musicbrainz(request):
    if query := request.query.get("query"):
        recordings = [
            recording("late", "Paper Boat", "2011-11-22"),
            recording("boat", "Paper Boat", "1994-03"),
            recording("cover", "Paper Boat", "1970", "Li Wen"),
            recording("roof", "Tin Roof", "2001"),
            recording("kite", "Kite", ""),
        ]
        return {"recordings": [r for r in recordings if f'recording:"{r["title"]}"' in query]}
    votes = {
        "/ws/2/recording/boat": {"folk": 5, "polka": 1},
        "/ws/2/recording/roof": dict.fromkeys(["pop", "dub", "ska", "emo"], 1),
        "/ws/2/release-group/hits": {"disco": 9},
        "/ws/2/release-group/roof-album": {"blues": 4, "soul": 6},
        "/ws/2/artist/ada": {"americana": 2},
    }.get(request.path, {})
    return {"genres": [{"name": name, "count": count} for name, count in votes.items()]}


def lastfm(request):
    if request.query["track"] == "Moved":
        return Reply(f"No such key: {TOKEN}", 400)
    if request.query["track"] not in ("Paper Boat", "Time"):
        return Reply('<lfm status="failed"><error code="6">Track not found</error></lfm>', 400)
    weights = {"indie rock": 100, "seen live": 90, "songs that rock my world": 50, "polka rock": 1}
    tags = "".join(f"<tag><name>{n}</name><count>{w}</count></tag>" for n, w in weights.items())
    return f'<lfm status="ok"><toptags artist="{ADA}" track="Paper Boat">{tags}</toptags></lfm>'


def reccobeats(_request):
    values = {"Tin Roof": {"energy": 0.25, "valence": 7}, "Paper Boat": {"energy": 0.75}}
    return {"content": [{"href": f"/track/{SPOTIFY_IDS[t]}", **v} for t, v in values.items()]}


@pytest.fixture(scope="module")
def crawled(new_database, cli, tmp_path_factory):
    sites = tmp_path_factory.mktemp("sites") / "sites.toml"
    sites.write_text(OWN_SITE, "utf-8-sig")
    sources = {
        "lrclib": lrclib,
        "genius": genius,
        "lyrics.ovh": lyrics_ovh,
        "musicbrainz": musicbrainz,
        "lastfm": lastfm,
        "reccobeats": reccobeats,
        **{name: lambda request, name=name: PAGES[name].get(request.path, MISS) for name in PAGES},
    }
    with new_database() as db, serve_all(sources) as servers, pytest.MonkeyPatch.context() as patch:
        for name in ("VERSEBASE_GENIUS_TOKEN", "VERSEBASE_LASTFM_KEY", "VERSEBASE_DEBUG"):
            patch.setenv(name, TOKEN)
        add_songs(db, SONGS)
        result = cli("crawl", "--sites", sites, *mirrors(servers))
        answers = {(source, title): a for (source, _, title), a in latest_answers(db).items()}
        yield SimpleNamespace(db=db, servers=servers, result=result, answers=answers)


@pytest.mark.parametrize(
    ("source", "title", "text"),
    [
        *((source, "Paper Boat", VERSE) for source in ("lrclib", "genius", "letras", "mine")),
        ("songlyrics", "Paper Boat", VERSE),
        ("lrclib", "Karaoke", "Rain on\n\ntin"),
        ("lrclib", "Long Cut", VERSE),
        ("lrclib", "Kite - 2010 Remaster", VERSE),
        ("lrclib", "Lamp (with Bo Finch)", VERSE),
        ("lrclib", "Stay (With Me)", VERSE),
        ("lrclib", "Guest", VERSE),
        ("lrclib", "Slash", VERSE),
        ("lrclib", "Volt", VERSE),
        ("lrclib", "A+B / C?", VERSE),
        ("lrclib", "Robert'); drop table songs;--", "Rain on tin"),
        ("genius", "Kite - 2010 Remaster", VERSE),
        ("lyrics.ovh", "A+B / C?", VERSE),
        ("letras", "Cafe", CAFE),
        ("letras", "L'été d'Inès", VERSE),
        ("elyrics", "L'été d'Inès", "Été"),
        ("lyricsmode", "L'été d'Inès", VERSE),
    ],
)
def test_lyrics_found(crawled, source, title, text):
    answer = crawled.answers[source, title]
    assert (answer["outcome"], answer.get("lyrics")) == ("found", text)


@pytest.mark.parametrize(
    ("source", "title", "outcome"),
    [
        ("lrclib", "Overture", "instrumental"),
        ("lrclib", "Unwritten", "no_text"),
        ("lrclib", "Honey", "not_found"),
        ("lrclib", "Time", "wrong_song"),
        ("lrclib", "Moved", "layout_changed"),
        ("lrclib", "Private", "layout_changed"),
        ("genius", "Overture", "instrumental"),
        ("genius", "Unwritten", "no_text"),
        ("genius", "Honey", "not_found"),
        ("genius", "Time", "wrong_song"),
        ("genius", "Paper Boat (Club Refix)", "wrong_song"),
        ("genius", "Moved", "layout_changed"),
        ("letras", "Unwritten", "no_text"),
        ("letras", "Honey", "not_found"),
        ("letras", "紙の舟", "not_found"),
        ("letras", "Time", "wrong_song"),
        ("letras", "Moved", "layout_changed"),
        ("letras", "Private", "blocked"),
        ("songlyrics", "Overture", "instrumental"),
        ("songlyrics", "Ain't Home", "no_text"),
        ("elyrics", "Honey", "not_found"),
        ("lyrics.ovh", "Honey", "error"),
        ("lyrics.ovh", "Time", "not_found"),
        ("musicbrainz", "Honey", "not_found"),
        ("lastfm", "Honey", "not_found"),
        ("lastfm", "Time", "wrong_song"),
        ("lastfm", "Moved", "error"),
        ("reccobeats", "Honey", "not_found"),
    ],
)
def test_other_outcomes_store_no_text(crawled, source, title, outcome):
    answer = crawled.answers[source, title]
    assert (answer["outcome"], answer.get("lyrics")) == (outcome, None)
    assert bool(answer.get("is_instrumental")) == (outcome == "instrumental")


@pytest.mark.parametrize(
    ("source", "title", "expected"),
    [
        ("musicbrainz", "Paper Boat", (1994, ["folk"], "song")),
        ("musicbrainz", "Tin Roof", (2001, ["soul", "blues"], "album")),
        ("musicbrainz", "Kite - 2010 Remaster", (None, ["americana"], "artist")),
        ("lastfm", "Paper Boat", (None, ["indie rock"], "song")),
    ],
)
def test_years_and_genres(crawled, source, title, expected):
    answer = crawled.answers[source, title]
    assert (answer["release_year"], answer["genres"], answer["genre_level"]) == expected


def test_acoustic_values_are_matched_by_id_in_one_request(crawled):
    values = {t: a for (source, t), a in crawled.answers.items() if source == "reccobeats"}
    assert values.keys() == SPOTIFY_IDS.keys()
    assert (values["Paper Boat"]["energy"], values["Tin Roof"]["energy"]) == (0.75, 0.25)
    assert values["Tin Roof"]["valence"] is None
    assert len(crawled.servers["reccobeats"].seen) == 1


def test_answers_join_the_songs_that_were_asked_for(crawled):
    assert crawled.db.execute("select count(*) from lyrics.songs").fetchone() == (len(SONGS),)


def test_words_against_an_instrumental_are_a_conflict(crawled):
    refresh_lyrics(crawled.db, Workers(1))
    query = "select status from lyrics.choices join lyrics.songs using (song_id) where title = %s"
    assert crawled.db.execute(query, ["Overture"]).fetchone() == ("conflict",)


def test_robots_txt_is_read_once_by_sites_and_not_by_apis(crawled):
    for name, server in crawled.servers.items():
        paths = [request.path for request in server.seen]
        assert paths.count("/robots.txt") == (name in PAGES or name == "genius"), name
        assert "/ada-vale/private/" not in paths
        assert not any("//" in path for path in paths)


def test_one_user_agent_and_a_stance_for_each_opt_in(crawled):
    [agent] = {r.headers["User-Agent"] for s in crawled.servers.values() for r in s.seen}
    assert re.fullmatch(r"versebase/[\d.]+ \(.+\)", agent)
    assert "genius: Its terms forbid scraping" in crawled.result.stderr


def test_tokens_go_only_to_their_apis(crawled):
    for request in crawled.servers["genius"].seen:
        expected = f"Bearer {TOKEN}" if request.path == "/search" else None
        assert request.headers.get("Authorization") == expected
    assert {request.query["api_key"] for request in crawled.servers["lastfm"].seen} == {TOKEN}
    assert "api_key=***" in crawled.result.stderr
    assert TOKEN not in crawled.result.stderr + crawled.result.stdout
    for row, response in crawled.db.execute("select answers::text, response from raw.answers"):
        assert TOKEN not in row + gzip.decompress(response or b"").decode()
