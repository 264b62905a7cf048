"""Fitting the parts of the scorer: word weights, doubt weights and trees."""

import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby, islice
from typing import Any, NamedTuple

import lightgbm
import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from holdwater.evidence.doubts import Doubt
from holdwater.evidence.scorer import FEATURES, DoubtModel, doubt_row, fitted_features, sentence_risks
from training.examples import Clause, Example

SEED = 7
LEAST_SOURCES = 12
"""A word gets a weight only if it was new in answers to this many different sources."""
SET_WEIGHTS = {
    "chat": 2.0,
    "answers": 2.0,
    "short_answers": 3.0,
    "ragtruth": 1.0,
    "ragtruth_train": 0.4,
    "vihallu": 1.0,
    "wice": 1.0,
    "summedits": 0.3,
}
PARTS = 3
TREES = 110
DOUBT_TREES = 30
DOUBT_BOOSTING = {"num_leaves": 6, "min_data_in_leaf": 12, "lambda_l2": 15, "learning_rate": 0.13}
OTHER_DOUBTS_WEIGHT = 0.6
CONFLICT_WEIGHT = 8.0
"""A missed conflict counts for more than a missed addition: it is plainly false, not merely unbacked."""
BOOSTING = {
    "objective": "binary",
    "learning_rate": 0.12,
    "num_leaves": 14,
    "min_data_in_leaf": 40,
    "feature_fraction": 0.5,
    "lambda_l2": 10,
    "max_bin": 31,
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
        rows = _rows(
            [clause for example in examples for clause in example.clauses],
            self.weights,
            _weigher(self.weights["doubts"]),
        )
        odds = zip(
            self.booster.predict(rows, raw_score=True).tolist(),
            rows[:, -2:].max(axis=1).tolist(),
            strict=True,
        )
        sentences = (
            [list(clauses) for _, clauses in groupby(e.clauses, key=lambda c: c.sentence)] for e in examples
        )
        return [
            np.array([risk for s in own for risk in sentence_risks(list(islice(odds, len(s))))])
            for own in sentences
        ]

    def trees(self) -> list[Any]:
        return _trees(self.booster)


def fold_of(group: str, folds: int, salt: str) -> int:
    return zlib.crc32(f"{salt}{group}".encode()) // 7 % folds


Weigher = Callable[[Clause], list[tuple[float, Doubt]]]


def fit(examples: Sequence[Example]) -> Model:
    # The trees must see word weights and doubts as they will be at run time: fitted on other sources.
    folds = [
        [e for e in examples if fold_of(e.row["group"], PARTS, "parts") == fold] for fold in range(PARTS)
    ]
    others = [[e for other in folds if other is not fold for e in other] for fold in folds]
    weighers = [_weigher(_doubt_models(rest)) for rest in others]
    parts = [
        [case for e in fold for case in _cases(e, weigh)] for fold, weigh in zip(folds, weighers, strict=True)
    ]
    rows = [
        _rows(
            [case.clause for case in part],
            _word_weights([c for other in parts if other is not part for c in other]),
            weigh,
        )
        for part, weigh in zip(parts, weighers, strict=True)
    ]
    cases = [case for part in parts for case in part]
    data = lightgbm.Dataset(
        np.concatenate(rows), [case.is_wrong for case in cases], weight=[case.weight for case in cases]
    )
    booster = lightgbm.train(BOOSTING | {"monotone_constraints": list(FEATURES.values())}, data, TREES)
    return Model(_word_weights(cases) | {"doubts": _doubt_models(examples)}, booster)


def _weigher(data: dict[str, Any]) -> Weigher:
    models = {kind: DoubtModel(model) for kind, model in data.items()}
    return lambda clause: [(models[d.kind].log_odds(d, clause.features), d) for d in clause.doubts]


def _rows(clauses: Iterable[Clause], weights: dict[str, Any], weigh: Weigher) -> np.ndarray:
    rows = [c.features + fitted_features(weights, c.new_terms, c.grammar, weigh(c)) for c in clauses]
    return np.array(rows, dtype=float).reshape(-1, len(FEATURES))


def _cases(example: Example, weigh: Weigher) -> list[Case]:
    weight, group = SET_WEIGHTS[example.row["set"]], example.row["group"]
    if example.row["label"] and not example.row["spans"]:
        # Only the row is labelled. Unless a rule has found the fault, the most suspect clause is blamed.
        if example.errors or not example.clauses:
            return []
        blamed = max(
            example.clauses,
            key=lambda c: c.features[NOVELTY] + max((2 + odds for odds, _ in weigh(c)), default=0),
        )
        return [Case(blamed, True, weight, group)]
    cases = [Case(clause, bool(example.is_wrong(clause.span)), weight, group) for clause in example.clauses]
    if example.row["task"] == "chat" and example.row["label"]:
        # A twin repeats the clauses of its good answer, which would otherwise count three times.
        return [case if case.is_wrong else case._replace(weight=weight / 3) for case in cases]
    return cases


def _logistic(
    rows: list[dict[str, float]], labels: list[bool], weights: list[float], strength: float
) -> dict[str, float]:
    vectorizer = DictVectorizer()
    matrix = vectorizer.fit_transform(rows)
    matrix.indices, matrix.indptr = matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)
    model = LogisticRegression(C=strength, solver="liblinear", intercept_scaling=10, random_state=SEED).fit(
        matrix, labels, weights
    )
    fitted = {"": model.intercept_[0], **dict(zip(vectorizer.feature_names_, model.coef_[0], strict=True))}
    return {name: round(float(value), 3) for name, value in fitted.items()}


def _doubt_models(examples: Sequence[Example]) -> dict[str, dict[str, Any]]:
    by_kind = defaultdict(list)
    for example in examples:
        is_twin = example.row["task"] == "chat" and example.row["label"]
        for clause in (*example.clauses, *example.settled):
            for doubt, span in zip(clause.doubts, clause.doubt_spans, strict=True):
                is_wrong, weight = example.is_wrong(span), SET_WEIGHTS[example.row["set"]]
                weight *= 1 if example.row["task"] == "chat" else OTHER_DOUBTS_WEIGHT
                if is_twin:
                    weight *= (
                        CONFLICT_WEIGHT
                        if is_wrong and example.row["spans"][0]["type"] == "conflict"
                        else 1
                        if is_wrong
                        else 0
                    )
                if is_wrong is not None and weight and doubt.signals:
                    by_kind[doubt.kind].append((doubt, clause.features, is_wrong, weight))
    return {kind: _doubt_model(*zip(*cases, strict=True)) for kind, cases in sorted(by_kind.items())}


def _doubt_model(
    doubts: Sequence[Doubt], features: Sequence[list[float]], labels: Sequence[bool], weights: Sequence[float]
) -> dict[str, Any]:
    signals = sorted({name for doubt in doubts for name in doubt.signals})
    rows = np.array([doubt_row(signals, *case) for case in zip(doubts, features, strict=True)], dtype=float)
    # One imagined case of each label keeps a rare kind from having only one.
    rows, labels, weights = np.vstack([rows, [rows.mean(0)] * 2]), [*labels, True, False], [*weights, 1, 1]
    linear = LogisticRegression(C=0.3, max_iter=1000).fit(rows, labels, weights)
    trees = []
    if len(rows) >= 300:
        data = lightgbm.Dataset(rows, labels, weight=weights, init_score=linear.decision_function(rows))
        trees = _trees(lightgbm.train(BOOSTING | DOUBT_BOOSTING, data, DOUBT_TREES))
    return {
        "signals": signals,
        "weights": [round(float(w), 3) for w in (*linear.coef_[0], *linear.intercept_)],
        "trees": trees,
    }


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
        table: {
            name[2:]: round(value, 2)
            for name, value in fitted.items()
            if name.startswith(prefix) and abs(value) >= 0.02
        }
        for table, prefix in (("words", "w "), ("grammar", "g "))
    }


def _widespread(cases: Sequence[Case], terms: Callable[[Clause], list[str]]) -> set[str]:
    groups = defaultdict(set)
    for case in cases:
        for term in terms(case.clause):
            groups[term].add(case.group)
    return {term for term, seen in groups.items() if len(seen) >= LEAST_SOURCES}


def _trees(booster: lightgbm.Booster) -> list[Any]:
    return [_plain(tree["tree_structure"]) for tree in booster.dump_model()["tree_info"]]


def _plain(node: dict[str, Any]) -> Any:
    if "leaf_value" in node:
        return round(node["leaf_value"], 4)
    threshold = round(node["threshold"] + 5e-7, 6)
    return [node["split_feature"], threshold, _plain(node["left_child"]), _plain(node["right_child"])]
