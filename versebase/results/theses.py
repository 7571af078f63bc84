"""What a preset found, in tables laid out as those of its thesis."""

from collections.abc import Iterator

import pandas as pd

from lyricsdb.connection import Connection
from lyricsdb.frames import read_frame
from lyricsdb.process.terminal import counted
from ml.names import ALL, BY_METRIC, BY_SIZE, FANGS_SETS, PRESETS
from versebase.results.runs import (
    BASELINE_SETS,
    CLASSIFIER_NAMES,
    PROTOCOL_NAMES,
    Model,
    Run,
    Scores,
)
from versebase.tables import BRIEF, Column, Estimate, Table

TOP_AGAINST_OTHERS = (
    *(Column(songs, ",", "Songs", is_detail=True) for songs in ("Top", "Other")),
    *(Column(songs, BRIEF, "Median") for songs in ("Top", "Other")),
    Column("Cliff's delta", "+z.2f"),
)
_ASSUMPTIONS = {
    "strict": "allow for the likeness of an artist's songs",
    "thesis": "treat songs as independent",
}
_LEVEL = 0.05
_MOST_CLASSES, _MOST_FEATURES = 20, 25
_CLEAR_WINNERS = """
    select target, min(best_feature_set) from ml.comparisons
    where run_id = %s and variant = %s and protocol = %s
    group by target having bool_and(coalesce(corrected_p_value < %s, false))
    order by target
"""
_RANK_TESTS = """
    select
        feature, is_in_thesis, top_count, other_count, top_median, other_median,
        effect, ci_low, ci_high, p_value, q_value
    from ml.rank_tests where run_id = %s and protocol = %s
    order by is_in_thesis desc, p_value, feature
"""
_BY_SIZE = """
    select
        protocol, song_count as size, classifier,
        count(distinct target) as playlists, 100 * avg(score) as accuracy
    from ml.scores
    where run_id = %s and target <> 'all' and metric = 'accuracy' and feature_set <> all(%s)
    group by 1, 2, 3
"""
_RANKING = """
    select name, weight from ml.importances
    where run_id = %s and target = 'all' and (kind = 'feature' or %s)
    order by weight desc, name limit %s
"""


def _fangs_place(model: Model) -> int:
    """Baselines, then the thesis's sets in its order, then the user's."""
    order = [*FANGS_SETS, model.feature_set]
    return -1 if model.is_baseline else order.index(model.feature_set)


def _f_scores(connection: Connection, scores: Scores, variant: str, protocol: str) -> Table:
    run, frame = scores.run, scores.frame
    of_class = "f1" if run.task == "year" else "macro_f1"
    classes = sorted(set(frame.loc[frame["protocol"] == protocol, "target"]) - {ALL})
    cells = [*((name, of_class) for name in classes[:_MOST_CLASSES]), (ALL, "macro_f1")]
    clear = connection.execute(_CLEAR_WINNERS, [run.run_id, variant, protocol, _LEVEL])
    winners = ", ".join(f"{best} for {'the average' if t == ALL else t}" for t, best in clear)
    basis = f"draws from {counted(run.song_count, 'song')}"
    if len(classes) > _MOST_CLASSES:
        basis += f", for the first {_MOST_CLASSES} of {len(classes)} classes"
    return Table(
        f"{PROTOCOL_NAMES[protocol]}: F-scores (%) of {variant.removesuffix(', shuffled')} "
        f"features, on {basis}. Baselines aside, sets ahead of all others by a corrected test at "
        f"{_LEVEL:.0%}: {winners or 'none'}. {run.source}",
        [Column("Features"), *(Column("Average" if t == ALL else t, ".1f") for t, _ in cells)],
        [
            [
                model.name if model.is_baseline else model.feature_set,
                *(scores.of(protocol, model, metric, target) for target, metric in cells),
            ]
            for model in sorted(scores.models, key=_fangs_place)
        ],
        marks_highest=True,
    )


def _rank_tests(connection: Connection, run: Run) -> Iterator[Table]:
    for protocol, assumption in _ASSUMPTIONS.items():
        tests = connection.execute(_RANK_TESTS, [run.run_id, protocol]).fetchall()
        if not tests:
            continue
        yield Table(
            f"Rank-sum tests that {assumption}: Fang's features, then those with the lowest "
            f"p-values. {sum(q < _LEVEL for *_, q in tests):,} of {len(tests):,} have a q, "
            f"which is p corrected for the number of tests, below {_LEVEL}. "
            "All are in ml.rank_tests. "
            f"Cliff's delta is positive where top songs have the greater values. {run.source}",
            [
                Column("Feature"),
                Column("In the thesis", is_detail=True),
                *TOP_AGAINST_OTHERS,
                *(Column(name, ".2g") for name in ("p", "q")),
            ],
            [
                [name, "yes" if is_fangs else "no", *figures, Estimate(effect, low, high), p, q]
                for name, is_fangs, *figures, effect, low, high, p, q in tests[:_MOST_FEATURES]
            ],
        )


def accuracy_by_size(connection: Connection, run: Run) -> dict[str, pd.DataFrame]:
    """By protocol: a column for each classifier, over sizes and their numbers of playlists."""
    found = {}
    rows = read_frame(connection, _BY_SIZE, [run.run_id, BASELINE_SETS])
    for protocol, frame in rows.groupby("protocol"):
        means = frame.pivot(index=["size", "playlists"], columns="classifier", values="accuracy")
        found[str(protocol)] = means.filter([*CLASSIFIER_NAMES]).rename(columns=CLASSIFIER_NAMES)
    return found


def _sizes(run: Run, protocol: str, means: pd.DataFrame) -> Table:
    return Table(
        f"{PROTOCOL_NAMES[protocol]}: mean accuracy (%) over all feature sets, by playlist size. "
        f"{run.source}",
        [
            Column("Songs", "d"),
            Column("Playlists", ","),
            *(Column(c, ".1f") for c in means.columns),
        ],
        list(means.reset_index().itertuples(index=False)),
    )


def _sweep(scores: Scores, protocol: str, playlists: int) -> Table:
    swept = [model for model in scores.models if not model.is_baseline]
    classifiers = sorted({model.classifier for model in swept}, key=list(CLASSIFIER_NAMES).index)
    by_metric = scores.run.preset == BY_METRIC
    metrics = ["precision", "recall", "f1"] if by_metric else ["accuracy"]
    columns = {
        (classifier, metric): Column(metric.capitalize(), ".1f", CLASSIFIER_NAMES[classifier])
        if by_metric
        else Column(CLASSIFIER_NAMES[classifier], ".1f")
        for classifier in classifiers
        for metric in metrics
    }
    estimates = {
        name: [
            scores.of(protocol, Model(name, classifier), metric) for classifier, metric in columns
        ]
        for name in sorted({model.feature_set for model in swept})
    }
    ranked = sorted(estimates, key=lambda name: -max(cell.value or 0 for cell in estimates[name]))
    baselines = ", ".join(
        f"{model.name} {Column('', '.1f').shown(scores.of(protocol, model, 'accuracy'))[0]}"
        for model in scores.models
        if model.is_baseline
    )
    return Table(
        f"{PROTOCOL_NAMES[protocol]}: mean {', '.join(metrics).replace('f1', 'F1')} (%) over "
        f"{counted(playlists, 'playlist')}. Rows are ordered by their highest score, which that "
        f"choice flatters. The baselines' accuracies: {baselines}. {scores.run.source}",
        [Column("Features"), *columns.values()],
        [[name, *estimates[name]] for name in ranked],
        marks_highest=True,
    )


def _wurzingers(connection: Connection, run: Run, *, with_words: bool) -> Iterator[Table]:
    scores = Scores(run, run.scores(connection, overall_only=True))
    for protocol, means in accuracy_by_size(connection, run).items():
        if run.preset == BY_SIZE:
            yield _sizes(run, protocol, means)
        else:
            yield _sweep(scores, protocol, sum(means.index.get_level_values("playlists")))
    ranking = connection.execute(_RANKING, [run.run_id, with_words, _MOST_FEATURES]).fetchall()
    if ranking and run.preset != BY_METRIC:
        yield Table(
            f"The {'features and words' if with_words else 'scalar features'} with the most "
            f"information gain, averaged over playlists. More are in ml.importances. {run.source}",
            [Column("Feature"), Column("Bits", ".3f")],
            ranking,
        )


def preset_title(run: Run) -> str:
    return f"{PRESETS[str(run.preset)].title} ({run.preset})"


def preset_tables(connection: Connection, run: Run, *, with_words: bool) -> Iterator[Table]:
    if run.task == "popularity":
        yield from _rank_tests(connection, run)
    elif run.task == "playlist":
        yield from _wurzingers(connection, run, with_words=with_words)
    else:
        for variant, frame in run.scores(connection).groupby("variant"):
            scores = Scores(run, frame)
            for protocol in scores.protocols:
                yield _f_scores(connection, scores, str(variant), protocol)
