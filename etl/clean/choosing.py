"""One version for a song, out of all that its sources gave (Wurzinger 4.3.3)."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from etl.clean.cleaner import Cleaned
from lyricsdb.songs.wording import SAME_SONG_OVERLAP, bigrams, jaccard, overlap

AGREEMENT = 0.6
THESIS_SOURCES = 3
THESIS_LINES = 10
THESIS_LINE_CHARACTERS = 200
# A dump can hold thousands of uploads of one hit, and versions are compared in pairs.
MOST_VERSIONS = 40

_RELAYS = ("lyrics.ovh",)
_WHOLE = ("ok", "other_language")
# With no whole version, the song takes the status that says most about it.
_PRECEDENCE = ("excerpt", "instrumental", "failed", "not_lyrics", "no_lyrics")


@dataclass(frozen=True)
class Version:
    record_id: int
    source: str
    cleaned: Cleaned
    has_shared_url: bool = False

    @cached_property
    def bigrams(self) -> frozenset[str]:
        return bigrams(self.cleaned.text)


class Choice(NamedTuple):
    status: str
    reason: str | None
    version: Version | None = None
    agreeing_source_count: int = 0
    contradicting_source_count: int = 0


def choose(versions: Sequence[Version], *, thesis_rule: bool = False) -> Choice:
    """The same versions in any order give the same choice."""
    if not versions:
        return Choice("no_lyrics", "no source has given lyrics")
    if len(versions) == 1 and not thesis_rule:
        return _standing_alone(versions[0])
    versions = _distinct(_independent(versions))
    whole = [version for version in versions if version.cleaned.status in _WHOLE]
    if not whole:
        return _standing_alone(min(versions, key=lambda v: _PRECEDENCE.index(v.cleaned.status)))
    return _by_thesis(whole) if thesis_rule else _by_majority(whole, versions)


def agreement(version: Version, versions: Sequence[Version]) -> dict[str, float]:
    """For each other source that agrees, the similarity of its closest version."""
    closest: dict[str, float] = {}
    for other in versions:
        if other.source != version.source:
            similarity = jaccard(version.bigrams, other.bigrams)
            if similarity >= closest.get(other.source, AGREEMENT):
                closest[other.source] = similarity
    return closest


def _standing_alone(version: Version) -> Choice:
    cleaned = version.cleaned
    return Choice(cleaned.status, cleaned.reason, version, int(cleaned.status in _WHOLE))


def _independent(versions: Sequence[Version]) -> Sequence[Version]:
    """A relay's text is some other site's, so it counts only where no site gave a whole one."""
    direct = [version for version in versions if version.source not in _RELAYS]
    return direct if any(version.cleaned.status in _WHOLE for version in direct) else versions


def _distinct(versions: Sequence[Version]) -> list[Version]:
    """One of each text from each source: whole ones first, then the most often given."""
    copies = defaultdict(list)
    for version in sorted(versions, key=lambda v: (-len(v.cleaned.sections), v.record_id)):
        cleaned = version.cleaned
        copies[version.source, cleaned.text, cleaned.status, version.has_shared_url].append(version)
    ranked = sorted(copies.values(), key=lambda c: (c[0].cleaned.status not in _WHOLE, -len(c)))
    # Sources take turns, so that one large dump cannot crowd out the rest.
    turns: dict[str, int] = defaultdict(int)
    in_turn = []
    for first, *_ in ranked:
        turns[first.source] += 1
        in_turn.append((turns[first.source], first))
    return [version for _, version in sorted(in_turn, key=lambda pair: pair[0])][:MOST_VERSIONS]


def _by_agreement(versions: Sequence[Version]) -> Callable[[Version], tuple[object, ...]]:
    """Highest summed agreement; ties go to more labelled sections, more lines, then the text."""

    def rank(version: Version) -> tuple[object, ...]:
        total = math.fsum(agreement(version, versions).values())
        text = version.cleaned.text
        return total, len(version.cleaned.sections), text.count("\n"), text, -version.record_id

    return rank


def _is_same_song(first: Version, second: Version) -> bool:
    return first is second or overlap(first.bigrams, second.bigrams) >= SAME_SONG_OVERLAP


def _by_majority(whole: list[Version], versions: list[Version]) -> Choice:
    witnesses = [v for v in versions if v.cleaned.status in (*_WHOLE, "excerpt")]
    rank = _by_agreement(witnesses)

    def backing(version: Version) -> int:
        return len({other.source for other in witnesses if _is_same_song(version, other)})

    best = max(whole, key=lambda v: (backing(v), "\n" in v.cleaned.text, rank(v)))
    rivals = [version for version in whole if not _is_same_song(best, version)]
    silent = {version.source for version in versions if version.cleaned.status == "instrumental"}
    counts = 1 + len(agreement(best, witnesses)), len(silent | {rival.source for rival in rivals})
    if len(silent) >= backing(best):
        return Choice("conflict", "one source has lyrics, another says instrumental", best, *counts)
    if any(backing(rival) >= backing(best) for rival in rivals):
        return Choice("conflict", "the versions are different songs", best, *counts)
    return Choice(best.cleaned.status, best.cleaned.reason, best, *counts)


def _is_offered(version: Version) -> bool:
    lines = [line for line in version.cleaned.text.split("\n") if line]
    fits = len(lines) >= THESIS_LINES and max(map(len, lines)) <= THESIS_LINE_CHARACTERS
    return fits and not version.has_shared_url


def _by_thesis(whole: list[Version]) -> Choice:
    offered = list(filter(_is_offered, whole))
    if not offered:
        return Choice("not_lyrics", "thesis rule: too few lines, a long line or a shared URL")
    rank = _by_agreement(offered)

    def count(version: Version) -> int:
        return 1 + len(agreement(version, offered))

    best = max(offered, key=lambda version: (count(version) >= THESIS_SOURCES, rank(version)))
    counts = count(best), len({v.source for v in offered if not _is_same_song(best, v)})
    if count(best) < THESIS_SOURCES:
        return Choice("conflict", "thesis rule: fewer than three sources agree", best, *counts)
    return Choice(best.cleaned.status, best.cleaned.reason, best, *counts)
