"""From texts to features and evidence in memory, by the same code that fills the store."""

import itertools
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from etl.annotate.lyric import ENGLISH, SongContext
from etl.clean.cleaner import Cleaned, clean_row
from etl.clean.limits import RAW_CHARACTERS
from etl.compute import Computed, Failure, annotate_each, compute, undefined
from etl.family import Family, Span
from etl.registry import installed_families
from lyricsdb.errors import UserError
from lyricsdb.process.terminal import note

_BATCH_SIZE = 64


@dataclass(frozen=True)
class Given:
    """A text as it came, with whatever is known of its song."""

    text: str
    artist: str | None = None
    title: str | None = None
    acoustic: Mapping[str, float] = field(default_factory=dict)
    is_instrumental: bool | None = None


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
    # The error of each plug-in that failed on the text. Its values are None.
    failures: dict[str, str] = field(default_factory=dict)


def _prepare(given: Given, cleaning: bool) -> Analysis:
    if cleaning:
        cleaned = clean_row(given.text, given.artist, given.title, given.is_instrumental)
        return Analysis(cleaned.status, cleaned.reason, cleaned.text, cleaned)
    if len(given.text) > RAW_CHARACTERS:
        return Analysis("failed", f"longer than {RAW_CHARACTERS:,} characters", "")
    return Analysis("ok", None, given.text)


def _fill(analysis: Analysis, results: Sequence[tuple[Family, Computed | Failure]]) -> None:
    for family, result in results:
        if isinstance(result, Failure) and result.fails_song:
            analysis.status, analysis.reason = "failed", f"{family.name}: {result.reason}"
            return
    for family, result in results:
        if isinstance(result, Failure):
            analysis.failures[family.name] = result.reason
            result = undefined(family)
        found = result.findings
        # A clash of declared names is refused at start-up, but a plug-in need not declare them.
        if (
            taken := analysis.evidence.keys() & found.evidence
            or analysis.terms.keys() & found.terms
        ):
            raise UserError(f"Two families return {min(taken)!r}. Rename it in the plug-in.")
        analysis.features.update(zip(family.feature_names, result.values, strict=True))
        analysis.evidence |= found.evidence
        analysis.terms |= found.terms
        if found.vector is not None:
            analysis.vectors[family.name] = found.vector


def analyze_texts(
    texts: Iterable[Given], *, cleaning: bool = True, families: Collection[str] | None = None
) -> Iterator[Analysis]:
    """An analysis for each text, in order, by the named families or all that can run here."""
    chosen = [
        entry.family
        for entry in installed_families()
        if entry.version and (families is None or entry.family.name in families)
    ]
    told: set[str] = set()
    for batch in itertools.batched(texts, _BATCH_SIZE, strict=False):
        analyses = [_prepare(given, cleaning) for given in batch]
        usable = [pair for pair in zip(batch, analyses, strict=True) if pair[1].status == "ok"]
        lyrics = annotate_each([analysis.text for _, analysis in usable])
        annotated = []
        for (given, analysis), lyric in zip(usable, lyrics, strict=True):
            if isinstance(lyric, Failure):
                analysis.status, analysis.reason = "failed", lyric.reason
                continue
            cleaned = analysis.cleaned or Cleaned(analysis.text, "ok")
            lyric.language = cleaned.language or ENGLISH
            lyric.song = SongContext(given.title, cleaned.sections, given.acoustic)
            annotated.append((analysis, lyric))
        results = [compute(family, [lyric for _, lyric in annotated]) for family in chosen]
        for (analysis, _), *own in zip(annotated, *results, strict=True):
            _fill(analysis, list(zip(chosen, own, strict=True)))
            for name in sorted(analysis.failures.keys() - told):
                note(f"The plug-in {name} gives no values for a text: {analysis.failures[name]}")
                told.add(name)
        yield from analyses
