"""What models read about songs, as arrays that can be sent to a worker."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ml.arrays import Array
from ml.data.corpus import Corpus
from ml.model.ngrams import Terms, count_terms

# Words a minute need the recording's length, which a file of lyrics alone does not give.
AUDIO_FAMILIES = ("acoustic", "pace")


@dataclass(frozen=True)
class Inputs:
    catalog: pd.DataFrame
    values: Array
    embeddings: Array | None
    terms: Terms

    @classmethod
    def of(cls, corpus: Corpus) -> "Inputs":
        terms = count_terms(corpus.songs["lyrics"])
        return cls(corpus.catalog, corpus.values, corpus.embeddings, terms)

    def __len__(self) -> int:
        return len(self.values)

    def take(self, rows: Array) -> "Inputs":
        return replace(
            self,
            values=self.values[rows],
            embeddings=None if self.embeddings is None else self.embeddings[rows],
            terms=self.terms.take(rows),
        )

    def names(self, *, audio: bool) -> list[str]:
        return list(self.catalog["name"][self.catalog["family"].isin(AUDIO_FAMILIES) == audio])

    def columns(self, names: list[str]) -> Array:
        return self.values[:, pd.Index(self.catalog["name"]).get_indexer(pd.Index(names))]

    def has_audio(self) -> Array:
        """A duration alone, which lyric sites give, does not count as audio."""
        known = np.isfinite(self.values[:, np.asarray(self.catalog["family"] == "acoustic")])
        return np.asarray(2 * known.sum(axis=1) > known.shape[1])

    def has_embedding(self) -> Array:
        if self.embeddings is None:
            return np.zeros(len(self), bool)
        return np.asarray(np.isfinite(self.embeddings[:, 0]))
