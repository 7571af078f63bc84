"""What the theses' experiments log beside their scores: confusions and statistical tests."""

from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import ARRAY

from lyricsdb.tables.base import key, one_of, optional, required, table
from lyricsdb.tables.experiments import runs


def _run() -> sa.Column[Any]:
    return key(
        "run_id", sa.BigInteger, "The run.", sa.ForeignKey(runs.c.run_id, ondelete="cascade")
    )


def _cell(target: str) -> list[sa.Column[Any]]:
    return [
        _run(),
        key("target", sa.Text, target),
        key("variant", sa.Text, "raw or normalised features."),
        key("protocol", sa.Text, "strict: an artist stays in one fold. thesis: random folds."),
        key("feature_set", sa.Text, "What the classifier reads."),
        key("classifier", sa.Text, "The model."),
    ]


confusions = table(
    "ml.confusions",
    "One row for each cross-validation of a cell in Fang's presets. Its scores follow from these.",
    *_cell("A genre told from the rest, or all for periods told from each other."),
    key("repeat", sa.SmallInteger, "Number of the repeat, from 0."),
    required(
        "counts",
        ARRAY(sa.Integer),
        "Songs by fold, actual class and predicted class. The classes are the rest and then the "
        "genre, or the periods in order.",
    ),
    one_of("protocol", "strict", "thesis"),
)

comparisons = table(
    "ml.comparisons",
    "One row for each test of a feature set against the best one of its column in Fang's tables.",
    *_cell("The column: a genre, a period, or all for their average."),
    required("best_feature_set", sa.Text, "The set with the column's highest F-score."),
    required("difference", sa.Double, "How much higher that score is, from 0 to 1."),
    optional("p_value", sa.Double, "Of the thesis's two-sample t-test. NULL with one repeat."),
    optional(
        "corrected_p_value",
        sa.Double,
        "Of a paired t-test that allows for shared training songs, and for the column's number of "
        "comparisons.",
    ),
    one_of("protocol", "strict", "thesis"),
)

rank_tests = table(
    "ml.rank_tests",
    "One row for each feature's rank-sum test of top songs against the rest, with both ECDFs.",
    _run(),
    key("protocol", sa.Text, "thesis: songs are independent. strict: an artist's songs are not."),
    key("feature", sa.Text, "A name in features.catalog."),
    required("is_in_thesis", sa.Boolean, "Whether it is one of the three that Fang tested."),
    required("top_count", sa.Integer, "Top songs that have a value."),
    required("other_count", sa.Integer, "Other songs that have a value."),
    required("top_median", sa.Double, "Median of the top songs."),
    required("other_median", sa.Double, "Median of the other songs."),
    required("effect", sa.Double, "Cliff's delta, from -1 to 1. Positive if top songs are higher."),
    required("ci_low", sa.Double, "Lower end of the effect's 95% interval."),
    required("ci_high", sa.Double, "Upper end of the effect's 95% interval."),
    required("p_value", sa.Double, "Two-sided, for this feature alone."),
    required("q_value", sa.Double, "The p-value after Benjamini and Hochberg's correction."),
    required("ecdf_values", ARRAY(sa.REAL), "Rising values of the feature: at most 101."),
    required("top_shares", ARRAY(sa.REAL), "Share of the top songs at or below each value."),
    required("other_shares", ARRAY(sa.REAL), "Share of the other songs at or below each value."),
    one_of("protocol", "strict", "thesis"),
)
