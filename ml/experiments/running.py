"""What both kinds of experiment share: their run, their notes and their pool of workers."""

import contextlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Protocol, TypeVar

import psutil

from lyricsdb.connection import Connection
from lyricsdb.process.executor import Workers, run_batches
from lyricsdb.process.terminal import note, progress
from ml.data.corpus import Corpus
from ml.experiments.songs import Skips
from ml.options import Options
from ml.runlog import Run, open_run

Job = TypeVar("Job")
Result = TypeVar("Result")
Part = TypeVar("Part", bound="_OfProtocol")

DEFAULT_FOLDS = 5
SHUFFLED = "shuffled"
# Below this, starting worker processes takes longer than the fits.
_FEWEST_SONGS_FOR_WORKERS = 500
# A worker's peak memory, by which the default number of workers is limited.
_BYTES_A_WORKER = 400_000_000
_BYTES_A_SONG = 25_000
_MOST_NAMED = 30


class _OfProtocol(Protocol):
    @property
    def protocol(self) -> str: ...


def variant_of(options: Options) -> str:
    return SHUFFLED if options.shuffle_labels else "default"


def _tell_skips(skips: Skips) -> None:
    for reason in dict.fromkeys(reason for _, reason in skips):
        names = [name for name, why in skips if why == reason]
        rest = len(names) - _MOST_NAMED
        more = f" and {rest:,} more, named in ml.skips" if rest > 0 else ""
        note(f"Left out {', '.join(names[:_MOST_NAMED])}{more}: {reason}.")


@contextlib.contextmanager
def experiment_run(
    connection: Connection, options: Options, corpus: Corpus, digest: str, skips: Skips
) -> Iterator[Run]:
    _tell_skips(skips)
    with open_run(
        connection,
        task=options.task,
        preset=options.preset,
        settings=options.settings(),
        seed=options.seed,
        song_count=len(corpus),
        data_digest=digest,
        feature_versions=corpus.versions,
    ) as run:
        run.log_skips(skips)
        yield run


def protocols_left(run: Run, protocols: Sequence[str], task: str) -> list[str]:
    """A protocol's cells commit together."""
    done = {cell.protocol for cell in run.done_cells()}
    left = [protocol for protocol in protocols if protocol not in done]
    if not left:
        note(f"Run {run.run_id} has these {task} scores already: nothing has changed.")
    elif done:
        note(f"Resuming run {run.run_id}, which has its {', '.join(sorted(done))} scores.")
    return left


def run_jobs(
    work: Callable[[Job], Result], jobs: Sequence[Job], workers: Workers, songs: int, title: str
) -> Iterator[Result]:
    if workers == Workers():
        room = psutil.virtual_memory().available // (_BYTES_A_WORKER + _BYTES_A_SONG * songs)
        few = songs < _FEWEST_SONGS_FOR_WORKERS
        workers = Workers(1 if few else max(1, min(room, workers.processes)))
    with progress() as bars:
        yield from bars.track(run_batches(work, jobs, workers), len(jobs), description=title)


def by_protocol(parts: Iterable[Part], expected: list[str]) -> Iterator[tuple[str, list[Part]]]:
    """Each protocol's results, once all have come. `expected` has the protocol of each job."""
    arrived: dict[str, list[Part]] = {}
    for part in parts:
        arrived.setdefault(part.protocol, []).append(part)
        if len(arrived[part.protocol]) == expected.count(part.protocol):
            yield part.protocol, arrived.pop(part.protocol)
