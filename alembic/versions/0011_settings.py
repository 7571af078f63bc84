"""Store the thesis rule as a setting, and the snapshot that readers use during an ETL."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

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
