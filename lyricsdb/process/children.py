"""Child processes, such as dbt and Scrapy. Their parent takes Ctrl-C, and ends them."""

import contextlib
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from typing import Any


@contextlib.contextmanager
def interrupts_held() -> Iterator[None]:
    """A child started in the block never sees Ctrl-C, not even while Python starts up in it.

    It inherits the signal mask. This process gets a held interrupt when the block ends, so no
    child is left half started.
    """
    with _interrupts_postponed():
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)


@contextlib.contextmanager
def _interrupts_postponed() -> Iterator[None]:
    """A mask covers one thread. Any other can take the signal, and interrupt the main one."""
    is_pythons = signal.getsignal(signal.SIGINT) is not None  # not that of a host, such as R
    if not is_pythons or threading.current_thread() is not threading.main_thread():
        yield
        return
    held: list[int] = []
    handler = signal.signal(signal.SIGINT, lambda number, _frame: held.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        if held:
            signal.raise_signal(signal.SIGINT)


@contextlib.contextmanager
def python_process(*arguments: str, **options: Any) -> Iterator[subprocess.Popen[str]]:
    """Ctrl-C reaches this process alone, and the child ends with the block."""
    with contextlib.ExitStack() as stack:
        with interrupts_held():
            # -P keeps a user's own crawler.py or dbt folder off the path.
            command = [sys.executable, "-P", *arguments]
            process = stack.enter_context(subprocess.Popen(command, encoding="utf-8", **options))
            stack.callback(process.kill)
        yield process


def exit_with_parent(wait: Callable[[], object]) -> None:
    """For a child. `wait` returns when the parent has ended, however it died."""

    def watch() -> None:
        wait()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
