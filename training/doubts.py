"""Fitting, for each rule, the odds that a doubt of its is right."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from holdwater._support.doubts import Doubt
from holdwater._support.scoring.scorer import doubt_row
from training.boosting import linear_plus_trees
from training.examples import Example

TREES = 70
CHAT_WEIGHTS = {None: (2.0, 0.0), "conflict": (0.0, 8.0), "invention": (0.0, 1.4)}
"""Of a false and of a true doubt. A conflict counts for most: it is plainly false, not merely unbacked."""
WEIGHTS = {"ragtruth": (2.0, 7.0), "d2t": (0.5, 4.0)}
OTHER_WEIGHTS = (0.45, 1.3)
SHORT_WEIGHT = 2.0
"""Short answers have few doubts, and would otherwise be judged as long ones are."""


class Case(NamedTuple):
    doubt: Doubt
    features: list[float]
    is_true: bool
    weight: float


def doubt_models(examples: Sequence[Example]) -> dict[str, dict[str, Any]]:
    by_kind = defaultdict(list)
    for example in examples:
        for case in _cases(example):
            by_kind[case.doubt.rule].append(case)
    return {kind: _model(cases) for kind, cases in sorted(by_kind.items())}


def _cases(example: Example) -> Iterator[Case]:
    weights = WEIGHTS.get(example.row["set"], OTHER_WEIGHTS)
    weights = CHAT_WEIGHTS[example.twin] if example.row["task"] == "chat" else weights
    scale = SHORT_WEIGHT if example.row["set"].startswith("short") else 1
    for clause in (*example.clauses, *example.settled):
        labels = list(map(example.is_wrong, clause.doubt_spans))
        for doubt, is_true in zip(clause.doubts, labels, strict=True):
            # A negation doubt covers its clause, so it also covers a fault that another doubt has found.
            is_by_chance = doubt.rule == "negation" and sum(map(bool, labels)) > 1
            if is_true is not None and weights[is_true] and doubt.signals and not is_by_chance:
                yield Case(doubt, clause.features, is_true, scale * weights[is_true])


def _model(cases: Sequence[Case]) -> dict[str, Any]:
    signals = sorted({name for case in cases for name in case.doubt.signals})
    rows = np.array([doubt_row(signals, case.doubt, case.features) for case in cases], dtype=float)
    _, _, labels, weights = zip(*cases, strict=True)
    return {"signals": signals, **linear_plus_trees(rows, labels, weights, TREES)}
