"""Hearst's TextTiling. It picks the same gaps as NLTK's tokenizer does, in linear time."""

from collections.abc import Container, Sequence

import numpy as np
from numpy.typing import NDArray

BLOCK = 4  # pseudo-sentences on each side of a gap
_SMOOTHING = 3
_CLOSEST_BOUNDARIES = 4
_FEWEST_GAPS = 5  # with fewer, every gap is too near an end to have a depth


def boundaries(words: Sequence[str], size: int, stop_words: Container[str]) -> list[int]:
    """The indexes of the words at which a new topic starts, with `size` to a pseudo-sentence."""
    gap_count = (len(words) - 1) // size
    if gap_count < _FEWEST_GAPS:
        return []
    depths = _depths(_smooth(_similarities(words, size, stop_words, gap_count)))
    threshold = sum(depths) / gap_count - float(np.std(depths)) / 2
    chosen: set[int] = set()
    for depth, gap in sorted(zip(depths, range(gap_count), strict=True), reverse=True):
        near = range(gap - _CLOSEST_BOUNDARIES + 1, gap + _CLOSEST_BOUNDARIES)
        if depth > threshold and chosen.isdisjoint(near):
            chosen.add(gap)
    return [(gap + 1) * size for gap in sorted(chosen)]


def _similarities(
    words: Sequence[str], size: int, stop_words: Container[str], gap_count: int
) -> NDArray[np.float64]:
    """The cosine between the word counts of the two blocks at each gap."""
    ids: dict[str, int] = {}
    kept = [
        (index // size, ids.setdefault(word, len(ids)))
        for index, word in enumerate(words)
        if word not in stop_words
    ]
    if not kept:
        return np.zeros(gap_count)
    sentence, word_id = np.array(kept).T[:, :, None]
    # Each word is set against the gaps around it; blocks narrow towards the ends of the text.
    step = np.arange(-BLOCK, BLOCK)
    gap = sentence + step
    width = np.where(gap < BLOCK - 1, gap + 1, np.minimum(BLOCK, gap_count - gap))
    inside = (gap >= 0) & (gap < gap_count) & (-width <= step) & (step < width)
    cells, cell = np.unique((gap * len(ids) + word_id)[inside], return_inverse=True)
    left = np.bincount(cell, np.broadcast_to(step >= 0, gap.shape)[inside])
    right = np.bincount(cell) - left
    product, left_square, right_square = (
        np.bincount(cells // len(ids), terms, gap_count)
        for terms in (left * right, left * left, right * right)
    )
    return product / np.sqrt(np.maximum(left_square * right_square, 1))


def _smooth(scores: NDArray[np.float64]) -> list[float]:
    padded = np.concatenate(([2 * scores[0] - scores[2]], scores, scores[-1:]))
    window = np.full(_SMOOTHING, 1 / _SMOOTHING)
    smoothed: list[float] = np.convolve(padded, window, "valid").tolist()
    return smoothed


def _depths(scores: list[float]) -> list[float]:
    """How far each gap lies below the peaks on its two sides."""
    left, right = _peaks(scores), _peaks(scores[::-1])[::-1]
    margin = min(max(len(scores) // 10, 2), 5)
    return [
        left[gap] + right[gap] - 2 * score if margin <= gap < len(scores) - margin else 0.0
        for gap, score in enumerate(scores)
    ]


def _peaks(scores: list[float]) -> list[float]:
    """For each score, the top of the slope that rises from it towards the start."""
    peaks = scores.copy()
    for gap in range(1, len(scores)):
        if scores[gap - 1] >= scores[gap]:
            peaks[gap] = peaks[gap - 1]
    return peaks
