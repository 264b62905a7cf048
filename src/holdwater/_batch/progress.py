"""A count on standard error: a line that is redrawn on a terminal, and a line now and then in a log."""

import sys
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")
_FIRST_AFTER = 1.0
_LOG_EVERY = 10.0


def with_progress(rows: Iterable[T], total: int = 0) -> Iterator[T]:
    """The line is wiped before each row is handed on, so that the caller may print."""
    is_terminal, start = sys.stderr.isatty(), time.monotonic()
    due, is_drawn = start + _FIRST_AFTER, False

    def wipe() -> None:
        if is_drawn:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)

    for count, row in enumerate(rows, 1):
        wipe()
        yield row
        if (now := time.monotonic()) >= due:
            done = f"{count:,} of {total:,}" if total else f"{count:,}"
            status = f"{done} rows checked, {count / (now - start):,.0f} a second"
            print(status, end="" if is_terminal else "\n", file=sys.stderr, flush=True)
            due, is_drawn = now if is_terminal else now + _LOG_EVERY, is_terminal
    wipe()
