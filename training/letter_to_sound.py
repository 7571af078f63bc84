"""Fits the letter-to-sound model on CMUdict: `python -m training.letter_to_sound`."""

import math
from collections import Counter
from pathlib import Path

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.neural_network import MLPClassifier

from etl.features.sound import LETTER_TO_SOUND
from etl.features.sound.letter_to_sound import SYMBOLS, active_inputs
from etl.features.sound.pronunciation import Phones, look_up
from gold.rhyme import (
    dictionary_words,
    unstressed,
)

Odds = dict[tuple[str, Phones], float]

_UNSEEN = (-4.0, -12.0, -14.0)  # log probability of a new reading with 0, 1 and 2 phones
_RAREST_SOUND = 30
_LEARNING_RATES = (2e-3, 2e-3, 2e-3, 1e-3, 3e-4)


def align(word: str, phones: Phones, odds: Odds) -> list[Phones] | None:
    """The phones of each letter, on the likeliest path. None for the likes of "www"."""
    plain = unstressed(phones)
    paths: dict[int, tuple[float, tuple[Phones, ...]]] = {0: (0.0, ())}
    for position, letter in enumerate(word):
        fewest_used = len(phones) - 2 * (len(word) - position - 1)
        longer: dict[int, tuple[float, tuple[Phones, ...]]] = {}
        for used, (score, path) in paths.items():
            for end in range(max(used, fewest_used), min(used + 2, len(phones)) + 1):
                total = score + odds.get((letter, plain[used:end]), _UNSEEN[end - used])
                # The margin settles ties ("ll") the same way whatever the rounding.
                if end not in longer or total > longer[end][0] - 1e-9:
                    longer[end] = (total, (*path, phones[used:end]))
        paths = longer
    return list(paths[len(phones)][1]) if paths else None


def learn_odds(words: list[str]) -> Odds:
    """Start from words with a phone for each letter, then align and count in turn."""
    readings = [(word, look_up(word)[0]) for word in words]
    odds = _count_odds(
        {word: [(p,) for p in phones] for word, phones in readings if len(phones) == len(word)}
    )
    for _ in range(3):
        odds = _count_odds(align_all(words, odds))
    return odds


def align_all(words: list[str], odds: Odds) -> dict[str, list[Phones]]:
    return {word: sounds for word in words if (sounds := align(word, look_up(word)[0], odds))}


def _count_odds(aligned: dict[str, list[Phones]]) -> Odds:
    pairs = Counter(
        pair
        for word, sounds in aligned.items()
        for pair in zip(word, map(unstressed, sounds), strict=True)
    )
    letters = Counter("".join(aligned))
    return {pair: math.log(count / letters[pair[0]]) for pair, count in pairs.items()}


def fit(words: list[str]) -> tuple[MLPClassifier, list[Phones]]:
    aligned = align_all(words, learn_odds(words[::12]))
    counts = Counter(sound for sounds in aligned.values() for sound in sounds)
    sounds = sorted(sound for sound, count in counts.items() if count >= _RAREST_SOUND)
    numbers = {sound: number for number, sound in enumerate(sounds)}
    usable = [word for word in aligned if all(sound in numbers for sound in aligned[word])]

    active = np.vstack([active_inputs(word) for word in usable])
    row_starts = np.arange(0, active.size + 1, active.shape[1])
    shape = (len(active), active.shape[1] * SYMBOLS)
    inputs = csr_matrix((np.ones(active.size, np.float32), active.ravel(), row_starts), shape)
    targets = np.array([numbers[sound] for word in usable for sound in aligned[word]])

    network = MLPClassifier((256, 128), batch_size=512, random_state=np.random.RandomState(0))
    for rate in _LEARNING_RATES:
        # The optimiser is made by the first pass, and keeps the rate that it was made with.
        getattr(network, "_optimizer", network).learning_rate_init = rate
        network.partial_fit(inputs, targets, classes=np.arange(len(sounds)))
        print(f"loss {network.loss_:.4f}", flush=True)
    return network, sounds


def save(file: Path, network: MLPClassifier, sounds: list[Phones]) -> None:
    layers = {
        f"layer{number}": np.vstack(layer).astype(np.float16)
        for number, layer in enumerate(zip(network.coefs_, network.intercepts_, strict=True))
    }
    spelled = np.array([" ".join(phones) for phones in sounds])
    np.savez_compressed(file, allow_pickle=False, sounds=spelled, **layers)


if __name__ == "__main__":
    save(LETTER_TO_SOUND.path, *fit(dictionary_words(held_out=False)))
