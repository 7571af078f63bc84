"""Store the thesis rule, the readers' snapshot, and more of what a family declares."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import ARRAY, JSONB

revision = "0011"
down_revision = "0010"


def upgrade():
    op.create_table(
        "settings",
        sa.Column("name", sa.Text(), nullable=False, comment="The setting, such as thesis_rule."),
        sa.Column("value", JSONB(), nullable=False, comment="Its value."),
        sa.PrimaryKeyConstraint("name", name=op.f("settings_pkey")),
        schema="lyrics",
        comment="One row for each choice that the user made about how lyrics are derived.",
    )
    op.execute(
        "insert into lyrics.settings select 'thesis_rule', 'true' "
        "from (select rule from lyrics.choices limit 1) as chosen where starts_with(rule, 'thesis')"
    )
    comment = "For an etl that is running: the snapshot that readers use."
    op.add_column("builds", sa.Column("snapshot_id", sa.Text(), comment=comment), schema="features")
    for column in (
        sa.Column(
            "languages",
            ARRAY(sa.Text()),
            comment="ISO 639-1 codes of the languages it knows; NULL: any.",
        ),
        sa.Column(
            "in_default_models",
            sa.Boolean(),
            server_default=sa.true(),
            nullable=False,
            comment="False if models read it only when it is named.",
        ),
    ):
        op.add_column("families", column, schema="features")
