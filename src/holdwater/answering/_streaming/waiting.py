"""Answers often give a figure first and the working after it, so a figure that fails waits for that."""

import regex

from holdwater._text.response import Analysis
from holdwater.answering._streaming.cutting import Piece
from holdwater.answering._streaming.window import Judged, Window

_MOST_WORKING = 5
_OF_FIGURES = {"unsupported", "contradicts_source"}
_FIGURE = regex.compile(r"(?<![\[\d^])\d").search  # not a citation's number
_LEAD_IN = regex.compile(r":[*_\s]*+\Z").search


class Queue:
    """The pieces that have had no event yet. A verdict depends on them alone, and not on when they came."""

    def __init__(self, window: Window) -> None:
        self._window = window
        self._pieces: list[Piece] = []
        self._alone: Judged | None = None

    def add(self, piece: Piece) -> None:
        self._pieces.append(piece)

    def take(self, *, is_last: bool) -> tuple[Piece, Judged] | None:
        """The first piece with its verdict, unless what is still to come may change that."""
        if not self._pieces:
            return None
        self._alone = self._alone or self._window.judge(self._pieces[0])
        judged = self._with_working(self._alone, is_last)
        if judged is None:
            return None
        self._alone = None
        return self._pieces.pop(0), judged

    def _with_working(self, alone: Judged, is_last: bool) -> Judged | None:
        piece, *after = self._pieces[: 1 + _MOST_WORKING]
        if not _fails_on_figures(piece, alone):
            return alone
        for count, following in enumerate(after, 1):
            if following.is_code or not (_FIGURE(following.text) or _LEAD_IN(following.text)):
                return alone
            # The working must pass too, or an invented operand would excuse the figure.
            if not self._window.judge(piece, *after[:count]).errors:
                return alone._replace(findings=[f for f in alone.findings if f.severity != "error"])
        return alone if is_last or len(after) == _MOST_WORKING else None


def _fails_on_figures(piece: Piece, judged: Judged) -> bool:
    codes = {finding.code for finding in judged.errors}
    if piece.is_code or not (codes and codes <= _OF_FIGURES and _FIGURE(piece.text)):
        return False
    # Where the source gives another figure, only a total or a saving is worth the wait.
    return codes == {"unsupported"} or any(
        sentence.has("totals") for sentence in Analysis(piece.text).sentences
    )
