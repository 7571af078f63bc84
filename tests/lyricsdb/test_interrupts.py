import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from lyricsdb.process.children import interrupts_held


def test_ctrl_c_waits_for_the_block_though_another_thread_takes_the_signal():
    steps = []

    def interrupted_block(other_thread):
        with interrupts_held():
            other_thread.submit(signal.raise_signal, signal.SIGINT).result()
            steps.append("finished")

    with ThreadPoolExecutor(1) as other_thread:
        other_thread.submit(threading.get_ident).result()  # starts it outside of the block
        with pytest.raises(KeyboardInterrupt):
            interrupted_block(other_thread)
    assert steps == ["finished"]


def test_a_child_started_in_the_block_does_not_see_ctrl_c():
    program = "import signal; signal.raise_signal(signal.SIGINT); print('alive')"
    with interrupts_held():
        assert subprocess.check_output([sys.executable, "-c", program], text=True) == "alive\n"
