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
