"""What a feature family declares, and what it returns."""

import re
from collections.abc import Callable, Iterable, KeysView, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

from etl.annotate.lyric import ENGLISH, Lyric
from etl.resources.requirements import DataFile as DataFile
from etl.resources.requirements import Package as Package
from etl.resources.requirements import Requirement
from etl.resources.requirements import Unavailable as Unavailable

_CODES = re.compile("[a-z]{2}( [a-z]{2})*")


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


def _labelled(spans: Sequence[Span]) -> list[dict[str, Any]]:
    return [{"span": [s.start, s.end], "group": s.group, "label": s.label} for s in spans]


def ranges(spans: Iterable[Span]) -> list[list[int]]:
    return [[span.start, span.end] for span in spans]


def by_group(spans: Sequence[Span]) -> list[list[list[int]]]:
    groups: dict[int, list[Span]] = {}
    for span in spans:
        groups.setdefault(span.group, []).append(span)
    return list(map(ranges, groups.values()))


@dataclass(frozen=True)
class Evidence:
    """A kind of span that a family finds. `show` and `analyze` lay it over the lyrics."""

    kind: str
    heading: str
    # What the spans that share a group are together, such as a "chain".
    unit: str = "group"
    # Whether it is marked when no --layer is given.
    is_default: bool = True
    to_json: Callable[[Sequence[Span]], list[Any]] = _labelled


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
    compute: Callable[[Lyric], Findings] | None = None
    # Raise it when results change. If None, any edit of compute's file counts as a change.
    version: int | None = None
    # A family keyed by song may read `lyric.song`, and returns no evidence or terms.
    keyed_by: Literal["text", "song"] = "text"
    # A requirement written as one function.
    resources: Callable[[], str] | None = None
    has_vector: bool = False
    # Every word list, model and library that affects its values.
    requires: Sequence[Requirement] = ()
    evidence: Sequence[Evidence] = ()
    term_models: Sequence[str] = ()
    # ISO 639-1 codes, or None for any language. Its values are NULL for the others.
    languages: Sequence[str] | None = (ENGLISH,)
    in_default_models: bool = True
    # In place of `compute`. A lyric's findings must not depend on the others in its batch.
    compute_batch: Callable[[Sequence[Lyric]], Sequence[Findings]] | None = None

    def __post_init__(self) -> None:
        if fault := self._fault():
            raise ValueError(f"The family {self.name} {fault}.")

    def _fault(self) -> str | None:
        if (self.compute is None) == (self.compute_batch is None):
            return "needs either compute or compute_batch"
        if self.languages is not None and not _CODES.fullmatch(" ".join(self.languages)):
            return "must list its languages as codes, such as ['en', 'es']"
        if not all(isinstance(declared, Evidence) for declared in self.evidence):
            return "must list its evidence as Evidence(kind, heading)"
        if not all(hasattr(requirement, "version") for requirement in self.requires):
            return "may require only what has a version(), such as a DataFile or a Package"
        if self.keyed_by == "song" and (self.evidence or self.term_models):
            return "is keyed by song, and so can have no evidence or terms"
        return None

    def knows(self, language: str) -> bool:
        return self.languages is None or language in self.languages

    def catalog_rows(self) -> list[dict[str, Any]]:
        """Its features as features.catalog has them."""
        rows = [asdict(feature) | {"family": self.name} for feature in self.features]
        for row in rows:
            row["feature_sets"] = list(row.pop("sets"))
        return rows

    @cached_property
    def feature_names(self) -> KeysView[str]:
        return dict.fromkeys(feature.name for feature in self.features).keys()


def ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None
