"""Create the tables of lyricsdb.tables.features."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0006"
down_revision = "0005"


def upgrade():
    op.create_table(
        "families",
        sa.Column(
            "name",
            sa.Text(),
            autoincrement=False,
            nullable=False,
            comment="Name of the family and of its table.",
        ),
        sa.Column("description", sa.Text(), nullable=False, comment="What the family measures."),
        sa.Column(
            "keyed_by",
            sa.Text(),
            nullable=False,
            comment="text: a row for each text_id. song: a row for each song_id.",
        ),
        sa.Column(
            "version",
            sa.Text(),
            nullable=True,
            comment="Version of its code, model and lexicons; NULL if skipped.",
        ),
        sa.Column(
            "skip_reason",
            sa.Text(),
            nullable=True,
            comment="What it lacks, if it cannot be computed.",
        ),
        sa.Column(
            "has_vector",
            sa.Boolean(),
            nullable=False,
            comment="True if its table has a real[] column named vector.",
        ),
        sa.CheckConstraint("keyed_by in ('text', 'song')", name="keyed_by_is_known"),
        sa.PrimaryKeyConstraint("name", name=op.f("families_pkey")),
        schema="features",
        comment="One row for each installed family. Its values are in the table features.<name>.",
    )
    op.create_table(
        "catalog",
        sa.Column(
            "name",
            sa.Text(),
            autoincrement=False,
            nullable=False,
            comment="The column's name in its family's table and in marts.song_features.",
        ),
        sa.Column("family", sa.Text(), nullable=False, comment="The family that computes it."),
        sa.Column("position", sa.Integer(), nullable=False, comment="Its place in the catalogue."),
        sa.Column(
            "feature_sets",
            postgresql.ARRAY(sa.Text()),
            nullable=False,
            comment="The named sets that hold it, such as LX or DR.",
        ),
        sa.Column("description", sa.Text(), nullable=False, comment="What it means."),
        sa.Column("citation", sa.Text(), nullable=False, comment="Where it is defined."),
        sa.Column(
            "departure",
            sa.Text(),
            nullable=True,
            comment="How it differs from that definition, and why.",
        ),
        sa.Column(
            "low", sa.REAL(), nullable=True, comment="Its least possible value, if it has one."
        ),
        sa.Column(
            "high", sa.REAL(), nullable=True, comment="Its greatest possible value, if it has one."
        ),
        sa.Column(
            "depends_on_length",
            sa.Boolean(),
            nullable=False,
            comment="True if a longer text alone moves it.",
        ),
        sa.PrimaryKeyConstraint("name", name=op.f("catalog_pkey")),
        schema="features",
        comment="One row for each scalar feature.",
    )
    op.create_table(
        "annotations",
        sa.Column(
            "text_id", sa.BigInteger(), autoincrement=False, nullable=False, comment="The text."
        ),
        sa.Column(
            "version",
            sa.Text(),
            nullable=False,
            comment="Version of the annotator and of its spaCy pipeline.",
        ),
        sa.Column(
            "arrays",
            sa.LargeBinary(),
            nullable=False,
            comment="Tokens, tags, lemmas, heads and names, packed.",
        ),
        sa.PrimaryKeyConstraint("text_id", name=op.f("annotations_pkey")),
        schema="features",
        comment="One row for each annotated text, so that a new family needs no second parse.",
    )
    op.create_table(
        "evidence",
        sa.Column(
            "text_id", sa.BigInteger(), autoincrement=False, nullable=False, comment="The text."
        ),
        sa.Column(
            "kind",
            sa.Text(),
            autoincrement=False,
            nullable=False,
            comment="What was found, such as rhymes or connectives.",
        ),
        sa.Column("family", sa.Text(), nullable=False, comment="The family that found it."),
        sa.Column(
            "starts",
            postgresql.ARRAY(sa.Integer()),
            nullable=False,
            comment="Offset of the first character in the text, from 0.",
        ),
        sa.Column(
            "ends",
            postgresql.ARRAY(sa.Integer()),
            nullable=False,
            comment="Offset of the character after the last.",
        ),
        sa.Column(
            "lines",
            postgresql.ARRAY(sa.Integer()),
            nullable=False,
            comment="Number of the non-blank line where it starts, from 1.",
        ),
        sa.Column(
            "groups",
            postgresql.ARRAY(sa.Integer()),
            nullable=False,
            comment="Spans that belong together share a number.",
        ),
        sa.Column(
            "labels",
            postgresql.ARRAY(sa.Text()),
            nullable=False,
            comment="The span's sense, role or kind; may be empty.",
        ),
        sa.PrimaryKeyConstraint("text_id", "kind", name=op.f("evidence_pkey")),
        schema="features",
        comment="One row for each text and kind of finding, as parallel arrays with an item for each span.",
    )
    op.create_table(
        "terms",
        sa.Column(
            "text_id", sa.BigInteger(), autoincrement=False, nullable=False, comment="The text."
        ),
        sa.Column(
            "model",
            sa.Text(),
            autoincrement=False,
            nullable=False,
            comment="The bag-of-words model.",
        ),
        sa.Column("family", sa.Text(), nullable=False, comment="The family that counted it."),
        sa.Column(
            "terms", postgresql.ARRAY(sa.Text()), nullable=False, comment="The distinct terms."
        ),
        sa.Column(
            "counts",
            postgresql.ARRAY(sa.Integer()),
            nullable=False,
            comment="How often each occurs.",
        ),
        sa.PrimaryKeyConstraint("text_id", "model", name=op.f("terms_pkey")),
        schema="features",
        comment="One row for each text and bag-of-words model, as parallel arrays.",
    )
    op.create_table(
        "failures",
        sa.Column(
            "text_id", sa.BigInteger(), autoincrement=False, nullable=False, comment="The text."
        ),
        sa.Column("family", sa.Text(), autoincrement=False, nullable=False, comment="The family."),
        sa.Column(
            "version",
            sa.Text(),
            nullable=False,
            comment="The version that failed. Another version tries again.",
        ),
        sa.Column("reason", sa.Text(), nullable=False, comment="The error."),
        sa.PrimaryKeyConstraint("text_id", "family", name=op.f("failures_pkey")),
        schema="features",
        comment="One row for each text on which a family failed. Its songs have the status failed.",
    )
    op.create_table(
        "builds",
        sa.Column(
            "step",
            sa.Text(),
            autoincrement=False,
            nullable=False,
            comment="etl, or a dbt table such as marts.songs.",
        ),
        sa.Column(
            "digest",
            sa.Text(),
            nullable=True,
            comment="Hash of the raw data and versions that the step was built from.",
        ),
        sa.Column(
            "raw_digest", sa.Text(), nullable=True, comment="For etl: hash of the raw data alone."
        ),
        sa.Column(
            "versions",
            postgresql.JSONB(astext_type=sa.Text()),
            nullable=True,
            comment="For etl: the version of the cleaner and of each family.",
        ),
        sa.Column(
            "built_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
            comment="When the step finished.",
        ),
        sa.PrimaryKeyConstraint("step", name=op.f("builds_pkey")),
        schema="features",
        comment="One row for the last complete run of the ETL, and one for each table that dbt built from it.",
    )
