"""All that is said of one song, whether it is stored or was read from a file."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from etl.analysis import Analysis
from etl.clean.changes import Change
from etl.family import Evidence, Span
from etl.registry import all_families, declared_evidence
from versebase.explain.layout import in_layer_order
from versebase.pages.measures import MEASURES

_MOST_UNUSUAL = 8
_OUTER_PERCENT = 5


class Value(NamedTuple):
    """`percentile` is the percentage of other songs with less; a tie counts half."""

    name: str
    family: str
    description: str
    value: float | None
    median: float | None = None
    percentile: float | None = None
    # Distance from the median in interquartile ranges; None where most songs have one value.
    distance: float | None = None


class SourceVersion(NamedTuple):
    source: str
    verdict: str
    word_count: int
    similarity: float | None


@dataclass(frozen=True)
class Explanation:
    title: str
    artist: str | None
    status: str
    reason: str | None
    text: str
    evidence: Mapping[str, Sequence[Span]]
    values: Sequence[Value]
    # None if the text was not cleaned.
    changes: Sequence[Change] | None
    facts: Sequence[str] = ()
    versions: Sequence[SourceVersion] = ()
    version_count: int = 0
    # Which songs the percentiles are taken among; None without a corpus.
    compared_with: str | None = None
    # The error of each plug-in that failed on the song.
    failures: Mapping[str, str] = field(default_factory=dict)

    @property
    def problem(self) -> str | None:
        if self.status == "ok":
            return None
        reason = f" ({self.reason})" if self.reason else ""
        return f"This song has no features. Its status is {self.status}{reason}."

    @property
    def warnings(self) -> list[str]:
        failed = (f"The plug-in {name} failed: {error}" for name, error in self.failures.items())
        return [self.problem] if self.problem else list(failed)

    @property
    def measures(self) -> dict[str, Value]:
        """The plainest features, under their plain names."""
        defined = {value.name: value for value in self.values if value.value is not None}
        return {heading: defined[name] for name, heading in MEASURES.items() if name in defined}

    @property
    def unusual(self) -> dict[str, Value]:
        """The farthest feature of each family, among those in the corpus's outer percentiles."""
        outer = [
            value
            for value in self.values
            if value.distance
            and value.percentile is not None
            and abs(value.percentile - 50) >= 50 - _OUTER_PERCENT
            and value.name not in MEASURES
        ]
        farthest: dict[str, Value] = {}
        for value in sorted(outer, key=lambda value: -abs(value.distance or 0)):
            farthest.setdefault(value.family, value)
        return {value.name: value for value in list(farthest.values())[:_MOST_UNUSUAL]}


def layers_of(songs: Iterable[Explanation]) -> dict[str, Evidence]:
    """By kind: all declared evidence, and any other that these songs have."""
    declared = declared_evidence()
    kinds = {*declared, *(kind for song in songs for kind in song.evidence)}
    return {
        kind: declared.get(kind) or Evidence(kind, kind.replace("_", " ").capitalize())
        for kind in in_layer_order(kinds)
    }


def analyzed_song(analysis: Analysis, title: str, artist: str | None) -> Explanation:
    values = [
        Value(feature.name, family.name, feature.description, analysis.features[feature.name])
        for family in all_families().values()
        for feature in family.features
        if feature.name in analysis.features
    ]
    changes = analysis.cleaned.changes if analysis.cleaned else None
    return Explanation(
        title,
        artist,
        analysis.status,
        analysis.reason,
        analysis.text,
        analysis.evidence,
        values,
        changes,
        failures=analysis.failures,
    )
