"""Greedy decoding of the pipeline's parser and entity recogniser, compiled by Numba.

Both are transition systems: a small network scores the moves from the vectors of a few tokens,
and the best legal move is made. spaCy's own loop makes the same moves, but needs a Doc for each
line and takes the interpreter's lock at every step.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from etl.annotate.network import Floats

Ints = NDArray[np.int64]

NONE = -1
# In the order of their letters in a move's name, such as "L-nsubj" or "U-PERSON".
ARC_MOVES, NAME_MOVES = "SDLRB", "BILUO"
SHIFT, REDUCE, LEFT, RIGHT, BREAK = range(5)
BEGIN, INSIDE, LAST, UNIT, OUTSIDE = range(5)


class Network(NamedTuple):
    slots: Floats  # token, slot, hidden unit: what the token adds there; the last row is "none"
    bias: Floats
    output: Floats  # hidden unit, move
    output_bias: Floats
    kinds: Ints  # of each move
    labels: Ints


class Scorer:
    """A trained component's weights, laid out for the decoders."""

    def __init__(self, pipe: Any, letters: str) -> None:
        self._narrow = pipe.model.get_ref("tok2vec").layers[-1]
        lower, upper = pipe.model.get_ref("lower"), pipe.model.get_ref("upper")
        slots, _, _, inputs = lower.get_param("W").shape
        # Each slot's two maxout pieces side by side, so that the maximum compares two halves.
        self._widen = lower.get_param("W").transpose(3, 0, 2, 1).reshape(inputs, -1).copy()
        self._absent = lower.get_param("pad")[0].transpose(0, 2, 1).reshape(slots, -1)
        moves = [pipe.moves.get_class_name(i).partition("-") for i in range(pipe.moves.n_moves)]
        self.labels = list(dict.fromkeys(label for _, _, label in moves))
        self._rest = (
            lower.get_param("b").T.ravel(),
            upper.get_param("W").T.copy(),
            upper.get_param("b"),
            # A move that lacks the label it needs exists only for training.
            np.array([letters.find(k) if label or k in "SDO" else NONE for k, _, label in moves]),
            np.array([self.labels.index(label) for _, _, label in moves]),
        )

    def network(self, vectors: Floats) -> Network:
        narrow = vectors @ self._narrow.get_param("W").T + self._narrow.get_param("b")
        slots = np.empty((len(vectors) + 1, *self._absent.shape), np.float32)
        np.matmul(narrow, self._widen, out=slots[:-1].reshape(len(vectors), -1))
        slots[-1] = self._absent
        return Network(slots, *self._rest)


@njit(cache=True)
def _best_move(
    net: Network, tokens: Ints, legal: NDArray[np.bool_], label: int, work: Floats
) -> int:
    """The best move of a legal kind, with this label unless that is NONE."""
    width, moves = net.output.shape
    hidden, scores = work[: 2 * width], work[2 * width : 2 * width + moves]
    for unit in range(2 * width):
        hidden[unit] = net.bias[unit]
    for slot in range(len(tokens)):
        added = net.slots[tokens[slot], slot]
        for unit in range(2 * width):
            hidden[unit] += added[unit]
    for move in range(moves):
        scores[move] = net.output_bias[move]
    for unit in range(width):
        active = max(hidden[unit], hidden[unit + width])
        weights = net.output[unit]
        for move in range(moves):
            scores[move] += active * weights[move]
    best = NONE
    for move in range(moves):
        kind = net.kinds[move]
        is_open = kind != NONE and legal[kind] and (label == NONE or net.labels[move] == label)
        if is_open and (best == NONE or scores[move] > scores[best]):
            best = move
    return best


@njit(cache=True)
def parse(net: Network, edges: Ints) -> tuple[Ints, Ints]:
    """Non-monotonic arc-eager parsing (Honnibal and Johnson 2015) of the lines between `edges`.

    Returns each token's head and label; both are NONE for a root.
    """
    size = edges[-1] + 1  # one more, so that looking up the token NONE finds NONE
    heads, labels = np.full(size, NONE), np.full(size, NONE)
    last_left, last_right, sibling = heads.copy(), heads.copy(), heads.copy()
    was_put_back, opens_sentence = np.zeros(size, np.bool_), np.zeros(size, np.bool_)
    stack, ahead = np.full(size + 3, NONE), np.full(size + 2, NONE)
    seen, legal = np.empty(8, np.int64), np.empty(5, np.bool_)
    work = np.empty(len(net.bias) + len(net.kinds), np.float32)
    for line in range(len(edges) - 1):
        depth, waiting = 0, edges[line + 1] - edges[line]
        for place in range(waiting):
            ahead[place] = edges[line + 1] - 1 - place
        while depth or waiting:
            # Indices below zero wrap round to the spare cells, which hold NONE.
            top, first, second = stack[depth - 1], ahead[waiting - 1], ahead[waiting - 2]
            seen[0], seen[1], seen[2] = first, second, top
            seen[3], seen[4] = stack[depth - 2], stack[depth - 3]
            seen[5], seen[6], seen[7] = last_left[first], last_left[top], last_right[top]
            can_attach = depth > 0 and waiting > 0 and not opens_sentence[first]
            legal[SHIFT] = depth == 0 or (can_attach and waiting > 1 and not was_put_back[first])
            legal[REDUCE] = depth > 0
            legal[LEFT] = legal[RIGHT] = can_attach
            legal[BREAK] = waiting > 1 and second == first + 1 and not opens_sentence[second]
            move = _best_move(net, seen, legal, NONE, work)
            kind = net.kinds[move]
            if kind == BREAK:
                opens_sentence[second] = True
            elif kind == REDUCE:
                depth -= 1
                if heads[top] == NONE and depth:
                    was_put_back[top] = True
                    ahead[waiting] = top
                    waiting += 1
            elif kind == LEFT:
                if heads[top] != NONE:
                    last_right[heads[top]] = sibling[top]
                heads[top], labels[top], last_left[first] = first, net.labels[move], top
                was_put_back[first] = False
                depth -= 1
            else:
                if kind == RIGHT:
                    heads[first], labels[first] = top, net.labels[move]
                    sibling[first], last_right[top] = last_right[top], first
                stack[depth] = first
                depth += 1
                waiting -= 1
    return heads[:-1], labels[:-1]


@njit(cache=True)
def sentence_roots(heads: Ints) -> Ints:
    """Each token's root."""
    roots = np.arange(len(heads))
    for token in range(len(heads)):
        while heads[roots[token]] != NONE:
            head = heads[roots[token]]
            roots[token] = roots[head] if head < token else head
    return roots


@njit(cache=True)
def find_entities(net: Network, roots: Ints) -> Ints:
    """Rows of start, end and label. No entity reaches beyond its sentence."""
    found = np.empty((len(roots), 3), np.int64)
    seen, legal = np.empty(3, np.int64), np.empty(5, np.bool_)
    work = np.empty(len(net.bias) + len(net.kinds), np.float32)
    count, start, label = 0, NONE, NONE
    for token in range(len(roots)):
        is_open = start != NONE
        goes_on = token + 1 < len(roots) and roots[token + 1] == roots[token]
        seen[0], seen[1], seen[2] = token, start, token - 1 if is_open else NONE
        legal[BEGIN], legal[INSIDE] = goes_on and not is_open, goes_on and is_open
        legal[LAST], legal[UNIT], legal[OUTSIDE] = is_open, not is_open, not is_open
        move = _best_move(net, seen, legal, label, work)
        kind = net.kinds[move]
        if kind in (BEGIN, UNIT):
            start, label = token, net.labels[move]
        if kind in (LAST, UNIT):
            found[count, 0], found[count, 1], found[count, 2] = start, token + 1, label
            count, start, label = count + 1, NONE, NONE
    return found[:count]
