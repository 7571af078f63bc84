"""Refusals, overload and odd responses: one crawl, in which each site misbehaves in its own way."""

import gzip
import socket
import time
from email.utils import formatdate
from itertools import pairwise
from types import SimpleNamespace

import pytest

from crawler.client import own_origins, retry_after_seconds
from tests.crawler.loopback import (
    MISS,
    VERSE,
    Reply,
    add_songs,
    latest_answers,
    letras_page,
    mirrors,
    serve,
    serve_all,
    track,
)

TITLES = [f"Song {letter}" for letter in "ABCDEFGHIJKL"]
SITE = """
[{name}]
url = "http://127.0.0.1:1/{{artist}}/{{title}}"
lyrics = "div"
page_title = "{{title}} - {{artist}} - LETRAS"
"""


def site(reply, robots=MISS):
    return lambda request: robots if request.path == "/robots.txt" else reply


def first_song_only(reply):
    return lambda request: reply if request.path.endswith("song-a") else MISS


def overloaded_lrclib():
    troubles = [Reply("", 429, {"Retry-After": 1}), Reply("", 503), "slow"]

    def respond(request):
        trouble = troubles.pop(0) if troubles else None
        if trouble == "slow":
            time.sleep(2.5)
            return MISS
        return trouble or track("Ada Vale", request.query["track_name"])

    return respond


def genius_on_a_server(request):
    if request.path != "/search":
        return MISS if request.path == "/robots.txt" else Reply("", 403)
    title = request.query["q"].removeprefix("Ada Vale ")
    hit = {"title": title, "artist_names": "Ada Vale", "url": "/song"}
    return {"response": {"hits": [{"result": hit}]}}


@pytest.fixture(scope="module")
def crawled(new_database, cli, tmp_path_factory):
    with serve(lambda _: letras_page("Ada Vale", "Song A")) as elsewhere, socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        bomb = gzip.compress(b" " * 20 * 2**20, 1)
        own_sites = {
            "challenge": site(Reply("", 403, {"cf-mitigated": "challenge"})),
            "interstitial": site("<title>Just a moment...</title>"),
            "tomorrow": site(Reply("", 429, {"Retry-After": 86400})),
            "redesigned": site("<title>New look</title>"),
            "no-robots": site(MISS, robots=Reply("", 503)),
            "keep-out": site(MISS, robots="User-agent: versebase\nDisallow: /"),
            "unhurried": site(MISS, robots="User-agent: *\nCrawl-delay: 0.1"),
            "away": first_song_only(Reply("", 302, {"Location": elsewhere.url})),
            "circle": first_song_only(Reply("", 302, {"Location": "song-a"})),
            "huge": first_song_only(b" " * 6 * 2**20),
            "bomb": first_song_only(Reply(bomb, 200, {"Content-Encoding": "gzip"})),
            "down": first_song_only(Reply("", 500)),
        }
        sites = tmp_path_factory.mktemp("sites") / "sites.toml"
        sites.write_text("".join(SITE.format(name=name) for name in own_sites))
        sources = {"lrclib": overloaded_lrclib(), "genius": genius_on_a_server, **own_sites}
        offline = f"--base-url=musicbrainz=http://127.0.0.1:{closed.getsockname()[1]}"
        with (
            new_database() as db,
            serve_all(sources) as servers,
            pytest.MonkeyPatch.context() as patch,
        ):
            patch.setenv("VERSEBASE_GENIUS_TOKEN", "token")
            add_songs(db, [("Ada Vale", title) for title in TITLES])
            options = ["--sites", sites, "--timeout", 2, offline, *mirrors(servers)]
            result = cli("crawl", *options, check=False)
            answers = {name: [] for name in (*sources, "musicbrainz")}
            for (source, _, _), answer in latest_answers(db).items():
                answers[source].append(answer)
    return SimpleNamespace(servers=servers, elsewhere=elsewhere, result=result, answers=answers)


def test_overload_is_waited_out(crawled):
    assert [answer["lyrics"] for answer in crawled.answers["lrclib"]] == [VERSE] * len(TITLES)
    refused, retried = crawled.servers["lrclib"].seen[:2]
    assert retried.time - refused.time >= 1


def test_crawl_delay_is_obeyed(crawled):
    times = [request.time for request in crawled.servers["unhurried"].seen]
    assert len(times) == len(TITLES) + 1
    assert min(later - earlier for earlier, later in pairwise(times)) >= 0.1


@pytest.mark.parametrize(
    ("source", "outcomes", "reason"),
    [
        ("genius", ["blocked"] * 3, "it blocked 3 lookups in a row (HTTP 403)"),
        ("challenge", ["blocked"], "it blocked us with a challenge"),
        ("interstitial", ["blocked"], "it blocked us with a challenge"),
        ("tomorrow", [], "it asks for a pause of 1440 minutes"),
        ("redesigned", ["layout_changed"] * 10, "10 lookups in a row failed"),
        ("no-robots", [], "its robots.txt cannot be read"),
        ("musicbrainz", [], "cannot reach 127.0.0.1"),
    ],
)
def test_a_source_is_stopped_and_nothing_is_marked_missing(crawled, source, outcomes, reason):
    assert [answer["outcome"] for answer in crawled.answers[source]] == outcomes
    assert f"Stopped asking {source}: {reason}" in crawled.result.stderr
    assert crawled.result.returncode == 1


@pytest.mark.parametrize(("source", "count"), [("challenge", 2), ("tomorrow", 2), ("keep-out", 1)])
def test_a_refusal_is_not_tried_again(crawled, source, count):
    assert len(crawled.servers[source].seen) == count


@pytest.mark.parametrize(
    ("source", "detail"),
    [
        ("away", "redirect to another site"),
        ("circle", "too many redirects"),
        ("huge", "the response is too large"),
        ("bomb", "the response is too large"),
        ("down", "HTTP 500"),
    ],
)
def test_a_bad_response_fails_alone(crawled, source, detail):
    first, *others = crawled.answers[source]
    assert first["outcome"] == "error"
    assert first["detail"].startswith(detail)
    assert [answer["outcome"] for answer in others] == ["not_found"] * (len(TITLES) - 1)
    assert not crawled.elsewhere.seen


def test_retry_after_may_be_a_date():
    assert 50 < retry_after_seconds(formatdate(time.time() + 60, usegmt=True)) <= 60
    assert retry_after_seconds("soon") == 0


def test_a_secure_site_may_not_redirect_to_plain_http():
    assert own_origins(["https://www.a.test/x"]) == {"https://a.test", "https://www.a.test"}
