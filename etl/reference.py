"""The feature reference, docs/features.md, written from the families' declarations."""

import sys
from collections.abc import Iterator

from etl.family import Family, Feature
from etl.registry import all_families

_INTRODUCTION = """\
# Feature reference

`make docs` writes this page from the families' declarations. `versebase features WORD` searches
the same catalogue, and `features.catalog` holds it in SQL.

An undefined value is NULL. A feature marked † moves with the length of the text alone, so compare
it only between songs of similar length.

| Source | Sets |
|---|---|
| Wurzinger 2017 | AU acoustic, LX lexical, LI linguistic, SE semantic, SY syntactic |
| Fang 2016 | DR discourse relations, TT topic segments, ED entity density, CI coreference, \
EG entity grid; the baselines POS, LEN, OR and STRUC |
| Later studies | EXTRA |
"""


def _range(feature: Feature) -> str:
    low, high = feature.low, feature.high
    if low is None:
        return "any" if high is None else f"≤ {high:g}"
    return f"≥ {low:g}" if high is None else f"{low:g} to {high:g}"


def _section(family: Family) -> Iterator[str]:
    yield f"\n## {family.name}\n\n{family.description}"
    if not family.features:
        return
    departures = list(dict.fromkeys(f.departure for f in family.features if f.departure))
    yield "\n| Feature | Meaning | Range | Sets | Source |\n|---|---|---|---|---|"
    for feature in family.features:
        note = f" (note {departures.index(feature.departure) + 1})" if feature.departure else ""
        cells = (
            f"`{feature.name}` †" if feature.depends_on_length else f"`{feature.name}`",
            feature.description + note,
            _range(feature),
            ", ".join(feature.sets),
            feature.citation,
        )
        yield "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"
    if departures:
        yield "\nDepartures from the source:\n"
        yield from (f"{number}. {text}" for number, text in enumerate(departures, 1))


def reference() -> str:
    families = all_families().values()
    index = ", ".join(f"[{family.name}](#{family.name})" for family in families)
    sections = (line for family in families for line in _section(family))
    return "\n".join([_INTRODUCTION, f"Families: {index}.", *sections, ""])


if __name__ == "__main__":
    sys.stdout.buffer.write(reference().encode())
