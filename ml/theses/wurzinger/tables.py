"""Running Wurzinger's Tables 6.2 to 6.6. Each playlist's scores commit as it ends."""

from collections.abc import Iterator
from itertools import product

import numpy as np
from scipy import special

from lyricsdb.connection import Connection, scalar
from lyricsdb.errors import UserError
from lyricsdb.process.executor import Workers
from lyricsdb.process.terminal import note
from ml.arrays import Array
from ml.experiments.running import experiment_run
from ml.folds import seed_for
from ml.labels import ALL
from ml.metrics import wilson_interval
from ml.runlog import DEFAULT, Cell, Run, Score, Split
from ml.theses import baselines
from ml.theses.jobs import announce, run_lazily
from ml.theses.presets import PresetOptions
from ml.theses.wurzinger import ranking
from ml.theses.wurzinger.cases import Cases, Key, load_cases
from ml.theses.wurzinger.classifiers import CLASSIFIERS
from ml.theses.wurzinger.fitting import Grid, Job, cross_validate

SELECTED = "selected"


def _classifiers(options: PresetOptions) -> tuple[str, ...]:
    names = options.classifiers or options.plan.classifiers or CLASSIFIERS
    for name in names:
        if name not in CLASSIFIERS:
            raise UserError(
                f"{options.preset} has no classifier named {name!r}.\n"
                f"Choose from {', '.join(CLASSIFIERS)}."
            )
    return names


def _variant(options: PresetOptions) -> str:
    return options.variant(SELECTED if options.plan.selects else DEFAULT)


def _grids(run: Run, cases: Cases, options: PresetOptions, workers: Workers) -> dict[str, Grid]:
    grids = {name: Grid(cases.members, _classifiers(options), {}) for name in options.protocols}
    if options.plan.selects:
        gains = ranking.mean_gains(cases, workers)
        for (protocol, fold), its in gains.items():
            grids[protocol].selections[fold] = ranking.select(its, cases.members)
        shown = max(protocol for protocol, _ in gains)  # the thesis's, if it was run
        mean = np.mean([its for (protocol, _), its in gains.items() if protocol == shown], axis=0)
        run.log_importances(ranking.best_columns(cases, mean))
        if shown == "thesis":
            note("The thesis ranks features on test songs too: few playlists inflate its scores.")
    return grids


def _jobs(cases: Cases, grids: dict[str, Grid], keys: list[Key], seed: int) -> Iterator[Job]:
    plain = baselines.Baselines.of(cases.data.corpus)
    for key in keys:
        draws = [(d, cases.songs.take(d.rows), plain.take(d.rows)) for d in cases.draws[key]]
        yield Job(key, grids[key.protocol], draws, seed_for(seed, *key))


def _scores(hits: Array, misses: Array, size: int, *, in_full: bool) -> Iterator[Score]:
    """One cell's, from each draw's songs rightly and wrongly put in the playlist."""
    accuracies = (size + hits - misses) / (2 * size)
    accuracy = accuracies.mean()
    # Draws share their positives, so the interval is as wide as that of a single draw.
    yield Score(
        "accuracy", accuracy, *wilson_interval(accuracy, 2 * size), size, accuracies.tolist()
    )
    if in_full:
        right, chosen, present = hits.sum(), hits.sum() + misses.sum(), size * len(hits)
        yield Score("precision", right / chosen if chosen else None, song_count=size)
        yield Score("recall", right / present, song_count=size)
        yield Score("f1", 2 * right / (chosen + present), song_count=size)


def _log_playlist(run: Run, cases: Cases, options: PresetOptions, key: Key, counts: Array) -> None:
    contenders = [*product(cases.sets, _classifiers(options)), *baselines.CONTENDERS]
    draws, song_ids = cases.draws[key], cases.data.corpus.songs["song_id"].to_numpy()
    size, split = int(draws[0].labels.sum()), (key.target, _variant(options), key.protocol)
    with run.connection.transaction():
        run.log_scores(
            (Cell(*split, *contender), score)
            for contender, hits, misses in zip(contenders, counts[0], counts[1], strict=True)
            for score in _scores(hits, misses, size, in_full=options.plan.selects)
        )
        run.log_folds(
            Split(*split, repeat, song_ids[draw.rows].tolist(), draw.folds.tolist())
            for repeat, draw in enumerate(draws)
        )


def _means(run: Run) -> Iterator[tuple[Cell, Score]]:
    """Over playlists, with Student's interval. In `numeric`, a sum is the same in any order."""
    for *cell, metric, mean, deviation, count, songs in run.connection.execute(
        """
        select
            variant, protocol, feature_set, classifier, metric, avg(score::numeric)::float8,
            stddev(score::numeric)::float8, count(score), sum(song_count)
        from ml.scores where run_id = %s group by 1, 2, 3, 4, 5
        """,
        [run.run_id],
    ).fetchall():
        low = high = None
        if deviation:  # one playlist, or a few that agree, give no measure of the spread
            margin = special.stdtrit(count - 1, 0.975) * deviation / count**0.5
            low, high = max(mean - margin, 0), min(mean + margin, 1)
        yield Cell(ALL, *cell), Score(metric, mean, low, high, songs)


def run_sweep(connection: Connection, options: PresetOptions, workers: Workers) -> int:
    classifiers = _classifiers(options)
    cases = load_cases(connection, options)
    data = cases.data
    with experiment_run(connection, options, data.corpus, data.digest, data.skips) as run:
        query = "select distinct target, protocol from ml.folds where run_id = %s"
        done = set(connection.execute(query, [run.run_id]))
        # The largest first, so that no core is left alone with one at the end.
        left = sorted(cases.draws.keys() - done, key=lambda k: (-len(cases.draws[k][0].rows), k))
        draws = [draw for key in left for draw in cases.draws[key]]
        cells = len(cases.sets) * len(classifiers) + len(baselines.CONTENDERS)
        fits = [cells * len(np.unique(draw.folds)) for draw in draws]
        subject = f"{options.preset} on {len(data.names):,} playlists"
        announce(run, subject, sum(fits), resumed=bool(done))
        if left:
            jobs = _jobs(cases, _grids(run, cases, options, workers), left, options.seed)
            size = sum(count * len(draw.rows) for count, draw in zip(fits, draws, strict=True))
            for key, counts in run_lazily(cross_validate, jobs, len(left), workers, size):
                _log_playlist(run, cases, options, key, counts)
        has_means = "select exists (select from ml.scores where run_id = %s and target = %s)"
        if not scalar(connection, has_means, [run.run_id, ALL]):
            run.log_scores(list(_means(run)))
    return run.run_id
