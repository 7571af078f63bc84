"""The process in which dbt runs, since dbt keeps global state. `run_dbt` starts it.

The first argument is a socket to the parent. The cause of a failure goes back through it, and
when it closes, however the parent ended, this process ends too.
"""

import functools
import gc
import logging
import os
import socket
import sys
from typing import Any

from lyricsdb.process import disk
from lyricsdb.process.children import exit_with_parent
from lyricsdb.process.streams import prepare_streams

_FAILED = ("error", "fail", "runtime error")


def _send(parent: socket.socket, cause: str) -> None:
    parent.sendall(cause.encode(errors="replace")[:2000])


def _stop_if_disk_is_full(parent: socket.socket, event: Any) -> None:
    """dbt would go on to print a traceback, or the same error for each model."""
    if event.info.level == "error" and disk.says_full(event.info.msg):
        _send(parent, event.info.msg)
        os._exit(1)


def _run(parent: socket.socket, arguments: list[str]) -> str | None:
    """The first cause of failure; None on success."""
    # Importing dbt makes many objects and no garbage, so collecting would only cost time.
    gc.disable()
    from dbt.cli.main import dbtRunner

    gc.freeze()
    gc.enable()
    outcome = dbtRunner(callbacks=[functools.partial(_stop_if_disk_is_full, parent)]).invoke(
        arguments
    )
    if outcome.success:
        return None
    for result in getattr(outcome.result, "results", []):
        if result.status in _FAILED:
            return f"{result.node.name}: {result.message}"
    return str(outcome.exception or "see its output")


def main() -> None:
    prepare_streams()
    logging.raiseExceptions = False  # or a full disk prints a traceback for each line of the log
    parent = socket.socket(fileno=int(sys.argv.pop(1)))
    exit_with_parent(lambda: parent.recv(1))
    cause = _run(parent, sys.argv[1:])
    if cause is not None:
        _send(parent, cause)
        sys.exit(1)


if __name__ == "__main__":
    main()
