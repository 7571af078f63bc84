"""Whether a crawl through faults and kills ends with the rows of an undisturbed one.

python -m benchmarks.crawling --songs 2000 --kills 10
"""

import contextlib
import os
import random
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from urllib.parse import unquote

import click

from lyricsdb.connection import scalar
from lyricsdb.database import Database
from lyricsdb.server import control
from tests.crawler.loopback import (
    MISS,
    Reply,
    add_songs,
    letras_page,
    mirrors,
    serve_all,
    track,
)

_TIMEOUT_SECONDS = 1
_ROWS = """
    select to_jsonb(answers) - 'answer_id' - 'answered_at' from raw.answers
    union all
    select to_jsonb(records) - 'added_at' from raw.records
    order by 1
"""


class Sites:
    """Three sources. What they know is fixed by a song's number; their faults come and go."""

    def __init__(self, fault_rate, seed):
        self.fault_rate = fault_rate
        self.is_faulty = False
        self.faults = Counter()
        self.request_count = 0
        self._draw = random.Random(seed)
        self._failed = set()
        self._lock = threading.Lock()

    def responders(self):
        sites = {"lrclib": self._lrclib, "letras": self._letras, "lyrics.ovh": self._ovh}
        return {
            name: lambda r, site=site: self._fault(r) or site(r) for name, site in sites.items()
        }

    def _fault(self, request):
        key = request.path, str(request.query)
        with self._lock:
            self.request_count += 1
            if not self.is_faulty or key in self._failed or self._draw.random() > self.fault_rate:
                return None
            self._failed.add(key)
            kinds = ["429", "503", "time-out"]
            kind = kinds[self.faults.total() % len(kinds)]
            self.faults[kind] += 1
        if kind == "time-out":
            time.sleep(_TIMEOUT_SECONDS + 0.5)
        return Reply("", 429, {"Retry-After": 1}) if kind == "429" else Reply("", 503)

    @staticmethod
    def _known(title, offset):
        """The title that the site answers with, and its text; None if it has nothing."""
        number = int(title[len("song ") :])
        kind = (number + offset) % 10
        return (
            (f"Other {number}" if kind == 1 else f"Song {number}", f"Rain {number}")
            if kind
            else None
        )

    def _lrclib(self, request):
        known = self._known(request.query["track_name"], 0)
        if request.path == "/api/search":
            return []
        return track("Ada Vale", *known) if known else MISS

    def _letras(self, request):
        known = request.path != "/robots.txt" and self._known(request.path.split("/")[2], 3)
        return letras_page("Ada Vale", *known) if known else MISS

    def _ovh(self, request):
        known = self._known(unquote(request.path.split("/")[3]), 6)
        return {"lyrics": known[1]} if known else MISS


def _crawl(connection, servers):
    command = ["crawl", "--db", connection.info.dbname, f"--timeout={_TIMEOUT_SECONDS}"]
    return subprocess.Popen(
        [sys.executable, "-m", "versebase", *command, *mirrors(servers)],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )


def compare(clean, disturbed, *, song_count, kill_count, fault_rate, seed=0):
    """Crawl into two empty databases, and return the rows of each and what was injected."""
    for connection in (clean, disturbed):
        add_songs(connection, [("Ada Vale", f"Song {number}") for number in range(song_count)])
    sites, draw = Sites(fault_rate, seed), random.Random(seed)
    with serve_all(sites.responders()) as servers:
        assert _crawl(clean, servers).wait() == 0
        share = sites.request_count // (kill_count + 1)
        sites.is_faulty = True
        stored_at_kills = []
        for kill in range(kill_count):
            fatal_request = sites.request_count + draw.randint(share // 2, share)
            process = _crawl(disturbed, servers)
            while sites.request_count < fatal_request and process.poll() is None:
                time.sleep(0.005)
            # In turn the command alone, whose crawler must follow it, and both at once.
            (os.killpg if kill % 2 else os.kill)(process.pid, 9)
            process.wait()
            stored_at_kills.append(scalar(disturbed, "select count(*) from raw.answers"))
        assert _crawl(disturbed, servers).wait() == 0
    rows = [connection.execute(_ROWS).fetchall() for connection in (clean, disturbed)]
    return *rows, sites.faults, stored_at_kills


@click.command()
@click.option("--songs", default=2000)
@click.option("--kills", default=10)
@click.option("--seed", default=0)
def main(songs, kills, seed):
    with contextlib.ExitStack() as stack:
        os.environ["VERSEBASE_HOME"] = stack.enter_context(tempfile.TemporaryDirectory())
        os.environ.pop("VERSEBASE_DATABASE_URL", None)
        stack.callback(control.stop)
        clean, disturbed = (
            stack.enter_context(Database.named(name).connect(create=True))
            for name in ("clean", "disturbed")
        )
        expected, rows, faults, stored_at_kills = compare(
            clean, disturbed, song_count=songs, kill_count=kills, fault_rate=0.02, seed=seed
        )
        outcomes = disturbed.execute("select outcome, count(*) from raw.answers group by 1")
        print(f"outcomes: {dict(outcomes.fetchall())}")
    print(f"faults: {dict(faults)}\nanswers stored at each kill: {stored_at_kills}")
    print(f"rows: {len(expected):,} clean, {len(rows):,} disturbed; equal: {rows == expected}")
    sys.exit(rows != expected)


if __name__ == "__main__":
    main()
