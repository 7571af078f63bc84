"""One text's features and evidence as plain values, with no database."""

from typing import Any

import numpy as np

from etl.analysis import Analysis, Given, analyze_texts
from etl.family import Evidence
from etl.registry import all_families, declared_evidence


def as_mapping(analysis: Analysis, file: str | None = None) -> dict[str, Any]:
    """What `analyze --json` prints. Values are rounded as the store's `real` columns are."""
    kinds = {kind: Evidence(kind, kind) for kind in analysis.evidence} | declared_evidence()
    return {
        "file": file,
        "status": analysis.status,
        "reason": analysis.reason,
        "text": analysis.text,
        "features": {
            name: None if value is None else float(str(np.float32(value)))
            for name, value in analysis.features.items()
        },
        "evidence": {
            kind: each.to_json(analysis.evidence.get(kind, ())) for kind, each in kinds.items()
        },
        "failures": analysis.failures,
    }


def analyzed_families() -> list[str]:
    """Those with only a vector are left out: it is dear to compute, and no analysis shows it."""
    return [
        name
        for name, family in all_families().items()
        if family.features or family.evidence or not family.has_vector
    ]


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
    (analysis,) = analyze_texts([given], cleaning=clean, families=analyzed_families())
    return as_mapping(analysis)
