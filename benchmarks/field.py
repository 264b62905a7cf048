"""The shipped scorer on inputs as users bring them, which nothing was fitted on."""

from collections.abc import Iterator
from pathlib import Path
from statistics import mean

import holdwater as hw
from benchmarks.held_out import outcome
from benchmarks.tables import table
from holdwater._cli.scores import percent
from training.rows import OWN_DATA, Row, read, rows_of

FRESH = OWN_DATA.with_name("fresh")
Checked = list[tuple[Row, hw.ValidationResult]]


def figures(folder: Path) -> Iterator[tuple[str, str]]:
    results = checked(read(folder, "field"), hw.default_chain())
    yield "field", by_task(results)
    yield "expected", corrections(results)
    fresh = [row | {"task": path.stem} for path in sorted(FRESH.glob("*.jsonl")) for row in rows_of(path)]
    yield "fresh", by_task(checked(fresh, hw.default_chain()))


def checked(rows: list[Row], chain: hw.ValidatorChain) -> Checked:
    return [(row, chain.run(row["response"], row["context"], question=row["question"])) for row in rows]


def by_task(results: Checked) -> str:
    def line(task: str) -> list[str]:
        found = [outcome("", "", row, result) for row, result in results if row["task"] == task]
        good, faulty = ([one for one in found if one.row["label"] is label] for label in (False, True))
        shares = [
            [not one.fails for one in good],
            [one.fails for one in faulty],
            [one.is_located for one in faulty],
        ]
        return [task, f"{len(good)}, {len(faulty)}", *(percent(mean(share)) for share in shares)]

    headings = ["task", "good, faulty", "good answers that pass", "faulty ones that fail", "faults located"]
    return table(headings, map(line, dict.fromkeys(row["task"] for row, _ in results)))


def corrections(results: Checked) -> str:
    """How far `expected` can be trusted, and how often a wrong figure has it."""
    on_a_fault, corrected = [], []
    for row, result in results:
        spans = [hw.Span(span["start"], span["end"]) for span in row["spans"] or ()]
        errors = [finding for finding in result.findings if finding.severity == "error"]
        on_a_fault += (any(map(f.span.overlaps, spans)) for f in result.findings if f.expected is not None)
        for span, marked in zip(spans, row["spans"] or (), strict=True):
            own = [error for error in errors if error.span.overlaps(span)]
            if own and marked["type"] == "conflict" and any(map(str.isdigit, span.of(row["response"]))):
                corrected.append(any(error.expected is not None for error in own))
    return (
        f"Of {len(on_a_fault)} findings with `expected`, {percent(mean(on_a_fault))}% lie on a marked fault. "
        f"Of {len(corrected)} wrong figures that are located, {percent(mean(corrected))}% have it."
    )
