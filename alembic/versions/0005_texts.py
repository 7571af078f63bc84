"""Create lyrics.texts, lyrics.versions, lyrics.choices."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0005"
down_revision = "0004"


def upgrade():
    op.create_table(
        "texts",
        sa.Column(
            "text_id",
            sa.BigInteger(),
            autoincrement=False,
            nullable=False,
            comment="Hash of the text.",
        ),
        sa.Column(
            "text",
            sa.Text(),
            nullable=False,
            comment="The sung words: a line a line, and a blank line between stanzas.",
        ),
        sa.Column(
            "fingerprint",
            postgresql.ARRAY(sa.BigInteger()),
            nullable=True,
            comment="MinHash bands, which near-identical texts share.",
        ),
        sa.PrimaryKeyConstraint("text_id", name=op.f("texts_pkey")),
        schema="lyrics",
        comment="One row for each distinct cleaned text.",
    )
    op.create_table(
        "versions",
        sa.Column(
            "record_id",
            sa.BigInteger(),
            autoincrement=False,
            nullable=False,
            comment="The row of raw.records.",
        ),
        sa.Column(
            "cleaner_version",
            sa.Text(),
            nullable=False,
            comment="Version of the cleaner that read it.",
        ),
        sa.Column(
            "status", sa.Text(), nullable=False, comment="ok, or why this version cannot be used."
        ),
        sa.Column(
            "reason", sa.Text(), nullable=True, comment="The evidence for a status other than ok."
        ),
        sa.Column(
            "language", sa.Text(), nullable=True, comment="ISO 639 code of the text's language."
        ),
        sa.Column("text_id", sa.BigInteger(), nullable=True, comment="The cleaned text."),
        sa.Column(
            "sections",
            postgresql.JSONB(astext_type=sa.Text()),
            nullable=True,
            comment="Labelled sections, as [kind, first line, line after the last].",
        ),
        sa.Column(
            "changes",
            postgresql.JSONB(astext_type=sa.Text()),
            nullable=True,
            comment="Each removal and expansion, as {rule, before, after}.",
        ),
        sa.PrimaryKeyConstraint("record_id", name=op.f("versions_pkey")),
        schema="lyrics",
        comment="One row for each raw record that has lyrics or says that the song is instrumental.",
    )
    op.create_table(
        "choices",
        sa.Column(
            "song_id", sa.BigInteger(), autoincrement=False, nullable=False, comment="The song."
        ),
        sa.Column(
            "status", sa.Text(), nullable=False, comment="ok, or why the song cannot be used."
        ),
        sa.Column(
            "reason", sa.Text(), nullable=True, comment="The evidence for a status other than ok."
        ),
        sa.Column("record_id", sa.BigInteger(), nullable=True, comment="The chosen version."),
        sa.Column("text_id", sa.BigInteger(), nullable=True, comment="Its cleaned text."),
        sa.Column(
            "language", sa.Text(), nullable=True, comment="ISO 639 code of the text's language."
        ),
        sa.Column(
            "agreeing_source_count",
            sa.SmallInteger(),
            nullable=False,
            comment="Independent sources with this text.",
        ),
        sa.Column(
            "group_id",
            sa.BigInteger(),
            nullable=True,
            comment="Shared by usable songs with near-identical lyrics.",
        ),
        sa.Column(
            "context",
            postgresql.JSONB(astext_type=sa.Text()),
            nullable=True,
            comment="The title, sections and acoustic values that families read.",
        ),
        sa.Column(
            "input_id",
            sa.BigInteger(),
            nullable=True,
            comment="Hash of text_id and context; NULL unless status is ok.",
        ),
        sa.Column(
            "contradicting_source_count",
            sa.SmallInteger(),
            nullable=True,
            comment="Sources with other words, or that say instrumental.",
        ),
        sa.Column(
            "rule",
            sa.Text(),
            nullable=True,
            comment="The rule that chose, with its version and the cleaner's.",
        ),
        sa.Column(
            "records_digest",
            sa.BigInteger(),
            nullable=True,
            comment="Hash of the title and records that it chose from.",
        ),
        sa.PrimaryKeyConstraint("song_id", name=op.f("choices_pkey")),
        schema="lyrics",
        comment="One row for each song: the version that stands for it, and all else that families read.",
    )
    op.create_index(
        op.f("choices_group_id_idx"), "choices", ["group_id"], unique=False, schema="lyrics"
    )
    op.create_index(
        op.f("choices_text_id_idx"), "choices", ["text_id"], unique=False, schema="lyrics"
    )
