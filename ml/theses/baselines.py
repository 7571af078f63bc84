"""The baselines that every run logs, for the songs of one task."""

from dataclasses import dataclass, replace

import numpy as np

from ml.arrays import Array
from ml.data.corpus import Corpus
from ml.experiments import plain
from ml.model.inputs import Inputs

CONTENDERS = plain.baselines(quantity=False)


@dataclass(frozen=True)
class Baselines:
    inputs: Inputs
    artefacts: Array

    @classmethod
    def of(cls, corpus: Corpus) -> "Baselines":
        words_only = replace(corpus, catalog=corpus.catalog[:0], values=corpus.values[:, :0])
        return cls(Inputs.of(words_only), plain.artefacts(corpus))

    def take(self, rows: Array) -> "Baselines":
        """Keeps only these songs' terms, so that a small task is cheap in a large corpus."""
        inputs = self.inputs.take(rows)
        terms = inputs.terms
        used = np.unique(terms.counts.indices)
        terms = replace(
            terms,
            words=[terms.words[column] for column in used[used < len(terms.words)]],
            keys=terms.keys[used],
            counts=terms.counts[:, used],
            character_keys=terms.character_keys[:0],
            spelling=terms.spelling[used][:, :0],
        )
        return Baselines(replace(inputs, terms=terms), self.artefacts[rows])

    def predictions(self, labels: Array, folds: Array, seed: int) -> Array:
        """A row for each baseline. Nothing is fitted on test songs, under either protocol."""
        predicted = np.empty((len(CONTENDERS), len(labels)), np.int8)
        for fold in np.unique(folds).tolist():
            trained, tested = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
            for row, (feature_set, classifier) in zip(predicted, CONTENDERS, strict=True):
                columns = plain.encode(
                    feature_set, self.inputs, self.artefacts, trained, quantity=False
                )
                row[tested] = plain.fit_and_predict(
                    *(classifier, columns[trained], labels[trained], columns[tested]),
                    (seed + fold) % 2**32,
                    quantity=False,
                )
        return predicted
