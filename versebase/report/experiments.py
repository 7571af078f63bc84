"""A default experiment with one label a song: its scores, its mistakes and what it relied on."""

from collections.abc import Callable, Iterator, Sequence

import pandas as pd

from lyricsdb.connection import Connection
from lyricsdb.frames import read_frame
from versebase.report import plots
from versebase.report.blocks import Block, Column, Figure, Panel, Table, Text
from versebase.report.runs import PROTOCOL_NAMES, Run, skipped, warn_if_stale
from versebase.report.scores import CHANCE, Scores, comparison, overview

_MOST_CLASSES_DRAWN = 14
_MOST_SIGNS = 4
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
# Words are left out, so that nothing of the lyrics is in the report.
_SIGNS = """
    select
        target,
        string_agg(
            case when weight > 0 then 'high' else 'low' end || chr(160) || name, ', ' order by rank
        )
    from ml.importances where run_id = %s and kind = 'feature' and rank <= %s
    group by target
"""


def signs(connection: Connection, run: Run) -> dict[str, str]:
    """The features that mattered most to each target, each with its direction."""
    return dict(connection.execute(_SIGNS, [run.run_id, _MOST_SIGNS]).fetchall())


def _confusion(title: str, counts: pd.DataFrame, classes: list[str]) -> Panel:
    matrix = counts.pivot(index="actual", columns="predicted", values="songs").fillna(0)
    shares = 100 * matrix.div(matrix.sum(axis=1), axis=0)
    shares = shares.reindex(index=classes, columns=classes, fill_value=0)
    shares = shares.rename_axis(index="True", columns="Predicted")
    return plots.percentages(title, shares)


def _class_table(run: Run, scores: Scores, subject: str, found: dict[str, str]) -> Table:
    assert scores.default is not None
    first = scores.protocols[0]
    cells = [(first, "precision"), (first, "recall"), *((p, "f1") for p in scores.protocols)]
    classes = scores.by_target(first, "f1")
    return Table(
        f"{subject}: the default model on each class, with 95% intervals, and, if it beat "
        f"chance, the features that weighed most for each. {run.source}",
        [
            *(Column("Class"), Column("Songs", ",")),
            *(
                Column(f"{metric.capitalize()} (%)", ".1f", PROTOCOL_NAMES[p])
                for p, metric in cells
            ),
            Column("Signs of the class", is_prose=True),
        ],
        [
            [
                name,
                size,
                *(scores.of(p, scores.default, m, name) for p, m in cells),
                found.get(name),
            ]
            for name, size in zip(classes["target"], classes["song_count"], strict=True)
        ],
    )


def _details(connection: Connection, run: Run, scores: Scores, subject: str) -> Iterator[Block]:
    panels = list(comparison(scores))
    caption = f"{subject}: the models and their baselines, with 95% intervals."
    if scores.default is None:
        if panels:
            yield Figure(f"{caption} {run.source}", panels)
        return
    # What a model without skill relied on is noise.
    found = signs(connection, run) if scores.beats(CHANCE) else {}
    classes = list(scores.by_target(scores.protocols[0], "f1")["target"])
    for protocol in scores.protocols:
        title, key = PROTOCOL_NAMES[protocol], [run.run_id, protocol, scores.default.feature_set]
        if classes:
            counts = read_frame(connection, _CONFUSIONS, key)
            panels.append(_confusion(title, counts, classes[:_MOST_CLASSES_DRAWN]))
        else:
            panels.append(
                plots.calibration(title, read_frame(connection, _ESTIMATES, key), run.task)
            )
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
    if classes:
        yield _class_table(run, scores, subject, found)
    elif found:
        yield Text(f"Signs of a greater {run.task}: {', '.join(found.values())}.")


def experiments(
    connection: Connection,
    runs: Sequence[Run],
    subject: str,
    details: Callable[[Connection, Run, Scores, str], Iterator[Block]] = _details,
) -> Iterator[Block]:
    """The first run in full, and the overall scores of the others."""
    for place, run in enumerate(runs):
        scores = Scores(run.scores(connection, overall_only=place > 0))
        if place == 1:
            yield Text("With other options", "heading")
        yield from warn_if_stale(run)
        yield from overview(run, scores, subject)
        if place == 0:
            yield from details(connection, run, scores, subject)
        yield from skipped(connection, run)


def not_trained(task: str) -> Text:
    return Text(
        f"No model has been tested yet. `versebase train {task}` tests one, "
        "or says what more it needs."
    )
