"""Counts the scores of unstressed syllables: `python -m training.unstressed_scores DATA_FOLDER`.

As in Hirjee and Brown (2009), a score is the log of how often two sounds are paired at the ends of
rhyming lines, over how often chance would pair them. The same count for stressed syllables can be
compared with their published tables, which checks the method.
"""

from collections.abc import Iterable, Iterator
from itertools import pairwise, zip_longest
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np
import pandas as pd

from etl.clean.cleaner import clean
from etl.features.sound import CONSONANT_FILES, VOWEL_FILES, log_odds
from etl.features.sound.endings import ending_of
from etl.features.sound.log_odds import CONSONANTS, STRESSED, UNSTRESSED, VOWELS, Table
from etl.features.sound.scheme import shipped_model
from etl.features.sound.syllables import LONGEST_CODA, coda_score, syllables_of
from gold.rhyme import (
    unparsed,
)

_HEADING = """\
# Natural-log odds for pairs of unstressed syllables, laid out like those for stressed ones.
# Written by `python -m training.unstressed_scores`.
"""


class Syllable(NamedTuple):
    vowel: int
    is_stressed: bool
    coda: int


Line = tuple[Syllable, ...]


def unpack(packed: int) -> list[int]:
    """The codes of the consonants that `syllables.pack` made into one number."""
    return [(packed >> shift & 31) - 1 for shift in range(0, packed.bit_length(), 5)]


class Counts:
    """Of the syllables, or the pairs, that one table scores."""

    def __init__(self) -> None:
        self.vowels = np.zeros(len(VOWELS))
        self.consonants = np.zeros(len(CONSONANTS))
        self.coda_lengths = np.zeros(LONGEST_CODA + 1)
        self.vowel_pairs = np.zeros((len(VOWELS), len(VOWELS)))
        self.consonant_pairs = np.zeros((len(CONSONANTS), len(CONSONANTS)))
        self.unmatched = np.zeros(len(CONSONANTS))

    def add_syllable(self, syllable: Syllable) -> None:
        coda = unpack(syllable.coda)
        self.vowels[syllable.vowel] += 1
        self.coda_lengths[len(coda)] += 1
        for consonant in coda:
            self.consonants[consonant] += 1

    def add_pair(self, one: Syllable, other: Syllable) -> None:
        self.vowel_pairs[one.vowel, other.vowel] += 1
        shorter, longer = sorted((unpack(one.coda), unpack(other.coda)), key=len)
        for mine, theirs in zip_longest(longer, shorter):
            if theirs is None:
                self.unmatched[mine] += 1
            else:
                self.consonant_pairs[mine, theirs] += 1

    def tables(self) -> tuple[Table, Table, Table]:
        """For vowels, consonants and unmatched consonants."""
        vowels, consonants, lengths = (
            counts / counts.sum() for counts in (self.vowels, self.consonants, self.coda_lengths)
        )
        sizes = np.arange(len(lengths))
        surplus = lengths @ np.maximum(sizes[:, None] - sizes, 0) @ lengths / (lengths @ sizes)
        aligned = self.consonant_pairs.sum() + self.unmatched.sum()
        return (
            _log_odds(
                _either_way(self.vowel_pairs),
                self.vowel_pairs.sum() * np.outer(vowels, vowels),
                log_odds.VOWEL_SCORES[STRESSED],
            ),
            _log_odds(
                _either_way(self.consonant_pairs),
                aligned * np.outer(consonants, consonants),
                log_odds.CONSONANT_SCORES[STRESSED],
            ),
            _log_odds(
                self.unmatched, aligned * consonants * surplus, log_odds.UNMATCHED_SCORES[STRESSED]
            ),
        )


def _either_way(pairs: Table) -> Table:
    return np.asarray(pairs + pairs.T - np.diag(pairs.diagonal()))


def _log_odds(seen: Table, expected: Table, published: Table) -> Table:
    """A pair of sounds too rare to count, such as two unstressed OY, keeps its published score."""
    return np.log((seen + np.exp(published)) / (expected + 1))


def _rhymed_ending(one: Line, other: Line) -> list[tuple[Syllable, Syllable]]:
    """The last pair, and those back to the earliest stressed one while the sounds stay alike."""
    pairs = list(zip(reversed(one), reversed(other), strict=False))
    length = 1
    for count, (mine, theirs) in enumerate(pairs, 1):
        is_stressed = mine.is_stressed or theirs.is_stressed
        score = log_odds.VOWEL_SCORES[STRESSED, mine.vowel, theirs.vowel]
        if score + coda_score(mine.coda, theirs.coda) < (0 if is_stressed else -1):
            break
        if is_stressed:
            length = count
    return pairs[:length]


def count_sounds(texts: Iterable[str]) -> dict[int, Counts]:
    """By table. A song's repeated lines and couplets count once."""
    counts = {STRESSED: Counts(), UNSTRESSED: Counts()}
    for lyric in map(unparsed, texts):
        found = syllables_of(lyric)
        lines: list[Line] = [() for _ in lyric.lines]
        columns = (found.line, found.vowel, found.stress > 0, found.coda)
        for line, *syllable in zip(*(column.tolist() for column in columns), strict=True):
            lines[line] += (Syllable(*syllable),)
        for sung in (sung for line in set(lines) for sung in line):
            counts[STRESSED if sung.is_stressed else UNSTRESSED].add_syllable(sung)
        groups = shipped_model().groups(list(map(ending_of, lyric.lines)))
        couplets = {
            (first, second)
            for (first, group), (second, its_group) in pairwise(zip(lines, groups, strict=True))
            if group == its_group and first != second
        }
        for one, other in (pair for couplet in couplets for pair in _rhymed_ending(*couplet)):
            is_stressed = one.is_stressed or other.is_stressed
            counts[STRESSED if is_stressed else UNSTRESSED].add_pair(one, other)
    return counts


def _usable_texts(file: Path) -> Iterator[str]:
    for song in pd.read_csv(file, dtype=str, keep_default_na=False).to_dict("records"):
        cleaned = clean(song["lyrics"], artist=song["artist"], title=song["title"])
        if cleaned.status == "ok":
            yield cleaned.text


def _write(file: Path, sounds: Iterable[str], table: Table, *first_columns: Table) -> None:
    lines = [_HEADING]
    for code, sound in enumerate(sounds):
        row = [*(column[code] for column in first_columns), *table[code, : code + 1]]
        lines += [f"{sound:2}", *(f" {score:z4.1f}" for score in row), "\n"]
    file.write_text("".join(lines), encoding="utf-8")


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(data: Path) -> None:
    counts = count_sounds(_usable_texts(data / "genres.csv.gz"))
    vowels, consonants, unmatched = counts[UNSTRESSED].tables()
    _write(VOWEL_FILES[UNSTRESSED].path, VOWELS, vowels)
    _write(CONSONANT_FILES[UNSTRESSED].path, CONSONANTS, consonants, unmatched)
    check = counts[STRESSED].tables()[0] - log_odds.VOWEL_SCORES[STRESSED]
    click.echo(
        f"Counted {counts[UNSTRESSED].vowel_pairs.sum():,.0f} unstressed pairs. Counted the same "
        f"way, equal stressed vowels differ from the published scores by "
        f"{np.abs(check.diagonal()).mean():.2f} on average."
    )


if __name__ == "__main__":
    main()
