"""Create the schemas."""

from alembic import op

revision = "0001"
down_revision = None

SCHEMAS = {
    "raw": "What files and sources said. Never changed; all else can be rebuilt from it.",
    "lyrics": "Songs, their cleaned lyric versions, and the version chosen for each.",
    "features": "A table for each feature family, the catalogue, and the evidence.",
    "ml": "Experiments: runs, folds, scores, predictions and saved models.",
}


def upgrade():
    versions = "public.versebase_schema_version"
    op.execute(f"comment on table {versions} is 'One row: how far the schema has been migrated.'")
    op.execute(f"comment on column {versions}.version_num is 'The last migration applied.'")
    for name, comment in SCHEMAS.items():
        op.execute(f"create schema if not exists {name}")
        op.execute(f"comment on schema {name} is '{comment}'")
