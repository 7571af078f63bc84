"""Verses with labelled rhymes, CMUdict's held-out words, and scores against such labels."""

import gzip
import re
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import orjson

from etl.annotate.lyric import Line, Lyric, distinct_lines
from etl.features.sound.endings import Ending, ending_of
from etl.features.sound.pronunciation import Phones, entries
from etl.features.sound.scheme import Endings

Decision = tuple[bool, bool]  # ours, and the gold one

_EVERY_NTH_POEM = 5


class Verse(NamedTuple):
    endings: list[Ending | None]
    scheme: list[int | str]


def unparsed(text: str) -> Lyric:
    """A lyric with words but no tokens, which is all that the sound families read."""
    return Lyric(text, {line: Line(line, *([] for _ in range(9))) for line in distinct_lines(text)})


def read_rows(file: Path) -> list[dict[str, list[str]]]:
    return list(map(orjson.loads, gzip.decompress(file.read_bytes()).splitlines()))


def read_verses(file: Path, step: int = 1) -> list[Verse]:
    verses = []
    for row in read_rows(file)[::step]:
        labelled = zip(row["lines"], row["scheme"], strict=True)
        kept = [(line, label) for line, label in labelled if line.strip()]
        lyric = unparsed("\n".join(line for line, _ in kept))
        verses.append(Verse(list(map(ending_of, lyric.lines)), [label for _, label in kept]))
    return verses


def training_data(data: Path) -> tuple[list[Verse], list[Verse]]:
    """Songs and poems."""
    return (
        read_verses(data / "gold/song_rhymes/dev.jsonl.gz"),
        read_verses(data / "gold/chicago/train.jsonl.gz", _EVERY_NTH_POEM),
    )


def dictionary_words(*, held_out: bool) -> list[str]:
    """One word in twenty is kept for the benchmark. A word's inflections mostly go with it."""
    return [
        word
        for word in entries()
        if re.fullmatch("[a-z]+", word) and (zlib.crc32(word[:5].encode()) % 20 == 0) == held_out
    ]


def unstressed(phones: Phones) -> Phones:
    return tuple(phone.rstrip("012") for phone in phones)


def scores(decisions: Iterable[Decision]) -> tuple[float, float, float]:
    """Precision, recall and F1, in per cent."""
    ours, gold = np.array(list(decisions)).T
    right = 100 * (ours & gold).sum()
    return right / ours.sum(), right / gold.sum(), 2 * right / (ours.sum() + gold.sum())


def line_pairs(
    verses: Iterable[Verse], group: Callable[[Endings], Sequence[int]], farthest: int
) -> Iterator[Decision]:
    for endings, scheme in verses:
        groups = group(endings)
        for later in range(len(scheme)):
            for earlier in range(max(later - farthest, 0), later):
                yield groups[earlier] == groups[later], scheme[earlier] == scheme[later]
