"""Fitting the parts of the scorer: word weights, doubt weights and trees."""

import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import lightgbm
import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from holdwater.evidence.scorer import FEATURES, Weights
from training.examples import Clause, Example

SEED = 7
LEAST_SOURCES = 12
"""A word gets a weight only if it was new in answers to this many different sources."""
SET_WEIGHTS = {"chat": 2.0, "answers": 2.0, "short_answers": 2.0, "ragtruth": 1.0, "ragtruth_train": 0.4, "vihallu": 1.0, "wice": 1.0, "summedits": 0.3}
TREES = 250
BOOSTING = {
    "objective": "binary",
    "learning_rate": 0.06,
    "num_leaves": 14,
    "min_data_in_leaf": 40,
    "feature_fraction": 0.5,
    "lambda_l2": 10,
    "max_bin": 63,
    "monotone_constraints": list(FEATURES.values()),
    "seed": SEED,
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 2,
    "verbose": -1,
}
NOVELTY = list(FEATURES).index("novelty")


class Case(NamedTuple):
    clause: Clause
    is_wrong: bool
    weight: float
    group: str


class Model(NamedTuple):
    weights: dict[str, Any]
    booster: lightgbm.Booster

    def risks(self, examples: Sequence[Example]) -> list[np.ndarray]:
        """For each example, the risk of each clause."""
        rows = _rows([clause for example in examples for clause in example.clauses], Weights(self.weights))
        odds = np.maximum(self.booster.predict(rows, raw_score=True), rows[:, -2:].max(axis=1))
        return np.split(1 / (1 + np.exp(-odds)), np.cumsum([len(example.clauses) for example in examples])[:-1])

    def trees(self) -> list[Any]:
        return [_plain(tree["tree_structure"]) for tree in self.booster.dump_model()["tree_info"]]


def fold_of(group: str, folds: int, salt: str) -> int:
    return zlib.crc32(f"{salt}{group}".encode()) // 7 % folds


def fit(examples: Sequence[Example]) -> Model:
    doubts = _doubt_weights(examples)
    cases = [case for example in examples for case in _cases(example, Weights({"words": {}, "grammar": {}, "doubts": doubts}))]
    # The trees must see word weights as they will be at run time: fitted on other sources.
    rows = np.zeros((len(cases), len(FEATURES)))
    folds = np.array([fold_of(case.group, 4, "words") for case in cases])
    for fold in range(4):
        weights = Weights(_word_weights([c for c, f in zip(cases, folds, strict=True) if f != fold]) | {"doubts": doubts})
        rows[folds == fold] = _rows([c.clause for c, f in zip(cases, folds, strict=True) if f == fold], weights)
    data = lightgbm.Dataset(rows, [case.is_wrong for case in cases], weight=[case.weight for case in cases])
    return Model(_word_weights(cases) | {"doubts": doubts}, lightgbm.train(BOOSTING, data, TREES))


def _rows(clauses: Iterable[Clause], weights: Weights) -> np.ndarray:
    rows = [[*c.features, *weights.features(c.new_terms, c.grammar, c.doubts)] for c in clauses]
    return np.array(rows, dtype=float).reshape(-1, len(FEATURES))


def _cases(example: Example, weights: Weights) -> list[Case]:
    weight, group = SET_WEIGHTS[example.row["set"]], example.row["group"]
    if example.row["label"] and not example.row["spans"]:
        # Only the row is labelled. Unless a rule has found the fault, its most suspect clause takes the blame.
        if example.errors or not example.clauses:
            return []
        blamed = max(example.clauses, key=lambda c: c.features[NOVELTY] + max((2 + weights.of_doubt(d) for d in c.doubts), default=0))
        return [Case(blamed, True, weight, group)]
    cases = [Case(clause, bool(example.is_wrong(clause.span)), weight, group) for clause in example.clauses]
    if example.row["task"] == "chat" and example.row["label"]:
        # A twin repeats the clauses of its good answer, which would otherwise count three times.
        return [case if case.is_wrong else case._replace(weight=weight / 3) for case in cases]
    return cases


def _logistic(rows: list[dict[str, float]], labels: list[bool], weights: list[float], strength: float) -> dict[str, float]:
    vectorizer = DictVectorizer()
    matrix = vectorizer.fit_transform(rows)
    matrix.indices, matrix.indptr = matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)
    model = LogisticRegression(C=strength, solver="liblinear", intercept_scaling=10, random_state=SEED).fit(matrix, labels, weights)
    fitted = {"": model.intercept_[0], **dict(zip(vectorizer.feature_names_, model.coef_[0], strict=True))}
    return {name: round(float(value), 3) for name, value in fitted.items()}


def _doubt_weights(examples: Sequence[Example]) -> dict[str, dict[str, float]]:
    by_kind = defaultdict(list)
    for example in examples:
        for clause in (*example.clauses, *example.settled):
            for doubt, span in zip(clause.doubts, clause.doubt_spans, strict=True):
                is_wrong, weight = example.is_wrong(span), SET_WEIGHTS[example.row["set"]]
                if is_wrong is False and example.row["label"] and example.row["task"] == "chat":
                    weight /= 3
                if is_wrong is not None and doubt.signals:
                    by_kind[doubt.kind].append(({k: float(v) for k, v in doubt.signals.items()}, is_wrong, weight))
    return {kind: _logistic(*map(list, zip(*cases, strict=True)), strength=0.7) for kind, cases in sorted(by_kind.items())}


def _word_weights(cases: Sequence[Case]) -> dict[str, dict[str, float]]:
    words, grammar = _widespread(cases, lambda c: c.new_terms), _widespread(cases, lambda c: c.grammar)
    # With the novelty beside them, the weights hold only what a word says beyond being new.
    rows = [
        {"novelty": min(case.clause.features[NOVELTY], 4), "count": min(len(case.clause.new_terms), 8) / 2}
        | {f"w {term}": 1 for term in case.clause.new_terms if term in words}
        | {f"g {key}": 1 for key in case.clause.grammar if key in grammar}
        for case in cases
    ]
    fitted = _logistic(rows, [case.is_wrong for case in cases], [case.weight for case in cases], strength=0.2)
    return {
        table: {name[2:]: round(value, 2) for name, value in fitted.items() if name.startswith(prefix) and abs(value) >= 0.02}
        for table, prefix in (("words", "w "), ("grammar", "g "))
    }


def _widespread(cases: Sequence[Case], terms: Callable[[Clause], list[str]]) -> set[str]:
    groups = defaultdict(set)
    for case in cases:
        for term in terms(case.clause):
            groups[term].add(case.group)
    return {term for term, seen in groups.items() if len(seen) >= LEAST_SOURCES}


def _plain(node: dict[str, Any]) -> Any:
    if "leaf_value" in node:
        return round(node["leaf_value"], 4)
    threshold = round(node["threshold"] + 5e-7, 6)
    return [node["split_feature"], threshold, _plain(node["left_child"]), _plain(node["right_child"])]
