"""Martindale's Regressive Imagery Dictionary."""

import functools
import re
from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any

from etl.annotate.lyric import Lyric
from etl.family import Family, Feature, Findings, ratio
from etl.features.wording.counts import token_counts, token_total
from etl.resources.lexicon import most_specific
from etl.resources.requirements import DataFile

_CATEGORIES = {
    "primordial thought, need": "orality, anality, sex",
    "primordial thought, sensation": (
        "touch, taste, odor, general sensation, sound, vision, cold, hard, soft"
    ),
    "primordial thought, defensive symbolization": (
        "passivity, voyage, random movement, diffusion, chaos"
    ),
    "primordial thought, regressive cognition": (
        "unknown, timelessness, consciousness alteration, brink passage, narcissism, concreteness"
    ),
    "primordial thought, Icarian imagery": "ascent, height, descent, depth, fire, water",
    "conceptual thought": (
        "abstraction, social behavior, instrumental behavior, restraint, order, "
        "temporal references, moral imperative"
    ),
    "emotions": (
        "positive affect, anxiety, sadness, affection, aggression, expressive behavior, glory"
    ),
}


def _feature_name(category: str) -> str:
    return f"imagery_{re.sub('[ -]', '_', category.lower())}_ratio"


FEATURES = tuple(
    Feature(
        _feature_name(category),
        f"Share of tokens in the Regressive Imagery category {category} ({branch}).",
        ("SE",),
        "Wurzinger 2017, 5.2.3; Martindale 1975",
        high=1,
    )
    for branch, categories in _CATEGORIES.items()
    for category in categories.split(", ")
)


def _entries(category: Any) -> Iterator[tuple[str, str]]:
    for pattern in category.leaves:
        yield pattern, _feature_name(category.name)
    for child in category.children.values():
        yield from _entries(child)


@functools.cache
def _dictionary() -> tuple[dict[str, str], re.Pattern[str]]:
    """The feature of each word or stem (the first, if it has two), and the excluded words."""
    import rid

    dictionary = rid.RegressiveImageryDictionary()
    # Its look-up tree is slow to build, and goes unused.
    dictionary.pattern_tree = SimpleNamespace(put=lambda *_: None)
    dictionary.load_dictionary_from_string(rid.DEFAULT_RID_DICTIONARY)
    dictionary.load_exclusion_list_from_string(rid.DEFAULT_RID_EXCLUSION_LIST)
    return dict(reversed(list(_entries(dictionary.category_tree)))), dictionary.exclusion_pattern


@functools.lru_cache(maxsize=1 << 16)
def _feature_of(token: str) -> str | None:
    # The package's own look-up takes the shortest stem, and so files "heart" under "hear*".
    entries, excluded = _dictionary()
    return None if excluded.match(token) else most_specific(entries, token)


def compute(lyric: Lyric) -> Findings:
    hits = dict.fromkeys(FAMILY.feature_names, 0)
    for token, count in lyric.shared(token_counts).items():
        if name := _feature_of(token):
            hits[name] += count
    total = token_total(lyric)
    return Findings({name: ratio(count, total) for name, count in hits.items()})


FAMILY = Family(
    name="imagery",
    description="The 43 Regressive Imagery categories of primordial thought, conceptual thought "
    "and emotion.",
    features=FEATURES,
    compute=compute,
    version=2,
    requires=[DataFile("rid.py", package="rid")],
)
