"""What a second crawl does: after a whole one, a killed one, or beside another."""

import os
import signal
import subprocess
import sys
import threading

import psutil

from benchmarks.crawling import compare
from lyricsdb.connection import scalar
from lyricsdb.database import Database
from tests.crawler.loopback import (
    MISS,
    VERSE,
    add_songs,
    latest_answers,
    letras_page,
    serve,
    track,
)
from versebase.actions.crawling import crawl, reparse_responses


def start(*arguments, **options):
    return subprocess.Popen([sys.executable, "-m", *arguments], text=True, **options)


def test_faults_and_kills_leave_the_rows_of_a_clean_crawl(new_database):
    with new_database() as clean, new_database() as disturbed:
        expected, rows, faults, stored_at_kills = compare(
            clean, disturbed, song_count=60, kill_count=1, fault_rate=0.04
        )
    assert rows == expected
    assert len(rows) > 60 * 3
    assert len(faults) == 3
    assert stored_at_kills[0] < 60 * 3


def test_only_unanswered_songs_are_asked_again(db):
    known = {"Boat": "Boat", "Time": "Wasting My Time"}

    def lrclib(request):
        title = known.get(request.query["track_name"])
        if request.path == "/api/search":
            return []
        return track("Ada Vale", title) if title else MISS

    def asked(**options):
        server.seen.clear()
        crawl(Database.named(), base_urls={"lrclib": server.url}, **options)
        return {request.query["track_name"] for request in server.seen}

    add_songs(db, [("Ada Vale", title) for title in ("Boat", "Time", "HONEY")])
    add_songs(db, [("Ada Vale", "Kite", {"lyrics": VERSE})])
    with serve(lrclib) as server:
        assert asked(only_missing=True) == {"Boat", "Time", "HONEY"}
        add_songs(db, [("Ada Vale", "Honey")])  # a better spelling of the same song
        assert asked() == {"Time", "Kite"}
        assert scalar(db, "select count(*) from raw.answers") == 4
        known = {"Honey": "Honey"}
        assert asked(retry_missing=True) == {"Time", "Honey", "Kite"}
    texts = {title: answer.get("lyrics") for (_, _, title), answer in latest_answers(db).items()}
    assert texts["Boat"] == texts["Honey"] == VERSE


def test_plain_scrapy_beside_the_command_asks_each_song_once(db, request):
    add_songs(db, [("Ada Vale", f"Song {number}") for number in range(100)])
    with serve(lambda asked: track("Ada Vale", asked.query["track_name"])) as server:
        arguments = ["scrapy", "crawl", "lrclib", "-a", f"base_url={server.url}"]
        scrapy = start(*arguments, cwd=request.config.rootpath, stderr=subprocess.PIPE)
        crawl(Database.named(), base_urls={"lrclib": server.url})
        log = scrapy.communicate()[1]
    assert "Outcomes:" in log
    assert "ERROR" not in log
    assert "Telnet console listening" not in log
    assert len(server.seen) == scalar(db, "select count(*) from raw.answers") == 100


def test_ctrl_c_ends_the_crawler_in_the_middle_of_a_request(db):
    add_songs(db, [("Ada Vale", "Boat")])
    asked, released = threading.Event(), threading.Event()
    with serve(lambda _: asked.set() or released.wait()) as server:
        arguments = ["versebase", "crawl", f"--base-url=lrclib={server.url}", "--timeout=600"]
        command = start(*arguments, stderr=subprocess.PIPE, start_new_session=True)
        assert asked.wait(60)
        [crawler] = psutil.Process(command.pid).children()
        os.killpg(command.pid, signal.SIGINT)
        message = command.communicate(timeout=30)[1]
        released.set()
    assert (command.returncode, message.strip()) == (130, "Stopped. Run the same command to go on.")
    assert not crawler.is_running()


def test_stored_responses_are_read_again_with_no_network(db, tmp_path):
    sites = tmp_path / "sites.toml"

    def set_up(selector, more=""):
        url = 'url = "http://127.0.0.1:1/{artist}/{title}"'
        title = 'page_title = "{title} - {artist} - LETRAS"'
        sites.write_text(f'[mine]\n{url}\n{title}\nlyrics = "{selector}"\n{more}')

    def texts_in_force(*settings):
        set_up(*settings)
        reparse_responses(Database.named(), [], sites)
        query = "select lyrics from raw.records join lyrics.song_records using (record_id)"
        return [text for (text,) in db.execute(query) if text]

    add_songs(db, [("Ada Vale", "Boat")])
    set_up("#gone")
    with serve(lambda _: letras_page("Ada Vale", "Boat", "<h2>Ad</h2><p>Rain</p>")) as server:
        [summary] = crawl(Database.named(), base_urls={"mine": server.url}, sites_file=sites)
    assert summary.outcomes == {"layout_changed": 1}
    assert texts_in_force("div") == ["Ad\n\nRain"]
    assert texts_in_force("p") == ["Rain"]
    assert texts_in_force("#gone") == ["Rain"]
    assert texts_in_force("p", 'no_text = "rain"') == []
    assert texts_in_force("p") == texts_in_force("p") == ["Rain"]
    assert scalar(db, "select count(*) from raw.answers") == 5
