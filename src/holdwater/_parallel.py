"""The one bounded pool behind the `*_parallel` settings."""

from collections.abc import Callable, Sequence
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")
_MOST_THREADS = 8


def mapped(work: Callable[[T], R], items: Sequence[T], *, in_parallel: bool) -> list[R]:
    """The results in order. Threads help only work that waits, such as a validator that calls a service."""
    if not in_parallel or len(items) < 2:
        return list(map(work, items))
    from concurrent.futures import ThreadPoolExecutor  # it is slow to import

    with ThreadPoolExecutor(min(_MOST_THREADS, len(items))) as pool:
        return list(pool.map(work, items))
