"""Running the annotator and the families so that one bad lyric fails alone."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from etl.annotate.annotator import annotate, load_annotator
from etl.annotate.lyric import Lyric
from etl.family import Family, Findings, Unavailable
from lyricsdb.errors import UserError

# These say something about the machine, so they must not be stored as a fault of the text.
_NOT_THE_TEXTS_FAULT = (ImportError, MemoryError, OSError, UserError)
_LARGEST_REAL = 3.4e38


@dataclass(frozen=True)
class Failure:
    reason: str


@dataclass(frozen=True)
class Computed:
    """`values` are in the order of the family's declarations."""

    values: list[float | None]
    findings: Findings


def _failure(error: Exception) -> Failure:
    if isinstance(error, Unavailable):
        raise UserError(f"A lexicon or model went missing: {error}") from error
    if isinstance(error, _NOT_THE_TEXTS_FAULT):
        raise error
    return Failure(repr(error)[:500])


def annotate_each(texts: Sequence[str]) -> list[Lyric | Failure]:
    if not texts:
        return []
    load_annotator()  # a pipeline that does not load is no fault of these texts
    try:
        return list(annotate(texts))
    except Exception as error:
        if len(texts) == 1:
            return [_failure(error)]
    return [lyric for text in texts for lyric in annotate_each([text])]


def compute(family: Family, lyric: Lyric) -> Computed | Failure:
    names = family.feature_names
    try:
        findings = family.compute(lyric)
        if not findings.values.keys() <= names:
            undeclared = ", ".join(sorted(findings.values.keys() - names))
            raise UserError(f"The family {family.name} must declare its values: {undeclared}.")
        values = [
            float(value) if value is not None and math.fabs(value) < _LARGEST_REAL else None
            for value in map(findings.values.get, names)
        ]
    except Exception as error:
        return _failure(error)
    return Computed(values, findings)
