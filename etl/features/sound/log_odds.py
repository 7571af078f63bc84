"""Log odds that two sounds are paired by rhyme, and the codes that index them.

Each table's first index is STRESSED (Hirjee and Brown's published scores) or UNSTRESSED (ours, from
`python -m training.unstressed_scores`).
"""

import numpy as np
from numpy.typing import NDArray

from etl.features.sound import CONSONANT_FILES, VOWEL_FILES
from etl.resources.requirements import DataFile

Table = NDArray[np.float64]
Rows = dict[str, list[float]]

STRESSED, UNSTRESSED = range(2)


def _rows(file: DataFile) -> Rows:
    lines = file.path.read_text(encoding="utf-8").splitlines()
    rows = (line.split() for line in lines if not line.startswith("#"))
    return {sound: list(map(float, scores)) for sound, *scores in rows}


def _symmetric(rows: Rows, first_column: int = 0) -> Table:
    table = np.zeros((len(rows), len(rows)))
    for number, row in enumerate(rows.values()):
        table[number, : number + 1] = table[: number + 1, number] = row[first_column:]
    return table


_vowels = list(map(_rows, VOWEL_FILES))
_consonants = list(map(_rows, CONSONANT_FILES))
# The published table leaves out the three sounds that never close an English word.
for _sound in ("HH", "W", "Y"):
    _consonants[STRESSED][_sound] = [-1.0, *[0.0] * len(_consonants[STRESSED]), 2.3]

VOWELS = {sound: code for code, sound in enumerate(_vowels[STRESSED])}
CONSONANTS = {sound: code for code, sound in enumerate(_consonants[STRESSED])}
VOWEL_SCORES = np.array([_symmetric(rows) for rows in _vowels])
CONSONANT_SCORES = np.array([_symmetric(rows, 1) for rows in _consonants])
UNMATCHED_SCORES = np.array([[row[0] for row in rows.values()] for rows in _consonants])
