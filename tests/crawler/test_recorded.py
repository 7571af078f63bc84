"""Real responses, recorded by other projects, give the results that their index lists."""

import csv
import json
import re

import pytest

from crawler.answer import Page, SourceStopped, WantedSong
from crawler.sources import all_sources
from crawler.spiders.genius import matching_hits
from crawler.spiders.lastfm import read_tags
from crawler.spiders.musicbrainz import earliest_recording, leading_genres
from lyricsdb.database import Database
from tests.crawler.loopback import MISS, Reply, add_songs, latest_answers, serve
from tests.shared_data import shared
from versebase.actions.crawling import crawl

OUTCOMES = {
    "lyrics": "found",
    "instrumental": "instrumental",
    "placeholder": "no_text",
    "no_lyrics": "no_text",
}


def recorded(name):
    return Page("http://localhost/", shared(f"recorded/{name}").read_text())


@pytest.mark.parametrize(("source", "count"), [("genius", 12), ("songlyrics", 3), ("lrclib", 1)])
def test_lyric_pages(source, count):
    with shared("recorded/index.tsv").open() as index:
        rows = list(csv.DictReader(index, delimiter="\t", quoting=csv.QUOTE_NONE))
    rows = [row for row in rows if row["source"] == source and row["expected_outcome"] in OUTCOMES]
    assert len(rows) == count
    for row in rows:
        answer = all_sources()[source].read(
            WantedSong(row["artist"], row["title"]), recorded(row["file"])
        )
        assert answer.outcome == OUTCOMES[row["expected_outcome"]], row["file"]
        if answer.outcome == "found":
            lines = [line for line in answer.facts["lyrics"].splitlines() if line.strip()]
            sung = [" ".join(line.split()) for line in lines if not re.fullmatch(r"\[.*\]", line)]
            assert (len(lines), len(sung), sung[0], sung[-1]) == (
                int(row["lines_nonblank"]),
                int(row["lines_without_headers"]),
                row["first_line"],
                row["last_line"],
            ), row["file"]


@pytest.mark.parametrize("name", ["search_fields_2025", "search_q_2025"])
def test_lrclib_searches(name):
    search, lrclib = recorded(f"lrclib/{name}.json"), all_sources()["lrclib"]
    assert lrclib.read(WantedSong("Ada Vale", "I Want to Live"), search).outcome == "not_found"
    answer = lrclib.read(
        WantedSong("Borislav Slavov", "I Want to Live", duration_ms=233_000), search
    )
    assert answer.facts["lyrics"] in {
        track["plainLyrics"]
        for track in json.loads(search.text)
        if track["artistName"] == "Borislav Slavov" and track["duration"] == 233
    }


@pytest.mark.parametrize(
    ("artist", "title", "outcome"),
    [
        ("Rhett Miller", "I Want to Live", "found"),
        ("Travis", "All I Want to Do Is Rock [Live]", "no_text"),
        ("All Smiles", "The Ones I Want to Live", "no_text"),
        ("Alanis Morissette", "Ground - I Want to Live", "instrumental"),
    ],
)
def test_lrclib_search_with_rows_that_have_no_text(artist, title, outcome):
    search = recorded("lrclib/search_q_2023.json")
    assert all_sources()["lrclib"].read(WantedSong(artist, title), search).outcome == outcome


def test_genius_search():
    search = recorded("genius/api_search_linked_2025.json")
    hits = matching_hits(WantedSong("Jim Yosef & Anna Yvette", "Linked"), search)
    assert [hit["id"] for hit in hits] == [3374613]


def test_musicbrainz():
    def entity(name):
        return json.loads(recorded(f"musicbrainz/{name}_2025.json").text)

    recordings = entity("recording_search")["recordings"]
    earliest = earliest_recording(WantedSong("Calexico", "Alone Again Or"), recordings)
    assert earliest["first-release-date"] == "2003-06-30"
    assert len(leading_genres(entity("recording_lookup"))) == 8
    assert leading_genres(entity("release_group_lookup")) == ["folk rock", "blues rock"]


def test_lastfm():
    song = WantedSong("Radiohead", "Paranoid Android")
    answer = read_tags(song, recorded("lastfm/track_get_top_tags.xml"))
    assert answer.facts["genres"] == ("alternative", "alternative rock")
    with pytest.raises(SourceStopped, match="refused the key"):
        read_tags(song, recorded("lastfm/error.xml"))


def test_a_crawl_of_the_recorded_services(db, monkeypatch):
    def body(name):
        return shared(f"recorded/{name}").read_bytes()

    misses = {
        year: Reply(body(f"lrclib/get_not_found_{year}.json"), 404) for year in ("2023", "2025")
    }
    files = {
        "/search": body("genius/api_search_linked_2025.json"),
        "/Jim-yosef-and-anna-yvette-linked-lyrics": body("genius/page_linked_2025.html"),
        "/ws/2/recording": body("musicbrainz/recording_search_2025.json"),
        "/hot-100-current.csv": body("billboard/hot100_2026-08-22.csv"),
        "/api/search": [],
    }

    def replay(request):
        return misses.get(request.query.get("artist_name")) if request.path == "/api/get" else None

    monkeypatch.setenv("VERSEBASE_GENIUS_TOKEN", "token")
    songs = [("Jim Yosef", "Linked"), ("Calexico", "Alone Again Or")]
    add_songs(db, songs + [(year, "Nothing") for year in misses])
    with serve(lambda request: replay(request) or files.get(request.path, MISS)) as server:
        crawl(
            Database.named(),
            base_urls=dict.fromkeys(["lrclib", "genius", "musicbrainz", "hot100"], server.url),
        )
    answers = latest_answers(db)
    assert {answers["lrclib", year, "Nothing"]["outcome"] for year in misses} == {"not_found"}
    assert answers["genius", *songs[0]]["outcome"] == "found"
    assert answers["musicbrainz", *songs[1]]["release_year"] == 2003
    ranks = db.execute("select chart_rank from raw.records where chart = 'hot-100' order by 1")
    assert [rank for (rank,) in ranks] == list(range(1, 101))
