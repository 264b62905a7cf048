"""A stretch of a string."""

from typing import NamedTuple


class Span(NamedTuple):
    """The characters `text[start:end]` of the caller's original string."""

    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end
