"""Boosted decision trees and linear models, evaluated quickly in plain Python."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from functools import reduce
from itertools import groupby
from math import exp, log
from operator import and_, getitem, itemgetter, mul, or_
from sys import byteorder
from typing import Any

# A leaf's value, or [feature, threshold, tree for "at most", tree for "above"].
Tree = float | list["Tree"]
_LANE = 16


def sigmoid(x: float) -> float:
    return 1 / (1 + exp(-max(-30.0, x)))


def logit(p: float) -> float:
    p = min(max(p, 1e-4), 1 - 1e-4)
    return log(p / (1 - p))


class Forest:
    """Evaluates all trees at once, by the bit-vector method of QuickScorer (Lucchese et al., 2015).

    Each leaf is one bit of a long integer, 16 to a tree. A test that sends a row to the right rules
    out the leaves on its left; the row's leaf is the lowest bit of its tree that is left. What a
    feature's value rules out in the whole forest is worked out in advance for each threshold.
    """

    def __init__(self, trees: Sequence[Tree], width: int) -> None:
        tests: list[list[tuple[float, int]]] = [[] for _ in range(width)]
        self._leaves: list[dict[int, float]] = []
        for number, tree in enumerate(trees):
            self._leaves.append({})
            self._add(tree, number * _LANE, tests)
        self._bytes = len(trees) * _LANE // 8
        self._lowest = sum(1 << number * _LANE for number in range(len(trees)))
        self._thresholds: list[list[float]] = []
        self._masks: list[list[int]] = []
        for feature in tests:
            thresholds, masks = [], [(1 << self._bytes * 8) - 1]
            for threshold, group in groupby(sorted(feature), key=itemgetter(0)):
                thresholds.append(threshold)
                masks.append(masks[-1] & ~reduce(or_, map(itemgetter(1), group)))
            self._thresholds.append(thresholds)
            self._masks.append(masks)

    def _add(self, tree: Tree, lane: int, tests: list[list[tuple[float, int]]]) -> int:
        """Returns the bits of the tree's leaves."""
        leaves = self._leaves[-1]
        if not isinstance(tree, list):
            if len(leaves) == _LANE:
                raise ValueError(f"a tree has more than {_LANE} leaves")
            bit = 1 << len(leaves)
            leaves[bit] = tree
            return bit << lane
        feature, threshold, low, high = tree
        left = self._add(low, lane, tests)
        tests[int(feature)].append((float(threshold), left))  # type: ignore[arg-type]
        return left | self._add(high, lane, tests)

    def predict(self, row: Sequence[float]) -> float:
        """The sum of the leaves that the row reaches."""
        left: int = reduce(and_, map(getitem, self._masks, map(bisect_left, self._thresholds, row)))
        lowest = left & ~(left - self._lowest)
        lanes = memoryview(lowest.to_bytes(self._bytes, byteorder)).cast("H")
        return sum(map(getitem, self._leaves if byteorder == "little" else self._leaves[::-1], lanes))


class LinearPlusTrees:
    """A linear model, corrected by a few small trees. It needs fewer cases than trees alone."""

    def __init__(self, data: Mapping[str, Any]) -> None:
        self._weights: list[float] = data["weights"]
        self._forest = Forest(data["trees"], len(self._weights) - 1) if data["trees"] else None

    def predict(self, row: Sequence[float]) -> float:
        line: float = self._weights[-1] + sum(map(mul, self._weights, row))
        return line + (self._forest.predict(row) if self._forest else 0)
