"""Text that was cut or decoded from a document, with the way back to the caller's own offsets."""

from bisect import bisect_right
from collections.abc import Callable, Iterable

import regex

from holdwater._text.span import Span

Edit = tuple[int, int, str]
"""The start and end of a stretch, and what takes its place."""


class Excerpt:
    def __init__(self, text: str, outer: "Excerpt | None" = None, shift: int = 0) -> None:
        self.text, self._outer, self._shift = text, outer, shift
        self._starts: list[int] = []
        self._edits: list[Edit] = []

    def part(self, start: int, end: int) -> "Excerpt":
        return Excerpt(self.text[start:end], self, start)

    def edited(self, edits: Iterable[Edit]) -> "Excerpt":
        """The edits are in order, and do not overlap."""
        edited, pieces, position, length = Excerpt("", self), [], 0, 0
        for start, end, new in edits:
            pieces += [self.text[position:start], new]
            edited._starts.append(length := length + start - position)
            edited._edits.append((start, end, new))
            position, length = end, length + len(new)
        edited.text = "".join([*pieces, self.text[position:]])
        return edited if pieces else self

    def replaced(self, pattern: regex.Pattern[str], new: Callable[[regex.Match[str]], str]) -> "Excerpt":
        return self.edited((*match.span(), new(match)) for match in pattern.finditer(self.text))

    def span(self, start: int, end: int) -> Span:
        """Where a stretch of this text stands in the document."""
        if self._outer is None:
            return Span(start, end)
        first = self._before(start)[0]
        return self._outer.span(first, max(first, self._before(end - 1)[1]) if end > start else first)

    def _before(self, position: int) -> tuple[int, int]:
        """What the character at a position was made from."""
        number = bisect_right(self._starts, position) - 1
        if number < 0:
            return position + self._shift, position + self._shift + 1
        start, end, new = self._edits[number]
        beyond = position - self._starts[number] - len(new)
        return (start, end) if beyond < 0 else (end + beyond, end + beyond + 1)
