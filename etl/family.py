"""What a feature family declares, and what it returns."""

from collections.abc import Callable, KeysView, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from etl.annotate.lyric import Lyric


class Unavailable(Exception):
    """A family lacks a lexicon or an extra. The message says how to get it."""


@dataclass(frozen=True)
class Feature:
    """One scalar. Its column, comment, catalogue row and reference entry follow from this."""

    name: str
    description: str
    sets: tuple[str, ...]
    citation: str
    low: float | None = 0
    high: float | None = None
    departure: str | None = None
    # Counts, and ratios such as types to tokens, which a longer text moves by length alone.
    depends_on_length: bool = False


class Span(NamedTuple):
    """Evidence at `[start, end)` of the text. Spans that belong together share a `group`."""

    start: int
    end: int
    group: int = 0
    label: str = ""


@dataclass(frozen=True)
class Findings:
    """A family's result for one lyric. A value that is None or left out is undefined."""

    values: Mapping[str, float | None] = field(default_factory=dict)
    evidence: Mapping[str, Sequence[Span]] = field(default_factory=dict)
    terms: Mapping[str, Mapping[str, int]] = field(default_factory=dict)
    vector: Sequence[float] | None = None


@dataclass(frozen=True)
class Family:
    """Features that are computed, stored and versioned together."""

    name: str
    description: str
    features: Sequence[Feature]
    compute: Callable[[Lyric], Findings]
    # Raise it when results change. If None, any edit of compute's file counts as a change.
    version: int | None = None
    # A family keyed by song may read `lyric.song`, and returns no evidence or terms.
    keyed_by: Literal["text", "song"] = "text"
    # Returns the version of the lexicons or model behind it, quickly, or raises Unavailable.
    resources: Callable[[], str] | None = None
    has_vector: bool = False

    @cached_property
    def feature_names(self) -> KeysView[str]:
        return dict.fromkeys(feature.name for feature in self.features).keys()


def ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None
