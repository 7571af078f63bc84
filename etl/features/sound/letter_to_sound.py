"""Pronounces words that no dictionary has. `python -m training.letter_to_sound` fits the model.

A small network reads each letter with its neighbours and names the phones that it stands for:
none, one or two.
"""

import functools

import numpy as np
from numpy.typing import NDArray

from etl.features.sound import LETTER_TO_SOUND
from etl.features.sound.pronunciation import Phones

_BEFORE, _AFTER = 5, 7  # stress depends more on what follows
SYMBOLS = 27  # the letters, and "outside the word"
_WIDTH = _BEFORE + 1 + _AFTER


class _Network:
    def __init__(self) -> None:
        with np.load(LETTER_TO_SOUND.path, allow_pickle=False) as stored:
            layers = [stored[f"layer{n}"].astype(np.float32) for n in range(len(stored) - 1)]
            self.sounds = [tuple(phones.split()) for phones in stored["sounds"].tolist()]
        # Each layer's weights, and its biases.
        self.layers = [(layer[:-1], layer[-1]) for layer in layers]
        self.is_main = np.array([any(phone[-1] == "1" for phone in sound) for sound in self.sounds])


_network = functools.cache(_Network)


def active_inputs(word: str) -> NDArray[np.intp]:
    """For each letter (a to z), which of the network's inputs are on."""
    padded = np.zeros(_BEFORE + len(word) + _AFTER, np.intp)
    padded[_BEFORE:-_AFTER] = np.frombuffer(word.encode("ascii"), np.uint8) - (ord("a") - 1)
    places = np.arange(_WIDTH)
    windows: NDArray[np.intp] = padded[np.arange(len(word))[:, None] + places]
    return windows + places * SYMBOLS


def guess(word: str) -> Phones:
    """The likeliest reading of a non-empty string of the letters a to z."""
    network = _network()
    (weights, biases), *later = network.layers
    signal = weights[active_inputs(word)].sum(axis=1) + biases
    for weights, biases in later:
        signal = np.maximum(signal, 0) @ weights + biases

    # Letters are read one by one, but a word has exactly one main stress: it goes where
    # that costs least.
    is_main = network.is_main
    stressed, others = np.where(is_main, signal, -np.inf), np.where(is_main, -np.inf, signal)
    main = (stressed.max(axis=1) - others.max(axis=1)).argmax()
    chosen = others.argmax(axis=1)
    chosen[main] = stressed[main].argmax()
    return tuple(phone for index in chosen for phone in network.sounds[index])
