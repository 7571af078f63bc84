"""Song lyrics in; a SQL feature store and honest experiments out."""

import importlib
from typing import TYPE_CHECKING, Any

from lyricsdb.errors import UserError
from versebase.shadowing import refuse_shadowed

if TYPE_CHECKING:
    from versebase.analysis import analyze
    from versebase.querying import load, sql
    from versebase.transformer import LyricFeatures

__all__ = ["LyricFeatures", "UserError", "analyze", "load", "sql"]

# Imported on first use, because the command line's help must not wait for pandas.
_MODULES = {
    "analyze": "analysis",
    "load": "querying",
    "sql": "querying",
    "LyricFeatures": "transformer",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'versebase' has no attribute {name!r}")
    if name != "sql":  # which needs nothing of the ETL
        refuse_shadowed("etl")
    return getattr(importlib.import_module(f"versebase.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return list(__all__)
