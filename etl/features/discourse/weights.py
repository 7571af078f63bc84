"""Linear models over named cues, shipped as JSON. `training/` rebuilds them."""

import functools
from collections.abc import Iterable, Mapping
from itertools import repeat
from pathlib import Path

import orjson

from etl.resources.requirements import DataFile


def model_file(model: str) -> DataFile:
    return DataFile(Path(__file__).parent / "models" / f"{model}.json")


@functools.cache
def load_weights(model: str) -> dict[str, float]:
    weights: dict[str, float] = orjson.loads(model_file(model).path.read_bytes())["weights"]
    return weights


def score(weights: Mapping[str, float], cues: Iterable[str]) -> float:
    return sum(map(weights.get, cues, repeat(0.0)))
