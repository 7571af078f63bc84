"""Keeping Ctrl-C away from child processes, which their parent ends."""

import contextlib
import signal
from collections.abc import Iterator


@contextlib.contextmanager
def interrupts_held() -> Iterator[None]:
    """A child started in the block never sees Ctrl-C, not even while Python starts up in it.

    It inherits the signal mask. This process gets a held interrupt when the block ends.
    """
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
