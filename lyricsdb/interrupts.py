"""Keeping Ctrl-C away from child processes, which their parent ends."""

import contextlib
import signal
import threading
from collections.abc import Iterator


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
