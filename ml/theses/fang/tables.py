"""Running Fang's Tables 5.1, 5.2 and 5.4 to 5.6. Each cross-validation commits as it ends."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress

import numpy as np

from lyricsdb.bulk import copy_rows
from lyricsdb.connection import Connection
from lyricsdb.process.executor import Workers
from ml.arrays import Array
from ml.data.corpus import Corpus
from ml.errors import NoValues, TooLittleData
from ml.experiments.plain import Contender
from ml.experiments.running import experiment_run
from ml.experiments.songs import Skips
from ml.folds import seed_for, strict_groups
from ml.labels import ALL
from ml.runlog import Cell, Run, Split
from ml.theses import baselines
from ml.theses.fang import scores
from ml.theses.fang.features import SETS, Encoding, Songs, count_ngrams, fang_members
from ml.theses.fang.fitting import Job, Key, cross_validate
from ml.theses.fang.tasks import Sample, Task, draw_sample, load_tasks
from ml.theses.jobs import announce, run_lazily
from ml.theses.presets import PresetOptions

SVM = "rbf_svm"
_FOLDS = 10
_REPEATS = 10


@dataclass(frozen=True)
class _Plan:
    options: PresetOptions
    corpus: Corpus
    tasks: dict[str, Task]
    samples: dict[Key, Sample]
    sets: tuple[str, ...]
    members: Array

    @property
    def contenders(self) -> list[Contender]:
        return [*(Contender(name, SVM) for name in self.sets), *baselines.CONTENDERS]

    @property
    def variants(self) -> list[str]:
        return [self.options.variant(name) for name in self.options.plan.variants]


def _filled_sets(corpus: Corpus, sets: tuple[str, ...], skips: Skips) -> tuple[str, ...]:
    """An SVM with nothing to read would still get a score, of 33."""
    has_values = np.append(np.isfinite(corpus.values).any(axis=0), True)  # n-grams come last
    is_filled = (fang_members(corpus.catalog, sets) & has_values).any(axis=1)
    if not is_filled.any():
        raise NoValues(" or ".join(sets))
    filled = tuple(compress(sets, is_filled))
    skips += [(name, "no song has a value of this set") for name in sets if name not in filled]
    return filled


def _samples(
    tasks: list[Task], corpus: Corpus, options: PresetOptions, skips: Skips
) -> dict[Key, Sample]:
    """A task is tested under a protocol only if every repeat can be divided."""
    folds, repeats, seed = options.folds or _FOLDS, options.repeats or _REPEATS, options.seed
    samples: dict[Key, Sample] = {}
    for protocol in options.protocols:
        groups = strict_groups(corpus.songs) if protocol == "strict" else None
        for task in tasks:
            drawn = {
                Key(task.target, protocol, repeat): sample
                for repeat in range(repeats)
                if (sample := draw_sample(task, groups, folds, seed_for(seed, task.target, repeat)))
            }
            if len(drawn) == repeats:
                samples |= drawn
            else:
                name = "the periods" if task.target == ALL else task.target
                skips.append((name, f"too few artists for {protocol} folds"))
    if not samples:
        raise TooLittleData("Too few artists for folds by artist.\nUse --protocol thesis.")
    return samples


def _jobs(plan: _Plan, keys: list[Key]) -> Iterator[Job]:
    corpus, options = plan.corpus, plan.options
    ngrams = count_ngrams(corpus.songs["lyrics"]) if plan.members[:, -1].any() else []
    plain = baselines.Baselines.of(corpus)
    encodings: dict[tuple[str, str], Encoding] = {}
    for key in keys:
        task, sample = plan.tasks[key.target], plan.samples[key]
        songs = Songs(corpus.values, ngrams, task.labels)
        if key.protocol == "thesis" and key[:2] not in encodings:
            encodings[key[:2]] = Encoding.fit(songs, task.named)
        yield Job(
            key=key,
            songs=songs.take(sample.rows),
            folds=sample.folds,
            fold_count=options.folds or _FOLDS,
            named=task.named,
            members=plan.members,
            variants=options.plan.variants,
            encoding=encodings.get(key[:2]),
            baselines=plain.take(sample.rows),
            seed=seed_for(options.seed, *key),
        )


def _log_counts(run: Run, plan: _Plan, key: Key, counts: Array) -> None:
    sample = plan.samples[key]
    song_ids = plan.corpus.songs["song_id"].to_numpy()[sample.rows].tolist()
    rows = (
        (run.run_id, key.target, variant, key.protocol, *contender, key.repeat, table.tolist())
        for variant, tables in zip(plan.variants, counts, strict=True)
        for contender, table in zip(plan.contenders, tables, strict=True)
    )
    with run.connection.transaction():
        columns = ["run_id", *Cell._fields, "repeat", "counts"]
        copy_rows(run.connection, "ml.confusions", columns, rows)
        run.log_folds(
            Split(key.target, variant, key.protocol, key.repeat, song_ids, sample.folds.tolist())
            for variant in plan.variants
        )


def _columns(
    run: Run, plan: _Plan, variant: str, protocol: str
) -> Iterator[tuple[str, int, dict[str, scores.Estimate]]]:
    """Each column of a table, its songs and its metrics. The first metric is the table's."""
    rows = run.connection.execute(
        "select target, feature_set, classifier, array_agg(counts order by repeat) "
        "from ml.confusions where run_id = %s and variant = %s and protocol = %s group by 1, 2, 3",
        [run.run_id, variant, protocol],
    )
    stored = {row[:3]: row[3] for row in rows}
    averaged = []
    for target in sorted({target for target, _, _ in stored}):
        task = plan.tasks[target]
        by_class = scores.f_scores(np.array([stored[target, *cell] for cell in plan.contenders]))
        averaged.append(scores.mean_of(by_class))
        # Fang's F-score of a genre can be read as the mean over both classes, or as the genre's.
        both = {} if target == ALL else {"macro_f1": averaged[-1]}
        for label in task.named:
            songs = int(np.count_nonzero(task.labels == label))
            yield str(task.classes[label]), songs, both | {"f1": by_class[label]}
    if averaged:
        yield ALL, len(plan.corpus), {"macro_f1": scores.mean_of(averaged)}


def _log_table(run: Run, plan: _Plan, variant: str, protocol: str) -> None:
    for target, songs, metrics in _columns(run, plan, variant, protocol):
        run.log_scores(
            (Cell(target, variant, protocol, *contender), estimate[cell].score(metric, songs))
            for cell, contender in enumerate(plan.contenders)
            for metric, estimate in metrics.items()
        )
        tests = scores.comparisons(next(iter(metrics.values())), plan.sets)
        copy_rows(
            run.connection,
            "ml.comparisons",
            ["run_id", *Cell._fields, *scores.Comparison._fields[1:]],
            ((run.run_id, target, variant, protocol, name, SVM, *rest) for name, *rest in tests),
        )


def run_table(connection: Connection, options: PresetOptions, workers: Workers) -> int:
    skips: Skips = []
    corpus, tasks, digest = load_tasks(connection, options, skips)
    sets = _filled_sets(corpus, options.sets or SETS, skips)
    members = fang_members(corpus.catalog, sets)
    samples = _samples(tasks, corpus, options, skips)
    plan = _Plan(options, corpus, {task.target: task for task in tasks}, samples, sets, members)
    with experiment_run(connection, options, corpus, digest, skips) as run:
        query = "select distinct target, protocol, repeat from ml.confusions where run_id = %s"
        done = set(connection.execute(query, [run.run_id]))
        # The largest first, so that no core is left alone with one at the end.
        left = sorted(samples.keys() - done, key=lambda key: (-len(samples[key].rows), key))
        cells = len(sets) * len(plan.variants) + len(baselines.CONTENDERS)
        fits = [cells * len(np.unique(samples[key].folds)) for key in left]
        announce(run, f"{options.preset} on {len(corpus):,} songs", sum(fits), resumed=bool(done))
        if left:
            size = sum(n * len(samples[key].rows) for n, key in zip(fits, left, strict=True))
            for key, counts in run_lazily(
                cross_validate, _jobs(plan, left), len(left), workers, size
            ):
                _log_counts(run, plan, key, counts)
        if not run.done_cells():
            with connection.transaction():
                for variant in plan.variants:
                    for protocol in options.protocols:
                        _log_table(run, plan, variant, protocol)
    return run.run_id
