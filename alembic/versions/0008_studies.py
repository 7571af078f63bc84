"""Create ml.confusions, ml.comparisons, ml.rank_tests."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0008"
down_revision = "0007"


def upgrade():
    op.create_table(
        "confusions",
        sa.Column(
            "run_id", sa.BigInteger(), autoincrement=False, nullable=False, comment="The run."
        ),
        sa.Column(
            "target",
            sa.Text(),
            autoincrement=False,
            nullable=False,
            comment="A genre told from the rest, or all for periods told from each other.",
        ),
        sa.Column(
            "variant",
            sa.Text(),
            autoincrement=False,
            nullable=False,
            comment="raw or normalised features.",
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
            "classifier", sa.Text(), autoincrement=False, nullable=False, comment="The model."
        ),
        sa.Column(
            "repeat",
            sa.SmallInteger(),
            autoincrement=False,
            nullable=False,
            comment="Number of the repeat, from 0.",
        ),
        sa.Column(
            "counts",
            postgresql.ARRAY(sa.Integer()),
            nullable=False,
            comment="Songs by fold, actual class and predicted class. The classes are the rest and then the genre, or the periods in order.",
        ),
        sa.CheckConstraint("protocol in ('strict', 'thesis')", name="protocol_is_known"),
        sa.ForeignKeyConstraint(
            ["run_id"], ["ml.runs.run_id"], name=op.f("confusions_run_id_fkey"), ondelete="cascade"
        ),
        sa.PrimaryKeyConstraint(
            "run_id",
            "target",
            "variant",
            "protocol",
            "feature_set",
            "classifier",
            "repeat",
            name=op.f("confusions_pkey"),
        ),
        schema="ml",
        comment="One row for each cross-validation of a cell in Fang's presets. Its scores follow from these.",
    )
    op.create_table(
        "comparisons",
        sa.Column(
            "run_id", sa.BigInteger(), autoincrement=False, nullable=False, comment="The run."
        ),
        sa.Column(
            "target",
            sa.Text(),
            autoincrement=False,
            nullable=False,
            comment="The column: a genre, a period, or all for their average.",
        ),
        sa.Column(
            "variant",
            sa.Text(),
            autoincrement=False,
            nullable=False,
            comment="raw or normalised features.",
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
            "classifier", sa.Text(), autoincrement=False, nullable=False, comment="The model."
        ),
        sa.Column(
            "best_feature_set",
            sa.Text(),
            nullable=False,
            comment="The set with the column's highest F-score.",
        ),
        sa.Column(
            "difference",
            sa.Double(),
            nullable=False,
            comment="How much higher that score is, from 0 to 1.",
        ),
        sa.Column(
            "p_value",
            sa.Double(),
            nullable=True,
            comment="Of the thesis's two-sample t-test. NULL with one repeat.",
        ),
        sa.Column(
            "corrected_p_value",
            sa.Double(),
            nullable=True,
            comment="Of a paired t-test that allows for shared training songs, and for the column's number of comparisons.",
        ),
        sa.CheckConstraint("protocol in ('strict', 'thesis')", name="protocol_is_known"),
        sa.ForeignKeyConstraint(
            ["run_id"], ["ml.runs.run_id"], name=op.f("comparisons_run_id_fkey"), ondelete="cascade"
        ),
        sa.PrimaryKeyConstraint(
            "run_id",
            "target",
            "variant",
            "protocol",
            "feature_set",
            "classifier",
            name=op.f("comparisons_pkey"),
        ),
        schema="ml",
        comment="One row for each test of a feature set against the best one of its column in Fang's tables.",
    )
    op.create_table(
        "rank_tests",
        sa.Column(
            "run_id", sa.BigInteger(), autoincrement=False, nullable=False, comment="The run."
        ),
        sa.Column(
            "protocol",
            sa.Text(),
            autoincrement=False,
            nullable=False,
            comment="thesis: songs are independent. strict: an artist's songs are not.",
        ),
        sa.Column(
            "feature",
            sa.Text(),
            autoincrement=False,
            nullable=False,
            comment="A name in features.catalog.",
        ),
        sa.Column(
            "is_in_thesis",
            sa.Boolean(),
            nullable=False,
            comment="Whether it is one of the three that Fang tested.",
        ),
        sa.Column(
            "top_count", sa.Integer(), nullable=False, comment="Top songs that have a value."
        ),
        sa.Column(
            "other_count", sa.Integer(), nullable=False, comment="Other songs that have a value."
        ),
        sa.Column("top_median", sa.Double(), nullable=False, comment="Median of the top songs."),
        sa.Column(
            "other_median", sa.Double(), nullable=False, comment="Median of the other songs."
        ),
        sa.Column(
            "effect",
            sa.Double(),
            nullable=False,
            comment="Cliff's delta, from -1 to 1. Positive if top songs are higher.",
        ),
        sa.Column(
            "ci_low", sa.Double(), nullable=False, comment="Lower end of the effect's 95% interval."
        ),
        sa.Column(
            "ci_high",
            sa.Double(),
            nullable=False,
            comment="Upper end of the effect's 95% interval.",
        ),
        sa.Column(
            "p_value", sa.Double(), nullable=False, comment="Two-sided, for this feature alone."
        ),
        sa.Column(
            "q_value",
            sa.Double(),
            nullable=False,
            comment="The p-value after Benjamini and Hochberg's correction.",
        ),
        sa.Column(
            "ecdf_values",
            postgresql.ARRAY(sa.REAL()),
            nullable=False,
            comment="Rising values of the feature: at most 101.",
        ),
        sa.Column(
            "top_shares",
            postgresql.ARRAY(sa.REAL()),
            nullable=False,
            comment="Share of the top songs at or below each value.",
        ),
        sa.Column(
            "other_shares",
            postgresql.ARRAY(sa.REAL()),
            nullable=False,
            comment="Share of the other songs at or below each value.",
        ),
        sa.CheckConstraint("protocol in ('strict', 'thesis')", name="protocol_is_known"),
        sa.ForeignKeyConstraint(
            ["run_id"], ["ml.runs.run_id"], name=op.f("rank_tests_run_id_fkey"), ondelete="cascade"
        ),
        sa.PrimaryKeyConstraint("run_id", "protocol", "feature", name=op.f("rank_tests_pkey")),
        schema="ml",
        comment="One row for each feature's rank-sum test of top songs against the rest, with both ECDFs.",
    )
