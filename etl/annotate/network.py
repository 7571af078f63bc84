"""The default pipeline's token encoder, run in NumPy on many short lines at once.

It has the pipeline's weights and gives its vectors. It is faster because a word's embedding is
computed once, and because padding rows are updated only while they can still reach a token.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Doc
from spacy.vocab import Vocab

Floats = NDArray[np.float32]
Word = tuple[str, str, bool]  # form, norm, and whether a space follows

_REMEMBERED_WORDS = 60_000
_BLOCK_ROWS = 1024  # keeps a layer's intermediate values in the processor's cache
_WINDOW = np.array([-1, 0, 1])


class _Layer:
    """A residual step: maxout over a three-token window, then layer normalisation."""

    def __init__(self, maxout: Any, norm: Any) -> None:
        self._width, self._pieces, inputs = maxout.get_param("W").shape
        # Piece by piece, so that the maximum runs over contiguous slices.
        by_piece = maxout.get_param("W").transpose(2, 1, 0)
        self._weights = np.ascontiguousarray(by_piece.reshape(inputs, -1))
        self._bias = maxout.get_param("b").T.ravel()
        self._gain, self._shift = norm.get_param("G"), norm.get_param("b")
        self._mean = np.full(self._width, 1 / self._width, np.float32)

    def __call__(self, state: Floats, rows: NDArray[np.intp]) -> Floats:
        windows = state.take(rows[:, None] + _WINDOW, axis=0)
        scores = windows.reshape(len(rows), -1) @ self._weights
        scores += self._bias
        pieces = np.split(scores, self._pieces, axis=1)
        best: Floats = np.maximum(pieces[0], pieces[1])
        for piece in pieces[2:]:
            np.maximum(best, piece, out=best)
        best -= (best @ self._mean)[:, None]
        variance = np.einsum("ij,ij->i", best, best) / self._width
        best *= ((variance + 1e-8) ** -0.5)[:, None]
        best *= self._gain
        best += self._shift
        best += windows[:, 1]
        return best


class Encoder:
    def __init__(self, vocab: Vocab, tok2vec: Any) -> None:
        self._vocab = vocab
        self._embed = tok2vec.get_ref("embed")
        nodes = list(tok2vec.get_ref("encode").walk(order="dfs_pre"))
        maxouts = [node for node in nodes if node.name == "maxout"]
        norms = [node for node in nodes if node.name == "layernorm"]
        self._layers = list(map(_Layer, maxouts, norms))
        self._rows: dict[Word, int] = {}
        self._table: Floats = np.empty((0, maxouts[0].get_dim("nO")), np.float32)

    def _embeddings(self, words: Sequence[Word]) -> Floats:
        if len(self._rows) > _REMEMBERED_WORDS:
            self._rows.clear()
        rows = self._rows
        if new := [word for word in dict.fromkeys(words) if word not in rows]:
            doc = Doc(self._vocab, [word[0] for word in new], [word[2] for word in new])
            for token, word in zip(doc, new, strict=True):
                token.norm_ = word[1]
            first, last = len(rows), len(rows) + len(new)
            if last > len(self._table):
                self._table = np.resize(self._table, (2 * last, self._table.shape[1]))
            self._table[first:last] = self._embed.predict([doc])[0]
            rows.update(zip(new, range(first, last), strict=True))
        return self._table.take([rows[word] for word in words], axis=0)

    def __call__(self, lines: Sequence[Sequence[Word]]) -> Floats:
        """A vector for each token of the lines, in order."""
        lengths = [len(line) for line in lines]
        embedded = self._embeddings([word for line in lines for word in line])
        # As in spaCy, a row of zeros for each layer lies between lines and keeps them apart.
        depth = len(self._layers)
        tokens = np.arange(len(embedded)) + depth * np.repeat(np.arange(len(lines)) + 1, lengths)
        state = np.zeros((tokens[-1] + depth + 1, embedded.shape[1]), np.float32)
        state[tokens] = embedded
        needed = np.zeros(len(state), bool)
        needed[tokens] = True
        rows_by_layer = []
        for _ in self._layers:
            rows_by_layer.append(np.flatnonzero(needed))
            needed = needed | np.roll(needed, 1) | np.roll(needed, -1)
        following = np.empty_like(state)
        for layer, rows in zip(self._layers, reversed(rows_by_layer), strict=True):
            for start in range(0, len(rows), _BLOCK_ROWS):
                block = rows[start : start + _BLOCK_ROWS]
                following[block] = layer(state, block)
            state, following = following, state
        vectors: Floats = state[tokens]
        return vectors
