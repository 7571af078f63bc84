"""Running the annotator and the families so that one bad lyric fails alone."""

import functools
import math
from array import array
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from etl.annotate.annotator import annotate, load_annotator
from etl.annotate.lyric import Lyric
from etl.family import Family, Findings, Span, Unavailable
from etl.registry import built_in_names
from lyricsdb.errors import UserError

_LARGEST_REAL = 3.4e38


@dataclass(frozen=True)
class Failure:
    """Every usable song has the built-in values, so their failure fails it. A plug-in's cannot."""

    reason: str
    fails_song: bool


@dataclass(frozen=True)
class Computed:
    """`values` are in the order of the family's declarations."""

    values: list[float | None]
    findings: Findings


def undefined(family: Family) -> Computed:
    return Computed([None] * len(family.features), Findings())


def _each_alone[Item, Result](
    work: Callable[[Sequence[Item]], Sequence[Result]], items: Sequence[Item], *, is_ours: bool
) -> list[Result | Failure]:
    """The work on all items at once, or if that fails, on one at a time."""
    try:
        return list(work(items)) if items else []
    except Unavailable as error:
        raise UserError(f"A lexicon or model went missing: {error}") from error
    except MemoryError, UserError:
        raise
    except (Exception, SystemExit) as error:
        # These say something about the machine, so they must not fail a song.
        if is_ours and isinstance(error, ImportError | OSError):
            raise
        if len(items) == 1:
            return [Failure(repr(error)[:500], fails_song=is_ours)]
    return [result for item in items for result in _each_alone(work, [item], is_ours=is_ours)]


def annotate_each(texts: Sequence[str]) -> list[Lyric | Failure]:
    if texts:
        load_annotator()  # a pipeline that does not load is no fault of these texts
    return _each_alone(annotate, texts, is_ours=True)


def _int4(value: Any) -> int:
    return array("i", [int(value)])[0]  # which refuses what does not fit


def _text(value: Any) -> str:
    if b"\0" in str(value).encode():
        raise ValueError("PostgreSQL cannot store a NUL")
    return str(value)


def _storable(findings: Findings) -> Findings:
    """A plug-in's findings in plain types, so that a wrong one fails here and not in a commit."""
    evidence = {
        _text(kind): [Span._make([*map(_int4, numbers), _text(label)]) for *numbers, label in spans]
        for kind, spans in findings.evidence.items()
    }
    terms = {
        _text(model): {_text(term): _int4(count) for term, count in counts.items()}
        for model, counts in findings.terms.items()
    }
    vector = None if findings.vector is None else list(map(float, findings.vector))
    if any(abs(number) > _LARGEST_REAL for number in vector or ()):
        raise OverflowError("a number of the vector is too large")
    return Findings(findings.values, evidence, terms, vector)


def _computed(family: Family, lyrics: Sequence[Lyric]) -> list[Computed]:
    names = family.feature_names
    if family.compute_batch:
        found = family.compute_batch(lyrics)
    elif family.compute:
        found = list(map(family.compute, lyrics))
    results = []
    for _, findings in zip(lyrics, found, strict=True):
        if not findings.values.keys() <= names:
            undeclared = ", ".join(sorted(findings.values.keys() - names))
            raise UserError(f"The family {family.name} must declare its values: {undeclared}.")
        values = [
            float(value) if value is not None and math.fabs(value) < _LARGEST_REAL else None
            for value in map(findings.values.get, names)
        ]
        is_ours = family.name in built_in_names()
        results.append(Computed(values, findings if is_ours else _storable(findings)))
    return results


def compute(family: Family, lyrics: Sequence[Lyric | Failure]) -> list[Computed | Failure]:
    """A result for each lyric. One that could not be annotated keeps its failure."""
    results = [lyric if isinstance(lyric, Failure) else undefined(family) for lyric in lyrics]
    known = {
        place: lyric
        for place, lyric in enumerate(lyrics)
        if isinstance(lyric, Lyric) and family.knows(lyric.language)
    }
    work = functools.partial(_computed, family)
    computed = _each_alone(work, list(known.values()), is_ours=family.name in built_in_names())
    for place, result in zip(known, computed, strict=True):
        results[place] = result
    return results
