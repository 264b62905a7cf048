"""Telling prose, fenced code and what must stay hidden apart, in text that is still arriving."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import regex

from holdwater._text.thoughts import FENCE_OPENS, INLINE_CODE, ThoughtReader

_SIGN = regex.compile(r"[\[`\n]").search
_TAG = regex.compile(r"\[/?RESPONSE\]|(?P<grounding>\[GROUNDING\]|(?i:\[grounding\])\s{0,20}+[{`])")
_CODE_SPAN = regex.compile(INLINE_CODE.removeprefix("(?<!`)"))  # what went before is gone
_TICKS = regex.compile(r"`{1,50}+")
_FENCE = regex.compile(rf"{FENCE_OPENS}(?P<fence>`{{3,50}}+(?=[^`\n]{{0,200}}+\n)|~{{3,50}}+)")
_LINE = regex.compile(r"[^\n]{0,2000}+\n|[^\n]{2000}")
_MARKER_LINE = r"(?i)[ \t>#*_`=-]{{0,20}}+\\?\[ ?{} ?\\?\](?!\()[:*_` \t\r=-]{{0,20}}+\n?"
_RESPONSE_LINE = regex.compile(_MARKER_LINE.format("/?response"))
_GROUNDING_LINE = regex.compile(_MARKER_LINE.format("grounding"))
_GROUNDING_END = regex.compile(r"\n[ \t>#*_`=-]{0,20}+\[RESPONSE\][:*_` \t\r=-]{0,20}+\n?")


class Part(NamedTuple):
    kind: Literal["prose", "code", "block", "draft_ended"]
    """A "block" is grounding, or a block's marker. After "draft_ended", all that went before was thought."""
    start: int
    text: str = ""
    fence: str = ""
    """For code, what follows the marks that open its fence: "python"."""


class Screen:
    """It waits wherever more text could change a decision, so its parts do not depend on the chunks."""

    def __init__(self, start: int, *, thinking: bool) -> None:
        self._text, self._start = "", start
        self._thoughts = ThoughtReader(start, thinking=thinking)
        self._in_grounding = False
        self._opens_line = True
        self._fence: str | None = None
        self._info = ""

    def parts(self, chunk: str, *, is_last: bool = False) -> Iterator[Part]:
        for kind, start, text in self._thoughts.read(chunk, is_last=is_last):
            if kind == "shown" or self._in_grounding:
                yield from self._parts(text, is_last=False)
                continue
            yield from self._parts("", is_last=True)
            self._start = start + len(text)
            if kind == "draft":
                self._fence = None
                yield Part("draft_ended", self._start)
        if is_last:
            yield from self._parts("", is_last=True)

    def _parts(self, chunk: str, *, is_last: bool) -> Iterator[Part]:
        self._text += chunk
        self._at, self._is_last = 0, is_last
        try:
            while self._at < len(self._text):
                yield from self._grounding() if self._in_grounding else self._shown()
        except _UndecidedError:
            pass
        self._text, self._start = self._text[self._at :], self._start + self._at

    def _match(self, pattern: regex.Pattern[str]) -> regex.Match[str] | None:
        match = pattern.match(self._text, self._at, partial=not self._is_last)
        if match and not self._is_last and (match.partial or match.end() == len(self._text)):
            raise _UndecidedError
        return match

    def _take(self, kind: Literal["prose", "code", "block"], end: int) -> list[Part]:
        part = Part(kind, self._start + self._at, self._text[self._at : end])
        self._at, self._opens_line = end, part.text.endswith("\n")
        return [part]

    def _grounding(self) -> list[Part]:
        sign = _SIGN(self._text, self._at)
        end = sign.start() if sign else len(self._text)
        if end == self._at:
            closing = self._match(_GROUNDING_END)
            end, self._in_grounding = closing.end() if closing else end + 1, not closing
        return self._take("block", end)

    def _shown(self) -> list[Part]:
        if self._opens_line:  # also inside a fence, which may only wrap the blocks
            if marker := self._match(_GROUNDING_LINE):
                self._in_grounding = True
                return self._take("block", marker.end())
            if marker := self._match(_RESPONSE_LINE):
                self._fence = None
                return self._take("block", marker.end())
        fence = self._match(_FENCE) if self._opens_line else None
        return self._code(fence) if self._fence or fence else self._prose()

    def _code(self, fence: regex.Match[str] | None) -> list[Part]:
        line = self._match(_LINE)
        (part,) = self._take("code", line.end() if line else len(self._text))
        if fence and not self._fence:
            self._fence, self._info = fence["fence"], part.text[len(fence[0]) :].strip()
        elif fence and fence["fence"].startswith(self._fence or "") and not part.text.strip(" \t\r\n>`~"):
            self._fence = None
        return [part._replace(fence=self._info)]

    def _prose(self) -> list[Part]:
        sign = _SIGN(self._text, self._at)
        if sign is None or sign.start() > self._at:
            return self._take("prose", sign.start() if sign else len(self._text))
        if sign[0] == "`" and (code := self._match(_CODE_SPAN) or self._match(_TICKS)):
            return self._take("prose", code.end())
        tag = self._match(_TAG)
        if tag is None:
            return self._take("prose", self._at + 1)
        self._in_grounding = bool(tag["grounding"])
        return self._take("block", tag.end())


class _UndecidedError(Exception):
    """The text so far ends in what may be the start of a tag, a fence or a code span."""
