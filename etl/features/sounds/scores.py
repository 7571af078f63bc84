"""Hirjee and Brown's scores for pairs of sounds, and the codes that index them.

Numba's cache holds a copy of these tables. After editing one, touch `syllables.py`.
"""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Table = NDArray[np.float64]


def _rows(name: str) -> dict[str, list[float]]:
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    rows = (line.split() for line in lines if not line.startswith("#"))
    return {sound: list(map(float, scores)) for sound, *scores in rows}


def _symmetric(triangle: list[list[float]]) -> Table:
    table = np.zeros((len(triangle), len(triangle)))
    for number, row in enumerate(triangle):
        table[number, : number + 1] = table[: number + 1, number] = row
    return table


_vowels = _rows("vowel_scores.txt")
_consonants = _rows("consonant_scores.txt")
# The published table leaves out the three sounds that never close an English word.
for _sound in ("HH", "W", "Y"):
    _consonants[_sound] = [-1.0, *[0.0] * len(_consonants), 2.3]

VOWELS = {sound: code for code, sound in enumerate(_vowels)}
CONSONANTS = {sound: code for code, sound in enumerate(_consonants)}
VOWEL_SCORES = _symmetric(list(_vowels.values()))
CONSONANT_SCORES = _symmetric([row[1:] for row in _consonants.values()])
UNMATCHED_SCORES = np.array([row[0] - 1 for row in _consonants.values()])
