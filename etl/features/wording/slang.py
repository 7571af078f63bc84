"""Words that Urban Dictionary has and the ordinary dictionary lacks."""

import gzip
import re
from bisect import bisect_left
from collections.abc import Sequence
from pathlib import Path

from etl.annotate.lyric import Lyric
from etl.family import Family, Feature, Findings, ratio
from etl.features.wording import word_lists
from etl.features.wording.counts import token_total
from etl.resources.lexicon import GITHUB, Lexicon

_ONE_WORD = re.compile(rb"[a-z][a-z']*")
_PART = 50_000

FEATURES = (
    Feature(
        "slang_word_ratio",
        "Distinct words in Urban Dictionary but outside the ordinary dictionary, over all tokens.",
        ("LI",),
        "Wurzinger 2017, 5.2.2",
        high=1,
        departure=word_lists.UNCOMMON_DEPARTURE,
        depends_on_length=True,
    ),
)


class Headwords:
    """Sorted lines, searched by bisection: as objects, 1.4 million words would take 100 MB."""

    def __init__(self, compressed: bytes) -> None:
        words = sorted(gzip.decompress(compressed).split())
        if not words:
            raise ValueError("it lists no words")
        # Joining takes 80 bytes of scratch space for each item, so a part at a time.
        parts = (words[start : start + _PART] for start in range(0, len(words), _PART))
        self._lines = b"".join(b"\n".join(part) + b"\n" for part in parts)

    def _word_at(self, place: int) -> bytes:
        lines = self._lines
        return lines[lines.rfind(b"\n", 0, place) + 1 : lines.find(b"\n", place)]

    def __contains__(self, word: str) -> bool:
        wanted = word.encode(errors="replace")
        place = bisect_left(range(len(self._lines) - 1), wanted, key=self._word_at)
        return self._word_at(place) == wanted


def _one_word_entries(files: Sequence[bytes]) -> bytes:
    entries = {line.strip() for file in files for line in file.lower().splitlines()}
    words = sorted(filter(_ONE_WORD.fullmatch, entries))
    return gzip.compress(b"\n".join(words) + b"\n", compresslevel=6, mtime=0)


def _checksums() -> dict[str, str]:
    lines = Path(__file__).with_suffix(".sha256").read_text(encoding="ascii").splitlines()
    return {name: checksum for checksum, name in map(str.split, lines)}


URBAN = Lexicon(
    name="slang",
    title="Urban Dictionary headwords (collected by Matt Bierner)",
    terms="The list was scraped from urbandictionary.com and is offered for research.",
    home="https://github.com/mattbierner/urban-dictionary-word-list",
    url=f"{GITHUB}/mattbierner/urban-dictionary-word-list"
    "/270a2de970d908bd0878efed8133525d5dffb965/data",
    downloads=_checksums(),
    files=("urban_headwords.txt.gz",),
    parse=Headwords,
    published_version="40c2e1d9",
    combine=_one_word_entries,
)


def compute(lyric: Lyric) -> Findings:
    headwords = URBAN.load()
    slang_count = sum(word in headwords for word in lyric.shared(word_lists.uncommon_counts))
    return Findings({"slang_word_ratio": ratio(slang_count, token_total(lyric))})


FAMILY = Family(
    name="slang",
    description="Slang, by Urban Dictionary's headwords.",
    features=FEATURES,
    compute=compute,
    version=1,
    requires=[URBAN, word_lists.STOP_WORDS],
)
