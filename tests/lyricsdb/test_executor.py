import itertools
import multiprocessing

import pytest

from lyricsdb.errors import UserError
from lyricsdb.process.executor import Workers, run_batches
from tests.lyricsdb import jobs


def test_the_batch_of_a_dead_worker_is_run_again(tmp_path):
    batches = [(number, tmp_path / "died") for number in range(9)]
    results = run_batches(jobs.square_or_die_once, batches, Workers(2))
    assert sorted(results) == [number * number for number in range(9)]
    assert (tmp_path / "died").exists()


def test_workers_that_always_die_end_the_run():
    with pytest.raises(UserError, match="Workers keep dying"):
        list(run_batches(jobs.die, range(4), Workers(2)))


def test_batches_are_drawn_lazily_and_no_worker_outlives_the_run():
    results = run_batches(abs, itertools.count(), Workers(2))
    assert next(results) < 4
    results.close()
    assert not multiprocessing.active_children()
