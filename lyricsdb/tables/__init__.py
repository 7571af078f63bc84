"""The fixed tables, a module for each schema. Alembic's migrations must agree with them."""

from lyricsdb.tables import features, lyrics, ml, raw
from lyricsdb.tables.base import SCHEMAS, metadata

# What the migrations make beside the tables.
DERIVED_OBJECTS = ("raw.in_force", "lyrics.statements", "raw.refuse_change()")

__all__ = ["DERIVED_OBJECTS", "SCHEMAS", "features", "lyrics", "metadata", "ml", "raw"]
