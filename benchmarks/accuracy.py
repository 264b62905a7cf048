"""Accuracy against sources, cross-validated by source, beside the peers."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

from benchmarks.held_out import LEVELS, Outcome, outcomes
from benchmarks.intervals import shown
from benchmarks.peers import PEERS
from benchmarks.plot import plot
from benchmarks.tables import table
from holdwater._cli.scores import percent
from training.rows import is_judged

CHECKERS = [(checker, level) for checker, levels in LEVELS.items() for level in levels] + [
    (p, "") for p in PEERS
]
Grouped = dict[tuple[str, str, str], list[Outcome]]
"""By set, checker and level."""


def figures(folder: Path) -> Iterator[tuple[str, str]]:
    grouped: Grouped = defaultdict(list)
    for outcome in outcomes(folder):
        name = outcome.row["set"]
        names = [name, f"ragtruth {outcome.row['task']}"] if name == "ragtruth" else [name]
        if name == "varied_answers" and is_judged(outcome.row):
            names = [f"{name}, a third", *([name] if outcome.checker == "core" else [])]
        for name in names:
            grouped[name, outcome.checker, outcome.level].append(outcome)
    grouped = dict(grouped)
    headings = ["set", "checker", "good answers that pass", "conflicts located", "inventions located"]
    yield "chat", table(headings, _chat(grouped, ["chat"]))
    own = ["varied_answers", "varied_answers, a third", "answers", "short_answers", "short_checks"]
    yield "own answers", table(headings, _chat(grouped, own))
    yield "two languages", table([*headings, "good answers left partly unchecked"], _two_languages(grouped))
    yield "faults", table(["fault", "rows", "core", "with the judge"], _faults(grouped))
    tasks = ["ragtruth", "ragtruth QA", "ragtruth Data2txt", "ragtruth Summary"]
    yield "ragtruth", _measures(grouped, tasks, ["recall", "false alarms", "F1", "span F1"])
    yield (
        "other sets",
        _measures(grouped, ["vihallu", "wice", "summedits"], ["recall", "false alarms", "balanced accuracy"]),
    )
    yield "claim pairs", _measures(grouped, ["chatprotect"], ["precision", "recall", "F1"])
    errors = ([c, f"{_calibration_error(grouped['ragtruth', c, 'balanced']):.3f}"] for c in LEVELS)
    yield "calibration", table(["checker", "calibration error"], errors)
    plot(grouped)


def _each(grouped: Grouped, names: list[str]) -> Iterator[tuple[list[str], list[Outcome]]]:
    for name in names:
        for checker, level in CHECKERS:
            if found := grouped.get((name, checker, level)):
                yield [name, f"{checker}, `{level}`" if level else checker], found


def _chat(grouped: Grouped, names: list[str]) -> Iterator[list[str]]:
    for labels, found in _each(grouped, names):
        faulty = (
            [o for o in found if o.row["label"] and o.row["spans"][0]["type"] == t]
            for t in ("conflict", "invention")
        )
        located = ["-" if found[0].checker in PEERS else shown(own, ["located"])[0] for own in faulty]
        yield [*labels, *shown(found, ["passed"]), *located]


def _two_languages(grouped: Grouped) -> Iterator[list[str]]:
    for line, (_, found) in zip(
        _chat(grouped, ["two_languages"]), _each(grouped, ["two_languages"]), strict=True
    ):
        if found[0].level == "balanced":
            yield [*line, percent(mean(o.unchecked for o in found if not o.row["label"]))]


def _faults(grouped: Grouped) -> Iterator[list[str]]:
    located: dict[str, dict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))
    for checker in LEVELS:
        for outcome in (
            grouped["chat", checker, "balanced"] + grouped["varied_answers, a third", checker, "balanced"]
        ):
            if outcome.row["label"]:
                located[outcome.row["meta"]["kind"]][checker].append(outcome.is_located)
    for kind, found in sorted(located.items()):
        yield [kind.replace("_", " "), str(len(found["core"])), *(percent(mean(found[c])) for c in LEVELS)]


def _measures(grouped: Grouped, names: list[str], measures: list[str]) -> str:
    def cells(found: list[Outcome]) -> list[str]:
        is_peer = found[0].checker in PEERS
        return [
            "-" if is_peer and m == "span F1" else cell
            for m, cell in zip(measures, shown(found, measures), strict=True)
        ]

    return table(
        ["set", "checker", *measures], ([*labels, *cells(found)] for labels, found in _each(grouped, names))
    )


def _calibration_error(found: list[Outcome], bins: int = 10) -> float:
    """The mean gap between `confidence_score` and the share of clean responses that get it."""
    gaps = defaultdict(list)
    for outcome in found:
        if outcome.confidence is not None:
            gaps[min(int(outcome.confidence * bins), bins - 1)].append(
                outcome.confidence - (not outcome.row["label"])
            )
    return sum(abs(sum(own)) for own in gaps.values()) / sum(map(len, gaps.values()))
