"""Create lyrics.artists, lyrics.songs, lyrics.song_records, lyrics.song_aliases."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade():
    op.create_table(
        "artists",
        sa.Column(
            "artist_id",
            sa.BigInteger(),
            autoincrement=False,
            nullable=False,
            comment="Hash of the normalised name.",
        ),
        sa.Column("name", sa.Text(), nullable=False, comment="The best spelling seen."),
        sa.PrimaryKeyConstraint("artist_id", name=op.f("artists_pkey")),
        schema="lyrics",
        comment="One row for each primary artist.",
    )
    op.create_table(
        "songs",
        sa.Column(
            "song_id",
            sa.BigInteger(),
            autoincrement=False,
            nullable=False,
            comment="Hash of the normalised primary artist and title.",
        ),
        sa.Column("artist_id", sa.BigInteger(), nullable=False, comment="The primary artist."),
        sa.Column(
            "artist",
            sa.Text(),
            nullable=False,
            comment="The best spelling seen of the artist credit.",
        ),
        sa.Column(
            "title", sa.Text(), nullable=False, comment="The best spelling seen of the title."
        ),
        sa.PrimaryKeyConstraint("song_id", name=op.f("songs_pkey")),
        schema="lyrics",
        comment="One row for each song that any record names.",
    )
    op.create_table(
        "song_records",
        sa.Column(
            "record_id",
            sa.BigInteger(),
            autoincrement=False,
            nullable=False,
            comment="The row of raw.records.",
        ),
        sa.Column(
            "song_id", sa.BigInteger(), nullable=False, comment="The song that it describes."
        ),
        sa.Column(
            "identity_version",
            sa.SmallInteger(),
            nullable=False,
            comment="Version of the name normalisation.",
        ),
        sa.PrimaryKeyConstraint("record_id", name=op.f("song_records_pkey")),
        schema="lyrics",
        comment="One row for each record in force. A crawled record that a later answer replaced has none.",
    )
    op.create_index(
        op.f("song_records_song_id_idx"), "song_records", ["song_id"], unique=False, schema="lyrics"
    )
    op.create_table(
        "song_aliases",
        sa.Column(
            "old_song_id",
            sa.BigInteger(),
            autoincrement=False,
            nullable=False,
            comment="The retired id.",
        ),
        sa.Column(
            "song_id",
            sa.BigInteger(),
            autoincrement=False,
            nullable=False,
            comment="The id that its records have now.",
        ),
        sa.PrimaryKeyConstraint("old_song_id", "song_id", name=op.f("song_aliases_pkey")),
        schema="lyrics",
        comment="One row for each song_id that a change of name normalisation retired.",
    )
