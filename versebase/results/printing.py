"""A preset's results as the thesis lays them out, read back from its log."""

from collections.abc import Sequence

import pandas as pd

from lyricsdb.connection import Connection
from lyricsdb.frames import read_frame
from lyricsdb.process.terminal import note, print_table
from ml.data.options import Options
from ml.experiments.contenders import BASELINES
from ml.names import ALL, BY_METRIC, BY_SIZE
from ml.theses.fang.svm import SETS
from ml.theses.wurzinger.classifiers import CLASSIFIERS

_FOLDS = {"strict": "folds by artist", "thesis": "random folds"}
_SONGS = {"strict": "an artist's songs taken as related", "thesis": "songs taken as independent"}
_BASELINE_SETS = [feature_set for feature_set, _ in BASELINES]
_LEVEL = 0.05
_MOST_ROWS = 25


def _written(cell: str | float) -> str:
    return "" if pd.isna(cell) else cell if isinstance(cell, str) else f"{cell:.3f}"


def _print_grid(grid: pd.DataFrame, corner: str, title: str) -> None:
    rows = [[name, *map(_written, cells)] for name, *cells in grid.itertuples()]
    print_table([corner, *map(str, grid.columns)], rows, title=title)


def _print_fang(connection: Connection, run_id: int, options: Options, name: str) -> None:
    scores = read_frame(
        connection,
        """
        with wins as (
            select
                target, variant, protocol, best_feature_set as feature_set,
                bool_and(coalesce(corrected_p_value < %(level)s, false)) as is_significant
            from ml.comparisons where run_id = %(run)s group by 1, 2, 3, 4
        )
        select distinct on (1, 2, 3, 4)
            variant, protocol, target, feature_set,
            round(100 * score::numeric, 1)
            || case is_significant when true then '**' when false then '*' else '' end as shown
        from ml.scores left join wins using (target, variant, protocol, feature_set)
        where run_id = %(run)s order by 1, 2, 3, 4, metric <> 'macro_f1'
        """,
        {"run": run_id, "level": _LEVEL},
    )
    for (variant, protocol), rows in scores.groupby(["variant", "protocol"]):
        grid = rows.pivot(index="feature_set", columns="target", values="shown")
        sets = [name for name in options.selection.sets or SETS if name in grid.index]
        grid = grid.loc[[*sets, *_BASELINE_SETS], [*grid.columns.drop(ALL), ALL]]
        _print_grid(
            grid.rename(index={"none": "chance"}, columns={ALL: "Average"}),
            "Features",
            f"{name}: {variant}, {_FOLDS[str(protocol)]}, F-score in %",
        )
    note("* marks a column's best set, and ** a significant lead over all its other sets.")


def _print_popularity(
    connection: Connection, run_id: int, protocols: Sequence[str], name: str
) -> None:
    query = (
        "select * from ml.rank_tests where run_id = %s and protocol = %s order by p_value, feature"
    )
    for protocol in protocols:
        tests = read_frame(connection, query, [run_id, protocol])
        passed = (tests["q_value"] < _LEVEL).sum()
        shown = tests.sort_values("is_in_thesis", ascending=False, kind="stable")
        rows = [
            [
                *(test["feature"], f"{test['top_median']:.3g}", f"{test['other_median']:.3g}"),
                f"{test['effect']:+.2f} ({test['ci_low']:+.2f} to {test['ci_high']:+.2f})",
                *(f"{test['p_value']:.2g}", f"{test['q_value']:.2g}"),
            ]
            for test in shown[:_MOST_ROWS].to_dict("records")
        ]
        print_table(
            ["Feature", "Top median", "Other median", "Cliff's delta", "p", "Corrected p"],
            rows,
            title=f"{name}, {_SONGS[protocol]}. {passed:,} of {len(tests):,} features differ "
            "after correction. The thesis's own come first; all are in ml.rank_tests.",
        )


def _print_sizes(connection: Connection, run_id: int, name: str) -> None:
    means = read_frame(
        connection,
        """
        select protocol, song_count, classifier, avg(score) as score from ml.scores
        where run_id = %s and target <> %s and metric = 'accuracy' and feature_set <> all(%s)
        group by 1, 2, 3
        """,
        [run_id, ALL, _BASELINE_SETS],
    )
    for protocol, rows in means.groupby("protocol"):
        grid = rows.pivot(index="song_count", columns="classifier", values="score")
        title = f"{name}, {_FOLDS[str(protocol)]}. Accuracy, averaged over the feature sets."
        _print_grid(grid[[name for name in CLASSIFIERS if name in grid]], "Songs", title)


def _print_sweep(connection: Connection, run_id: int, metrics: Sequence[str], name: str) -> None:
    query = "select * from ml.scores where run_id = %s and target = %s"
    for protocol, rows in read_frame(connection, query, [run_id, ALL]).groupby("protocol"):
        plain = rows["feature_set"].isin(_BASELINE_SETS)
        grid = rows[~plain].pivot(
            index="feature_set", columns=["classifier", "metric"], values="score"
        )
        grid = grid[[(c, metric) for c in CLASSIFIERS if c in grid for metric in metrics]]
        grid = grid.loc[grid.max(axis=1).sort_values(ascending=False, kind="stable").index]
        grid.columns = pd.Index([" ".join(pair[: len(metrics)]) for pair in grid.columns])
        accuracies = rows[plain & (rows["metric"] == "accuracy")].set_index("feature_set")["score"]
        chance, artefact, tfidf = accuracies[_BASELINE_SETS]
        _print_grid(
            grid,
            "Features",
            f"{name}, {_FOLDS[str(protocol)]}. Mean {', '.join(metrics)}. Accuracy of baselines: "
            f"chance {chance:.3f}, artefact {artefact:.3f}, tf-idf {tfidf:.3f}.",
        )


def _print_ranking(connection: Connection, run_id: int) -> None:
    query = "select name, weight from ml.importances where run_id = %s order by weight desc, name"
    ranked = connection.execute(query, [run_id]).fetchmany(_MOST_ROWS)
    rows = [[place, name, f"{bits:.3f}"] for place, (name, bits) in enumerate(ranked, 1)]
    print_table(["Rank", "Feature", "Bits"], rows, title="Mean information gain")


def print_preset(connection: Connection, run_id: int, options: Options) -> None:
    plan = options.plan
    name = f"{options.preset}, run {run_id}"
    note(f"{options.variant(plan.title)}.")
    if plan.task == "popularity":
        _print_popularity(connection, run_id, options.protocols, name)
    elif plan.task != "playlist":
        _print_fang(connection, run_id, options, name)
    elif options.preset == BY_SIZE:
        _print_sizes(connection, run_id, name)
    elif options.preset == BY_METRIC:
        _print_sweep(connection, run_id, ["precision", "recall", "f1"], name)
    else:
        _print_sweep(connection, run_id, ["accuracy"], name)
        if plan.selects:
            _print_ranking(connection, run_id)
