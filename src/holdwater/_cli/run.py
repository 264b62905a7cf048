"""Running a chain over the rows of a file, with progress, and with bad rows reported."""

import sys
from collections.abc import Iterator

from holdwater._batch.progress import with_progress
from holdwater._batch.rows import COLUMNS, Job
from holdwater._batch.running import outcomes
from holdwater._chain import ValidatorChain
from holdwater._errors import InputError
from holdwater._files.lines import shown
from holdwater._files.rows import Layout, Row, read_rows
from holdwater._results import ValidationResult
from holdwater._views import printable

PASSED, FAILED, BAD_INPUT = 0, 1, 2
_COLUMNS = {**COLUMNS, "id": ("id",), "label": ("label",), "spans": ("spans",), "task": ("task",)}
_LABEL_HINT = "; give true if something is unsupported, false for a good answer"
_LAYOUT = Layout(
    _COLUMNS,
    {"response": "", "context": "; give null to skip the check against sources"},
    ("context", "spans"),
)


def complain(message: str) -> None:
    print(f"holdwater: {printable(message)}", file=sys.stderr)


def results(
    path: str, chain: ValidatorChain, workers: int = 1, *, labelled: bool = False
) -> Iterator[tuple[Row, ValidationResult | None]]:
    """Each row with its result, or with none if `row.error` says why it could not be checked."""
    layout = _LAYOUT._replace(required={**_LAYOUT.required, "label": _LABEL_HINT}) if labelled else _LAYOUT
    keyed = ((row, row.error or Job(*map(row.fields.get, Job._fields))) for row in read_rows(path, layout))
    row = None
    for row, outcome in with_progress(outcomes(keyed, chain, workers)):
        yield (row._replace(error=outcome), None) if isinstance(outcome, str) else (row, outcome)
    if row is None:
        raise InputError(f"{shown(path)} has no rows")
