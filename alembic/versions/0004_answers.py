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
        sa.Column(
            "asked_song_id",
            sa.BigInteger(),
            nullable=True,
            comment="The song's id at the time, so that a better spelling of its names is not asked anew.",
        ),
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
        sa.Column("url", sa.Text(), nullable=True, comment="Where the response came from."),
        sa.Column(
            "response",
            sa.LargeBinary(),
            nullable=True,
            comment="The response as gzipped UTF-8, for parsing again.",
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
        comment="One row for each answer of a source about a song, unless it only repeats the last one. Rows are only appended.",
    )
    op.create_index(
        op.f("answers_source_asked_song_id_idx"),
        "answers",
        ["source", "asked_song_id"],
        unique=False,
        schema="raw",
    )
