"""Every row checked by the real chain, with a scorer in which nothing was chosen with that row's source."""

from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any, NamedTuple

import holdwater as hw
from benchmarks.peers import PEERS
from holdwater._cli.scores import characters, highest_risk
from holdwater._consistency.check import ConsistencyCheck
from holdwater._support import SourceCheck
from holdwater._support.judging.judge import Judge
from holdwater._support.scoring.scorer import Scorer
from training.fit import FOLDS, fold, scorers
from training.opinions import RememberingJudge
from training.rows import Row, all_rows, is_judged, read

LEVELS = {"core": ("lenient", "balanced", "strict"), "with the judge": ("balanced", "strict")}
_SHARES = 4


class Outcome(NamedTuple):
    """What one checker made of one row."""

    checker: str
    level: str
    row: Row
    fails: bool
    is_located: bool = False
    characters: tuple[int, int, int] = (0, 0, 0)
    """Those marked as wrong, those found, and those that are both."""
    risk: float | None = None
    confidence: float | None = None
    unchecked: bool = False


def outcomes(folder: Path) -> list[Outcome]:
    fitted = scorers(folder, RememberingJudge(), (frozenset({n}) for n in range(FOLDS)))
    rows = [row for row in all_rows(folder) if row["set"] != "ragtruth_train"] + read(folder, "chatprotect")
    by_fold = [[row for row in rows if fold(row["group"]) == n] for n in range(FOLDS)]
    tasks = [
        (scorer, own[share::_SHARES])
        for scorer, own in zip(fitted, by_fold, strict=True)
        for share in range(_SHARES)
    ]
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        return [outcome for found in pool.map(_checked, *zip(*tasks, strict=True)) for outcome in found]


def _checked(data: dict[str, Any], rows: list[Row]) -> list[Outcome]:
    scorer, judge = Scorer(data), RememberingJudge()
    chains = {
        (checker, level): _chain(scorer, None if checker == "core" else judge, level)
        for checker, levels in LEVELS.items()
        for level in levels
    }
    return [outcome for row in rows for outcome in _of_row(row, chains)]


def _chain(scorer: Scorer, judge: Judge | None, level: str) -> hw.ValidatorChain:
    links = (
        type(link)(judge, scorer) if isinstance(link, SourceCheck | ConsistencyCheck) else link
        for link in hw.default_chain().links
    )
    return hw.ValidatorChain(links, settings=hw.Settings(strictness=level))


def _of_row(row: Row, chains: dict[tuple[str, str], hw.ValidatorChain]) -> Iterator[Outcome]:
    if row["set"] == "chatprotect":
        labelled = row | {"label": row["label"] == "contradiction"}
        for checker in LEVELS:
            result = chains[checker, "balanced"].run(f"{row['a']} {row['b']}", None)
            yield Outcome(checker, "balanced", labelled, "contradiction" in result.reasons)
        return
    context, brief = (
        hw.Context(row["context"]),
        {k: v for k, v in row.items() if k not in ("context", "response")},
    )
    for (checker, level), chain in chains.items():
        if checker == "core" or is_judged(row):
            result = chain.run(row["response"], context, question=row["question"])
            if "validator_error" in result.reasons:
                raise RuntimeError(str(result))
            yield _outcome(checker, level, brief, result)
    if row["set"] in ("chat", "ragtruth", "vihallu", "wice", "summedits"):
        yield from (Outcome(name, "", brief, not passes(row)) for name, passes in PEERS.items())


def _outcome(checker: str, level: str, row: Row, result: hw.ValidationResult) -> Outcome:
    spans = [hw.Span(span["start"], span["end"]) for span in row["spans"] or ()]
    errors = [finding for finding in result.findings if finding.severity == "error"]
    return Outcome(
        checker,
        level,
        row,
        not result.passed,
        any(error.span.overlaps(span) for error in errors for span in spans),
        characters(result, spans),
        highest_risk(result),
        result.confidence_score,
        any(finding.code == "unchecked" for finding in result.findings),
    )
