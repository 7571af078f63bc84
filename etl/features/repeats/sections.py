"""A song's sections: those of its labels, or else inferred from what repeats."""

from collections import Counter
from itertools import groupby, pairwise

from etl.annotate.lyric import Lyric, Section
from etl.features.repeats.wording import Wording, line_wordings

CHORUS_KINDS = frozenset({"chorus", "hook", "refrain"})

# Stanzas longer than this on average are a text whose blank lines were lost.
_LONGEST_STANZA = 24
_SAME_PLACE = 4  # a line sung again within this many lines has not left and come back
_LEAST_REPEATED = 0.5
_NEAR_THE_TOP = 0.6


def sections_of(lyric: Lyric) -> list[Section]:
    """Sections that cover every line. Labels count only if one of them marks a chorus."""
    labelled = [
        Section(kind, start, min(end, len(lyric.lines)))
        for kind, start, end in lyric.song.sections
        if start < min(end, len(lyric.lines))
    ]
    if not any(section.kind in CHORUS_KINDS for section in labelled):
        return infer_sections(lyric)
    covered = {line for _, start, end in labelled for line in range(start, end)}
    for stanza in lyric.stanzas:
        for is_covered, run in groupby(stanza, covered.__contains__):
            if not is_covered:
                lines = list(run)
                labelled.append(Section("verse", lines[0], lines[-1] + 1))
    return sorted(labelled, key=lambda section: section.start)


def infer_sections(lyric: Lyric) -> list[Section]:
    """The chorus is the passage whose lines come back most often; all else is called verse."""
    wordings = lyric.shared(line_wordings)
    has_stanzas = 1 < len(lyric.stanzas) >= len(wordings) / _LONGEST_STANZA
    passages = lyric.stanzas if has_stanzas else _cut_at_repeats(wordings)
    places = Counter(
        wording for passage in passages for wording in set(wordings[passage.start : passage.stop])
    )
    returns = []
    for passage in passages:
        counts = [places[wordings[line]] - 1 for line in passage]
        is_repeated = len(counts) > 1 and sum(map(bool, counts)) >= _LEAST_REPEATED * len(counts)
        returns.append(sum(counts) / len(counts) if is_repeated else 0)
    enough = _NEAR_THE_TOP * max(returns)
    return [
        Section("chorus" if times and times >= enough else "verse", passage.start, passage.stop)
        for passage, times in zip(passages, returns, strict=True)
    ]


def _cut_at_repeats(wordings: list[Wording]) -> list[range]:
    """Stands in for stanzas: cuts around each run of two or more lines that come back."""
    last_seen: dict[Wording, int] = {}
    returning = set()
    for line, wording in enumerate(wordings):
        if line - last_seen.get(wording, line) > _SAME_PLACE:
            returning.add(wording)
        last_seen[wording] = line
    cuts = {0, len(wordings)}
    for comes_back, run in groupby(range(len(wordings)), lambda line: wordings[line] in returning):
        lines = list(run)
        if comes_back and len(lines) > 1:
            cuts |= {lines[0], lines[-1] + 1}
    return [range(start, end) for start, end in pairwise(sorted(cuts))]
