"""Searching the installed families' declarations."""

import difflib
import itertools
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from etl.registry import all_families, declared_catalog
from lyricsdb.catalog import resolve
from lyricsdb.errors import UserError

Entry = dict[str, Any]


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())


def _mentions(text: str, terms: Sequence[str]) -> bool:
    """Whether each term starts a word, so that "rhyme" finds "rhymes" and "art" not "part"."""
    words = _words(text)
    return all(any(word.startswith(term) for word in words) for term in terms)


def _searched_text(entry: Entry) -> str:
    fields = [entry[name] for name in ("name", "family", "description", "citation")]
    return " ".join([*fields, *entry["feature_sets"], all_families()[entry["family"]].description])


def search(
    words: Sequence[str], *, feature_set: str | None = None, family: str | None = None
) -> list[Entry]:
    """The matches, never none: the feature of that very name, then names, then descriptions."""
    entries = declared_catalog()
    catalog = pd.DataFrame(entries).assign(in_default_models=True)  # here, ALL is every feature
    names = (feature_set or "ALL", f"family:{family}" if family else "ALL")
    marks = [resolve(catalog, name).features for name in names]
    query = " ".join(words)
    terms = _words(query)
    chosen = itertools.compress(entries, np.logical_and(*marks))
    found = [entry for entry in chosen if _mentions(_searched_text(entry), terms)]
    if not found:
        vocabulary = sorted({word for entry in entries for word in _words(_searched_text(entry))})
        unknown = [term for term in terms if term not in vocabulary]
        near = [word for term in unknown for word in difflib.get_close_matches(term, vocabulary)]
        hint = f"Did you mean: {', '.join(near)}?" if near else "Try fewer words or options."
        raise UserError(f"No feature matches.\n{hint}")
    return sorted(found, key=lambda own: (own["name"] != query, not _mentions(own["name"], terms)))
