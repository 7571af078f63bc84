"""Fang's tables: F-scores by feature set and class, and the tests of top songs."""

from collections.abc import Iterator

from lyricsdb.connection import Connection
from lyricsdb.process.terminal import counted
from ml.names import ALL
from versebase.report.blocks import BRIEF, Block, Column, Estimate, Table, highest
from versebase.report.runs import PROTOCOL_NAMES, Run
from versebase.report.scores import Model, Scores

_SET_ORDER = "VOCAB POS LEN OR STRUC TF DR TT ED CI EG DR+TT DF ALL".split()
_MOST_CLASSES = 20
_MOST_TESTS = 15
_CLEAR_WINNERS = """
    select target, min(best_feature_set) from ml.comparisons
    where run_id = %s and variant = %s and protocol = %s
    group by target having bool_and(coalesce(corrected_p_value < 0.05, false))
    order by target
"""
_RANK_TESTS = """
    select
        feature, is_in_thesis, top_count, other_count, top_median, other_median,
        effect, ci_low, ci_high, q_value
    from ml.rank_tests where run_id = %s and protocol = %s
    order by is_in_thesis desc, p_value, feature
"""


def _place(model: Model) -> int:
    """Baselines, then the thesis's sets in its order, then the user's."""
    order = [*_SET_ORDER, model.feature_set]
    return -1 if model.is_baseline else order.index(model.feature_set)


def _f_table(
    connection: Connection, run: Run, scores: Scores, variant: str, protocol: str
) -> Table:
    frame = scores.frame
    of_class = "f1" if run.task == "year" else "macro_f1"
    classes = sorted(set(frame.loc[frame["protocol"] == protocol, "target"]) - {ALL})
    cells = [*((name, of_class) for name in classes[:_MOST_CLASSES]), (ALL, "macro_f1")]
    models = sorted(scores.models, key=_place)
    rows = [
        [
            model.name if model.is_baseline else model.feature_set,
            *(scores.of(protocol, model, metric, target) for target, metric in cells),
        ]
        for model in models
    ]
    winners = ", ".join(
        f"{feature_set} for {'the average' if target == ALL else target}"
        for target, feature_set in connection.execute(
            _CLEAR_WINNERS, [run.run_id, variant, protocol]
        )
    )
    shown = f" The first {_MOST_CLASSES} of {len(classes)} classes." * (
        len(classes) > _MOST_CLASSES
    )
    return Table(
        f"{PROTOCOL_NAMES[protocol]}: F-scores (%) of {variant} features, with 95% intervals, "
        f"on draws from {counted(run.song_count, 'song')}.{shown} "
        "Bold marks a column's highest score. "
        f"Baselines aside, sets ahead of all others by a corrected test at 5%: "
        f"{winners or 'none'}. "
        f"{run.source}",
        [Column("Features"), *(Column("Average" if t == ALL else t, ".1f") for t, _ in cells)],
        rows,
        highest(rows),
    )


def f_scores(connection: Connection, run: Run) -> Iterator[Block]:
    for variant, frame in run.scores(connection).groupby("variant"):
        scores = Scores(frame)
        for protocol in scores.protocols:
            yield _f_table(connection, run, scores, str(variant), protocol)


def rank_tests(connection: Connection, run: Run) -> Iterator[Block]:
    units = {
        "strict": "allow for the likeness of an artist's songs",
        "thesis": "treat songs as independent",
    }
    for protocol, assumption in units.items():
        tests = connection.execute(_RANK_TESTS, [run.run_id, protocol]).fetchall()
        if not tests:
            continue
        yield Table(
            f"Rank-sum tests that {assumption}: Fang's features, then those with the lowest "
            f"p-values of {len(tests):,}. Cliff's delta, with its 95% interval, is positive where "
            "top songs have the greater values; "
            f"q is corrected for the number of tests. {run.source}",
            [
                *(Column("Feature"), Column("In the thesis")),
                *(Column(group, ",", "Songs") for group in ("Top", "Other")),
                *(Column(group, BRIEF, "Median") for group in ("Top", "Other")),
                *(Column("Cliff's delta", "+z.2f"), Column("q", ".2g")),
            ],
            [
                [name, "yes" if is_fangs else "no", *figures, Estimate(effect, low, high), q_value]
                for name, is_fangs, *figures, effect, low, high, q_value in tests[:_MOST_TESTS]
            ],
        )
