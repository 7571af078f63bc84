"""From texts to features and evidence in memory, by the same code that fills the store."""

import itertools
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from etl.annotate.lyric import Lyric, SongContext
from etl.clean.cleaner import Cleaned, clean
from etl.clean.limits import RAW_CHARACTERS
from etl.compute import Failure, annotate_each, compute
from etl.family import Family, Span
from etl.registry import installed_families

_BATCH_SIZE = 64


@dataclass(frozen=True)
class Given:
    """A text as it came, with whatever is known of its song."""

    text: str
    artist: str | None = None
    title: str | None = None
    acoustic: Mapping[str, float] = field(default_factory=dict)


@dataclass
class Analysis:
    """Only a text with the status `ok` has features. The store keeps them as 32-bit floats."""

    status: str
    reason: str | None
    text: str
    cleaned: Cleaned | None = None
    features: dict[str, float | None] = field(default_factory=dict)
    evidence: dict[str, Sequence[Span]] = field(default_factory=dict)
    terms: dict[str, Mapping[str, int]] = field(default_factory=dict)
    vectors: dict[str, Sequence[float]] = field(default_factory=dict)


def _prepare(given: Given, cleaning: bool) -> Analysis:
    if cleaning:
        cleaned = clean(given.text, artist=given.artist, title=given.title)
        return Analysis(cleaned.status, cleaned.reason, cleaned.text, cleaned)
    if len(given.text) > RAW_CHARACTERS:
        return Analysis("failed", f"longer than {RAW_CHARACTERS:,} characters", "")
    return Analysis("ok", None, given.text)


def _fill(analysis: Analysis, lyric: Lyric, families: Sequence[Family]) -> Failure | None:
    results = []
    for family in families:
        result = compute(family, lyric)
        if isinstance(result, Failure):
            return Failure(f"{family.name}: {result.reason}")
        results.append(result)
    for family, result in zip(families, results, strict=True):
        analysis.features.update(zip(family.feature_names, result.values, strict=True))
        analysis.evidence |= result.findings.evidence
        analysis.terms |= result.findings.terms
        if result.findings.vector is not None:
            analysis.vectors[family.name] = result.findings.vector
    return None


def analyze_texts(
    texts: Iterable[Given], *, cleaning: bool = True, families: Collection[str] | None = None
) -> Iterator[Analysis]:
    """An analysis for each text, in order, by the named families or all that can run here."""
    chosen = [
        entry.family
        for entry in installed_families()
        if entry.version and (families is None or entry.family.name in families)
    ]
    waiting = iter(texts)
    while batch := list(itertools.islice(waiting, _BATCH_SIZE)):
        analyses = [_prepare(given, cleaning) for given in batch]
        usable = [pair for pair in zip(batch, analyses, strict=True) if pair[1].status == "ok"]
        lyrics = annotate_each([analysis.text for _, analysis in usable])
        for (given, analysis), lyric in zip(usable, lyrics, strict=True):
            if isinstance(lyric, Failure):
                failure: Failure | None = lyric
            else:
                sections = analysis.cleaned.sections if analysis.cleaned else ()
                lyric.song = SongContext(given.title, sections, given.acoustic)
                failure = _fill(analysis, lyric, chosen)
            if failure:
                analysis.status, analysis.reason = "failed", failure.reason
        yield from analyses
