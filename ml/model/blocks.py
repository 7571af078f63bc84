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


def _feature_block(inputs: Inputs, rows: Array, *, audio: bool) -> FeatureBlock:
    names = inputs.names(audio=audio)
    values = inputs.columns(names)[rows]
    ranks = Ranks.fit(values)
    return FeatureBlock(names, ranks, Kernel.fit(ranks.encode(values)))


def fit_blocks(inputs: Inputs, optional: list[str]) -> Iterator[tuple[str, Block]]:
    """Vocabularies and scales from these songs alone, which must all be training songs."""
    yield WORDS, TermBlock(TfIdf.fit(inputs.terms))
    yield CHARACTERS, TermBlock(TfIdf.fit(inputs.terms, of_characters=True))
    yield FEATURES, _feature_block(inputs, np.arange(len(inputs)), audio=False)
    for name in optional:
        rows = np.flatnonzero(covered(name, inputs))
        if len(rows) < _FEWEST_SONGS // 2:
            continue
        if name == AUDIO:
            yield name, _feature_block(inputs, rows, audio=True)
        elif inputs.embeddings is not None:
            yield name, EmbeddingBlock(Kernel.fit(inputs.embeddings[rows]))
