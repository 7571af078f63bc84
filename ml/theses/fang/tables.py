"""Fang's Tables 5.1, 5.2 and 5.4 to 5.6."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import compress, product
from typing import NamedTuple

import numpy as np

from lyricsdb.process.executor import Workers
from ml.arrays import Array
from ml.data.corpus import Corpus
from ml.data.folds import strict_groups
from ml.data.loading import Loader, NoValues, Skips, TooLittleData
from ml.experiments.contenders import BASELINES, Contender, Encoder, unchecked
from ml.experiments.draws import Draw
from ml.experiments.log import Cell, Run, Split
from ml.experiments.runner import Experiment, Job, Unit
from ml.names import ALL, RAW
from ml.statistics import repeats
from ml.theses.columns import fittings, members_among
from ml.theses.fang import svm
from ml.theses.fang.tasks import Task, draw_sample, load_tasks

SVM = "rbf_svm"
_FOLDS = 10
_REPEATS = 10


class Key(NamedTuple):
    target: str
    protocol: str
    repeat: int


@dataclass(frozen=True)
class _Grid:
    members: Array
    variants: tuple[str, ...]
    fold_count: int

    def cross_validate(
        self,
        songs: svm.ValuesAndNgrams,
        folds: Array,
        named: list[int],
        of_corpus: svm.Encoding | None,
        encoder: Encoder,
        seed: int,
    ) -> Array:
        """Counts by variant, cell (the sets, then the baselines), fold, actual and predicted class.

        The thesis's protocol has one encoding, `of_corpus`. Without it, each fold fits its own.
        """
        labels, set_count = songs.labels, len(self.members)
        predicted = np.zeros((len(self.variants), set_count + len(BASELINES), len(labels)), np.int8)
        predicted[:, set_count:] = encoder.baseline_predictions(labels, folds, seed)
        for fitted, served in fittings("thesis" if of_corpus else "strict", folds):
            encoding = of_corpus or svm.Encoding.fit(songs.take(fitted), named)
            scale, values = encoding.scale, songs.columns(encoding.vocabulary)
            members = members_among(self.members, scale.kept)
            tests = [folds == fold for fold in served]
            for of_variant, variant in zip(predicted, self.variants, strict=True):
                columns = scale.raw(values) if variant == RAW else scale.normalised(values)
                with unchecked():
                    of_variant[:set_count] += list(svm.predictions(columns, members, labels, tests))
        classes = labels.max() + 1
        counts = np.zeros((*predicted.shape[:2], self.fold_count, classes, classes), np.int32)
        variants, cells, _ = np.indices(predicted.shape, sparse=True)
        np.add.at(counts, (variants, cells, folds, labels, predicted), 1)
        return counts


def _filled_sets(corpus: Corpus, sets: tuple[str, ...], skips: Skips) -> tuple[str, ...]:
    """An SVM with nothing to read would still get a score, of 33."""
    has_values = np.append(np.isfinite(corpus.values).any(axis=0), True)  # n-grams come last
    is_filled = (svm.fang_members(corpus.catalog, sets) & has_values).any(axis=1)
    if not is_filled.any():
        raise NoValues(" or ".join(sets))
    filled = tuple(compress(sets, is_filled))
    skips += [(name, "no song has a value of this set") for name in sets if name not in filled]
    return filled


class FangTable(Experiment[Key]):
    """A unit is one cross-validation of one task, on every set."""

    def __init__(self, loader: Loader) -> None:
        super().__init__(loader)
        options = self.options
        self.corpus, tasks, self.digest = load_tasks(loader)
        self.subject = f"{options.preset} on {len(self.corpus):,} songs"
        self.tasks = {task.target: task for task in tasks}
        self.sets = _filled_sets(self.corpus, options.selection.sets or svm.SETS, loader.skips)
        self.contenders = [*(Contender(name, SVM) for name in self.sets), *BASELINES]
        self.variants = [options.variant(name) for name in options.plan.variants]
        members = svm.fang_members(self.corpus.catalog, self.sets)
        self.grid = _Grid(members, options.plan.variants, options.folds or _FOLDS)
        self.draws: dict[Key, Draw] = {}
        for protocol in options.protocols:
            groups = strict_groups(self.corpus.songs) if protocol == "strict" else None
            for task in tasks:
                self._plan(task, protocol, groups, loader.skips)
        if not self.units:
            raise TooLittleData("Too few artists for folds by artist.\nUse --protocol thesis.")

    def _plan(self, task: Task, protocol: str, groups: Array | None, skips: Skips) -> None:
        """A task is tested under a protocol only if every repeat can be divided."""
        target, repeat_count = task.target, self.options.repeats or _REPEATS
        seeds = (self.options.seed_for(target, repeat) for repeat in range(repeat_count))
        drawn = [
            d for seed in seeds if (d := draw_sample(task, groups, self.grid.fold_count, seed))
        ]
        if len(drawn) < repeat_count:
            name = "the periods" if target == ALL else target
            skips.append((name, f"too few artists for {protocol} folds"))
            return
        cells = len(self.sets) * len(self.variants) + len(BASELINES)
        for repeat, draw in enumerate(drawn):
            key, song_ids = Key(target, protocol, repeat), self.corpus.song_ids[draw.rows]
            splits = [
                Split(target, v, protocol, repeat, song_ids, draw.folds) for v in self.variants
            ]
            self.draws[key] = draw
            self.units[key] = Unit(splits, cells * len(np.unique(draw.folds)), len(song_ids))

    def prepare(self, run: Run, workers: Workers) -> None:
        reads_ngrams = self.grid.members[:, -1].any()
        self.ngrams = svm.count_ngrams(self.corpus.songs["lyrics"]) if reads_ngrams else []
        self.encodings: dict[str, svm.Encoding] = {}

    def jobs(self, key: Key) -> Iterator[Job]:
        task, draw = self.tasks[key.target], self.draws[key]
        songs = svm.ValuesAndNgrams(self.corpus.values, self.ngrams, task.labels)
        if key.protocol == "thesis" and key.target not in self.encodings:
            self.encodings[key.target] = svm.Encoding.fit(songs, task.named)
        yield partial(
            self.grid.cross_validate,
            songs.take(draw.rows),
            draw.folds,
            task.named,
            self.encodings[key.target] if key.protocol == "thesis" else None,
            self.encoder.for_baselines(draw.rows),
            self.options.seed_for(*key),
        )

    def log(self, run: Run, key: Key, results: list[Array]) -> None:
        rows = (
            (key.target, variant, key.protocol, *contender, key.repeat, table.tolist())
            for variant, tables in zip(self.variants, results[0], strict=True)
            for contender, table in zip(self.contenders, tables, strict=True)
        )
        run.log("ml.confusions", [*Cell._fields, "repeat", "counts"], rows)

    def _columns(
        self, run: Run, variant: str, protocol: str
    ) -> Iterator[tuple[str, int, dict[str, repeats.Estimate]]]:
        """Each column of a table, its songs and its metrics. The first metric is the table's."""
        rows = run.connection.execute(
            "select target, feature_set, classifier, array_agg(counts order by repeat) from "
            "ml.confusions where run_id = %s and variant = %s and protocol = %s group by 1, 2, 3",
            [run.run_id, variant, protocol],
        )
        stored = {tuple(cell): counts for *cell, counts in rows}
        averaged = []
        for target in sorted({target for target, _, _ in stored}):
            task = self.tasks[target]
            by_class = repeats.f_scores(np.array([stored[target, *c] for c in self.contenders]))
            averaged.append(repeats.mean_of(by_class))
            # Fang's F-score of a genre can be read as the mean of both classes', or as the genre's.
            both = {} if target == ALL else {"macro_f1": averaged[-1]}
            for label in task.named:
                songs = int(np.count_nonzero(task.labels == label))
                yield str(task.classes[label]), songs, both | {"f1": by_class[label]}
        if averaged:
            yield ALL, len(self.corpus), {"macro_f1": repeats.mean_of(averaged)}

    def conclude(self, run: Run) -> None:
        for variant, protocol in product(self.variants, self.options.protocols):
            for target, songs, metrics in self._columns(run, variant, protocol):
                run.log_scores(
                    (Cell(target, variant, protocol, *contender), found[cell].score(metric, songs))
                    for cell, contender in enumerate(self.contenders)
                    for metric, found in metrics.items()
                )
                tests = repeats.comparisons(next(iter(metrics.values())), self.sets)
                columns = [
                    "target",
                    "variant",
                    "protocol",
                    "classifier",
                    *repeats.Comparison._fields,
                ]
                rows = ((target, variant, protocol, SVM, *test) for test in tests)
                run.log("ml.comparisons", columns, rows)
