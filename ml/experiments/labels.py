"""The experiment for one label a song: genre, year, popularity, or the user's own."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import pandas as pd

from ml.arrays import Array
from ml.data.folds import Draw, StratifiedFolds, protocol_groups, strict_groups
from ml.data.labels import is_quantity
from ml.data.loading import Loader, Skips, TooLittleData
from ml.data.options import DEFAULT_FOLDS
from ml.experiments.contenders import Contender, Encoder, chosen_contenders, tfidf_baseline
from ml.experiments.log import Cell, Run
from ml.experiments.runner import Experiment, Job, Unit
from ml.model.blend import views
from ml.model.blocks import Inputs, optional_blocks
from ml.model.importance import Importance, importances
from ml.model.labeller import DefaultClassifier, DefaultRegressor, Labeller
from ml.names import ALL, DEFAULT
from ml.statistics import resampling
from ml.statistics.metrics import Score, effective_count

_FEWEST_A_CLASS = 10
_FEWEST_FOR_A_QUANTITY = 30
_MOST_CLASSES = 50
_QUANTITY_STRATA = 5
_FEWEST_ARTISTS_TO_RESAMPLE = 5


@dataclass(frozen=True)
class Contest:
    """What a worker needs. `labels` are places in `classes`, or quantities if there are none."""

    encoder: Encoder
    labels: Array
    classes: list[str]
    contenders: list[Contender]
    # The default model's optional blocks; None if it is not to be fitted.
    optional: list[str] | None

    def _default_model(self, inputs: Inputs, labels: Array, groups: Array) -> Labeller:
        if self.classes:
            return DefaultClassifier(self.optional, self.classes).fit(inputs, labels, groups).model_
        return DefaultRegressor(self.optional).fit(inputs, labels, groups).model_

    def train(self, groups: Array) -> tuple[Labeller, list[Importance]]:
        model = self._default_model(self.encoder.inputs, self.labels, groups)
        return model, importances(model, self.encoder.inputs, self.labels, groups)

    def test(self, draw: Draw, fold: int, groups: Array, seed: int) -> pd.DataFrame:
        """A row for each contender and each song of the fold."""
        inputs, tested = self.encoder.inputs, draw.folds == fold
        answers: dict[Contender, dict[str, Array]] = {}
        if self.optional is not None:
            model = self._default_model(inputs[~tested], self.labels[~tested], groups[~tested])
            evidence = model.evidence(inputs[tested])
            for view in views(self.optional):
                chances = model.chances(evidence, view)
                answers[Contender(view, DEFAULT)] = {
                    "predicted": model.outcomes.choose(chances),
                    "probability": chances.max(axis=1),
                }
        for contender in self.contenders:
            predicted = self.encoder.predict(contender, self.labels, tested, seed)
            answers[contender] = {"predicted": predicted}
        where = {"repeat": draw.repeat, "fold": fold, "row": np.flatnonzero(tested)}
        return pd.concat(pd.DataFrame(c._asdict() | where | its) for c, its in answers.items())


def _testable_classes(labels: Array, groups: Array, folds: int, skips: Skips) -> list[str]:
    sizes = pd.Series(groups).groupby(labels).agg(["size", "nunique"])
    sizes = sizes.sort_values("size", ascending=False, kind="stable")
    fewest = max(_FEWEST_A_CLASS, folds)
    kept: list[str] = []
    for name, songs, artists in sizes.itertuples():
        if songs < fewest:
            skips.append((name, f"a class needs {fewest} songs"))
        elif artists < folds:
            skips.append((name, f"a class needs {folds} artists for folds by artist"))
        elif len(kept) == _MOST_CLASSES:
            skips.append((name, f"only the {_MOST_CLASSES} largest classes are kept"))
        else:
            kept.append(name)
    return sorted(kept)


class LabelExperiment(Experiment):
    """A unit is a protocol. The same songs serve each, so that their scores can be compared."""

    effort = 10

    def __init__(self, loader: Loader) -> None:
        super().__init__(loader)
        options = self.options
        self.fold_count = options.folds or DEFAULT_FOLDS
        frame = loader.single_labels()
        self.corpus = loader.labelled_corpus(frame)
        if options.uses_default_model:
            self.corpus = loader.without_lacking_families(self.corpus)
        if not len(self.corpus):
            raise TooLittleData(
                f"Every song has more than one {options.task}.\nGive each song one."
            )
        frame = frame[frame["song_id"].isin(self.corpus.song_ids)]
        self.digest = self.corpus.digest(frame)
        self.labels, self.classes = self._testable(frame, loader.skips)
        if self.classes:
            kept = np.flatnonzero(self.labels >= 0)
            self.corpus, self.labels = self.corpus.take(kept), self.labels[kept]
        self.contenders = chosen_contenders(options, self.corpus, quantity=not self.classes)
        self.subject = f"{options.task} on {len(self.corpus):,} songs"
        self.groups = {name: protocol_groups(self.corpus.songs, name) for name in options.protocols}
        self.units = [self._plan(protocol) for protocol in options.protocols]

    def _testable(self, frame: pd.DataFrame, skips: Skips) -> tuple[Array, list[str]]:
        """Quantities and no classes, or else each song's place among the classes; -1 for none."""
        folds, task, songs = self.fold_count, self.options.task, self.corpus.songs
        strict = "strict" in self.options.protocols
        labels = self.options.shuffled_if_asked(frame["label"].to_numpy())
        groups = protocol_groups(songs, "strict" if strict else "thesis")
        artists = f" by {folds} artists" if strict else ""
        otherwise = ", or use random folds: --protocol thesis" if strict else ""
        advice = f"Import more songs{otherwise}."
        if is_quantity(frame):
            fewest = max(_FEWEST_FOR_A_QUANTITY, 2 * folds)
            if len(labels) < fewest or len(set(groups)) < folds or len(set(labels)) < 3:
                raise TooLittleData(
                    f"Too few songs to learn {task}: it takes {fewest} songs{artists}, with 3 "
                    f"different values. There are {len(labels):,} songs by "
                    f"{songs['artist_id'].nunique():,} artists, with {len(set(labels))}.\n{advice}"
                )
            return labels.astype(float), []
        classes = _testable_classes(labels, groups, folds, skips)
        if len(classes) < 2:
            raise TooLittleData(
                f"Too few songs to learn {task}: it takes two classes that each have "
                f"{max(_FEWEST_A_CLASS, folds)} songs{artists}. Of the {len(set(labels)):,} here, "
                f"{f'only {classes[0]} does' if classes else 'none does'}.\n{advice}"
            )
        return pd.Index(classes).get_indexer(pd.Index(labels)), classes

    def _plan(self, protocol: str) -> Unit:
        options, strata, draws = self.options, self.labels, []
        if not self.classes:
            stratum_count = min(_QUANTITY_STRATA, len(strata) // self.fold_count)
            strata = strata.argsort(kind="stable").argsort() * stratum_count // len(strata)
        for repeat in range(options.repeats or 1):
            splitter = StratifiedFolds(self.fold_count, options.seed_for("folds", repeat))
            folds = splitter.folds(strata, self.groups[protocol])
            draws.append(Draw(ALL, protocol, repeat, np.arange(len(folds)), self.labels, folds))
        job_count = sum(len(draw.fold_numbers) for draw in draws)
        fit_count = job_count * (len(self.contenders) + options.uses_default_model)
        return Unit(draws, fit_count, job_count, len(self.corpus))

    @cached_property
    def contest(self) -> Contest:
        optional = optional_blocks(self.corpus) if self.options.uses_default_model else None
        return Contest(self.encoder, self.labels, self.classes, self.contenders, optional)

    def jobs(self, draws: list[Draw]) -> Iterator[Job]:
        for draw in draws:
            for fold in draw.fold_numbers:
                seed = self.options.seed_for(draw.repeat, fold)
                yield partial(self.contest.test, draw, fold, self.groups[draw.protocol], seed)

    def final_job(self) -> Job:
        return partial(self.contest.train, self.groups[self.options.protocols[0]])

    def _resampled(self, protocol: str) -> tuple[Array, Array]:
        """The groups that are resampled whole, and how many each class has, or else the corpus.

        An artist's songs are not independent under either protocol. But where random folds test a
        class of very few artists, the score speaks of just those, and their songs are resampled.
        """
        groups = strict_groups(self.corpus.songs)
        strata = self.labels if self.classes else np.zeros(len(groups), int)

        def counted() -> Array:
            return pd.Series(groups).groupby(strata).nunique().to_numpy()

        if protocol != "strict":
            few = counted()[strata] < _FEWEST_ARTISTS_TO_RESAMPLE
            groups = np.where(few, -1 - np.arange(len(groups)), groups)
        return groups, counted()

    def _scores(self, protocol: str, predictions: pd.DataFrame) -> Iterator[tuple[Cell, Score]]:
        labels, classes, variant = self.labels, self.classes, self.options.variant()
        groups, group_counts = self._resampled(protocol)
        overall: dict[Contender, resampling.Estimates] = {}
        for key, frame in predictions.groupby(list(Contender._fields)):
            contender = Contender(*map(str, key))
            rows, predicted = frame["row"].to_numpy(), frame["predicted"].to_numpy()
            folds = frame.groupby(["repeat", "fold"]).ngroup().to_numpy()
            resamples = resampling.Resampling(groups[rows], folds, self.options.seed)
            if not classes:
                overall[contender] = resampling.error_estimates(labels[rows], predicted, resamples)
                continue
            overall[contender], by_class = resampling.class_estimates(
                labels[rows], predicted, len(classes), resamples
            )
            for place, size in enumerate(np.bincount(labels).tolist()):
                cell = Cell(classes[place], variant, protocol, *contender)
                for metric, estimates in by_class[place].items():
                    yield cell, resampling.to_score(metric, estimates, size, group_counts[place])
        group_count = min(effective_count(group_counts), len(set(groups)))
        baseline = overall[tfidf_baseline(quantity=not classes)]
        main, sign = ("macro_f1", 1) if classes else ("mae", -1)
        for contender, found in overall.items():
            if found is not baseline:
                found = {**found, f"{main}_gain": sign * (found[main] - baseline[main])}
            cell = Cell(ALL, variant, protocol, *contender)
            for metric, estimates in found.items():
                yield cell, resampling.to_score(metric, estimates, len(labels), group_count)

    def log(self, run: Run, draws: list[Draw], results: list[pd.DataFrame]) -> None:
        protocol, variant = draws[0].protocol, self.options.variant()
        frame = pd.concat(results).sort_values([*Contender._fields, "repeat", "row"])
        run.log_scores(self._scores(protocol, frame))
        if not self.options.uses_default_model:
            return
        kept = frame[frame["classifier"] == DEFAULT].copy()
        rows, names = kept.pop("row"), np.array(self.classes, object)
        if self.classes:
            kept["actual"], kept["predicted"] = names[self.labels[rows]], names[kept["predicted"]]
        else:
            kept["actual_value"], kept["predicted_value"] = self.labels[rows], kept.pop("predicted")
            del kept["probability"]
        song_ids = self.corpus.song_ids[rows]
        run.log_predictions(kept, target=ALL, variant=variant, protocol=protocol, song_id=song_ids)
