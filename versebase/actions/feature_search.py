"""Searching the installed families' declarations."""

import difflib
import itertools
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from etl.registry import all_families
from lyricsdb.catalog import resolve
from lyricsdb.errors import UserError


class Entry(NamedTuple):
    name: str
    family: str
    feature_sets: str
    description: str
    low: float | None
    high: float | None
    depends_on_length: bool
    citation: str
    departure: str | None


def _entries() -> list[Entry]:
    return [
        Entry(
            feature.name,
            family.name,
            " ".join(feature.sets),
            feature.description,
            feature.low,
            feature.high,
            feature.depends_on_length,
            feature.citation,
            feature.departure,
        )
        for family in all_families().values()
        for feature in family.features
    ]


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())


def _mentions(text: str, terms: Sequence[str]) -> bool:
    """Whether each term starts a word, so that "rhyme" finds "rhymes" and "art" not "part"."""
    words = _words(text)
    return all(any(word.startswith(term) for word in words) for term in terms)


def _searched_text(entry: Entry) -> str:
    about_family = all_families()[entry.family].description
    fields = (entry.name, entry.family, entry.feature_sets, entry.description, entry.citation)
    return " ".join([*fields, about_family])


def search(
    words: Sequence[str], *, feature_set: str | None = None, family: str | None = None
) -> list[Entry]:
    """The matches, never none: the feature of that very name, then names, then descriptions."""
    entries = _entries()
    catalog = pd.DataFrame(entries)
    catalog["feature_sets"] = catalog["feature_sets"].str.split()
    marks = [resolve(catalog, name or "ALL").features for name in (feature_set, family)]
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
    return sorted(found, key=lambda entry: (entry.name != query, not _mentions(entry.name, terms)))
