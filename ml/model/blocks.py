"""The blocks of a default model: each reads one kind of evidence and is fitted on its own."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from ml.arrays import Array, Matrix
from ml.data.corpus import AUDIO_FAMILIES, Corpus, Features
from ml.model.dense import Kernel, Ranks
from ml.model.ngrams import Terms, TfIdf, count_terms

WORDS = "words"
CHARACTERS = "characters"
FEATURES = "features"
# Every song has what those three read. Audio and each family's vector are optional blocks.
OF_LYRICS = (WORDS, CHARACTERS, FEATURES)
LYRICS = "lyrics"
AUDIO = "audio"

_VECTOR_SUFFIX = " vector"
_FEWEST_SONGS = 20


@dataclass(frozen=True)
class Inputs(Features):
    """What models read about songs: the X of their `fit`, which scikit-learn can index."""

    terms: Terms

    @classmethod
    def of(cls, corpus: Corpus) -> Self:
        terms = count_terms(corpus.songs["lyrics"])
        return cls(corpus.catalog, corpus.values, corpus.vectors, terms)

    def take(self, rows: Array) -> Self:
        return replace(super().take(rows), terms=self.terms.take(rows))

    @property
    def shape(self) -> tuple[int, ...]:
        return self.values.shape

    def __getitem__(self, key: Any) -> Self:
        return self.take(np.arange(len(self))[key])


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
class VectorBlock:
    kernel: Kernel
    family: str = "embedding"

    def encode(self, inputs: Inputs) -> Matrix:
        return self.kernel.encode(np.nan_to_num(inputs.vectors[self.family]))


Block = TermBlock | FeatureBlock | VectorBlock


def covered(name: str, songs: Features) -> Array:
    """Marks the songs that have what the block reads."""
    if name == AUDIO:
        return songs.has_audio()
    if name in OF_LYRICS:
        return np.ones(len(songs), bool)
    absent = np.full((len(songs), 1), np.nan)
    vectors = songs.vectors.get(name.removesuffix(_VECTOR_SUFFIX), absent)
    return np.isfinite(vectors).all(axis=1)


def optional_blocks(songs: Features) -> list[str]:
    """Those that enough of these songs have. Decided on presence alone, never on a label."""
    taken = (*OF_LYRICS, LYRICS, AUDIO)
    names = [family + _VECTOR_SUFFIX if family in taken else family for family in songs.vectors]
    fewest = max(_FEWEST_SONGS, len(songs) // 10)
    return [name for name in (*names, AUDIO) if covered(name, songs).sum() >= fewest]


def _feature_block(inputs: Inputs, rows: Array, *, audio: bool) -> FeatureBlock:
    names = list(inputs.catalog["name"][inputs.of_families(AUDIO_FAMILIES) == audio])
    values = inputs.columns(names)[rows]
    ranks = Ranks.fit(values)
    return FeatureBlock(names, ranks, Kernel.fit(ranks.encode(values)))


def fit_blocks(inputs: Inputs, optional: list[str] | None) -> Iterator[tuple[str, Block]]:
    """Vocabularies and scales from these songs alone, which must all be training songs."""
    yield WORDS, TermBlock(TfIdf.fit(inputs.terms))
    yield CHARACTERS, TermBlock(TfIdf.fit(inputs.terms, of_characters=True))
    yield FEATURES, _feature_block(inputs, np.arange(len(inputs)), audio=False)
    for name in optional_blocks(inputs) if optional is None else optional:
        rows = np.flatnonzero(covered(name, inputs))
        if len(rows) < _FEWEST_SONGS // 2:
            continue
        if name == AUDIO:
            yield name, _feature_block(inputs, rows, audio=True)
        else:
            family = name.removesuffix(_VECTOR_SUFFIX)
            yield name, VectorBlock(Kernel.fit(inputs.vectors[family][rows]), family)
