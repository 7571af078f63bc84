"""Wurzinger's tables: accuracy by feature set and classifier, and by playlist size."""

from collections.abc import Iterator

import pandas as pd

from lyricsdb.connection import Connection
from lyricsdb.frames import read_frame
from lyricsdb.process.terminal import counted
from ml.names import BY_METRIC, BY_SIZE
from versebase.report import plots
from versebase.report.blocks import Block, Column, Figure, Table, highest
from versebase.report.runs import PROTOCOL_NAMES, Run
from versebase.report.scores import Model, Scores, classifier_name

_MOST_RANKED = 15
_BY_SIZE = """
    select
        protocol, song_count as size, classifier,
        count(distinct target) as playlists, 100 * avg(score) as accuracy
    from ml.scores
    where run_id = %s and target <> 'all' and metric = 'accuracy'
        and feature_set not in ('none', 'artefact', 'tfidf')
    group by 1, 2, 3 order by 1, 2, 3
"""
# Words are left out, so that nothing of the lyrics is in the report.
_RANKING = """
    select name, weight from ml.importances
    where run_id = %s and target = 'all' and kind = 'feature'
    order by weight desc, name limit %s
"""


def _sweep(run: Run, scores: Scores, protocol: str, playlists: int) -> Table:
    swept = [model for model in scores.models if not model.is_baseline]
    classifiers = sorted({model.classifier for model in swept})
    metrics = ["precision", "recall", "f1"] if run.preset == BY_METRIC else ["accuracy"]
    cells = [(classifier, metric) for classifier in classifiers for metric in metrics]
    estimates = {
        name: [scores.of(protocol, Model(name, classifier), metric) for classifier, metric in cells]
        for name in sorted({model.feature_set for model in swept})
    }
    ranked = sorted(estimates, key=lambda name: -max(cell.value or 0 for cell in estimates[name]))
    rows = [[name, *estimates[name]] for name in ranked]
    baselines = ", ".join(
        f"{model.name} {Column('', '.1f').shown(scores.of(protocol, model, 'accuracy'))[0]}"
        for model in scores.models
        if model.is_baseline
    )
    if run.preset == BY_METRIC:
        columns = [Column(m.capitalize(), ".1f", classifier_name(c)) for c, m in cells]
    else:
        columns = [Column(classifier_name(classifier), ".1f") for classifier in classifiers]
    return Table(
        f"{PROTOCOL_NAMES[protocol]}: mean {', '.join(metrics).replace('f1', 'F1')} (%) over "
        f"{counted(playlists, 'playlist')}, with 95% intervals. Rows are ordered by their highest "
        "score, which that choice flatters; bold marks a column's highest. "
        f"The baselines' accuracies: {baselines}. {run.source}",
        [Column("Features"), *columns],
        rows,
        highest(rows),
    )


def _sizes(run: Run, by_size: pd.DataFrame) -> Iterator[Block]:
    panels = []
    for protocol, frame in by_size.groupby("protocol"):
        name = PROTOCOL_NAMES[str(protocol)]
        means = frame.pivot(index="size", columns="classifier", values="accuracy")
        means = means.rename(columns=classifier_name)
        counts = frame.groupby("size")["playlists"].max()
        panels.append(plots.curves(name, means))
        yield Table(
            f"{name}: mean accuracy (%) over all feature sets, by playlist size. {run.source}",
            [
                Column("Songs", "d"),
                Column("Playlists", ","),
                *(Column(c, ".1f") for c in means.columns),
            ],
            [[size, counts[size], *row] for size, *row in means.itertuples()],
        )
    yield Figure(
        "Mean accuracy by playlist size, from the tables above. "
        f"The dashed line is chance. {run.source}",
        panels,
    )


def accuracies(connection: Connection, run: Run) -> Iterator[Block]:
    by_size = read_frame(connection, _BY_SIZE, [run.run_id])
    if run.preset == BY_SIZE:
        yield from _sizes(run, by_size)
        return
    scores = Scores(run.scores(connection, overall_only=True))
    playlists = by_size.groupby(["protocol", "size"])["playlists"].max()
    for protocol in scores.protocols:
        yield _sweep(run, scores, protocol, int(playlists.loc[[protocol]].sum()))
    ranking = connection.execute(_RANKING, [run.run_id, _MOST_RANKED]).fetchall()
    if ranking and run.preset != BY_METRIC:
        yield Table(
            "The scalar features with the most information gain, averaged over playlists. "
            f"Ranked words are in ml.importances. {run.source}",
            [Column("Feature"), Column("Bits", ".3f")],
            ranking,
        )
