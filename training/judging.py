"""Fitting how much a judge's opinion counts."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import holdwater as hw
from holdwater._consistency.claims import claim_sentences
from holdwater._consistency.judging import claims_in_doubt
from holdwater._consistency.pairs import related_pairs, statements_in
from holdwater._sources import Index
from holdwater._support.judging.judge import Judge, Opinion, Pair, opinions
from holdwater._support.judging.weighing import foreign_row, is_in_doubt, judged_rows, reassessed
from holdwater._support.scoring.scorer import Assessment
from holdwater._support.scoring.trees import LinearPlusTrees
from holdwater._text.response import Analysis
from training.boosting import fold_of, linear_plus_trees
from training.examples import Example
from training.rows import read

TREES = 25
WEIGHTS = {
    "addition": {
        "ragtruth": (1.2, 7.5),
        "vihallu": (1.5, 1),
        "wice": (4, 2),
        "summedits": (0.7, 1.7),
        "": (2, 1.3),
    },
    "conflict": {
        "ragtruth": (1.2, 4),
        "vihallu": (1.5, 1),
        "wice": (4, 1.5),
        "summedits": (0.7, 2),
        "short_answers": (2, 7),
        "short_checks": (2, 7),
        "": (2, 1.7),
    },
}
"""Of a right and of a wrong sentence, by set; the last are for the chat sets."""
FOREIGN_WEIGHTS = (2.0, 1.1)
PAIR_WEIGHTS = (1.0, 1.5)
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
    rows: dict[str, list[float]]
    risk: float
    opinion: Opinion


def line(cases: Sequence[Case], trees: int = 0) -> dict[str, Any]:
    rows, labels, weights, _ = zip(*cases, strict=True)
    return linear_plus_trees(np.array(rows, dtype=float), labels, weights, trees)


def weigh_sentences(
    data: Sequence[Example], assessed: Sequence[list[Assessment]], judge: Judge
) -> tuple[dict[str, Any], list[list[float]]]:
    """The two models, and the risks of each example's clauses from ones that have not seen its source."""
    asked = [(n, *found) for n, e in enumerate(data) for found in _in_doubt(e, assessed[n])]
    heard = opinions(judge, (pair for *_, pair in asked))
    doubted = [
        Doubted(n, where, judged_rows(clauses, heard[pair]), max(a.risk for _, a in clauses), heard[pair])
        for n, where, clauses, pair in asked
    ]
    cases = [c for n, own in groupby(doubted, key=lambda d: d.example) for c in _cases(data[n], list(own))]

    def fitted(without: int | None) -> dict[str, Any]:
        kept = [(kind, case) for kind, case in cases if fold_of(case.group, 4, "judge") != without]
        return {name: line([case for kind, case in kept if kind == name], TREES) for name in WEIGHTS}

    models = [{name: LinearPlusTrees(model) for name, model in fitted(fold).items()} for fold in range(4)]
    found = [list(own) for own in assessed]
    for n, where, rows, *_ in doubted:
        found[n][where] = reassessed(found[n][where], rows, models[fold_of(data[n].row["group"], 4, "judge")])
    return fitted(None), [[assessment.risk for assessment in own] for own in found]


def _in_doubt(example: Example, assessed: list[Assessment]) -> Iterator[tuple[slice, list[Any], Pair]]:
    start = 0
    for sentence, own in groupby(example.clauses, key=lambda clause: clause.sentence):
        clauses = [(clause.features, assessed[n]) for n, clause in enumerate(own, start)]
        if sentence in example.pairs and is_in_doubt(clauses, example.sentences):
            yield slice(start, start + len(clauses)), clauses, example.pairs[sentence]
        start += len(clauses)


def _cases(example: Example, doubted: list[Doubted]) -> Iterator[tuple[str, Case]]:
    """A right sentence is a case for both models, and a wrong one for that of its fault."""
    row = example.row

    def case(kind: str, sentence: Doubted, *, is_wrong: bool) -> tuple[str, Case]:
        weights = WEIGHTS[kind].get(row["set"], WEIGHTS[kind][""])
        return kind, Case(sentence.rows[kind], is_wrong, weights[is_wrong], row["group"])

    if row["label"] and not row["spans"]:
        # Only the row is labelled. Unless a rule has found the fault, the most suspect sentence is blamed.
        blamed = max(doubted, key=lambda sentence: sentence.risk - sentence.opinion.entailment)
        if not example.errors:
            yield case(
                "conflict" if blamed.opinion.contradiction > 0.5 else "addition", blamed, is_wrong=True
            )
        return
    for sentence in doubted:
        clauses = example.clauses[sentence.clauses]
        types = {
            s["type"]
            for s in row["spans"] or ()
            if any(c.span.overlaps(hw.Span(s["start"], s["end"])) for c in clauses)
        }
        kinds = {"conflict" if "conflict" in str(name).lower() else "addition" for name in types}
        for kind in sorted(kinds) or ([] if example.twin else WEIGHTS):
            yield case(kind, sentence, is_wrong=bool(kinds))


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
        response = Analysis(text)
        statements = statements_in(claim_sentences(response), response.settings)
        if all(pair.relation != "contradiction" for pair in related_pairs(statements, response.settings)):
            asked += [(alike, labels) for alike in claims_in_doubt(statements, Index(None))]
    heard = opinions(judge, (alike.texts for alike, _ in asked))
    return [Case(alike.features(heard[alike.texts]), *labels) for alike, labels in asked]
