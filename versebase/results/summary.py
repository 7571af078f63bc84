"""A run's scores as tables for the terminal, read back from its log."""

from typing import Any

import pandas as pd

from lyricsdb.connection import Connection, scalar
from lyricsdb.frames import read_frame
from lyricsdb.process.terminal import note, print_table
from ml.names import ALL, ARTEFACT, CHANCE, DEFAULT

_HEADINGS = {
    "macro_f1": "Macro-F1",
    "accuracy": "Accuracy",
    "mae": "Mean error",
    "precision": "Precision",
    "recall": "Recall",
    "f1": "F1",
}
_FOLDS = {"strict": "by artist", "thesis": "random"}
_MOST_TARGETS = 20
_MOST_SIGNS = 3


def _error_precision(rows: pd.DataFrame) -> str:
    error = rows[rows["metric"] == "mae"]["score"].max()
    return ".2f" if error >= 1 else ".3g"


def _shown(rows: pd.DataFrame, metric: str, *, interval: bool = True) -> str:
    """Shares as percentages, and errors in the label's own unit."""
    found = rows[rows["metric"] == metric][["score", "ci_low", "ci_high"]]
    if found.empty or pd.isna(found.iat[0, 0]):
        return ""
    values = found.iloc[0] * (1 if metric.startswith("mae") else 100)
    sign = "+" if metric.endswith("_gain") else ""
    precision = _error_precision(rows) if metric.startswith("mae") else ".1f"
    score, low, high = (format(value, sign + precision) for value in values)
    return f"{score} ({low} to {high})" if interval and values.notna().all() else score


def _place(key: Any) -> tuple[Any, ...]:
    protocol, feature_set, classifier = key
    kind = {CHANCE: 0, ARTEFACT: 1, DEFAULT: 3}.get(classifier, 2)
    return protocol, kind, feature_set.count("+"), feature_set, classifier


def _signs(importances: pd.DataFrame, target: str) -> str:
    rows = importances[importances["target"] == target]
    words = rows[(rows["kind"] == "word") & (rows["weight"] > 0)]["name"][:_MOST_SIGNS]
    features = rows[rows["kind"] == "feature"][["name", "weight"]][:_MOST_SIGNS].to_numpy()
    named = [f"{'high' if weight > 0 else 'low'} {name}" for name, weight in features]
    return ", ".join([*named, *(f'"{word}"' for word in words)])


def _print_targets(connection: Connection, run_id: int, scores: pd.DataFrame) -> None:
    """The classes or playlists, as the richest default model did under the first protocol."""
    importances = read_frame(
        connection, "select * from ml.importances where run_id = %s order by rank", [run_id]
    )
    scores = scores[(scores["classifier"] == DEFAULT) & (scores["target"] != ALL)]
    if scores.empty:
        if signs := _signs(importances, ALL):
            print_table(["Signs of a higher value"], [[signs]])
        return
    protocol = scores["protocol"].min()
    view = max(scores["feature_set"], key=len)
    scores = scores[(scores["protocol"] == protocol) & (scores["feature_set"] == view)]
    main = "f1" if "f1" in set(scores["metric"]) else "accuracy"
    others = ["precision", "recall"] if main == "f1" else []
    # By the interval's lower end, so that a small playlist's lucky score does not lead.
    targets = scores[scores["metric"] == main].sort_values(["ci_low", "target"], ascending=False)
    rows = []
    for target, songs in targets[["target", "song_count"]][:_MOST_TARGETS].to_numpy():
        its = scores[scores["target"] == target]
        figures = [_shown(its, main), *(_shown(its, metric, interval=False) for metric in others)]
        rows.append([target, f"{songs:,}", *figures, _signs(importances, target)])
    title = f"The default model on {view}, folds {_FOLDS[protocol]}"
    if len(targets) > len(rows):
        title += f": the surest {len(rows)} of {len(targets):,}. All are in marts.results."
    headers = ["Target", "Songs", *(_HEADINGS[metric] for metric in (main, *others)), "Signs"]
    print_table(headers, rows, title=title)


def _warn_of_artefacts(scores: pd.DataFrame, sign: int) -> None:
    scores = scores[scores["protocol"] == scores["protocol"].min()]
    best = (sign * scores["score"]).groupby(scores["classifier"]).max()
    interval = sign * scores[scores["classifier"] == ARTEFACT][["ci_low", "ci_high"]].to_numpy()
    if interval.min() > best[CHANCE] and best[ARTEFACT] >= best.max():
        note(
            "Length, source and missing values alone do as well as any model here, "
            "so these scores may owe nothing to the words."
        )


def _warn_of_chance(scores: pd.DataFrame, sign: int) -> None:
    """On small or skewed labels tf-idf can fall below chance, and then even a guess gains on it."""
    scores = scores[scores["protocol"] == scores["protocol"].min()]
    chance = (sign * scores[scores["classifier"] == CHANCE]["score"]).max()
    models = scores[~scores["classifier"].isin([CHANCE, ARTEFACT])]
    if not ((sign * models[["ci_low", "ci_high"]]).min(axis=1) > chance).any():
        note("No model is clearly better than chance here, so gains and signs may be noise.")


def print_summary(connection: Connection, run_id: int, *, brief: bool = False) -> None:
    scores = read_frame(connection, "select * from ml.scores where run_id = %s", [run_id])
    task = scalar(connection, "select task from ml.runs where run_id = %s", [run_id])
    overall = scores[scores["target"] == ALL]
    main, *others = (m for m in ("macro_f1", "mae", "accuracy") if m in set(overall["metric"]))
    cells = overall.groupby(["protocol", "feature_set", "classifier"])
    rows = [
        [
            *(_FOLDS[str(key[0])], key[2], key[1]),
            *(_shown(its, metric) for metric in (main, f"{main}_gain")),
            *(_shown(its, metric, interval=False) for metric in others),
        ]
        for key, its in sorted(cells, key=lambda cell: _place(cell[0]))
    ]
    headers = ["Folds", "Model", "Reads", _HEADINGS[main], "Gain on tf-idf"]
    shuffled = "" if set(scores["variant"]) == {DEFAULT} else ", labels shuffled"
    title = f"{task}{shuffled}: run {run_id}, with 95% intervals"
    print_table([*headers, *(_HEADINGS[metric] for metric in others)], rows, title=title)
    for warn in (_warn_of_chance, _warn_of_artefacts):
        warn(overall[overall["metric"] == main], -1 if main == "mae" else 1)
    if not brief:
        _print_targets(connection, run_id, scores)
