"""Running batches on every core, or on a Dask cluster."""

import contextlib
import functools
import itertools
import multiprocessing
import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from typing import Any

import click
import threadpoolctl

from lyricsdb.errors import UserError
from lyricsdb.process.children import exit_with_parent, interrupts_held
from lyricsdb.process.command import collect_seldom
from lyricsdb.process.terminal import note

_RESTARTS = 3
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


@dataclass(frozen=True)
class Workers:
    """Where batches run: `count` local processes (default: one a core), or a Dask scheduler."""

    count: int | None = None
    scheduler: str | None = None

    @property
    def processes(self) -> int:
        return self.count or os.process_cpu_count() or 1


def worker_options[Command: Callable[..., Any]](command: Command) -> Callable[..., Any]:
    """Add `--workers` and `--scheduler`; the command receives them as `workers: Workers`."""

    @click.option(
        "--workers", type=click.IntRange(1), help="Processes to use. Default: one for each core."
    )
    @click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
    @functools.wraps(command)
    def with_workers(*args: Any, workers: int | None, scheduler: str | None, **kwargs: Any) -> Any:
        return command(*args, workers=Workers(workers, scheduler), **kwargs)

    return with_workers


def _start_worker() -> None:
    collect_seldom()
    if parent := multiprocessing.parent_process():
        exit_with_parent(parent.join)
    os.environ.update(_ONE_THREAD)  # before NumPy loads, which would start a thread for each core


@contextlib.contextmanager
def _local_pool(size: int) -> Iterator[tuple[Executor, int]]:
    others = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(size, multiprocessing.get_context("spawn"), _start_worker)
    try:
        yield pool, size
    except BaseException:
        # Not `pool.kill_workers`, after which `shutdown` no longer waits for them to end.
        for worker in set(multiprocessing.active_children()) - others:
            worker.kill()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


@contextlib.contextmanager
def _dask_pool(address: str) -> Iterator[tuple[Executor, int]]:
    try:
        import distributed
    except ImportError as error:
        raise UserError("--scheduler needs Dask. Install the `dask` extra.") from error
    try:
        client = distributed.Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UserError(f"No Dask scheduler answers at {address}. Check the address.") from error
    with client:
        if not client.nthreads():
            note("Waiting for a Dask worker.")
            client.wait_for_workers(1)
        yield client.get_executor(pure=False), sum(client.nthreads().values())


def _in_worker[Batch, Result](work: Callable[[Batch], Result], batch: Batch) -> Result:
    # There is already a process for each core, and threads would change the order of sums.
    os.environ.update(_ONE_THREAD)
    threadpoolctl.threadpool_limits(1)
    return work(batch)


def run_batches[Batch, Result](
    work: Callable[[Batch], Result], batches: Iterable[Batch], workers: Workers | None = None
) -> Iterator[Result]:
    """Yield `work(batch)` for each batch, in the order in which they finish.

    Batches are drawn only as workers need them. `work` must be importable and safe to repeat,
    because the batches of a worker that dies are run again.
    """
    workers = workers or Workers()
    waiting = iter(batches)
    first = list(itertools.islice(waiting, workers.processes + 1))
    waiting = itertools.chain(first, waiting)
    if not first:
        return
    if not workers.scheduler and (len(first) == 1 or workers.processes == 1):
        with threadpoolctl.threadpool_limits(1):
            yield from map(work, waiting)
        return
    task = functools.partial(_in_worker, work)
    for _ in range(_RESTARTS + 1):
        unfinished: dict[int, Batch] = {}
        pool = (
            _dask_pool(workers.scheduler)
            if workers.scheduler
            else _local_pool(min(workers.processes, len(first)))
        )
        try:
            with pool as (executor, size):
                yield from _feed(executor, 2 * size, task, waiting, unfinished)
            return
        except BrokenProcessPool:
            note("A worker died. Running its batch again.")
            waiting = itertools.chain(list(unfinished.values()), waiting)
    raise UserError(
        "Workers keep dying, perhaps for lack of memory.\n"
        "Finished work is kept. Run the command again with a smaller --workers."
    )


def _feed[Batch, Result](
    executor: Executor,
    in_flight: int,
    task: Callable[[Batch], Result],
    waiting: Iterator[Batch],
    unfinished: dict[int, Batch],
) -> Iterator[Result]:
    numbered = enumerate(waiting)
    running: dict[Future[Result], int] = {}
    while True:
        for number, batch in itertools.islice(numbered, in_flight - len(running)):
            unfinished[number] = batch
            with interrupts_held():  # submitting may start a worker
                running[executor.submit(task, batch)] = number
        if not running:
            return
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            result = future.result()
            del unfinished[running.pop(future)]
            yield result
