"""SentiStrength's word lists."""

import io
from collections.abc import Iterator

from etl.resources.lexicon import GITHUB, Lexicon
from etl.resources.stems import most_specific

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

    def strength(self, word: str) -> int:
        return most_specific(self._terms, word) or 1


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
