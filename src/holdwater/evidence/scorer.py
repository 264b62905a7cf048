"""The fitted scorer: from a clause's features and doubts to the risk that it is wrong."""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import repeat
from math import exp, log
from operator import itemgetter, mul
from typing import Any

from holdwater.evidence.doubts import Doubt
from holdwater.evidence.features import CLAUSE_FEATURES, RESPONSE_FEATURES, SENTENCE_FEATURES, Measured
from holdwater.evidence.lexicon import DATA
from holdwater.evidence.trees import Forest

FITTED_FEATURES = {
    "word_weights": 1,
    "worst_word": 1,
    "mean_word": 1,
    "grammar_weights": 1,
    "doubt": 1,
    "doubt_of_absence": 1,
}
FEATURES = CLAUSE_FEATURES | SENTENCE_FEATURES | RESPONSE_FEATURES | FITTED_FEATURES
DOUBT_SETTING = [
    list(FEATURES).index(name)
    for name in ("conversational", "context_size", "novelty_share", "novelty_elsewhere")
]
"""The features of a clause that the doubts in it are judged with."""
CERTAIN = 0.99
_NO_DOUBT = -8.0
_PLAUSIBLE = -1.0
_POOLING = 0.7


def sigmoid(x: float) -> float:
    return 1 / (1 + exp(-max(-30.0, x)))


def logit(p: float) -> float:
    p = min(max(p, 1e-6), 1 - 1e-6)
    return log(p / (1 - p))


class DoubtModel:
    """The odds that a doubt of one kind is right: a linear model, corrected by a few small trees."""

    def __init__(self, data: Mapping[str, Any]) -> None:
        self._signals: list[str] = data["signals"]
        self._weights: list[float] = data["weights"]
        self._forest = (
            Forest(data["trees"], len(self._signals) + len(DOUBT_SETTING)) if data["trees"] else None
        )

    def log_odds(self, doubt: Doubt, features: Sequence[float]) -> float:
        row = doubt_row(self._signals, doubt, features)
        return (
            self._weights[-1]
            + sum(map(mul, self._weights, row))
            + (self._forest.predict(row) if self._forest else 0)
        )


def doubt_row(signals: Sequence[str], doubt: Doubt, features: Sequence[float]) -> list[float]:
    return [*map(doubt.signals.get, signals, repeat(0)), *(features[n] for n in DOUBT_SETTING)]


def fitted_features(
    weights: Mapping[str, Any],
    new_terms: Sequence[str],
    grammar: Sequence[str],
    doubts: Sequence[tuple[float, Doubt]],
) -> list[float]:
    """What the word weights, and the doubts with their log-odds, say of a clause."""
    words = [weights["words"].get(term, 0) for term in new_terms] or [0.0]
    of_grammar = sum([weights["grammar"].get(key, 0) for key in dict.fromkeys(grammar)])
    conflict = max((odds for odds, doubt in doubts if doubt.expected), default=_NO_DOUBT)
    absence = max((odds for odds, doubt in doubts if not doubt.expected), default=_NO_DOUBT)
    return [sum(words), max(words), sum(words) / len(words), of_grammar, conflict, absence]


class Scorer:
    """Reads the plain data that `training/fit.py` writes."""

    def __init__(self, data: Mapping[str, Any]) -> None:
        if data["features"] != list(FEATURES):
            raise ValueError("the scorer was fitted on other features than the code computes; refit it")
        self.version: str = data["version"]
        self.thresholds: dict[str, float] = data["thresholds"]
        """The risk from which a clause is an error, for each strictness."""
        self._data = data
        self._doubts: dict[str, DoubtModel] = {}
        self._forest = Forest(data["trees"], len(FEATURES))
        self._calibration: list[float] = data["calibration"]

    def risks(self, clauses: Sequence[tuple[Measured, Sequence[Doubt]]]) -> list[tuple[float, Doubt | None]]:
        """For each clause of one sentence, its risk and the doubt that plausibly says why."""
        odds, reasons = [], []
        for clause, doubts in clauses:
            weighed = [(self._model(doubt.kind).log_odds(doubt, clause.features), doubt) for doubt in doubts]
            fitted = fitted_features(self._data, clause.new_terms, clause.grammar, weighed)
            of_doubt, likeliest = max(weighed, key=itemgetter(0), default=(_NO_DOUBT, None))
            odds.append((self._forest.predict(clause.features + fitted), of_doubt))
            reasons.append(likeliest if of_doubt >= _PLAUSIBLE else None)
        return list(zip(sentence_risks(odds), reasons, strict=True))

    def _model(self, kind: str) -> DoubtModel:
        if kind not in self._doubts:
            self._doubts[kind] = DoubtModel(self._data["doubts"][kind])
        return self._doubts[kind]

    def confidence(self, risks: Sequence[float]) -> float:
        """The chance that no clause of a response is wrong."""
        return sigmoid(sum(w * x for w, x in zip(self._calibration, response_features(risks), strict=True)))


def sentence_risks(odds: Sequence[tuple[float, float]]) -> list[float]:
    """The risks of a sentence's clauses, from the log-odds that the trees and the likeliest doubt give each.

    An invented sentence is often several mildly risky clauses, so each takes on part of the risk of
    the lesser ones. The trees have seen few cases of each kind of doubt, so they may not overrule a
    strong one; a weak one is played down, as doubts are fitted with extra weight on conflicts.
    """
    risks = [0.0] * len(odds)
    lesser = 1.0
    for position in sorted(range(len(odds)), key=odds.__getitem__):
        of_trees, of_doubt = odds[position]
        own = sigmoid(of_trees)
        pooled = own if of_doubt > _PLAUSIBLE else 1 - (1 - own) * lesser
        risks[position] = min(CERTAIN, max(pooled, sigmoid(min(of_doubt + 0.3, 2 * of_doubt - 0.5))))
        lesser *= 1 if of_doubt > _PLAUSIBLE else (1 - own) ** _POOLING
    return risks


def response_features(risks: Sequence[float]) -> list[float]:
    return [1.0, logit(max(risks)), log(sum(risks) + 1e-3)]


@cache
def shipped() -> Scorer:
    return Scorer(json.loads((DATA / "scorer.json").read_bytes()))
