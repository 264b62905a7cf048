"""Fitting the parts of the scorer: the doubts' models, the word weights and the two forests."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import groupby, islice
from typing import Any, NamedTuple

import lightgbm
import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from holdwater._support.scoring.scorer import FEATURES, Assessment, Weights, pooled
from holdwater._support.scoring.suspects import WORD_FEATURES
from training.boosting import SEED, boosted, fold_of, plain_trees
from training.doubts import doubt_models
from training.examples import Clause, Example

LEAST_SOURCES = 12
"""A word gets a weight only if it was new in answers to this many different sources."""
WEIGHTS = {
    "short_answers": (4.0, 3.0),
    "short_checks": (4.0, 3.0),
    "ragtruth": (1.2, 3.4),
    "ragtruth_train": (0.25, 0.55),
    "vihallu": (0.7, 2.2),
    "wice": (0.7, 1.5),
    "summedits": (0.25, 0.8),
    "d2t": (0.9, 2.0),
    "mtrag": (1.0, 2.0),
}
"""Of a right and of a wrong clause. Faults are rare in the public sets, and abound by design in ours."""
CHAT_WEIGHTS = (2.0, 1.0)
PARTS = 3
TREES = 160
WORD_TREES = 40
NOVELTY = list(FEATURES).index("novelty")


class Case(NamedTuple):
    clause: Clause
    is_wrong: bool
    weight: float
    group: str


class WordModel(NamedTuple):
    weights: dict[str, Any]
    booster: lightgbm.Booster

    def rows(self, clauses: Sequence[Clause]) -> np.ndarray:
        """All the `FEATURES` of each clause."""
        weights = Weights(self.weights)
        suspects = iter(self.booster.predict(np.concatenate([c.suspects for c in clauses])).tolist())
        return np.array(
            [
                c.features + weights.features(list(islice(suspects, len(c.suspects))), c.new_terms, c.grammar)
                for c in clauses
            ],
            dtype=float,
        )


class Model(NamedTuple):
    words: WordModel
    booster: lightgbm.Booster
    doubts: dict[str, Any]

    def assess(self, examples: Sequence[Example]) -> list[list[Assessment]]:
        """What the scorer would say of each clause of each example."""
        weights = Weights({"doubts": self.doubts})
        risks = iter(self.booster.predict(self.words.rows([c for e in examples for c in e.clauses])).tolist())
        return [
            [
                Assessment(risk, *weights.likeliest(clause.doubts, clause.features))
                for sentence in (list(clauses) for _, clauses in groupby(e.clauses, key=lambda c: c.sentence))
                for clause, risk in zip(sentence, pooled(list(islice(risks, len(sentence)))), strict=True)
            ]
            for e in examples
        ]

    def plain(self) -> dict[str, Any]:
        trees = {"word_trees": plain_trees(self.words.booster), "trees": plain_trees(self.booster)}
        return {**self.words.weights, "doubts": self.doubts, **trees}


def fit(examples: Sequence[Example]) -> Model:
    # The trees must see the words' risks and weights as they will be at run time: fitted on other sources.
    cases = [case for example in examples for case in _cases(example)]
    parts = [[case for case in cases if fold_of(case.group, PARTS, "parts") == part] for part in range(PARTS)]
    rows = [
        _word_model([case for other in parts if other is not part for case in other]).rows(
            [c.clause for c in part]
        )
        for part in parts
    ]
    _, labels, weights, _ = zip(*(case for part in parts for case in part), strict=True)
    booster = boosted(np.concatenate(rows), labels, weights, list(FEATURES.values()), TREES)
    return Model(_word_model(cases), booster, doubt_models(examples))


def _cases(example: Example) -> list[Case]:
    row = example.row
    weights, group = WEIGHTS.get(row["set"], CHAT_WEIGHTS), row["group"]
    if row["label"] and not row["spans"]:
        # Only the row is labelled. Unless a rule has found the fault, the most novel clause is blamed.
        blamed = sorted(example.clauses, key=lambda clause: clause.features[NOVELTY])[-1:]
        return [Case(clause, True, weights[True], group) for clause in blamed if not example.errors]
    labelled = [(clause, bool(example.is_wrong(clause.span))) for clause in example.clauses]
    if example.twin == "conflict":  # the trees cannot see it; that is for the doubts
        return []
    if example.twin:  # its other sentences are those of the good answer
        edited = {clause.sentence for clause, is_wrong in labelled if is_wrong}
        return [Case(c, is_wrong, weights[True], group) for c, is_wrong in labelled if c.sentence in edited]
    return [Case(clause, is_wrong, weights[is_wrong], group) for clause, is_wrong in labelled]


def _word_model(cases: Sequence[Case]) -> WordModel:
    marked = [case for case in cases if case.clause.wrong_suspects is not None]
    booster = boosted(
        np.concatenate([case.clause.suspects for case in marked]),
        [is_wrong for case in marked for is_wrong in case.clause.wrong_suspects],
        [case.weight for case in marked for _ in case.clause.wrong_suspects],
        list(WORD_FEATURES.values()),
        WORD_TREES,
    )
    return WordModel(_word_weights(cases), booster)


def _word_weights(cases: Sequence[Case]) -> dict[str, dict[str, float]]:
    words, grammar = _widespread(cases, lambda c: c.new_terms), _widespread(cases, lambda c: c.grammar)
    # With the novelty beside them, the weights hold only what a word says beyond being new.
    vectorizer = DictVectorizer()
    matrix = vectorizer.fit_transform(
        {"novelty": min(case.clause.features[NOVELTY], 4), "count": min(len(case.clause.new_terms), 8) / 2}
        | {f"w {term}": 1 for term in case.clause.new_terms if term in words}
        | {f"g {key}": 1 for key in case.clause.grammar if key in grammar}
        for case in cases
    )
    matrix.indices, matrix.indptr = matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)
    model = LogisticRegression(C=0.2, solver="liblinear", intercept_scaling=10, random_state=SEED)
    model.fit(matrix, [case.is_wrong for case in cases], [case.weight for case in cases])
    fitted = list(zip(vectorizer.feature_names_, model.coef_[0].tolist(), strict=True))
    return {
        table: {name[2:]: round(w, 2) for name, w in fitted if name.startswith(prefix) and abs(w) >= 0.02}
        for table, prefix in (("words", "w "), ("grammar", "g "))
    }


def _widespread(cases: Sequence[Case], terms: Callable[[Clause], list[str]]) -> set[str]:
    groups = defaultdict(set)
    for case in cases:
        for term in terms(case.clause):
            groups[term].add(case.group)
    return {term for term, seen in groups.items() if len(seen) >= LEAST_SOURCES}
