"""Wurzinger's 31 feature sets (6.3), and the five bags of words that belong to LX (5.2.1)."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations, count

import numpy as np
import pandas as pd
from scipy import sparse

from lyricsdb.bulk import batched
from lyricsdb.connection import Connection
from ml.arrays import Array, Matrix
from ml.theses.columns import TERMS, Scale

_TYPES = ("AU", "LX", "LI", "SE", "SY")
SETS = (*("+".join(part) for size in range(1, 5) for part in combinations(_TYPES, size)), "ALL")
UNIONS = {"LX": ("LX", TERMS), "ALL": (*_TYPES, TERMS)}
# Weka's default for word vectors.
_TERMS_OF_A_MODEL = 1_000
_TEXTS_A_QUERY = 2_000

# A text, a model, its terms and their counts.
Bag = tuple[int, str, list[str], list[int]]


def read_bags(connections: Iterable[Connection], text_ids: set[int]) -> Iterator[Bag]:
    """Each text's, from the first of these databases that has them."""
    query = (
        "select text_id, model, terms, counts from features.terms "
        "where family = 'bag_of_words' and text_id = any(%s)"
    )
    found: set[int] = set()
    for connection in connections:
        for part in batched(text_ids - found, _TEXTS_A_QUERY):
            for text_id, model, terms, counts in connection.execute(query, [part], binary=True):
                found.add(text_id)
                yield text_id, model, terms, counts


@dataclass(frozen=True)
class ValuesAndBags:
    """Columns are numbered through `values` and on through `counts`."""

    values: Array
    counts: Matrix
    # The first column of `counts` of each model but the first.
    model_starts: Array

    def take(self, rows: Array) -> ValuesAndBags:
        return ValuesAndBags(self.values[rows], self.counts[rows], self.model_starts)


def with_bags(
    values: Array, text_ids: pd.Series, bags: Iterable[Bag]
) -> tuple[ValuesAndBags, list[str]]:
    """The songs, and each term as `model:term`. Sorted, so that no result depends on row order."""
    places, texts = pd.factorize(text_ids)
    numbers: dict[str, dict[str, int]] = defaultdict(lambda: defaultdict(count().__next__))
    entries = defaultdict(list)
    for text_id, model, terms, counts in bags:
        row, columns = texts.get_loc(text_id), list(map(numbers[model].__getitem__, terms))
        entries[model].append(np.array([[row] * len(terms), columns, counts], np.int32))
    parts, names = [sparse.csr_array((len(texts), 0), dtype=np.float32)], []
    for model, known in sorted(numbers.items()):
        rows, columns, data = np.hstack(entries.pop(model))
        part = sparse.csr_array((data, (rows, columns)), (len(texts), len(known)), np.float32)
        parts.append(part[:, [known[term] for term in sorted(known)]])
        names += [f"{model}:{term}" for term in sorted(known)]
    starts = np.cumsum([part.shape[1] for part in parts[1:-1]], dtype=int)
    return ValuesAndBags(values, sparse.hstack(parts, format="csr")[places], starts), names


def encode(songs: ValuesAndBags, fitted: Array, wanted: Array | None = None) -> tuple[Array, Array]:
    """Columns from 0 to 1 for all songs, and their numbers, as learnt from the `fitted` rows.

    Terms are weighted by tf-idf. They are the `wanted` ones, or else each model's commonest.
    """
    width = songs.values.shape[1]
    terms, frequencies = np.unique(songs.counts[fitted].indices, return_counts=True)
    if wanted is None:
        models = np.split(np.arange(len(terms)), terms.searchsorted(songs.model_starts))
        commonest = (own[np.argsort(-frequencies[own], kind="stable")] for own in models)
        kept = np.sort(np.concatenate([own[:_TERMS_OF_A_MODEL] for own in commonest]))
    else:
        kept = np.flatnonzero(np.isin(terms + width, wanted))
    idf = 1 + np.log(len(fitted) / frequencies[kept])
    values = np.hstack([songs.values, songs.counts[:, terms[kept]].toarray() * idf], dtype=float)
    scale = Scale.fit(values[fitted])
    numbers = np.concatenate([np.arange(width), width + terms[kept]])
    return scale.normalised(values), numbers[scale.kept]
