"""`holdwater eval`."""

import json
from collections import defaultdict
from typing import Any

from holdwater.chain import ValidatorChain
from holdwater.cli.run import BAD_INPUT, PASSED, complain, results
from holdwater.cli.scores import Scores, percent
from holdwater.errors import InputError
from holdwater.views import printable

_LABELS = dict.fromkeys(("true", "1", "1.0", "yes"), True) | dict.fromkeys(("false", "0", "0.0", "no"), False)
_HEADINGS = ("task", "rows", "precision", "recall", "F1", "false alarms", "balanced accuracy", "span F1")


def evaluate(path: str, chain: ValidatorChain, *, as_json: bool) -> int:
    tasks: dict[str, Scores] = defaultdict(Scores)
    overall, bad_rows = Scores(), 0
    for row, result in results(path, chain):
        try:
            if result is None:
                raise InputError(row.error)
            labels = _label(row.fields), _spans(row.fields)
        except InputError as error:
            complain(f"line {row.line}: {error}")
            bad_rows += 1
            continue
        overall.add(result, *labels)
        if row.fields.get("task") is not None:
            tasks[str(row.fields["task"])].add(result, *labels)
    summaries = {task: tasks[task].summary() for task in sorted(tasks)}
    if as_json:
        print(json.dumps({"tasks": summaries, "all": overall.summary(), "bad_rows": bad_rows}))
    else:
        _print_table([*summaries.items(), ("all", overall.summary())])
    return BAD_INPUT if bad_rows else PASSED


def _label(fields: dict[str, Any]) -> bool:
    label = _LABELS.get(str(fields.get("label")).strip().lower())
    if label is None:
        raise InputError(
            f"label must be true (something is unsupported) or false, not {fields.get('label')!r}"
        )
    return label


def _spans(fields: dict[str, Any]) -> list[tuple[int, int]] | None:
    given = fields.get("spans")
    if not given:
        return None if _label(fields) else []
    try:
        spans = [
            (span["start"], span["end"]) if isinstance(span, dict) else (span[0], span[1]) for span in given
        ]
        if all(
            isinstance(start, int) and isinstance(end, int) and 0 <= start <= end <= len(fields["response"])
            for start, end in spans
        ):
            return spans
    except (TypeError, LookupError):
        pass
    raise InputError("spans must be a list of objects whose start and end are offsets into the response")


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
