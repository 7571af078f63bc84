"""Choosing and describing sources, checking them, and the Hot 100 archive."""

import json
import re

import pytest

from crawler.answer import Page, WantedSong
from crawler.names import is_same_song, spellings
from crawler.sources import all_sources, choose_sources
from crawler.spiders.lrclib import LrclibSpider
from etl.clean.cleaner import clean
from lyricsdb.database import Database
from lyricsdb.errors import UserError
from tests.crawler.loopback import MISS, mirrors, serve, serve_all, track
from versebase.actions.crawling import crawl

LOCAL = "http://127.0.0.1:1"
SITE = {"url": f"{LOCAL}/{{artist}}/{{title}}", "lyrics": "pre", "page_title": "{artist}: {title}"}


def chosen(*arguments):
    return [source.name for source in choose_sources(*arguments)]


def test_a_mirror_turns_the_other_sources_off():
    assert chosen([], {}) == ["lrclib", "musicbrainz"]
    assert chosen([], {"letras": LOCAL}) == ["letras"]


@pytest.mark.parametrize(
    ("names", "base_urls", "message"),
    [
        (["lrclb"], {}, "no source 'lrclb'"),
        (["musicbrainz"], {"lrclib": LOCAL}, "musicbrainz has none"),
        ([], {"lrclib": "localhost:80"}, "A base URL is"),
        ([], {"lrclib": "http://me:secret@localhost"}, "with no password"),
    ],
)
def test_bad_choices(names, base_urls, message):
    with pytest.raises(UserError, match=message):
        chosen(names, base_urls)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"url": f"{LOCAL}/{{song}}"}, "mine.url: must hold {artist} and {title}"),
        ({"url": "file:///{artist}/{title}"}, "mine.url: must start with http"),
        ({"lyrics": "div["}, "mine.lyrics: not a CSS selector"),
        ({"page_title": "{title}"}, "mine.page_title.0: must hold"),
        ({"selector": "p"}, "mine.selector: Extra inputs"),
        ({"lyrics": "it's"}, "is not a TOML file"),
    ],
)
def test_a_bad_site_names_its_setting(tmp_path, change, message):
    path = tmp_path / "sites.toml"
    path.write_text("[mine]\n" + "".join(f"{k} = '{v}'\n" for k, v in (SITE | change).items()))
    with pytest.raises(UserError, match=re.escape(message)):
        all_sources(path)


def test_the_manuals_site_is_valid(tmp_path, request):
    manual = (request.config.rootpath / "docs/crawling.md").read_text()
    (tmp_path / "sites.toml").write_text(re.search(r"```toml\n(.*?)```", manual, re.DOTALL)[1])
    site = all_sources(tmp_path / "sites.toml")["hymnal"].site
    assert site.path("The Lanterns", "Salt & Rope") == "/l/lanterns/salt_and_rope.html"


@pytest.mark.parametrize(
    ("asked", "hit", "expected"),
    [
        ("Ada Vale", "ADA VALE & Bo Finch", True),
        ("Ada, Bo", "Bo & Ada", True),
        ("Ada", "Ada and the Lanterns", True),
        ("Lanterns, The", "The Lanterns", True),
        ("Ada Vale", "Ada Vale Tribute Band", False),
        ("AC/XY", "AC/ZZ", False),
        ("Fire", "Salt, Rope & Fire", False),
        ("李文", "王文", False),
    ],
)
def test_artists_that_match(asked, hit, expected):
    assert is_same_song(WantedSong(asked, "Boat"), hit, "Boat") is expected


def test_whole_names_are_tried_first():
    assert spellings(WantedSong("Ada/Bo", "Boat - 2010 Remaster")) == [
        ("Ada/Bo", "Boat - 2010 Remaster"),
        ("Ada/Bo", "Boat"),
        ("Ada", "Boat"),
    ]


def test_a_missing_token_is_named_before_any_request(db):
    with serve(lambda _: MISS) as server, pytest.raises(UserError, match="VERSEBASE_GENIUS_TOKEN"):
        crawl(Database.named(), base_urls={"lrclib": server.url, "genius": server.url})
    assert not server.seen


def test_check_needs_no_database(cli, monkeypatch):
    monkeypatch.setenv("VERSEBASE_DATABASE_URL", "postgresql://127.0.0.1:1/none")
    sources = {"lrclib": lambda _: track("The Beatles", "Lady Madonna"), "letras": lambda _: MISS}
    with serve_all(sources) as servers:
        result = cli("crawl", "--check", *mirrors(servers), check=False)
    assert re.search(r"lrclib\W+found.*\n.*letras\W+not_found", result.stdout)
    assert result.returncode == 1


def test_the_hot_100_archive_is_imported(db):
    archive = (
        "chart_week,current_week,title,performer,last_week,peak_pos,wks_on_chart\n"
        '1999-01-02,1,"Boat, Café",Ada Vale Featuring Bo Finch,-,1,1\n'
        "1999-01-09,2,Kite,Li Wen,3,2,5\n"
    )
    with serve(lambda request: archive if request.path.endswith(".csv") else MISS) as server:
        crawl(Database.named(), base_urls={"hot100": server.url})
    query = "select title, chart, chart_year, chart_rank from raw.records order by chart_rank"
    assert db.execute(query).fetchall() == [
        ("Boat, Café", "hot-100", 1999, 1),
        ("Kite", "hot-100", 1999, 2),
    ]


def test_a_synced_line_with_several_stamps_is_sung_at_each():
    synced = "[00:01.00][00:09.00]Rain on tin\n[00:05.00]Wind in wires"
    page = Page(LOCAL, json.dumps(track("Ada Vale", "Kite", None, syncedLyrics=synced)))
    lyrics = LrclibSpider.read(WantedSong("Ada Vale", "Kite"), page).facts["lyrics"]
    assert clean(lyrics).text == "Rain on tin\nWind in wires\nRain on tin"
