"""Pronounces words that no dictionary has. `python -m training.letter_to_sound` fits the model.

A small network reads each letter with its neighbours and names the phones that it stands for:
none, one or two.
"""

import functools
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from etl.features.sound import LETTER_TO_SOUND
from etl.features.sound.pronunciation import Phones

_BEFORE, _AFTER = 5, 7  # stress depends more on what follows
_SYMBOLS = 27  # the letters, and "outside the word"
_WIDTH = _BEFORE + 1 + _AFTER
INPUT_COUNT = _WIDTH * _SYMBOLS


@dataclass
class Model:
    weights: list[NDArray[np.float32]]
    biases: list[NDArray[np.float32]]
    sounds: list[Phones]

    def save(self, file: Path) -> None:
        layers = {
            f"layer{number}": np.vstack(layer).astype(np.float16)
            for number, layer in enumerate(zip(self.weights, self.biases, strict=True))
        }
        sounds = np.array([" ".join(phones) for phones in self.sounds])
        np.savez_compressed(file, allow_pickle=False, sounds=sounds, **layers)

    @classmethod
    def load(cls, file: Path) -> Model:
        with np.load(file, allow_pickle=False) as stored:
            layers = [stored[f"layer{n}"].astype(np.float32) for n in range(len(stored) - 1)]
            sounds = [tuple(phones.split()) for phones in stored["sounds"].tolist()]
        return cls([layer[:-1] for layer in layers], [layer[-1] for layer in layers], sounds)

    @functools.cached_property
    def _has_main_stress(self) -> NDArray[np.bool_]:
        return np.array([any(phone[-1] == "1" for phone in sound) for sound in self.sounds])

    def pronounce(self, word: str) -> Phones:
        signal = self.weights[0][active_inputs(word)].sum(axis=1) + self.biases[0]
        for weights, biases in zip(self.weights[1:], self.biases[1:], strict=True):
            signal = np.maximum(signal, 0) @ weights + biases

        # Letters are read one by one, but a word has exactly one main stress: it goes where
        # that costs least.
        is_main = self._has_main_stress
        stressed, others = np.where(is_main, signal, -np.inf), np.where(is_main, -np.inf, signal)
        main = (stressed.max(axis=1) - others.max(axis=1)).argmax()
        chosen = others.argmax(axis=1)
        chosen[main] = stressed[main].argmax()
        return tuple(phone for index in chosen for phone in self.sounds[index])


def active_inputs(word: str) -> NDArray[np.intp]:
    """For each letter (a to z), which of the network's inputs are on."""
    padded = np.zeros(_BEFORE + len(word) + _AFTER, np.intp)
    padded[_BEFORE:-_AFTER] = np.frombuffer(word.encode("ascii"), np.uint8) - (ord("a") - 1)
    places = np.arange(_WIDTH)
    windows: NDArray[np.intp] = padded[np.arange(len(word))[:, None] + places]
    return windows + places * _SYMBOLS


@functools.cache
def _model() -> Model:
    return Model.load(LETTER_TO_SOUND.path)


def guess(word: str) -> Phones:
    """The likeliest reading of a non-empty string of the letters a to z."""
    return _model().pronounce(word)
