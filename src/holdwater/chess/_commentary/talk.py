"""A coach's text, and which position each part of it is about."""

from bisect import bisect_left, insort
from collections.abc import Iterator
from operator import itemgetter
from typing import Any, TypeAlias

from holdwater._results import Finding
from holdwater._text.markdown import blanked
from holdwater._text.response import Sentence
from holdwater._text.span import Span
from holdwater._text.values import Value
from holdwater.chess._notation import FIGURINES, placement
from holdwater.chess._vocabulary import Cue
from holdwater.grounding._records import Record
from holdwater.grounding._visible import Settled, VisibleText

Judged: TypeAlias = Iterator[Finding | Settled]
_REACH = 60


class Talk:
    def __init__(self, reading: VisibleText) -> None:
        self.reading = reading
        self.positions = [record for record in reading.records if record.group == "positions"]
        self.text = blanked(reading.prose, (span for _, span in reading.links)).translate(FIGURINES)
        self._anchors: list[tuple[int, list[Record]]] = []
        """Where each board or move number stands, in order, with the positions that it may show."""
        for tag in reading.tags:
            shown = [
                p
                for p in self.positions
                if tag.value and str(p.values.get("fen")).startswith(placement(tag.value))
            ]
            self.anchor(tag.span, shown)

    def anchor(self, span: Span, positions: list[Record]) -> None:
        if positions:
            insort(self._anchors, (span.start, positions), key=itemgetter(0))

    def discussed(self, span: Span) -> list[Record]:
        """The positions that the nearest board or move number on either side shows."""
        after = bisect_left(self._anchors, span.start, key=itemgetter(0))
        nearest = self._anchors[max(0, after - 1) : after + 1]
        return [position for _, positions in nearest for position in positions] or self.positions

    def values(self) -> Iterator[tuple[Sentence, Value, Span]]:
        """Those that no rule has judged yet."""
        for sentence in self.reading.response.sentences:
            for value in sentence.values:
                span = sentence.span_of(value.first, value.end)
                if not self.reading.is_settled(span) and not self.reading.is_in_a_label(span):
                    yield sentence, value, span

    def has(self, cue: Cue, span: Span) -> bool:
        """In a table, the heading of a cell counts as standing before it."""
        before, after = (
            self.text[max(0, span.start - _REACH) : span.start],
            self.text[span.end : span.end + _REACH],
        )
        for row in self.reading.response.sentences_in(span):
            if row.block.kind == "row" and row.lead_in is not None:
                column = self.text.count("|", row.span.start, span.start)
                heading = "".join(row.lead_in.prose.split("|")[column : column + 1]).strip()
                if cue.marks(f"{heading}: {before.rpartition('|')[2]}", ""):
                    return True
        return cue.marks(before, after)

    def outcome(
        self, span: Span, gives: list[str], positions: list[Record], field: str, expected: Any
    ) -> Judged:
        """`gives` are the paths that the words state rightly. If there are none, the words are false."""
        if gives:
            yield Settled(span, tuple(gives))
        elif len({position.path for position in positions}) == 1 and field:
            yield self.reading.false(span, f"{positions[0].path}.{field}", expected)
        else:
            yield self.reading.false(span)
