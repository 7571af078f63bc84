"""One text's features and evidence as plain values, with no database."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from etl.analysis import Analysis, Given, analyze_texts
from etl.family import Span
from etl.registry import all_families


def _grouped(spans: Sequence[Span]) -> list[list[list[int]]]:
    groups: dict[int, list[list[int]]] = {}
    for span in spans:
        groups.setdefault(span.group, []).append([span.start, span.end])
    return list(groups.values())


def _connectives(spans: Sequence[Span]) -> list[dict[str, Any]]:
    return [
        {"span": [span.start, span.end], "sense_class": sense_class, "sense_type": sense_type}
        for span in spans
        for sense_class, _, sense_type in [span.label.partition(".")]
    ]


def _labelled(spans: Sequence[Span]) -> list[dict[str, Any]]:
    return [{"span": [s.start, s.end], "group": s.group, "label": s.label} for s in spans]


_SHAPES: dict[str, Callable[[Sequence[Span]], list[Any]]] = {
    "connectives": _connectives,
    "chains": _grouped,
    "rhymes": _grouped,
    "segments": lambda spans: [[span.start, span.end] for span in spans],
    "end_rhymes": lambda spans: [span.group for span in spans],
}


def _shaped(kind: str, spans: Sequence[Span]) -> list[Any]:
    return _SHAPES[kind](spans) if kind in _SHAPES else _labelled(spans)


def as_mapping(analysis: Analysis, file: str | None = None) -> dict[str, Any]:
    """What `analyze --json` prints. Values are rounded as the store's `real` columns are."""
    found = dict.fromkeys(_SHAPES, ()) | analysis.evidence
    return {
        "file": file,
        "status": analysis.status,
        "reason": analysis.reason,
        "text": analysis.text,
        "features": {
            name: None if value is None else float(str(np.float32(value)))
            for name, value in analysis.features.items()
        },
        "evidence": {kind: _shaped(kind, spans) for kind, spans in found.items()},
    }


def scalar_families() -> list[str]:
    """Vectors are dear to compute, and no part of an analysis as users see it."""
    return [name for name, family in all_families().items() if not family.has_vector]


def analyze(
    text: str, *, clean: bool = True, title: str | None = None, artist: str | None = None
) -> dict[str, Any]:
    """`status`, `reason`, `text` (cleaned), `features` and `evidence` of one lyric.

    `clean=False` takes the text as given, as usable English. Spans are `[start, end)` offsets
    into `text`. A lyric whose status is not `ok` has no features.
    """
    if not isinstance(text, str):
        raise TypeError(f"analyze takes the lyrics as one string, not a {type(text).__name__}.")
    # A DataFrame gives NaN for a missing name.
    artist, title = (name if isinstance(name, str) else None for name in (artist, title))
    given = Given(text, artist, title)
    (analysis,) = analyze_texts([given], cleaning=clean, families=scalar_families())
    return as_mapping(analysis)
