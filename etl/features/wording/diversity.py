"""Variety of words, by two measures that length moves less than the type-token ratio."""

from collections.abc import Iterable, Sequence

from etl.annotate.lyric import Lyric
from etl.family import Family, Feature, Findings

_MTLD_THRESHOLD = 0.72
_MATTR_WINDOW = 50

FEATURES = (
    Feature(
        "mtld",
        "Measure of textual lexical diversity: how many words it takes, on average, for the "
        f"type-token ratio to fall to {_MTLD_THRESHOLD}. NULL if no word is repeated.",
        ("EXTRA",),
        "McCarthy and Jarvis 2010",
    ),
    Feature(
        "mattr",
        f"Moving-average type-token ratio, over every run of {_MATTR_WINDOW} words. NULL for a "
        "shorter text.",
        ("EXTRA",),
        "Covington and McFall 2010",
        high=1,
    ),
)


def _factors(words: Iterable[str]) -> float:
    """How many times the type-token ratio falls to the threshold, with the last part way."""
    factors = length = 0
    seen: set[str] = set()
    for word in words:
        length += 1
        if word not in seen:
            seen.add(word)
        elif len(seen) / length <= _MTLD_THRESHOLD:
            factors += 1
            length = 0
            seen.clear()
    return factors + ((1 - len(seen) / length) / (1 - _MTLD_THRESHOLD) if length else 0)


def _mtld(words: Sequence[str]) -> float | None:
    forward, backward = _factors(words), _factors(reversed(words))
    return (len(words) / forward + len(words) / backward) / 2 if forward else None


def _mattr(words: Sequence[str]) -> float | None:
    last_start = len(words) - _MATTR_WINDOW
    if last_start < 0:
        return None
    # A word adds a type to each window that holds it but not its previous occurrence.
    types = 0
    previous: dict[str, int] = {}
    for index, word in enumerate(words):
        windows = min(index, last_start) - max(previous.get(word, -1), index - _MATTR_WINDOW)
        if windows > 0:
            types += windows
        previous[word] = index
    return types / (last_start + 1) / _MATTR_WINDOW


def compute(lyric: Lyric) -> Findings:
    return Findings({"mtld": _mtld(lyric.standard_words), "mattr": _mattr(lyric.standard_words)})


FAMILY = Family(
    name="diversity",
    description="Lexical diversity: MTLD and MATTR.",
    features=FEATURES,
    compute=compute,
    version=1,
)
