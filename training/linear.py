"""Fitting and saving the linear models that choose one of several options from named cues."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import orjson
from numpy.typing import NDArray
from scipy.optimize import minimize
from sklearn.feature_extraction.text import CountVectorizer

from etl.features.discourse.weights import model_file

_SMALLEST_WEIGHT = 0.02


class Choice(NamedTuple):
    """The cues of each option, and which options are right. At least one is."""

    options: Sequence[Sequence[str]]
    are_right: Sequence[bool]


def fit(choices: Sequence[Choice], *, penalty: float, fewest_uses: int = 2) -> dict[str, float]:
    """Maximise the softmax probability of the right options, under an L2 penalty."""
    options = [option for choice in choices for option in choice.options]
    uses = Counter(cue for choice in choices for cue in set().union(*choice.options))
    names = sorted(cue for cue, count in uses.items() if count >= fewest_uses)
    matrix = CountVectorizer(analyzer=list, vocabulary=names, dtype=float).transform(options)
    is_right = np.concatenate([choice.are_right for choice in choices])
    owner = np.repeat(np.arange(len(choices)), [len(choice.options) for choice in choices])

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        odds = np.exp(matrix @ weights)
        total, right = np.bincount(owner, odds), np.bincount(owner, odds * is_right)
        slope = matrix.T @ (odds / total[owner] - odds * is_right / right[owner])
        value = np.log(total / right).sum() + penalty * weights @ weights / 2
        return value, slope + penalty * weights

    fitted = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
    return {
        name: round(float(weight), 2)
        for name, weight in zip(names, fitted, strict=True)
        if abs(weight) >= _SMALLEST_WEIGHT
    }


def save(model: str, weights: dict[str, float], credit: Sequence[str]) -> None:
    content = {"credit": credit, "weights": weights}
    options = orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE
    model_file(model).path.write_bytes(orjson.dumps(content, option=options))
    print(f"{len(weights)} weights in {model_file(model).path}")
