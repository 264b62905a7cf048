"""Accuracy of the default chain, cross-validated by source.

python -m benchmarks.accuracy EVAL_FOLDER

Each row is checked by the real chain, with a scorer whose weights, trees and thresholds were all
chosen without that row's source.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from statistics import mean
from typing import Any

import holdwater as hw
from benchmarks.tables import print_table
from holdwater.cli.scores import Scores, percent
from holdwater.evidence import check_sources
from holdwater.evidence.scorer import Scorer
from holdwater.evidence.support import check_sources_with
from training.examples import examples
from training.fit import fit_scorer
from training.learning import fold_of
from training.rows import Row, all_rows

FOLDS = 5
LEVELS = ("lenient", "balanced", "strict")
CHAT_SETS = ("chat", "answers", "short_answers")
OTHER_SETS = ("ragtruth", "vihallu", "wice", "summedits")
Checked = tuple[Row, dict[str, hw.ValidationResult]]


def check(scorer: dict[str, Any], rows: list[Row]) -> list[Checked]:
    own = partial(check_sources_with, Scorer(scorer))
    links = [own if link is check_sources else link for link in hw.default_chain().links]
    chains = {level: hw.ValidatorChain(links, settings=hw.Settings(strictness=level)) for level in LEVELS}
    checked = []
    for row in rows:
        context = hw.Context(row["context"])
        results = {
            level: chain.run(row["response"], context, question=row["question"])
            for level, chain in chains.items()
        }
        checked.append((row, results))
    return checked


def cross_validate(rows: list[Row]) -> Iterator[Checked]:
    data = examples(rows)
    scorers, held_out = [], []
    for fold in range(FOLDS):
        scorers.append(fit_scorer([e for e in data if fold_of(e.row["group"], FOLDS, "outer") != fold]))
        held = (row for row in rows if fold_of(row["group"], FOLDS, "outer") == fold)
        held_out.append([row for row in held if row["set"] in CHAT_SETS + OTHER_SETS])
    with ProcessPoolExecutor() as pool:
        for checked in pool.map(check, scorers, held_out):
            yield from checked


def is_right(row: Row, result: hw.ValidationResult) -> bool:
    """A good answer must pass; a fault must be overlapped by an error."""
    if not row["label"]:
        return result.passed
    fault = hw.Span(row["spans"][0]["start"], row["spans"][0]["end"])
    return any(finding.severity == "error" and finding.span.overlaps(fault) for finding in result.findings)


def chat_lines(checked: list[Checked]) -> Iterator[list[str]]:
    for name in CHAT_SETS:
        for level in LEVELS:
            right = defaultdict(list)
            for row, results in checked:
                if row["set"] == name:
                    right[row["spans"][0]["type"] if row["label"] else "good"].append(
                        is_right(row, results[level])
                    )
            yield [name, level, *(percent(mean(right[kind])) for kind in ("good", "conflict", "invention"))]


def kind_lines(checked: list[Checked]) -> Iterator[list[str]]:
    right = defaultdict(list)
    for row, results in checked:
        if row["set"] in ("chat", "answers") and row["label"]:
            right[row["meta"]["kind"]].append(is_right(row, results["balanced"]))
    return ([kind, str(len(found)), percent(mean(found))] for kind, found in sorted(right.items()))


def task_lines(checked: list[Checked]) -> Iterator[list[str]]:
    scores: dict[tuple[str, str], Scores] = defaultdict(Scores)
    for row, results in checked:
        spans = [(span["start"], span["end"]) for span in row["spans"] or ()]
        names = [row["set"], f"ragtruth {row['task']}"] if row["set"] == "ragtruth" else [row["set"]]
        for name in names if row["set"] in OTHER_SETS else ():
            for level in LEVELS:
                scores[name, level].add(
                    results[level], row["label"], spans if row["set"] == "ragtruth" else None
                )
    for name, level in sorted(scores, key=lambda key: (key[0], LEVELS.index(key[1]))):
        _, *shares = scores[name, level].summary().values()
        yield [name, level, *map(percent, shares)]


def calibration_error(checked: list[Checked], bins: int = 10) -> float:
    """The mean gap between `confidence_score` and the share of clean RAGTruth responses that get it."""
    gaps = defaultdict(list)
    for row, results in checked:
        if row["set"] == "ragtruth" and (confidence := results["balanced"].confidence_score) is not None:
            gaps[min(int(confidence * bins), bins - 1)].append(confidence - (not row["label"]))
    return sum(abs(sum(found)) for found in gaps.values()) / sum(map(len, gaps.values()))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    checked = list(cross_validate(all_rows(parser.parse_args().folder)))
    print_table(
        ["set", "strictness", "good answers that pass", "conflicts located", "inventions located"],
        chat_lines(checked),
    )
    print_table(["fault", "rows", "located"], kind_lines(checked))
    headings = ["precision", "recall", "F1", "false alarms", "balanced accuracy", "span F1"]
    print_table(["set", "strictness", *headings], task_lines(checked))
    print(f"calibration error on RAGTruth: {calibration_error(checked):.3f}")


if __name__ == "__main__":
    main()
