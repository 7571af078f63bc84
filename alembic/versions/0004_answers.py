"""Create raw.answers."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade():
    op.create_table(
        "answers",
        sa.Column(
            "answer_id",
            sa.BigInteger(),
            sa.Identity(always=False),
            nullable=False,
            comment="Grows with time.",
        ),
        sa.Column("source", sa.Text(), nullable=False, comment="The site or service."),
        sa.Column("artist", sa.Text(), nullable=False, comment="The artist asked for."),
        sa.Column("title", sa.Text(), nullable=False, comment="The title asked for."),
        sa.Column("outcome", sa.Text(), nullable=False, comment="What came of asking."),
        sa.Column(
            "detail",
            sa.Text(),
            nullable=True,
            comment="The reason for an outcome other than found.",
        ),
        sa.Column(
            "record_id",
            sa.BigInteger(),
            nullable=True,
            comment="What was learnt, in raw.records. Of the answers that have one for the same source, artist and title, the latest is in force.",
        ),
        sa.Column(
            "response",
            sa.LargeBinary(),
            nullable=True,
            comment="The compressed response, for parsing again.",
        ),
        sa.Column(
            "answered_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
            comment="When the answer came.",
        ),
        sa.CheckConstraint(
            "outcome in ('found', 'instrumental', 'no_text', 'not_found', 'wrong_song', 'blocked', 'layout_changed', 'error')",
            name="outcome_is_known",
        ),
        sa.PrimaryKeyConstraint("answer_id", name=op.f("answers_pkey")),
        schema="raw",
        comment="One row for each time that a source was asked about a song. Rows are only appended.",
    )
