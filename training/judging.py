"""Fitting how much a judge's opinion counts."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import holdwater as hw
from holdwater.consistency.claims import claim_sentences
from holdwater.consistency.judging import claims_in_doubt
from holdwater.consistency.pairs import related_pairs, statements_in
from holdwater.evidence.judge import Judge, Pair, opinions
from holdwater.evidence.scorer import Assessment
from holdwater.evidence.second_opinion import JUDGED_FEATURES, foreign_row, is_in_doubt, judged_row, rescaled
from holdwater.evidence.trees import CorrectedLine
from training.boosting import corrected_line, fold_of
from training.examples import Example
from training.rows import read

TREES = 50
WEIGHTS = {"ragtruth": (1.2, 3.6), "vihallu": (0.4, 0.8), "wice": (0.6, 1.2), "summedits": (0.5, 1.5)}
"""Of a right and of a wrong sentence."""
CHAT_WEIGHTS = (2.0, 1.5)
FOREIGN_WEIGHTS = (2.0, 2.0)
PAIR_WEIGHTS = (1.0, 1.3)
CLEAN_PAIR_WEIGHT = 4.0
"""For claims of a good answer. There, a false alarm blocks the answer."""


class Case(NamedTuple):
    features: list[float]
    is_wrong: bool
    weight: float
    group: str


class Doubted(NamedTuple):
    """A sentence that the judge has read: which clauses of which example, and its features."""

    example: int
    clauses: slice
    features: list[float]


def line(cases: Sequence[Case], trees: int = 0, directions: Sequence[int] = ()) -> dict[str, Any]:
    rows, labels, weights, _ = zip(*cases, strict=True)
    return corrected_line(np.array(rows, dtype=float), labels, weights, trees, directions)


def weigh_sentences(
    data: Sequence[Example], assessed: Sequence[list[Assessment]], judge: Judge
) -> tuple[dict[str, Any], list[list[float]]]:
    """The model, and the risks of each example's clauses from one that has not seen its source."""
    asked = [(n, *found) for n, e in enumerate(data) for found in _in_doubt(e, assessed[n])]
    heard = opinions(judge, (pair for *_, pair in asked))
    doubted = [Doubted(n, where, judged_row(clauses, heard[pair])) for n, where, clauses, pair in asked]
    cases = [c for n, own in groupby(doubted, key=lambda d: d.example) for c in _cases(data[n], list(own))]
    directions = list(JUDGED_FEATURES.values())
    models = [
        CorrectedLine(line([c for c in cases if fold_of(c.group, 4, "judge") != fold], TREES, directions))
        for fold in range(4)
    ]
    risks = [[assessment.risk for assessment in own] for own in assessed]
    for n, where, features in doubted:
        odds = models[fold_of(data[n].row["group"], 4, "judge")].predict(features)
        risks[n][where] = rescaled(risks[n][where], odds)
    return line(cases, TREES, directions), risks


def _in_doubt(example: Example, assessed: list[Assessment]) -> Iterator[tuple[slice, list[Any], Pair]]:
    start = 0
    for sentence, own in groupby(example.clauses, key=lambda clause: clause.sentence):
        clauses = [(clause.features, assessed[n]) for n, clause in enumerate(own, start)]
        if sentence in example.pairs and is_in_doubt(clauses, example.sentences):
            yield slice(start, start + len(clauses)), clauses, example.pairs[sentence]
        start += len(clauses)


def _cases(example: Example, doubted: list[Doubted]) -> Iterator[Case]:
    row = example.row
    weights = WEIGHTS.get(row["set"], CHAT_WEIGHTS)
    if row["label"] and not row["spans"]:
        # Only the row is labelled. Unless a rule has found the fault, the least entailed sentence is blamed.
        if not example.errors:
            yield Case(min(d.features for d in doubted), True, weights[True], row["group"])
        return
    for _, where, features in doubted:
        is_wrong = any(example.is_wrong(clause.span) for clause in example.clauses[where])
        if is_wrong or not example.twin:
            yield Case(features, is_wrong, weights[is_wrong], row["group"])


def foreign_cases(data: Sequence[Example], judge: Judge) -> list[Case]:
    asked = [(e, span, pairs) for e in data if e.row["set"] == "two_languages" for span, pairs in e.foreign]
    heard = opinions(judge, (pair for *_, pairs in asked for pair in pairs))
    return [
        Case(
            foreign_row([heard[pair] for pair in pairs]),
            is_wrong,
            FOREIGN_WEIGHTS[is_wrong],
            example.row["group"],
        )
        for example, span, pairs in asked
        if (is_wrong := bool(example.is_wrong(span))) or not example.twin
    ]


def pair_cases(folder: Path, judge: Judge) -> list[Case]:
    """Claims that no rule has found to be at odds: ChatProtect's, and those of good answers."""
    texts = [
        (
            f"{row['a']} {row['b']}",
            is_true := row["label"] == "contradiction",
            PAIR_WEIGHTS[is_true],
            row["group"],
        )
        for row in read(folder, "chatprotect")
    ]
    good = (row for name in ("chat", "ragtruth") for row in read(folder, name) if not row["label"])
    texts += [(row["response"], False, CLEAN_PAIR_WEIGHT, row["group"]) for row in good]
    asked = []
    for text, *labels in texts:
        response = hw.Response(text)
        statements = statements_in(claim_sentences(response), response.settings)
        if all(pair.relation != "contradiction" for pair in related_pairs(statements, response.settings)):
            asked += [(alike, labels) for alike in claims_in_doubt(statements, hw.Context(None))]
    heard = opinions(judge, (alike.texts for alike, _ in asked))
    return [Case(alike.features(heard[alike.texts]), *labels) for alike, labels in asked]
