"""A default experiment's overall scores: a sentence, a table and a plot, with the baselines."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import pandas as pd

from ml.names import ALL, DEFAULT
from versebase.report import plots
from versebase.report.blocks import Block, Column, Estimate, Panel, Table, Text, is_missing
from versebase.report.runs import PROTOCOL_NAMES, Run

_ERRORS = ("mae", "rmse")
_HEADINGS = {
    "macro_f1": "Macro-F1 (%)",
    "mae": "Mean absolute error",
    "accuracy": "Accuracy (%)",
    "rmse": "RMSE",
}
_SPELLINGS = {
    "bayes": "Bayes",
    **{word: word.upper() for word in ("knn", "mlp", "part", "rbf", "svm")},
}
_MOST_PLOTTED = 16


def classifier_name(classifier: str) -> str:
    words = (_SPELLINGS.get(word, word) for word in classifier.split("_"))
    name = " ".join(words)
    return name[0].upper() + name[1:]


class Model(NamedTuple):
    feature_set: str
    classifier: str

    @property
    def reads(self) -> str:
        return self.feature_set.replace("tfidf", "tf-idf").replace("+", " + ")

    @property
    def name(self) -> str:
        baselines = {"chance": "Chance", "artefact": "Artefacts only"}
        return baselines.get(self.classifier, f"{classifier_name(self.classifier)}: {self.reads}")

    @property
    def is_baseline(self) -> bool:
        return self.feature_set in ("none", "artefact", "tfidf")

    @property
    def place(self) -> tuple[int, bool, int, str]:
        """Baselines first, and the default model that reads most last."""
        kind = {"chance": 0, "artefact": 1, DEFAULT: 3}.get(self.classifier, 2)
        return kind, self.feature_set != "tfidf", self.feature_set.count("+"), self.name


CHANCE, ARTEFACTS = Model("none", "chance"), Model("artefact", "artefact")
_LYRICS_ALONE = Model("lyrics", DEFAULT)


class Scores:
    """One run's scores, with shares as percentages."""

    def __init__(self, frame: pd.DataFrame) -> None:
        numbers = ["score", "ci_low", "ci_high"]
        self.frame = frame.copy()
        self.frame.loc[~frame["metric"].str.startswith(_ERRORS), numbers] *= 100
        keys = ["target", "protocol", "feature_set", "classifier", "metric"]
        self._estimates = dict(
            zip(
                self.frame[keys].itertuples(False, None),
                self.frame[numbers].to_numpy().tolist(),
                strict=True,
            )
        )
        overall = self.frame[frame["target"] == ALL]
        self.song_counts: list[int] = overall.groupby("protocol")["song_count"].max().tolist()
        self.protocols: list[str] = sorted(set(overall["protocol"]))
        self.metrics = [metric for metric in _HEADINGS if metric in set(overall["metric"])]
        models = set(map(Model, overall["feature_set"], overall["classifier"]))
        self.models = sorted(models, key=lambda model: model.place)
        # Fixed beforehand: the best of several by its test score would be flattered.
        self.default = self.models[-1] if self.models[-1].classifier == DEFAULT else None

    def of(self, protocol: str, model: Model, metric: str, target: str = ALL) -> Estimate:
        return Estimate(*self._estimates.get((target, protocol, *model, metric), [None]))

    def beats(self, baseline: Model) -> bool:
        """True if the default model's whole interval is better than the baseline's score."""
        assert self.default is not None
        protocol, metric = self.protocols[0], self.metrics[0]
        result, other = self.of(protocol, self.default, metric), self.of(protocol, baseline, metric)
        if result.low is None or result.high is None or other.value is None:
            return False
        return result.high < other.value if metric in _ERRORS else result.low > other.value

    def by_target(self, protocol: str, metric: str) -> pd.DataFrame:
        """The default model's rows for each class or playlist, the largest first."""
        assert self.default is not None
        wanted = {"protocol": protocol, "metric": metric, **self.default._asdict()}
        chosen = (self.frame[list(wanted)] == list(wanted.values())).all(axis=1)
        rows = self.frame[chosen & (self.frame["target"] != ALL)]
        return rows.sort_values(["song_count", "target"], ascending=[False, True])


def _spec(scores: Scores) -> str:
    """Errors are in the label's own unit, which may be small."""
    errors = scores.frame.loc[scores.frame["metric"] == "mae", "score"]
    if errors.empty:
        return ".1f"
    return f".{max(2, 2 - math.floor(math.log10(errors.max() or 1)))}f"


def _verdict(run: Run, scores: Scores) -> Iterator[Block]:
    if scores.default is None:
        return
    protocol, metric, column = scores.protocols[0], scores.metrics[0], Column("", _spec(scores))
    result = scores.of(protocol, scores.default, metric)
    chance = scores.of(protocol, CHANCE, metric)
    gain = scores.of(protocol, scores.default, f"{metric}_gain")
    name = {"macro_f1": "a macro-F1", "mae": "a mean absolute error", "accuracy": "an accuracy"}
    unit = "%" if metric != "mae" else " years" * (run.task == "year")
    value, interval = column.shown(result)
    text = (
        f"{'On artists that it had not seen' if protocol == 'strict' else 'With random folds'}, "
        f"the default model ({scores.default.reads}) has {name[metric]} of "
        f"{f'{value}{unit} {interval}'.strip()}, "
        f"against {column.shown(chance)[0]}{unit} for chance."
    )
    if not scores.beats(CHANCE):
        # To be ahead of tf-idf would then say only that tf-idf is below chance.
        yield Text(f"{text} That is no clear sign of skill.")
        return
    if not scores.beats(ARTEFACTS):
        artefacts = column.shown(scores.of(protocol, ARTEFACTS, metric))[0]
        text += (
            f" Artefacts such as length reach {artefacts}{unit}, so the words may matter little."
        )
    if gain.low is not None and gain.high is not None and not is_missing(gain.low):
        standing = "is ahead of" if gain.low > 0 else "is behind" if gain.high < 0 else ""
        text += f" The model {standing or 'does not differ clearly from'} the tf-idf baseline."
    if scores.default != _LYRICS_ALONE:
        alone = column.shown(scores.of(protocol, _LYRICS_ALONE, metric))[0]
        text += f" With neither audio nor embeddings, its score is {alone}{unit}."
    yield Text(text)


def _table(run: Run, scores: Scores, subject: str) -> Table:
    main, *others = scores.metrics
    spec = _spec(scores)
    shown = [
        (main, _HEADINGS[main], spec),
        (f"{main}_gain", "Gain on tf-idf", f"+z{spec}"),
        *((metric, _HEADINGS[metric], spec) for metric in others),
    ]
    # Strict folds may leave out a playlist that random ones can test.
    sizes = " and ".join(f"{count:,}" for count in dict.fromkeys(scores.song_counts))
    units = "tracks" if run.task == "playlist" else "songs"
    cells = [(protocol, *metric) for protocol in scores.protocols for metric in shown]
    return Table(
        f"{subject}: cross-validated scores on {sizes} {units}, with 95% intervals. {run.source}",
        [
            Column("Model"),
            *(
                Column(heading, spec, PROTOCOL_NAMES[protocol])
                for protocol, _, heading, spec in cells
            ),
        ],
        [
            [model.name, *(scores.of(protocol, model, metric) for protocol, metric, *_ in cells)]
            for model in scores.models
        ],
    )


def overview(run: Run, scores: Scores, subject: str) -> Iterator[Block]:
    yield from _verdict(run, scores)
    yield _table(run, scores, subject)


def comparison(scores: Scores) -> Sequence[Panel]:
    """The main metric of each model; nothing if there are too many to draw."""
    if len(scores.models) > _MOST_PLOTTED:
        return []
    main = scores.metrics[0]
    series = {
        PROTOCOL_NAMES[protocol]: [scores.of(protocol, model, main) for model in scores.models]
        for protocol in scores.protocols
    }
    unit = _HEADINGS[main] + ": lower is better" * (main == "mae")
    return [plots.intervals("Models", [model.name for model in scores.models], series, unit)]
