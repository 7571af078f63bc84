"""Groups the lines that end-rhyme. `python -m training.end_rhyme` fits the weights.

One logistic model judges two endings by their sounds. A second weighs that against their
distance and the rhymes around them. Lines joined by a likely rhyme share a group.
"""

import functools
import math
from collections.abc import Mapping, Sequence
from operator import mul
from typing import NamedTuple

import orjson

from etl.features.sound import SCHEME_WEIGHTS
from etl.features.sound.endings import Comparison, Cues, Ending, cues, near_pairs

_HOPELESS = -3.0  # log odds

Pair = tuple[int, int]
Endings = Sequence[Ending | None]


class Setting(NamedTuple):
    """A pair of lines among its neighbours."""

    sound: float  # the first model's log odds
    two_apart: float
    three_apart: float
    four_apart: float
    bridged: float  # a line between them rhymes with both
    rivalled: float  # either has a near partner that the other lacks


class Model:
    def __init__(self, weights: Mapping[str, Mapping[str, float]]) -> None:
        sound, setting = weights["sound"], weights["setting"]
        self._sound = [sound[name] for name in (*Cues._fields, "bias")]
        self._setting = [setting[name] for name in (*Setting._fields, "bias")]
        self._log_odds = functools.lru_cache(maxsize=1 << 16)(self._best_reading)

    def _best_reading(self, comparison: Comparison) -> float:
        return max((_weigh(self._sound, found) for found in cues(*comparison)), default=_HOPELESS)

    def settings(self, endings: Endings) -> dict[Pair, Setting]:
        """For each pair of near lines that might rhyme."""
        sounds: dict[Pair, float] = {}
        chances: list[dict[int, float]] = [{} for _ in endings]
        for earlier, later, comparison in near_pairs(endings):
            if (sound := self._log_odds(comparison)) > _HOPELESS:
                sounds[earlier, later] = sound
                chances[earlier][later] = chances[later][earlier] = 1 / (1 + math.exp(-sound))
        return {
            (earlier, later): Setting(
                sound,
                later - earlier == 2,
                later - earlier == 3,
                later - earlier == 4,
                _bridge(chances, earlier, later),
                _rival(chances, earlier, later) + _rival(chances, later, earlier),
            )
            for (earlier, later), sound in sounds.items()
        }

    def groups(self, endings: Endings) -> list[int]:
        """A number for each line, counted from 0 in order of first use."""
        leaders = list(range(len(endings)))

        def leader(line: int) -> int:
            while leaders[line] != line:
                leaders[line] = leaders[leaders[line]]
                line = leaders[line]
            return line

        for (earlier, later), setting in self.settings(endings).items():
            if _weigh(self._setting, setting) > 0:
                first, second = sorted((leader(earlier), leader(later)))
                leaders[second] = first
        numbers: dict[int, int] = {}
        return [numbers.setdefault(leader(line), len(numbers)) for line in range(len(endings))]


def _weigh(weights: list[float], values: tuple[float, ...]) -> float:
    return float(sum(map(mul, weights, values), weights[-1]))


def _bridge(chances: list[dict[int, float]], earlier: int, later: int) -> float:
    best = 0.0
    for line, chance in chances[earlier].items():
        if earlier < line < later and chance > best:
            best = max(best, min(chance, chances[later].get(line, 0.0)))
    return best


def _rival(chances: list[dict[int, float]], one: int, other: int) -> float:
    best = 0.0
    for line, chance in chances[one].items():
        if chance > best and line != other and -2 <= line - one <= 2:
            best = max(best, chance * (1 - chances[other].get(line, 0.0)))
    return best


@functools.cache
def shipped_model() -> Model:
    return Model(orjson.loads(SCHEME_WEIGHTS.path.read_bytes()))
