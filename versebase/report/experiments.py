"""How a section shows runs: the tables of `versebase.results`, with figures and notes."""

from collections.abc import Callable, Iterator, Sequence

import pandas as pd

from lyricsdb.connection import Connection
from lyricsdb.frames import read_frame
from lyricsdb.process.terminal import printable
from ml.names import BY_SIZE, PRESETS
from versebase.pages import Figure, Panel, Part, Text
from versebase.report import figures
from versebase.results.experiments import (
    overall_table,
    read_signs,
    signs_of_a_quantity,
    target_table,
    verdict,
)
from versebase.results.runs import METRIC_NAMES, PROTOCOL_NAMES, Run, Scores
from versebase.results.theses import accuracy_by_size, preset_tables, preset_title

_MOST_CLASSES_DRAWN, _MOST_MODELS_DRAWN = 14, 16
_MOST_REASONS, _MOST_SKIPS_NAMED = 40, 5
# As long as Spotify lets a playlist's name be. A longer one may be lyrics in the wrong column.
_LONGEST_NAME = 100
_SKIPS = """
    select reason, count(*), (array_agg(target order by target))[:%s]
    from ml.skips where run_id = %s
    group by reason order by count(*) desc, reason limit %s
"""
_CONFUSIONS = """
    select actual, predicted, count(*) as songs
    from ml.predictions where run_id = %s and protocol = %s and feature_set = %s
    group by 1, 2
"""
_ESTIMATES = """
    with songs as (
        select
            actual_value, predicted_value,
            floor(20 * (cume_dist() over (order by actual_value)) - 1e-9) as part
        from ml.predictions where run_id = %s and protocol = %s and feature_set = %s
    )
    select
        avg(actual_value) as actual,
        percentile_cont(0.25) within group (order by predicted_value) as low,
        percentile_cont(0.5) within group (order by predicted_value) as middle,
        percentile_cont(0.75) within group (order by predicted_value) as high
    from songs group by part order by part
"""


def shortened(value: object, longest: int = _LONGEST_NAME) -> str:
    text = printable(value)
    return text if len(text) <= longest else text[:longest] + "…"


def comparison(scores: Scores) -> list[Panel]:
    """The main metric of each model; nothing if there are too many to draw."""
    if len(scores.models) > _MOST_MODELS_DRAWN:
        return []
    main = scores.metrics[0]
    series = {
        PROTOCOL_NAMES[protocol]: [scores.of(protocol, model, main) for model in scores.models]
        for protocol in scores.protocols
    }
    unit = METRIC_NAMES[main] + (": lower is better" if main == "mae" else "")
    return [figures.intervals("Models", [model.name for model in scores.models], series, unit)]


def _confusion(title: str, counts: pd.DataFrame, classes: list[str]) -> Panel:
    matrix = counts.pivot(index="actual", columns="predicted", values="songs").fillna(0)
    shares = 100 * matrix.div(matrix.sum(axis=1), axis=0)
    shares = shares.reindex(index=classes, columns=classes, fill_value=0)
    shares = shares.rename_axis(index="True", columns="Predicted")
    return figures.percentages(title, shares)


def _mistakes(connection: Connection, scores: Scores) -> Iterator[Part]:
    run, panels = scores.run, comparison(scores)
    caption = f"{run.subject}: the models and their baselines, with 95% intervals."
    if scores.default is None:
        if panels:
            yield Figure(f"{caption} {run.source}", panels)
        return
    classes = list(scores.by_target(scores.protocols[0], "f1")["target"])
    for protocol in scores.protocols:
        title, key = PROTOCOL_NAMES[protocol], [run.run_id, protocol, scores.default.feature_set]
        if classes:
            counts = read_frame(connection, _CONFUSIONS, key)
            panels.append(_confusion(title, counts, classes[:_MOST_CLASSES_DRAWN]))
        else:
            estimates = read_frame(connection, _ESTIMATES, key)
            panels.append(figures.calibration(title, estimates, run.task))
    if classes:
        caption += " The default model's confusion matrices give percentages of each true class"
        if len(classes) > _MOST_CLASSES_DRAWN:
            caption += f", for the largest {_MOST_CLASSES_DRAWN} of {len(classes)}"
    else:
        caption += (
            " The default model's estimates are given as their median and middle half, "
            "for songs of like true value; exact ones would lie on the dashed line"
        )
    yield Figure(f"{caption}. {run.source}", panels)


def _warn_if_stale(run: Run) -> Iterator[Part]:
    if run.is_stale:
        yield Text(
            f"Run {run.run_id} is out of date: the songs, labels or features have changed since, "
            "so its scores may not hold for the corpus above. "
            "Repeat its `versebase train` command.",
            "warning",
        )


def skipped(connection: Connection, run: Run) -> Iterator[Part]:
    reasons = []
    limits = [_MOST_SKIPS_NAMED, run.run_id, _MOST_REASONS]
    for reason, count, names in connection.execute(_SKIPS, limits):
        more = f" and {count - len(names):,} more" if count > len(names) else ""
        reasons.append(f"{', '.join(map(shortened, names))}{more} ({reason})")
    if reasons:
        yield Text(f"Left out of run {run.run_id}: {'; '.join(reasons)}.", "muted")


def experiments(
    connection: Connection,
    runs: Sequence[Run],
    drawn: Callable[[Connection, Scores], Iterator[Part]] = _mistakes,
) -> Iterator[Part]:
    """The first run in full, with the figures from `drawn`, and the others' overall scores."""
    for place, run in enumerate(runs):
        scores = Scores(run, run.scores(connection, overall_only=place > 0))
        if place == 1:
            yield Text("With other options", "heading")
        yield from _warn_if_stale(run)
        if claim := verdict(scores):
            yield Text(claim)
        yield overall_table(scores)
        if place == 0:
            yield from drawn(connection, scores)
        if place == 0 and scores.default:
            signs = read_signs(connection, scores, with_words=False)
            if targets := target_table(scores, signs):
                yield targets
            elif sentence := signs_of_a_quantity(scores, signs):
                yield Text(sentence)
        yield from skipped(connection, run)


def not_trained(task: str) -> Text:
    return Text(
        f"No model has been tested yet. `versebase train {task}` tests one, "
        "or says what more it needs."
    )


def own_labels(connection: Connection, runs: Sequence[Run]) -> Iterator[Part]:
    for task in dict.fromkeys(run.task for run in runs):
        yield Text(task, "heading")
        yield from experiments(connection, [run for run in runs if run.task == task])


def theses(connection: Connection, runs: Sequence[Run]) -> Iterator[Part]:
    runs = [run for run in runs if run.preset in PRESETS]
    if not runs:
        yield Text(
            "No preset has been run. Each repeats an experiment of Fang (2016) or Wurzinger (2017) "
            "on this corpus: try `versebase train genre --preset fang-5.2` or "
            "`versebase train playlist --preset wurzinger-6.4`."
        )
        return
    yield Text(
        "These repeat the experiments of Fang (2016) and Wurzinger (2017) on this corpus, so their "
        "scores are not comparable with the published ones. Here the thesis protocol also follows "
        "them in fitting vocabulary, scaling and selection on all songs, test songs included. "
        "Intervals come from the spread between folds (Fang) or between playlists (Wurzinger)."
    )
    for run in sorted(runs, key=lambda run: list(PRESETS).index(str(run.preset))):
        yield Text(preset_title(run), "heading")
        yield from _warn_if_stale(run)
        yield from preset_tables(connection, run, with_words=False)
        if run.preset == BY_SIZE:
            yield Figure(
                "Mean accuracy by playlist size, from the tables above. "
                f"The dashed line is chance. {run.source}",
                [
                    figures.curves(PROTOCOL_NAMES[protocol], means.droplevel("playlists"))
                    for protocol, means in accuracy_by_size(connection, run).items()
                ],
            )
        yield from skipped(connection, run)
