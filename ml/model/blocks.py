"""The blocks of a default model: each reads one kind of evidence and is fitted on its own."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ml.arrays import Array, Matrix
from ml.model.dense import Kernel, Ranks
from ml.model.inputs import Inputs
from ml.model.ngrams import TfIdf

LYRICS = "lyrics"
EMBEDDING = "embedding"
AUDIO = "audio"
WORDS = "words"
CHARACTERS = "characters"
FEATURES = "features"

_FEWEST_SONGS = 20
_GAMMA = 0.5
_LINEAR_WEIGHT = 0.5


@dataclass(frozen=True)
class TermBlock:
    tfidf: TfIdf

    def encode(self, inputs: Inputs) -> Matrix:
        return self.tfidf.encode(inputs.terms)


@dataclass(frozen=True)
class FeatureBlock:
    names: list[str]
    ranks: Ranks
    kernel: Kernel

    def encode(self, inputs: Inputs) -> Matrix:
        return self.kernel.encode(self.ranks.encode(inputs.columns(self.names)))


@dataclass(frozen=True)
class EmbeddingBlock:
    kernel: Kernel

    def encode(self, inputs: Inputs) -> Matrix:
        assert inputs.embeddings is not None
        return self.kernel.encode(np.nan_to_num(inputs.embeddings))


Block = TermBlock | FeatureBlock | EmbeddingBlock


def covered(name: str, inputs: Inputs) -> Array:
    """Marks the songs that have what the block reads."""
    if name == AUDIO:
        return inputs.has_audio()
    return inputs.has_embedding() if name == EMBEDDING else np.ones(len(inputs), bool)


def optional_blocks(inputs: Inputs) -> list[str]:
    """Those that enough of these songs have. Decided on presence alone, never on a label."""
    fewest = max(_FEWEST_SONGS, len(inputs) // 10)
    return [name for name in (EMBEDDING, AUDIO) if covered(name, inputs).sum() >= fewest]


def _relevance(ranks: Array, targets: Array) -> Array:
    """How far each feature moves with any target, so that hundreds of idle ones do not drown it."""
    centred = targets - targets.mean(axis=0)
    moments = ranks.T @ (centred / (np.linalg.norm(centred, axis=0) + 1e-9)).astype(np.float32)
    squares = (moments**2).mean(axis=1) / (len(ranks) * ranks.var(axis=0) + 1e-9)
    return np.asarray(squares**0.25)


def _feature_block(inputs: Inputs, targets: Array | None, *, audio: bool) -> FeatureBlock:
    names = inputs.names(audio=audio)
    values = inputs.columns(names)
    ranks = Ranks.fit(values)
    points = ranks.encode(values)
    relevance = 1.0 if targets is None else _relevance(points, targets)
    kernel = Kernel.fit(points, relevance, gamma=_GAMMA, linear_weight=_LINEAR_WEIGHT)
    return FeatureBlock(names, ranks, kernel)


def fit_blocks(
    inputs: Inputs, optional: list[str], targets: Array | None = None
) -> Iterator[tuple[str, Block]]:
    """Vocabularies and scales from these songs alone, which must all be training songs."""
    yield WORDS, TermBlock(TfIdf.fit(inputs.terms))
    yield CHARACTERS, TermBlock(TfIdf.fit(inputs.terms, of_characters=True))
    yield FEATURES, _feature_block(inputs, targets, audio=False)
    for name in optional:
        rows = np.flatnonzero(covered(name, inputs))
        if len(rows) < _FEWEST_SONGS // 2:
            continue
        if name == AUDIO:
            known = None if targets is None else targets[rows]
            yield name, _feature_block(inputs.take(rows), known, audio=True)
        elif inputs.embeddings is not None:
            points = inputs.embeddings[rows]
            kernel = Kernel.fit(points, 1.0, gamma=_GAMMA, linear_weight=_LINEAR_WEIGHT)
            yield name, EmbeddingBlock(kernel)
