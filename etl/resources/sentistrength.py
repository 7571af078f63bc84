"""SentiStrength's word lists."""

import functools
import io
from collections.abc import Iterator

from etl.resources.lexicon import GITHUB, Lexicon

_ARCHIVE = "SentiStrengthDataEnglishOctober2019.zip"


class StrengthTables:
    """Strengths run from 2 to 5 and from -2 to -5. Both 1 and -1 mean no sentiment."""

    def __init__(self, archive: bytes) -> None:
        from zipfile import ZipFile

        with ZipFile(io.BytesIO(archive)) as files:
            self._terms = dict(_scored(files.read("SentimentLookupTable.txt").lower()))
            self.boosters = dict(_scored(files.read("BoosterWordList.txt")))
            self.emoticons = dict(_scored(files.read("EmoticonLookupTable.txt")))
            self.negators = frozenset(files.read("NegatingWordList.txt").decode("latin-1").split())
            idioms = dict(_scored(files.read("IdiomLookupTable.txt").lower()))
        # By their first two words, the longest first.
        self.idioms: dict[tuple[str, ...], list[tuple[list[str], int]]] = {}
        for idiom in sorted(idioms, key=len, reverse=True):
            words = idiom.split()
            self.idioms.setdefault(tuple(words[:2]), []).append((words, idioms[idiom]))
        self._longest_term = max(map(len, self._terms))
        self.strength = functools.lru_cache(maxsize=1 << 16)(self._strength)

    def _strength(self, word: str) -> int:
        """That of the word itself, or else of the longest stem (`abandon*`) that it starts with."""
        stems = (word[:end] + "*" for end in range(min(len(word), self._longest_term), 0, -1))
        return next((self._terms[term] for term in (word, *stems) if term in self._terms), 1)


def _scored(table: bytes) -> Iterator[tuple[str, int]]:
    for line in table.splitlines():
        if line.strip():
            term, score, *_ = line.decode("latin-1").split("\t")
            yield term.strip(), int(score)


SENTISTRENGTH = Lexicon(
    name="sentistrength",
    title="SentiStrength's English data (Mike Thelwall)",
    terms="No licence is stated for the data. Ask the author before commercial use.",
    home="https://github.com/MikeThelwall/SentiStrength",
    url=f"{GITHUB}/MikeThelwall/SentiStrength/6d49fb6e4cb002722fd6f80ba9899816c33f28f5",
    downloads={_ARCHIVE: "b403cded85fae039ab9fe020b3bd4f5850f500e82f5e387ce5acf68d9ef38211"},
    files=(_ARCHIVE,),
    parse=StrengthTables,
    published_version="a16f5ccc",
)
