"""The fixed tables, a module for each subject. Alembic's migrations must agree with them."""

import importlib
import pkgutil

from lyricsdb.tables.base import SCHEMAS, metadata

for _module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_module.name}")

# What the migrations make beside the tables.
DERIVED_OBJECTS = ("raw.in_force", "lyrics.statements", "raw.refuse_change()")

__all__ = ["DERIVED_OBJECTS", "SCHEMAS", "metadata"]
