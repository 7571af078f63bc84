"""Linear models over named cues, shipped as JSON. `training/` rebuilds them."""

import functools
from collections.abc import Iterable, Mapping
from itertools import repeat
from pathlib import Path

import orjson

from lyricsdb.hashing import hash_id


def model_file(model: str) -> Path:
    return Path(__file__).parent / "models" / f"{model}.json"


@functools.cache
def load_weights(model: str) -> dict[str, float]:
    weights: dict[str, float] = orjson.loads(model_file(model).read_bytes())["weights"]
    return weights


def weights_version(model: str) -> str:
    return f"{hash_id(model_file(model).read_text('utf-8')):x}"


def score(weights: Mapping[str, float], cues: Iterable[str]) -> float:
    return sum(map(weights.get, cues, repeat(0.0)))
