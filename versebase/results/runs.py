"""Runs and their scores, read back from the log."""

import dataclasses
import datetime
from collections.abc import Mapping
from typing import Any, NamedTuple

import pandas as pd
from psycopg.rows import class_row

from lyricsdb.connection import Connection
from lyricsdb.frames import read_frame
from ml.data.options import Options
from ml.data.selection import marts_digest
from ml.names import ALL, DEFAULT, TASKS
from versebase.tables import Estimate

PROTOCOL_NAMES = {"strict": "By artist (strict)", "thesis": "Random folds (thesis)"}
# The first of these that a run has is its main metric.
METRIC_NAMES = {
    "macro_f1": "Macro-F1 (%)",
    "mae": "Mean absolute error",
    "accuracy": "Accuracy (%)",
    "rmse": "RMSE",
}
# Wurzinger's come first, in his order.
CLASSIFIER_NAMES = {
    "bayes_net": "Bayes net",
    "j48": "J48",
    "knn": "KNN",
    "linear_svm": "Linear SVM",
    "rbf_svm": "RBF SVM",
    "nu_svm": "Nu SVM",
    "naive_bayes": "Naive Bayes",
    "part": "PART",
    "mlp": "MLP",
}
BASELINE_SETS = ["none", "artefact", "tfidf"]
_ERRORS = ("mae", "rmse")
_MOST_OF_A_KIND = 4
_FIELDS = "run_id, task, preset, settings, seed, song_count, data_digest, code_version, finished_at"
_LATEST = f"""
    select distinct on (task, preset, settings)
        {_FIELDS}, marts_digest is distinct from %s as is_stale
    from ml.runs
    where finished_at is not null and not settings @> '{{"shuffle_labels": true}}'
    order by task, preset, settings, finished_at desc, run_id desc
"""


@dataclasses.dataclass(frozen=True)
class Run:
    run_id: int
    task: str
    preset: str | None
    settings: Mapping[str, Any]
    seed: int
    song_count: int
    data_digest: str
    code_version: str
    finished_at: datetime.datetime
    is_stale: bool = False

    @property
    def subject(self) -> str:
        name = self.task.capitalize() if self.task in TASKS else self.task
        return "Playlists" if self.task == "playlist" else name

    @property
    def options(self) -> str:
        """The settings that differ from the defaults."""
        usual = Options.of(self.task, preset=self.preset).settings()
        changed = {
            name: ", ".join(map(str, value)) if isinstance(value, list) else value
            for name, value in sorted(self.settings.items())
            if value is not None
            and (tuple(value) if isinstance(value, list) else value) != usual.get(name)
        }
        return "; ".join(f"{name.replace('_', ' ')}: {value}" for name, value in changed.items())

    @property
    def source(self) -> str:
        """The end of each caption, so that a table copied into a paper says where it is from."""
        options = f" ({self.options})" if self.options else ""
        stale = " Out of date: the data has changed since." if self.is_stale else ""
        return f"Run {self.run_id}{options}.{stale}"

    def scores(self, connection: Connection, *, overall_only: bool = False) -> pd.DataFrame:
        query = """
            select
                target, variant, protocol, feature_set, classifier, metric,
                score, ci_low, ci_high, song_count
            from ml.scores where run_id = %s and (target = 'all' or not %s)
            order by 1, 2, 3, 4, 5, 6
        """
        return read_frame(connection, query, [self.run_id, overall_only])


def read_run(connection: Connection, run_id: int) -> Run:
    """It is not compared with the marts, so it is never marked as stale."""
    query = f"select {_FIELDS} from ml.runs where run_id = %s"
    (run,) = connection.cursor(row_factory=class_row(Run)).execute(query, [run_id])
    return run


def latest_runs(connection: Connection) -> list[Run]:
    """The last finished run with each choice of options; current and plain ones come first."""
    rows = connection.cursor(row_factory=class_row(Run)).execute(
        _LATEST, [marts_digest(connection)]
    )
    runs = sorted(rows, key=lambda run: run.finished_at, reverse=True)
    kinds: dict[tuple[str, str], list[Run]] = {}
    for run in sorted(runs, key=lambda run: (run.is_stale, bool(run.options))):
        kinds.setdefault((run.task, run.preset or ""), []).append(run)
    return [run for kind in sorted(kinds) for run in kinds[kind][:_MOST_OF_A_KIND]]


class Model(NamedTuple):
    feature_set: str
    classifier: str

    @property
    def reads(self) -> str:
        return self.feature_set.replace("tfidf", "tf-idf").replace("+", " + ")

    @property
    def name(self) -> str:
        classifier = CLASSIFIER_NAMES.get(self.classifier, self.classifier.capitalize())
        baselines = {"chance": "Chance", "artefact": "Artefacts only"}
        return baselines.get(self.classifier, f"{classifier}: {self.reads}")

    @property
    def is_baseline(self) -> bool:
        return self.feature_set in BASELINE_SETS

    @property
    def place(self) -> tuple[int, bool, int, str]:
        """Baselines first, and the default model that reads most last."""
        kind = {"chance": 0, "artefact": 1, DEFAULT: 3}.get(self.classifier, 2)
        return kind, self.feature_set != "tfidf", self.feature_set.count("+"), self.name


CHANCE, ARTEFACTS = Model("none", "chance"), Model("artefact", "artefact")
LYRICS_ALONE = Model("lyrics", DEFAULT)


class Scores:
    """A run's scores in one variant, with shares as percentages."""

    def __init__(self, run: Run, frame: pd.DataFrame) -> None:
        self.run, self.frame = run, frame.copy()
        numbers = ["score", "ci_low", "ci_high"]
        self.frame.loc[~frame["metric"].str.startswith(_ERRORS), numbers] *= 100
        keys = frame[["target", "protocol", *Model._fields, "metric"]].itertuples(False, None)
        self._estimates = dict(zip(keys, self.frame[numbers].to_numpy().tolist(), strict=True))
        overall = self.frame[frame["target"] == ALL]
        self.song_counts: list[int] = overall.groupby("protocol")["song_count"].max().tolist()
        self.protocols: list[str] = sorted(set(overall["protocol"]))
        self.metrics = [metric for metric in METRIC_NAMES if metric in set(overall["metric"])]
        models = set(map(Model, overall["feature_set"], overall["classifier"]))
        self.models = sorted(models, key=lambda model: model.place)
        # Fixed beforehand: the best of several by its test score would be flattered.
        self.default = self.models[-1] if self.models[-1].classifier == DEFAULT else None

    def of(self, protocol: str, model: Model, metric: str, target: str = ALL) -> Estimate:
        return Estimate(*self._estimates.get((target, protocol, *model, metric), [None]))

    def beats(self, baseline: Model) -> bool:
        """True if the default model's whole interval is better than the baseline's score.

        In a run without a default model, any model but chance and the artefacts' may do so.
        """
        protocol, metric = self.protocols[0], self.metrics[0]
        judged = [self.default] if self.default else set(self.models) - {CHANCE, ARTEFACTS}
        bar = self.of(protocol, baseline, metric).value
        return any(
            high < bar if metric in _ERRORS else low > bar
            for _, low, high in (self.of(protocol, model, metric) for model in judged)
            if low is not None and high is not None and bar is not None
        )

    def by_target(self, protocol: str, metric: str) -> pd.DataFrame:
        """The default model's rows for each class or playlist, the largest first."""
        assert self.default is not None
        wanted = {"protocol": protocol, "metric": metric, **self.default._asdict()}
        chosen = (self.frame[list(wanted)] == list(wanted.values())).all(axis=1)
        rows: pd.DataFrame = self.frame[chosen & (self.frame["target"] != ALL)]
        return rows.sort_values(["song_count", "target"], ascending=[False, True])
