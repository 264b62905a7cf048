"""`holdwater eval`."""

import json
from collections import defaultdict

from holdwater._chain import ValidatorChain
from holdwater._cli.labels import labelled_results
from holdwater._cli.run import BAD_INPUT, PASSED
from holdwater._cli.scores import Scores, percent
from holdwater._views import printable

_HEADINGS = ("task", "rows", "precision", "recall", "F1", "false alarms", "balanced accuracy", "span F1")


def evaluate(path: str, chain: ValidatorChain, *, as_json: bool) -> int:
    tasks: dict[str, Scores] = defaultdict(Scores)
    overall, bad_rows = Scores(), 0
    for row in labelled_results(path, chain):
        if row is None:
            bad_rows += 1
            continue
        for scores in (overall,) if row.task is None else (overall, tasks[row.task]):
            scores.add(row.result, row.is_faulty, row.spans)
    summaries = {task: tasks[task].summary() for task in sorted(tasks)}
    if as_json:
        scored = {"tasks": summaries, "all": overall.summary(), "bad_rows": bad_rows}
        print(json.dumps({"schema_version": 1, **scored}))
    else:
        _print_table([*summaries.items(), ("all", overall.summary())])
    return BAD_INPUT if bad_rows else PASSED


def _print_table(summaries: list[tuple[str, dict[str, float | None]]]) -> None:
    lines: list[tuple[str, ...]] = [_HEADINGS]
    for task, summary in summaries:
        rows, *shares = summary.values()
        lines.append((printable(task), f"{rows:,}", *map(percent, shares)))
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for task, *cells in lines:
        print(
            task.ljust(widths[0]),
            *(cell.rjust(width) for cell, width in zip(cells, widths[1:], strict=True)),
            sep="  ",
        )
