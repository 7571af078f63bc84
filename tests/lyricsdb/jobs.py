"""Work for the executor's tests, importable by its worker processes."""

import os
import signal
from pathlib import Path


def square_or_die_once(batch):
    number, marker = batch
    if number == 3 and not Path(marker).exists():
        Path(marker).touch()
        os.kill(os.getpid(), signal.SIGKILL)
    return number * number


def die(_batch):
    os.kill(os.getpid(), signal.SIGKILL)
