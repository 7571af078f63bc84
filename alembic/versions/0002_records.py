"""Create raw.imports, raw.records, raw.rejections."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0002"
down_revision = "0001"


def upgrade():
    op.create_table(
        "imports",
        sa.Column(
            "import_id",
            sa.BigInteger(),
            sa.Identity(always=False),
            nullable=False,
            comment="Number of the import.",
        ),
        sa.Column("path", sa.Text(), nullable=False, comment="The file or folder."),
        sa.Column(
            "started_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
            comment="When the import began.",
        ),
        sa.Column(
            "finished_at",
            sa.DateTime(timezone=True),
            nullable=True,
            comment="NULL if it was interrupted.",
        ),
        sa.Column("added_count", sa.BigInteger(), nullable=True, comment="Rows that were new."),
        sa.Column(
            "known_count", sa.BigInteger(), nullable=True, comment="Rows that were already there."
        ),
        sa.Column(
            "rejected_count", sa.BigInteger(), nullable=True, comment="Rows that could not be used."
        ),
        sa.PrimaryKeyConstraint("import_id", name=op.f("imports_pkey")),
        schema="raw",
        comment="One row for each time that a file or folder was imported.",
    )
    op.create_table(
        "records",
        sa.Column(
            "record_id",
            sa.BigInteger(),
            autoincrement=False,
            nullable=False,
            comment="Hash of the content, so that a repeat adds nothing.",
        ),
        sa.Column(
            "import_id",
            sa.BigInteger(),
            nullable=True,
            comment="The import that first added it; NULL if crawled.",
        ),
        sa.Column(
            "line", sa.BigInteger(), nullable=True, comment="Where the row starts in its file."
        ),
        sa.Column(
            "added_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
            comment="When it was imported or fetched.",
        ),
        sa.Column(
            "source",
            sa.Text(),
            nullable=False,
            comment="The site that it came from, or else the file's name.",
        ),
        sa.Column(
            "external_id", sa.Text(), nullable=True, comment="The source's own id for the song."
        ),
        sa.Column(
            "artist",
            sa.Text(),
            nullable=True,
            comment="As given. NULL where only external_id names the song.",
        ),
        sa.Column(
            "title",
            sa.Text(),
            nullable=True,
            comment="As given. NULL where only external_id names the song.",
        ),
        sa.Column("album", sa.Text(), nullable=True, comment="As given."),
        sa.Column("url", sa.Text(), nullable=True, comment="The page of the lyrics."),
        sa.Column(
            "lyrics", sa.Text(), nullable=True, comment="As given, with all of the site's noise."
        ),
        sa.Column(
            "is_instrumental",
            sa.Boolean(),
            nullable=True,
            comment="True if the source says that nothing is sung.",
        ),
        sa.Column(
            "genres",
            postgresql.ARRAY(sa.Text()),
            nullable=True,
            comment="Genre labels, as spelled by the source.",
        ),
        sa.Column(
            "genre_level",
            sa.Text(),
            nullable=True,
            comment="What the labels describe: song, album, artist or playlist.",
        ),
        sa.Column(
            "release_year",
            sa.SmallInteger(),
            nullable=True,
            comment="Year in which the song came out.",
        ),
        sa.Column(
            "album_year",
            sa.SmallInteger(),
            nullable=True,
            comment="Year of the album, which may be a compilation.",
        ),
        sa.Column(
            "chart", sa.Text(), nullable=True, comment="Name of the chart or list of top songs."
        ),
        sa.Column(
            "chart_year", sa.SmallInteger(), nullable=True, comment="Year of the chart entry."
        ),
        sa.Column(
            "chart_date",
            sa.Date(),
            nullable=True,
            comment="Week of the chart entry, for a weekly chart.",
        ),
        sa.Column(
            "chart_rank", sa.Integer(), nullable=True, comment="Place in the chart; 1 is the top."
        ),
        sa.Column(
            "playlist",
            sa.Text(),
            nullable=True,
            comment="Name of the playlist that holds the song.",
        ),
        sa.Column("playlist_owner", sa.Text(), nullable=True, comment="The playlist's owner."),
        sa.Column(
            "playlist_external_id",
            sa.Text(),
            nullable=True,
            comment="The source's own id for the playlist.",
        ),
        sa.Column(
            "playlist_position",
            sa.Integer(),
            nullable=True,
            comment="Order of the track in its playlist.",
        ),
        sa.Column(
            "danceability", sa.REAL(), nullable=True, comment="How well it suits dancing, 0 to 1."
        ),
        sa.Column("energy", sa.REAL(), nullable=True, comment="Perceived intensity, 0 to 1."),
        sa.Column(
            "speechiness", sa.REAL(), nullable=True, comment="Share of spoken words, 0 to 1."
        ),
        sa.Column(
            "liveness", sa.REAL(), nullable=True, comment="Likelihood of an audience, 0 to 1."
        ),
        sa.Column(
            "acousticness",
            sa.REAL(),
            nullable=True,
            comment="Likelihood that it is acoustic, 0 to 1.",
        ),
        sa.Column("valence", sa.REAL(), nullable=True, comment="How cheerful it sounds, 0 to 1."),
        sa.Column("tempo", sa.REAL(), nullable=True, comment="Beats a minute."),
        sa.Column("duration_ms", sa.Integer(), nullable=True, comment="Length in milliseconds."),
        sa.Column("loudness", sa.REAL(), nullable=True, comment="Mean loudness in decibels."),
        sa.Column(
            "instrumentalness",
            sa.REAL(),
            nullable=True,
            comment="Likelihood that it has no vocals, 0 to 1.",
        ),
        sa.Column(
            "extra",
            postgresql.JSONB(astext_type=sa.Text()),
            nullable=True,
            comment="The row's other columns, by their given names.",
        ),
        sa.CheckConstraint(
            "genre_level in ('song', 'album', 'artist', 'playlist')", name="genre_level_is_known"
        ),
        sa.PrimaryKeyConstraint("record_id", name=op.f("records_pkey")),
        schema="raw",
        comment="One row for each distinct statement about a song, from a file's row or a crawl answer: any of a lyric version, genres, years, a chart entry, acoustic values and a playlist track.",
    )
    op.create_table(
        "rejections",
        sa.Column(
            "rejection_id",
            sa.BigInteger(),
            autoincrement=False,
            nullable=False,
            comment="Hash of path, line, reason and text.",
        ),
        sa.Column(
            "import_id", sa.BigInteger(), nullable=False, comment="The import that first met it."
        ),
        sa.Column(
            "path",
            sa.Text(),
            nullable=False,
            comment="The file; one inside an archive follows the archive's path.",
        ),
        sa.Column(
            "line",
            sa.BigInteger(),
            nullable=True,
            comment="Where the row starts; NULL if the whole file is meant.",
        ),
        sa.Column("reason", sa.Text(), nullable=False, comment="Why it could not be used."),
        sa.Column(
            "text",
            sa.Text(),
            nullable=True,
            comment="The row, cut to 100,000 characters, with bad bytes escaped.",
        ),
        sa.PrimaryKeyConstraint("rejection_id", name=op.f("rejections_pkey")),
        schema="raw",
        comment="One row for each row of a file that could not be used.",
    )
