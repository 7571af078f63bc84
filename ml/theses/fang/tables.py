"""Fang's Tables 5.1, 5.2 and 5.4 to 5.6."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import compress, product

import numpy as np

from lyricsdb.process.executor import Workers
from ml.arrays import Array
from ml.data.corpus import Corpus
from ml.data.folds import Draw, strict_groups
from ml.data.loading import Loader, NoValues, Skips, TooLittleData
from ml.experiments.contenders import BASELINES, Contender, Encoder, unchecked
from ml.experiments.log import Cell, Run
from ml.experiments.runner import Experiment, Job, Unit
from ml.names import ALL, FANGS_SETS, RAW
from ml.statistics import repeats
from ml.theses.columns import fittings, members_among
from ml.theses.fang import svm
from ml.theses.fang.tasks import Task, draw_sample, load_tasks

SVM = "rbf_svm"
_FOLDS = 10
_REPEATS = 10


@dataclass(frozen=True)
class _Grid:
    members: Array
    variants: tuple[str, ...]
    fold_count: int

    def cross_validate(
        self,
        draw: Draw,
        songs: svm.ValuesAndNgrams,
        named: list[int],
        of_corpus: svm.Encoding | None,
        encoder: Encoder,
        seed: int,
    ) -> Array:
        """Counts by variant, cell (the sets, then the baselines), fold, actual and predicted class.

        The thesis's protocol has one encoding, `of_corpus`. Without it, each fold fits its own.
        """
        labels, folds, set_count = draw.labels, draw.folds, len(self.members)
        predicted = np.zeros((len(self.variants), set_count + len(BASELINES), len(labels)), np.int8)
        predicted[:, set_count:] = encoder.baseline_predictions(draw, seed)
        for fitted, served in fittings(draw):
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


class FangTable(Experiment):
    """A unit is one cross-validation of one task, on every set."""

    def __init__(self, loader: Loader) -> None:
        super().__init__(loader)
        options = self.options
        self.corpus, tasks, self.digest = load_tasks(loader)
        self.subject = f"{options.preset} on {len(self.corpus):,} songs"
        self.tasks = {task.target: task for task in tasks}
        self.sets = _filled_sets(self.corpus, options.selection.sets or FANGS_SETS, loader.skips)
        self.contenders = [*(Contender(name, SVM) for name in self.sets), *BASELINES]
        self.variants = [options.variant(name) for name in options.plan.variants]
        members = svm.fang_members(self.corpus.catalog, self.sets)
        self.grid = _Grid(members, options.plan.variants, options.folds or _FOLDS)
        for protocol in options.protocols:
            groups = strict_groups(self.corpus.songs) if protocol == "strict" else None
            for task in tasks:
                self._plan(task, groups, loader.skips)
        if not self.units:
            raise TooLittleData("Too few artists for folds by artist.\nUse --protocol thesis.")

    def _plan(self, task: Task, groups: Array | None, skips: Skips) -> None:
        """A task is tested under a protocol only if every repeat can be divided."""
        options, units = self.options, []
        cells = len(self.sets) * len(self.variants) + len(BASELINES)
        for repeat in range(options.repeats or _REPEATS):
            seed = options.seed_for(task.target, repeat)
            draw = draw_sample(task, groups, self.grid.fold_count, repeat, seed)
            if draw is None:
                name = "the periods" if task.target == ALL else task.target
                skips.append((name, "too few artists for strict folds"))
                return
            units.append(Unit([draw], cells * len(draw.fold_numbers), 1, len(draw.rows)))
        self.units += units

    def prepare(self, run: Run, workers: Workers) -> None:
        reads_ngrams = self.grid.members[:, -1].any()
        self.ngrams = svm.count_ngrams(self.corpus.songs["lyrics"]) if reads_ngrams else []
        self.encodings: dict[str, svm.Encoding] = {}

    def jobs(self, draws: list[Draw]) -> Iterator[Job]:
        (draw,) = draws
        task = self.tasks[draw.target]
        songs = svm.ValuesAndNgrams(self.corpus.values, self.ngrams, task.labels)
        if draw.protocol == "thesis" and draw.target not in self.encodings:
            self.encodings[draw.target] = svm.Encoding.fit(songs, task.named)
        of_corpus = self.encodings[draw.target] if draw.protocol == "thesis" else None
        songs, encoder = songs.take(draw.rows), self.encoder.for_baselines(draw.rows)
        seed = self.options.seed_for(*draw.name)
        yield partial(self.grid.cross_validate, draw, songs, task.named, of_corpus, encoder, seed)

    def log(self, run: Run, draws: list[Draw], results: list[Array]) -> None:
        target, protocol, repeat = draws[0].name
        rows = (
            (target, variant, protocol, *contender, repeat, table.tolist())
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
        columns = ["target", "variant", "protocol", "classifier", *repeats.Comparison._fields]
        for variant, protocol in product(self.variants, self.options.protocols):
            for target, songs, metrics in self._columns(run, variant, protocol):
                run.log_scores(
                    (Cell(target, variant, protocol, *contender), found[cell].score(metric, songs))
                    for cell, contender in enumerate(self.contenders)
                    for metric, found in metrics.items()
                )
                tests = repeats.comparisons(next(iter(metrics.values())), self.sets)
                rows = ((target, variant, protocol, SVM, *test) for test in tests)
                run.log("ml.comparisons", columns, rows)
