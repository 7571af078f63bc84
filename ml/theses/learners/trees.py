"""C4.5 trees (Quinlan 1993) and PART's rules from partial trees (Frank and Witten 1998).

A set of training rows is an integer with a bit for each, so that dividing and counting it are
single operations, and so that it can key the search for cuts, which all feature sets share.
"""

import functools
import math
from collections.abc import Sequence
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from ml.arrays import Array
from ml.theses.learners.scans import Examples, best_cuts

CONFIDENCE = 0.25
FEWEST_A_LEAF = 2
_MOST_DEMANDED_OF_A_SIDE = 25
# C4.5's allowances: for a gain below the average, and for a simpler tree's extra errors.
_GAIN_SLACK = 1e-3
_ERROR_SLACK = 0.1

Counts = tuple[int, ...]


class Cut(NamedTuple):
    column: int
    threshold: float
    # The training rows above the threshold.
    above: int

    def sides(self, rows: int) -> tuple[int, int]:
        return rows & ~self.above, rows & self.above


class Tree(NamedTuple):
    counts: Counts
    # Estimated errors on new rows.
    errors: float
    cut: Cut | None = None
    branches: tuple[Tree, ...] = ()

    def counts_for(self, row: Array) -> Counts:
        node = self
        while node.cut:
            node = node.branches[int(row[node.cut.column] > node.cut.threshold)]
        return node.counts


class Rule(NamedTuple):
    # Each cut, and whether a row must be above it.
    conditions: tuple[tuple[Cut, bool], ...]
    counts: Counts


class Rules(NamedTuple):
    """The first rule that fits decides. The last has no conditions."""

    rules: Sequence[Rule]

    def counts_for(self, row: Array) -> Counts:
        return next(
            counts
            for conditions, counts in self.rules
            if all((row[cut.column] > cut.threshold) == above for cut, above in conditions)
        )


@functools.lru_cache(maxsize=10_000)
def estimated_errors(size: int, errors: int, confidence: float) -> float:
    """The upper confidence limit of a leaf's errors."""
    if not errors:
        return float(size * (1 - confidence ** (1 / size))) if size else 0.0
    z = NormalDist().inv_cdf(1 - confidence)
    share = (errors + 0.5) / size
    spread = z * math.sqrt(share * (1 - share) / size + (z / size / 2) ** 2)
    return size * (share + z * z / size / 2 + spread) / (1 + z * z / size)


def _bits(marks: Array) -> int:
    return int.from_bytes(np.packbits(marks, bitorder="little").tobytes(), "little")


def _entropy(counts: Counts) -> float:
    size = sum(counts)
    return sum(count * math.log2(size / count) for count in sorted(counts) if count) / size


def _wrong(counts: Counts) -> int:
    return sum(counts) - max(counts)


class Search:
    """The cuts of every column, remembered for each set of rows."""

    def __init__(self, examples: Examples, fewest: int = FEWEST_A_LEAF) -> None:
        self.examples = examples
        self.fewest = fewest
        self.all_rows = (1 << len(examples.labels)) - 1
        self._classes = [_bits(examples.labels == label) for label in range(examples.class_count)]
        self._candidates: dict[int, tuple[Array, Array]] = {}
        self._cuts: dict[tuple[int, float], Cut] = {}

    def counts(self, rows: int) -> Counts:
        return tuple([(rows & members).bit_count() for members in self._classes])

    def _scan(self, rows: int, counts: Counts) -> tuple[Array, Array]:
        data = self.examples
        packed = np.frombuffer(rows.to_bytes(len(data.labels) // 8 + 1, "little"), np.uint8)
        inside = np.unpackbits(packed, count=len(data.labels), bitorder="little")
        tenth = min(0.1 * sum(counts) / len(counts), _MOST_DEMANDED_OF_A_SIDE)
        sizes, fewest = np.array(counts), float(max(tenth, self.fewest))
        found = best_cuts(data.values, data.rows, data.labels, data.n_log_n, inside, sizes, fewest)
        return found[:, 0].astype(int), found

    def _cut(self, column: int, middle: float) -> Cut:
        """As in C4.5, a threshold is a value that occurs: the highest that is not past `middle`."""
        if (column, middle) not in self._cuts:
            values = self.examples.columns[:, column]
            above = values > middle
            self._cuts[column, middle] = Cut(column, float(values[~above].max()), _bits(above))
        return self._cuts[column, middle]

    def best(self, rows: int, counts: Counts, usable: Array) -> Cut | None:
        """The highest gain ratio, among the `usable` columns with at least the average gain."""
        if not _wrong(counts) or sum(counts) < 2 * self.fewest:
            return None
        if rows not in self._candidates:
            self._candidates[rows] = self._scan(rows, counts)
        columns, found = self._candidates[rows]
        found = found[usable[columns]]
        if not len(found):
            return None
        gains = found[:, 1]
        ratios = found[:, 2] * (gains >= gains.sum() / len(gains) - _GAIN_SLACK)
        column, _, _, middle = found[ratios.argmax()].tolist()
        return self._cut(int(column), middle)


class Grower:
    """Grows trees and rules over the `usable` columns."""

    def __init__(self, search: Search, usable: Array, confidence: float = CONFIDENCE) -> None:
        self.search = search
        self.usable = usable
        self.confidence = confidence

    def _leaf(self, counts: Counts) -> Tree:
        return Tree(counts, estimated_errors(sum(counts), _wrong(counts), self.confidence))

    def _grown(self, rows: int) -> tuple[Tree, int]:
        """A tree and its training errors. A branch that corrects none of them is collapsed."""
        leaf = self._leaf(self.search.counts(rows))
        if cut := self.search.best(rows, leaf.counts, self.usable):
            (low, low_wrong), (high, high_wrong) = map(self._grown, cut.sides(rows))
            if low_wrong + high_wrong < _wrong(leaf.counts):
                return leaf._replace(cut=cut, branches=(low, high)), low_wrong + high_wrong
        return leaf, _wrong(leaf.counts)

    def _errors_on(self, tree: Tree, rows: int) -> float:
        if not tree.cut:
            return self._leaf(self.search.counts(rows)).errors
        return sum(map(self._errors_on, tree.branches, tree.cut.sides(rows)))

    def _pruned(self, tree: Tree, rows: int) -> Tree:
        """Each subtree is kept, or replaced by a leaf or by its larger branch."""
        leaf = self._leaf(self.search.counts(rows))
        if not tree.cut:
            return leaf
        branches = tuple(map(self._pruned, tree.branches, tree.cut.sides(rows)))
        errors = sum(branch.errors for branch in branches)
        larger = max(branches, key=lambda branch: sum(branch.counts))
        raised = self._errors_on(larger, rows)
        if leaf.errors <= min(errors, raised) + _ERROR_SLACK:
            return leaf
        if raised <= errors + _ERROR_SLACK:
            return self._pruned(larger, rows)
        return Tree(leaf.counts, errors, tree.cut, branches)

    def tree(self) -> Tree:
        rows = self.search.all_rows
        return self._pruned(self._grown(rows)[0], rows)

    def _best_rule(self, rows: int) -> Rule:
        """The largest leaf of a partial tree.

        The purer side is explored first, and the other only if the first was pruned to a leaf.
        """
        leaf = self._leaf(self.search.counts(rows))
        cut = self.search.best(rows, leaf.counts, self.usable)
        if not cut:
            return Rule((), leaf.counts)
        sides = cut.sides(rows)
        explored: dict[bool, Rule] = {}
        for above in sorted((False, True), key=lambda s: _entropy(self.search.counts(sides[s]))):
            explored[above] = self._best_rule(sides[above])
            if explored[above].conditions:
                break
        else:
            errors = sum(self._leaf(rule.counts).errors for rule in explored.values())
            if leaf.errors <= errors + _ERROR_SLACK:
                return Rule((), leaf.counts)
        above = max(sorted(explored), key=lambda side: sum(explored[side].counts))
        return Rule(((cut, above), *explored[above].conditions), explored[above].counts)

    def rules(self) -> Rules:
        rules, rows = [], self.search.all_rows
        while rows:
            rules.append(self._best_rule(rows))
            covered = rows
            for cut, above in rules[-1].conditions:
                covered = cut.sides(covered)[above]
            rows &= ~covered
        return Rules(rules)
