"""Create ml.runs, ml.folds, ml.scores, ml.predictions, ml.importances, ml.skips, ml.models."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0007"
down_revision = "0006"


def upgrade():
    op.create_table(
        "runs",
        sa.Column(
            "run_id",
            sa.BigInteger(),
            sa.Identity(always=False),
            nullable=False,
            comment="Number of the run.",
        ),
        sa.Column(
            "digest", sa.Text(), nullable=False, comment="Hash of all that decides its scores."
        ),
        sa.Column(
            "task",
            sa.Text(),
            nullable=False,
            comment="genre, year, popularity, playlist, or the name of a user's label.",
        ),
        sa.Column(
            "preset",
            sa.Text(),
            nullable=True,
            comment="The thesis experiment; NULL for the default experiment.",
        ),
        sa.Column(
            "settings",
            postgresql.JSONB(astext_type=sa.Text()),
            nullable=False,
            comment="The options that shaped it, such as its filter and folds.",
        ),
        sa.Column("seed", sa.BigInteger(), nullable=False, comment="Seed of its folds and draws."),
        sa.Column("song_count", sa.Integer(), nullable=False, comment="Songs that it read."),
        sa.Column(
            "data_digest",
            sa.Text(),
            nullable=False,
            comment="Hash of those songs' ids, texts, features and labels.",
        ),
        sa.Column(
            "marts_digest",
            sa.Text(),
            nullable=True,
            comment="Hash of the marts when it was last asked for.",
        ),
        sa.Column(
            "code_version",
            sa.Text(),
            nullable=False,
            comment="The release, and a hash of the training code.",
        ),
        sa.Column(
            "feature_versions",
            postgresql.JSONB(astext_type=sa.Text()),
            nullable=False,
            comment="The version of the cleaner and of each family.",
        ),
        sa.Column(
            "started_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
            comment="When it first began.",
        ),
        sa.Column(
            "finished_at",
            sa.DateTime(timezone=True),
            nullable=True,
            comment="When last asked for; NULL if unfinished.",
        ),
        sa.PrimaryKeyConstraint("run_id", name=op.f("runs_pkey")),
        sa.UniqueConstraint("digest", name=op.f("runs_digest_key")),
        schema="ml",
        comment="One row for each distinct experiment: its settings, data and code.",
    )
    op.create_table(
        "folds",
        sa.Column(
            "run_id", sa.BigInteger(), autoincrement=False, nullable=False, comment="The run."
        ),
        sa.Column(
            "target",
            sa.Text(),
            autoincrement=False,
            nullable=False,
            comment="A class such as a genre, a playlist, or all.",
        ),
        sa.Column(
            "variant",
            sa.Text(),
            autoincrement=False,
            nullable=False,
            comment="default, or the form of a preset's experiment.",
        ),
        sa.Column(
            "protocol",
            sa.Text(),
            autoincrement=False,
            nullable=False,
            comment="strict: an artist stays in one fold. thesis: random folds.",
        ),
        sa.Column(
            "repeat",
            sa.SmallInteger(),
            autoincrement=False,
            nullable=False,
            comment="Number of the repeat or draw of negatives, from 0.",
        ),
        sa.Column(
            "song_ids", postgresql.ARRAY(sa.BigInteger()), nullable=False, comment="The songs."
        ),
        sa.Column(
            "folds",
            postgresql.ARRAY(sa.SmallInteger()),
            nullable=False,
            comment="The fold in which each was tested, from 0.",
        ),
        sa.CheckConstraint("protocol in ('strict', 'thesis')", name="protocol_is_known"),
        sa.ForeignKeyConstraint(
            ["run_id"], ["ml.runs.run_id"], name=op.f("folds_run_id_fkey"), ondelete="cascade"
        ),
        sa.PrimaryKeyConstraint(
            "run_id", "target", "variant", "protocol", "repeat", name=op.f("folds_pkey")
        ),
        schema="ml",
        comment="One row for each division of songs into folds, as parallel arrays with an item for each song.",
    )
    op.create_table(
        "scores",
        sa.Column(
            "run_id", sa.BigInteger(), autoincrement=False, nullable=False, comment="The run."
        ),
        sa.Column(
            "target",
            sa.Text(),
            autoincrement=False,
            nullable=False,
            comment="A class such as a genre, a playlist, or all.",
        ),
        sa.Column(
            "variant",
            sa.Text(),
            autoincrement=False,
            nullable=False,
            comment="default, or the form of a preset's experiment.",
        ),
        sa.Column(
            "protocol",
            sa.Text(),
            autoincrement=False,
            nullable=False,
            comment="strict: an artist stays in one fold. thesis: random folds.",
        ),
        sa.Column(
            "feature_set",
            sa.Text(),
            autoincrement=False,
            nullable=False,
            comment="What the classifier reads.",
        ),
        sa.Column(
            "classifier",
            sa.Text(),
            autoincrement=False,
            nullable=False,
            comment="The model. chance and artefact are baselines.",
        ),
        sa.Column(
            "metric",
            sa.Text(),
            autoincrement=False,
            nullable=False,
            comment="Such as macro_f1 and accuracy, from 0 to 1, or mae, in years.",
        ),
        sa.Column(
            "score", sa.Double(), nullable=True, comment="The value; NULL where it is undefined."
        ),
        sa.Column("ci_low", sa.Double(), nullable=True, comment="Lower end of the 95% interval."),
        sa.Column("ci_high", sa.Double(), nullable=True, comment="Upper end of the 95% interval."),
        sa.Column(
            "song_count",
            sa.Integer(),
            nullable=True,
            comment="Songs of the target: a class's or playlist's, or all.",
        ),
        sa.Column(
            "fold_scores",
            postgresql.ARRAY(sa.REAL()),
            nullable=True,
            comment="The value in each fold, or each draw of negatives.",
        ),
        sa.CheckConstraint("protocol in ('strict', 'thesis')", name="protocol_is_known"),
        sa.ForeignKeyConstraint(
            ["run_id"], ["ml.runs.run_id"], name=op.f("scores_run_id_fkey"), ondelete="cascade"
        ),
        sa.PrimaryKeyConstraint(
            "run_id",
            "target",
            "variant",
            "protocol",
            "feature_set",
            "classifier",
            "metric",
            name=op.f("scores_pkey"),
        ),
        schema="ml",
        comment="One row for each metric of each cell: a model tested on one target under one protocol.",
    )
    op.create_table(
        "predictions",
        sa.Column(
            "run_id", sa.BigInteger(), autoincrement=False, nullable=False, comment="The run."
        ),
        sa.Column(
            "target",
            sa.Text(),
            autoincrement=False,
            nullable=False,
            comment="A class such as a genre, a playlist, or all.",
        ),
        sa.Column(
            "variant",
            sa.Text(),
            autoincrement=False,
            nullable=False,
            comment="default, or the form of a preset's experiment.",
        ),
        sa.Column(
            "protocol",
            sa.Text(),
            autoincrement=False,
            nullable=False,
            comment="strict: an artist stays in one fold. thesis: random folds.",
        ),
        sa.Column(
            "feature_set",
            sa.Text(),
            autoincrement=False,
            nullable=False,
            comment="What the classifier reads.",
        ),
        sa.Column(
            "classifier",
            sa.Text(),
            autoincrement=False,
            nullable=False,
            comment="The model. chance and artefact are baselines.",
        ),
        sa.Column(
            "repeat",
            sa.SmallInteger(),
            autoincrement=False,
            nullable=False,
            comment="Number of the draw of negatives, from 0.",
        ),
        sa.Column(
            "song_id", sa.BigInteger(), autoincrement=False, nullable=False, comment="The song."
        ),
        sa.Column(
            "fold", sa.SmallInteger(), nullable=False, comment="The fold in which it was tested."
        ),
        sa.Column(
            "actual",
            sa.Text(),
            nullable=True,
            comment="Its class; NULL where a number is predicted.",
        ),
        sa.Column("predicted", sa.Text(), nullable=True, comment="The class that the model chose."),
        sa.Column(
            "probability",
            sa.REAL(),
            nullable=True,
            comment="The model's probability for the class that it chose.",
        ),
        sa.Column(
            "actual_value",
            sa.Double(),
            nullable=True,
            comment="Its year or other number; NULL for classes.",
        ),
        sa.Column(
            "predicted_value",
            sa.Double(),
            nullable=True,
            comment="The model's estimate of that number.",
        ),
        sa.ForeignKeyConstraint(
            ["run_id"], ["ml.runs.run_id"], name=op.f("predictions_run_id_fkey"), ondelete="cascade"
        ),
        sa.PrimaryKeyConstraint(
            "run_id",
            "target",
            "variant",
            "protocol",
            "feature_set",
            "classifier",
            "repeat",
            "song_id",
            name=op.f("predictions_pkey"),
        ),
        schema="ml",
        comment="One row for each time that a default model was tested on a song that it had not seen.",
    )
    op.create_table(
        "importances",
        sa.Column(
            "run_id", sa.BigInteger(), autoincrement=False, nullable=False, comment="The run."
        ),
        sa.Column(
            "target",
            sa.Text(),
            autoincrement=False,
            nullable=False,
            comment="A class such as a genre, a playlist, or all.",
        ),
        sa.Column(
            "kind",
            sa.Text(),
            autoincrement=False,
            nullable=False,
            comment="feature (a name in features.catalog) or word (a word or a pair).",
        ),
        sa.Column(
            "name", sa.Text(), autoincrement=False, nullable=False, comment="The feature or word."
        ),
        sa.Column(
            "rank",
            sa.Integer(),
            nullable=False,
            comment="Its place within the target and kind; 1 mattered most.",
        ),
        sa.Column(
            "weight",
            sa.Double(),
            nullable=False,
            comment="Positive if more of it speaks for the target or a later year.",
        ),
        sa.Column(
            "effect",
            sa.Double(),
            nullable=True,
            comment="Standardised difference from other songs, or correlation.",
        ),
        sa.ForeignKeyConstraint(
            ["run_id"], ["ml.runs.run_id"], name=op.f("importances_run_id_fkey"), ondelete="cascade"
        ),
        sa.PrimaryKeyConstraint("run_id", "target", "kind", "name", name=op.f("importances_pkey")),
        schema="ml",
        comment="One row for each feature or word that mattered to a target.",
    )
    op.create_table(
        "skips",
        sa.Column(
            "run_id", sa.BigInteger(), autoincrement=False, nullable=False, comment="The run."
        ),
        sa.Column(
            "target", sa.Text(), autoincrement=False, nullable=False, comment="What was left out."
        ),
        sa.Column("reason", sa.Text(), autoincrement=False, nullable=False, comment="Why."),
        sa.ForeignKeyConstraint(
            ["run_id"], ["ml.runs.run_id"], name=op.f("skips_run_id_fkey"), ondelete="cascade"
        ),
        sa.PrimaryKeyConstraint("run_id", "target", "reason", name=op.f("skips_pkey")),
        schema="ml",
        comment="One row for each class, playlist or protocol that a run left out.",
    )
    op.create_table(
        "models",
        sa.Column(
            "run_id", sa.BigInteger(), autoincrement=False, nullable=False, comment="The run."
        ),
        sa.Column(
            "file",
            sa.Text(),
            nullable=False,
            comment="Its skops file, in this database's folder of models in the home.",
        ),
        sa.Column(
            "saved_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
            comment="When its run was last asked for.",
        ),
        sa.ForeignKeyConstraint(
            ["run_id"], ["ml.runs.run_id"], name=op.f("models_run_id_fkey"), ondelete="cascade"
        ),
        sa.PrimaryKeyConstraint("run_id", name=op.f("models_pkey")),
        schema="ml",
        comment="One row for each saved model. The latest of a task is the one that predicts.",
    )
