"""A plug-in's failure no longer fails the song."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"

BUILT_IN = """
    acoustic afinn alliteration bag_of_words blocks chunks coreference diversity echoisms
    embedding end_rhyme entity_density entity_grid imagery nonstandard_words opinion pace
    parts_of_speech pronouns readability relations repetition rhyme segments sentistrength slang
    song_form text_style vader
""".split()


def upgrade():
    comment = (
        "True if its songs have the status failed. A plug-in's error only makes its values NULL."
    )
    op.add_column(
        "failures",
        sa.Column(
            "fails_song", sa.Boolean(), server_default=sa.true(), nullable=False, comment=comment
        ),
        schema="features",
    )
    op.create_table_comment(
        "failures",
        "One row for each text on which a family failed. [made by versebase]",
        schema="features",
    )
    op.execute(
        sa.text("update features.failures set fails_song = family = any(:names)").bindparams(
            names=BUILT_IN
        )
    )
