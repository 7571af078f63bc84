"""Killing commands and the server, then checking that the same command ends with the same data.

The tests kill each victim once. For the long form: python -m tests.acceptance.chaos 100
"""

import contextlib
import os
import random
import subprocess
import sys
import tempfile
import time
import uuid
from dataclasses import dataclass
from pathlib import Path

import psutil

from benchmarks.corpus import recombined, write_songs
from lyricsdb.database import Database
from lyricsdb.server import cluster, control
from tests.acceptance.snapshots import differences, snapshot
from versebase.demo import demo_songs, serve_lyrics, write_files

# The step that runs, and which process dies: the command, one of its children, or the server.
VICTIMS = [
    ("import", "command"),
    ("crawl", "command"),
    ("etl", "command"),
    ("etl", "child"),
    ("dbt", "command"),
    ("train", "command"),
    ("etl", "server"),
    ("replace", "command"),
    ("edit", "command"),
    ("undo", "command"),
    ("forget", "command"),
]
MORE_VICTIMS = [("crawl", "child"), ("dbt", "child")]
MORE_VICTIMS += [(step, "server") for step in ("import", "crawl", "dbt", "train")]
MORE_VICTIMS += [(step, "server") for step in ("replace", "edit", "undo", "forget")]


@dataclass
class Step:
    arguments: list[str]
    seconds: float
    expected: dict


class Command:
    """`versebase` in a process group of its own, as a shell would start it."""

    def __init__(self, arguments, database):
        self.mark = uuid.uuid4().hex
        self.log = tempfile.TemporaryFile("w+")  # noqa: SIM115
        self.process = psutil.Popen(
            [sys.executable, "-m", "versebase", "--db", database, *arguments],
            env=os.environ | {"CHAOS_MARK": self.mark},
            stdout=self.log,
            stderr=self.log,
            start_new_session=True,
        )

    def finish(self, *, must_succeed=True):
        status = self.process.wait(600)
        with self.log:
            self.log.seek(0)
            output = self.log.read()
        assert not must_succeed or status == 0, output
        return output

    def workers(self):
        found = []
        with contextlib.suppress(psutil.Error):
            for child in self.process.children():
                if "multiprocessing.resource_tracker import" not in " ".join(child.cmdline()):
                    found.append(child)
        return found

    def survivors(self):
        found = []
        for process in psutil.process_iter():
            with contextlib.suppress(psutil.Error):
                if process.environ().get("CHAOS_MARK") == self.mark:
                    found.append(process)
        return found


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.02)


def copy_database(template, name):
    with Database("postgres").connect_unmigrated() as server:
        server.execute(f"drop database if exists {name} with (force)")
        server.execute(f"create database {name} template {template}")


def contents(database):
    with Database.named(database).connect(create=True) as connection:
        return snapshot(connection)


@contextlib.contextmanager
def undisturbed_run(folder):
    """Runs each step once, keeping the database before it as `before_<step>`."""
    sung = [
        {"artist": song.artist, "title": song.title, "genre": song.genre, "lyrics": song.lyrics}
        for song in demo_songs()
        if song.status == "ok"
    ]
    more = list(recombined(sung, 180))  # enough for several batches
    write_songs(folder / "more.csv", more)
    write_songs(folder / "more_v2.csv", [{**song, "genre": "folk"} for song in more[:150]])
    named = [sung[0]["artist"], sung[0]["title"]]
    files = [*write_files(folder), folder / "more.csv"]
    with serve_lyrics() as url:
        commands = {
            "import": ["import", *map(str, files)],
            "crawl": ["crawl", f"--base-url=lrclib={url}"],
            "etl": ["etl", "--workers=2"],
            "dbt": ["dbt", "run"],
            "train": ["train", "year", "--workers=2"],
            "replace": ["import", "--replace", str(folder / "more_v2.csv")],
            "edit": ["edit", "set", *named, "genre=folk"],
            "undo": ["edit", "undo", "3"],
            "forget": ["edit", "forget", "--yes", *named],
        }
        steps = {}
        Database.named("undisturbed").connect(create=True).close()
        for name, arguments in commands.items():
            copy_database("undisturbed", f"before_{name}")
            started = time.monotonic()
            Command(arguments, "undisturbed").finish()
            steps[name] = Step(arguments, time.monotonic() - started, contents("undisturbed"))
        yield steps


def _kill(command, victim):
    if victim == "server":
        pid = int((cluster.data_folder() / "postmaster.pid").read_text().split()[0])
        server = psutil.Process(pid)
        targets = [server, *server.children()]
    else:
        targets = command.workers()[:1] if victim == "child" else [command.process]
    for target in targets:
        with contextlib.suppress(psutil.NoSuchProcess):
            target.kill()
    return bool(targets)


def kill_and_repeat(steps, name, victim, draw):
    """The tables that differ from the undisturbed run's."""
    step = steps[name]
    latest = step.seconds
    while True:  # until the blow falls on a command that is still running
        copy_database(f"before_{name}", "disturbed")
        command = Command(step.arguments, "disturbed")
        with contextlib.suppress(psutil.TimeoutExpired):
            command.process.wait(draw.uniform(0.15, 1) * latest)
        if victim == "child":
            wait_until(lambda running=command: running.workers() or not running.survivors())
        was_hit = bool(command.survivors()) and _kill(command, victim)
        output = command.finish(must_succeed=not was_hit)
        assert "Traceback" not in output or victim == "command", output
        wait_until(lambda ended=command: not ended.survivors(), 30)
        if was_hit:
            break
        latest *= 0.8
    Command(step.arguments, "disturbed").finish()
    return differences(contents("disturbed"), step.expected)


def main(trials):
    victims = VICTIMS + MORE_VICTIMS
    passed = 0
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"VERSEBASE_HOME": folder, "VERSEBASE_EMBEDDING_MODEL": "off"}
        try:
            with undisturbed_run(Path(folder)) as steps:
                for trial in range(trials):
                    name, victim = victims[trial % len(victims)]
                    try:
                        fault = kill_and_repeat(steps, name, victim, random.Random(trial))
                    except (AssertionError, subprocess.SubprocessError) as error:
                        fault = error
                    passed += not fault
                    print(trial, name, victim, fault or "same data", flush=True)
        finally:
            control.stop()
    print(f"{passed} of {trials} ended with the same data")
    return passed == trials


if __name__ == "__main__":
    sys.exit(not main(int(sys.argv[1])))
