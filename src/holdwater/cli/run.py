"""Running a chain over the rows of a file, with progress, and with bad rows reported."""

import sys
import time
from collections.abc import Iterator

from holdwater.chain import ValidatorChain
from holdwater.errors import InputError
from holdwater.files.lines import shown
from holdwater.files.rows import Layout, Row, read_rows
from holdwater.results import ValidationResult
from holdwater.views import printable

PASSED, FAILED, BAD_INPUT = 0, 1, 2
_FIRST_PROGRESS_AFTER = 1.0
# Our name first, then those of RAGAS, DeepEval and common exports, in order of preference.
_COLUMNS = {
    "response": ("response", "actual_output", "answer", "output"),
    "context": ("retrieved_contexts", "retrieval_context", "context", "contexts", "documents", "sources"),
    "question": ("question", "user_input", "input", "query"),
    "id": ("id",),
    "label": ("label",),
    "spans": ("spans",),
    "task": ("task",),
}
_LAYOUT = Layout(
    _COLUMNS,
    {"response": "", "context": "; give null to skip the check against sources"},
    ("context", "spans"),
)


def complain(message: str) -> None:
    print(f"holdwater: {printable(message)}", file=sys.stderr)


def results(path: str, chain: ValidatorChain) -> Iterator[tuple[Row, ValidationResult | None]]:
    """Each row with its result, or with none if `row.error` says why it could not be checked."""
    progress = _Progress()
    for row in read_rows(path, _LAYOUT):
        result = None
        if row.error is None:
            try:
                result = chain.run(
                    row.fields["response"], row.fields["context"], question=row.fields.get("question")
                )
            except InputError as error:
                row = row._replace(error=str(error))
        progress.clear()
        yield row, result
        progress.advance()
    progress.clear()
    if not progress.rows:
        raise InputError(f"{shown(path)} has no rows")


class _Progress:
    """A count on standard error: one line that is redrawn on a terminal, and a line now and then in a log."""

    def __init__(self) -> None:
        self.rows = 0
        self._is_terminal = sys.stderr.isatty()
        self._start = time.monotonic()
        self._due = self._start + _FIRST_PROGRESS_AFTER
        self._is_drawn = False

    def advance(self) -> None:
        self.rows += 1
        now = time.monotonic()
        if now >= self._due:
            status = f"{self.rows:,} rows checked, {self.rows / (now - self._start):,.0f} a second"
            print(status, end="" if self._is_terminal else "\n", file=sys.stderr, flush=True)
            self._is_drawn = self._is_terminal
            self._due = now if self._is_terminal else now + 10

    def clear(self) -> None:
        if self._is_drawn:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
            self._is_drawn = False
