"""Stretches of a string."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple


class Span(NamedTuple):
    """The characters `text[start:end]` of the caller's original string."""

    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end


class Spans:
    """Many spans, which may overlap, asked about without going through them all."""

    def __init__(self, spans: Iterable[Span]) -> None:
        in_order = sorted(spans)
        self._starts = [span.start for span in in_order]
        self._furthest = list(accumulate((span.end for span in in_order), max, initial=-1))

    def hold(self, span: Span) -> bool:
        """Whether one of them holds all of this one."""
        return self._furthest[bisect_right(self._starts, span.start)] >= span.end

    def overlap(self, span: Span) -> bool:
        return self._furthest[bisect_left(self._starts, span.end)] > span.start
