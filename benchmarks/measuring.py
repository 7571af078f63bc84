"""Timing a command as a user runs it, with the private server's CPU time included."""

import contextlib
import resource
import subprocess
import sys
import time
from dataclasses import dataclass

import psutil

from lyricsdb.server import cluster, control


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    largest_process_mb: float

    def __str__(self) -> str:
        return (
            f"{self.seconds:8.1f} s {self.cpu_seconds:8.1f} CPU s {self.largest_process_mb:6.0f} MB"
        )


def _cpu_so_far() -> float:
    """Of finished commands and of the server, whose ended backends count as its children."""
    control.start()
    pid = int((cluster.data_folder() / "postmaster.pid").read_text().split()[0])
    server = psutil.Process(pid)
    total = sum(server.cpu_times()[:4]) + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    for child in server.children():
        with contextlib.suppress(psutil.Error):
            total += sum(child.cpu_times()[:2])
    return total


def python(*arguments: object) -> Cost:
    cpu, started, largest = _cpu_so_far(), time.perf_counter(), 0
    command = [sys.executable, *map(str, arguments)]
    process = psutil.Popen(command, stdout=subprocess.DEVNULL)
    while True:
        with contextlib.suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            largest = max(largest, *(member.memory_info().rss for member in family))
        with contextlib.suppress(psutil.TimeoutExpired):
            status = process.wait(0.5)
            break
    seconds = time.perf_counter() - started
    if status:
        raise subprocess.CalledProcessError(status, command)
    time.sleep(0.1)  # for the server to collect the command's backends
    return Cost(seconds, _cpu_so_far() - cpu, largest / 1e6)


def versebase(*arguments: object) -> Cost:
    return python("-m", "versebase", *arguments)
