"""Urban Dictionary's one-word headwords."""

import gzip
import re
from bisect import bisect_left
from collections.abc import Sequence
from pathlib import Path

from etl.resources.lexicon import GITHUB, Lexicon

_ONE_WORD = re.compile(rb"[a-z][a-z']*")


class Headwords:
    """Sorted and searched by bisection: 1.4 million words load slowly as a set."""

    def __init__(self, compressed: bytes) -> None:
        self._words = tuple(sorted(gzip.decompress(compressed).split()))
        if not self._words:
            raise ValueError("it lists no words")

    def __contains__(self, word: str) -> bool:
        wanted = word.encode(errors="replace")
        index = bisect_left(self._words, wanted)
        return self._words[index : index + 1] == (wanted,)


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
