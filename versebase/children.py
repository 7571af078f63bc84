"""Child processes for the tools that hold global state: dbt and Scrapy."""

import contextlib
import subprocess
import sys
from collections.abc import Iterator
from typing import Any

from lyricsdb.interrupts import interrupts_held


@contextlib.contextmanager
def python_process(*arguments: str, **options: Any) -> Iterator["subprocess.Popen[str]"]:
    """Ctrl-C reaches this process alone, and the child ends with the block."""
    with contextlib.ExitStack() as stack:
        with interrupts_held():
            # -P keeps a user's own crawler.py or dbt folder off the path.
            command = [sys.executable, "-P", *arguments]
            process = stack.enter_context(subprocess.Popen(command, encoding="utf-8", **options))
            stack.callback(process.kill)
        yield process
