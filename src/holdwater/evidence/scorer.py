"""The fitted scorer: from a clause's features and doubts to the risk that it is wrong."""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from math import exp, log
from typing import Any

from holdwater.evidence.doubts import Doubt
from holdwater.evidence.features import CLAUSE_FEATURES, RESPONSE_FEATURES, SENTENCE_FEATURES
from holdwater.evidence.lexicon import DATA
from holdwater.evidence.trees import Forest

FITTED_FEATURES = {"word_weights": 1, "worst_word": 1, "mean_word": 1, "grammar_weights": 1, "doubt": 1, "doubt_of_absence": 1}
FEATURES = CLAUSE_FEATURES | SENTENCE_FEATURES | RESPONSE_FEATURES | FITTED_FEATURES
CERTAIN = 0.99
_NO_DOUBT = -8.0


def sigmoid(x: float) -> float:
    return 1 / (1 + exp(-max(-30.0, x)))


def logit(p: float) -> float:
    p = min(max(p, 1e-6), 1 - 1e-6)
    return log(p / (1 - p))


class Weights:
    """The linear parts of the scorer, whose outputs the trees take as features."""

    def __init__(self, data: Mapping[str, Any]) -> None:
        self._words: dict[str, float] = data["words"]
        self._grammar: dict[str, float] = data["grammar"]
        self._doubts: dict[str, dict[str, float]] = data["doubts"]

    def of_doubt(self, doubt: Doubt) -> float:
        """The log-odds that a doubt is right."""
        weights = self._doubts.get(doubt.kind, {})
        return weights.get("", 0) + sum(weights.get(name, 0) * value for name, value in doubt.signals.items())

    def features(self, new_terms: Sequence[str], grammar: Sequence[str], doubts: Sequence[Doubt]) -> list[float]:
        words = [self._words.get(term, 0) for term in new_terms] or [0.0]
        of_grammar = sum(self._grammar.get(key, 0) for key in dict.fromkeys(grammar))
        conflict = max((self.of_doubt(d) for d in doubts if d.expected), default=_NO_DOUBT)
        absence = max((self.of_doubt(d) for d in doubts if not d.expected), default=_NO_DOUBT)
        return [sum(words), max(words), sum(words) / len(words), of_grammar, conflict, absence]


class Scorer:
    """Reads the plain data that `training/fit.py` writes."""

    def __init__(self, data: Mapping[str, Any]) -> None:
        if data["features"] != list(FEATURES):
            raise ValueError("the scorer was fitted on other features than the code computes; refit it")
        self.version: str = data["version"]
        self.thresholds: dict[str, float] = data["thresholds"]
        """The risk from which a clause is an error, for each strictness."""
        self.weights = Weights(data)
        self._forest = Forest(data["trees"], len(FEATURES))
        self._calibration: list[float] = data["calibration"]

    def risk(self, features: Sequence[float], new_terms: Sequence[str], grammar: Sequence[str], doubts: Sequence[Doubt]) -> float:
        """The risk that a clause is wrong."""
        fitted = self.weights.features(new_terms, grammar, doubts)
        # The trees have seen few cases of each kind of doubt, so they may not overrule its own weights.
        return sigmoid(max(self._forest.predict([*features, *fitted]), *fitted[-2:]))

    def confidence(self, risks: Sequence[float]) -> float:
        """The chance that no clause of a response is wrong."""
        return sigmoid(sum(w * x for w, x in zip(self._calibration, response_features(risks), strict=True)))


def response_features(risks: Sequence[float]) -> list[float]:
    return [1.0, logit(max(risks)), log(sum(risks) + 1e-3)]


@cache
def shipped() -> Scorer:
    return Scorer(json.loads((DATA / "scorer.json").read_bytes()))
