"""The log of experiments. What is left of a run is its cells without a score."""

from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import ARRAY, JSONB

from lyricsdb.tables.base import key, one_of, optional, required, serial_key, table, timestamp


def _run() -> sa.Column[Any]:
    return key(
        "run_id", sa.BigInteger, "The run.", sa.ForeignKey(runs.c.run_id, ondelete="cascade")
    )


def _target() -> sa.Column[Any]:
    return key("target", sa.Text, "A class such as a genre, a playlist, or all.")


def _split() -> list[sa.Column[Any]]:
    return [
        _run(),
        _target(),
        key("variant", sa.Text, "default, or the form of a preset's experiment."),
        key("protocol", sa.Text, "strict: an artist stays in one fold. thesis: random folds."),
    ]


def _cell() -> list[sa.Column[Any]]:
    return [
        *_split(),
        key("feature_set", sa.Text, "What the classifier reads."),
        key("classifier", sa.Text, "The model. chance and artefact are baselines."),
    ]


runs = table(
    "ml.runs",
    "One row for each distinct experiment: its settings, data and code.",
    serial_key("run_id", "Number of the run."),
    required("digest", sa.Text, "Hash of all that decides its scores.", unique=True),
    required("task", sa.Text, "genre, year, popularity, playlist, or the name of a user's label."),
    optional("preset", sa.Text, "The thesis experiment; NULL for the default experiment."),
    required("settings", JSONB, "The options that shaped it, such as its filter and folds."),
    required("seed", sa.BigInteger, "Seed of its folds and draws."),
    required("song_count", sa.Integer, "Songs that it read."),
    required("data_digest", sa.Text, "Hash of those songs' ids, texts, features and labels."),
    optional("marts_digest", sa.Text, "Hash of the marts when it was last asked for."),
    required("code_version", sa.Text, "The release, and a hash of the training code."),
    required("feature_versions", JSONB, "The version of the cleaner and of each family."),
    timestamp("started_at", "When it first began."),
    optional("finished_at", sa.DateTime(timezone=True), "When last asked for; NULL if unfinished."),
)

folds = table(
    "ml.folds",
    "One row for each division of songs into folds, as parallel arrays with an item for each song.",
    *_split(),
    key("repeat", sa.SmallInteger, "Number of the repeat or draw of negatives, from 0."),
    required("song_ids", ARRAY(sa.BigInteger), "The songs."),
    required("folds", ARRAY(sa.SmallInteger), "The fold in which each was tested, from 0."),
    one_of("protocol", "strict", "thesis"),
)

scores = table(
    "ml.scores",
    "One row for each metric of each cell: a model tested on one target under one protocol.",
    *_cell(),
    key("metric", sa.Text, "Such as macro_f1 and accuracy, from 0 to 1, or mae, in years."),
    optional("score", sa.Double, "The value; NULL where it is undefined."),
    optional("ci_low", sa.Double, "Lower end of the 95% interval."),
    optional("ci_high", sa.Double, "Upper end of the 95% interval."),
    optional("song_count", sa.Integer, "Songs of the target: a class's or playlist's, or all."),
    optional("fold_scores", ARRAY(sa.REAL), "The value in each fold, or each draw of negatives."),
    one_of("protocol", "strict", "thesis"),
)

predictions = table(
    "ml.predictions",
    "One row for each time that a default model was tested on a song that it had not seen.",
    *_cell(),
    key("repeat", sa.SmallInteger, "Number of the draw of negatives, from 0."),
    key("song_id", sa.BigInteger, "The song."),
    required("fold", sa.SmallInteger, "The fold in which it was tested."),
    optional("actual", sa.Text, "Its class; NULL where a number is predicted."),
    optional("predicted", sa.Text, "The class that the model chose."),
    optional("probability", sa.REAL, "The model's probability for the class that it chose."),
    optional("actual_value", sa.Double, "Its year or other number; NULL for classes."),
    optional("predicted_value", sa.Double, "The model's estimate of that number."),
)

importances = table(
    "ml.importances",
    "One row for each feature or word that mattered to a target.",
    _run(),
    _target(),
    key("kind", sa.Text, "feature (a name in features.catalog) or word (a word or a pair)."),
    key("name", sa.Text, "The feature or word."),
    required("rank", sa.Integer, "Its place within the target and kind; 1 mattered most."),
    required("weight", sa.Double, "Positive if more of it speaks for the target or a later year."),
    optional("effect", sa.Double, "Standardised difference from other songs, or correlation."),
)

skips = table(
    "ml.skips",
    "One row for each class, playlist or protocol that a run left out.",
    _run(),
    key("target", sa.Text, "What was left out."),
    key("reason", sa.Text, "Why."),
)

models = table(
    "ml.models",
    "One row for each saved model. A task's latest predicts, unless it is a side experiment's.",
    _run(),
    required("file", sa.Text, "Its skops file, in this database's folder of models in the home."),
    timestamp("saved_at", "When its run was last asked for."),
)


def _thesis_cell(target: str) -> list[sa.Column[Any]]:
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
    *_thesis_cell("A genre told from the rest, or all for periods told from each other."),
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
    *_thesis_cell("The column: a genre, a period, or all for their average."),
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

outputs = table(
    "ml.outputs",
    "One row for each report and export, so that `versebase edit forget` can name them.",
    key("path", sa.Text, "The file."),
    timestamp("written_at", "When it was last written."),
)
