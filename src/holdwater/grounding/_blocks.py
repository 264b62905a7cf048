"""Finding the two blocks in a model's output, however it has wrapped them."""

from dataclasses import dataclass
from typing import Any

import regex

from holdwater._settings import Settings, checked_settings
from holdwater._text.arguments import checked_text
from holdwater._text.span import Span
from holdwater._text.thoughts import CLOSES, OPENS, thought_end, without_thoughts
from holdwater.grounding._strict_json import BlockError, is_same, read_object

_NAME = r"(?:\\?\[ ?(?P<closing>/|end )?(?P<name>response|grounding) ?\\?\]"
_NAME += r"|(?-i:<(?P<closing>/)(?P<name>RESPONSE|GROUNDING)>))"
_FENCE = r"^[ \t]{0,12}(?P<fence>`{3,}+|~{3,}+)[\w+-]{0,20}+[ \t\r]*+$"
_LINE_OPENING = r"^[ \t\ufeff>#=\p{So}\ufe0f-]{0,20}(?:```\w{0,10} ?)?"
_TOKEN = regex.compile(
    rf"(?<!`)(?P<think>(?-i:{OPENS}|(?P<ends>{CLOSES})))|{_FENCE}"
    rf"|(?P<line>{_LINE_OPENING})?(?P<dress>[*_`]{{0,3}}){_NAME}:?(?P=dress)?:?(?: [=-]{{3,}})?",
    regex.IGNORECASE | regex.MULTILINE,
)
_THOUGHT_END = regex.compile(CLOSES)
_JSON_AT_ONCE = regex.compile(r"\s*+(?:(?:`{1,4}|~~~)\w{0,10}\s*+)?\{").match
_GROUNDING = regex.compile(r"(?i)\[ ?grounding ?\\?\]")
_OBJECT = regex.compile(r"""(?P<array>\[\s{0,200}+)?(?P<object>\{)\s*+(?:["'}]|/[/*]|\w{1,60}+\s*+:|\Z)""")
_INSIDE_YAML = regex.compile(r"\w:[^\n]*+\n[ \t-]*+\w++: *+\Z").search
_IS_VISIBLE = regex.compile(r"[^\s\p{Cf}]").search
_SECOND_OBJECT = regex.compile(r'\{\s*+"')
_FENCE_LINE = regex.compile(_FENCE, regex.MULTILINE)
_LAST_LINE = regex.compile(
    r"(?r)(?<=\n)[ \t]*+(?:(?P<fence>`{3,}|~{3,})[\w+-]{0,20}|-{3,}|\*{3,}|_{3,})"
).match


@dataclass(frozen=True)
class Blocks:
    response: str
    """What the user may be shown, once it has passed."""
    grounding: dict[str, Any]
    span: Span
    """Where the response stands in the output."""


def parse_blocks(output: str, *, settings: Settings | None = None) -> Blocks:
    """The `[RESPONSE]` text and the `[GROUNDING]` object. Raises `BlockError` with the cause."""
    settings = checked_settings(settings)
    scanner = _Scanner(checked_text(output, "output", settings), settings.max_json_depth)
    scanner.scan()
    texts = [without_thoughts(span.of(output)) for span in scanner.responses]
    if not texts:
        where = " outside its think block" if scanner.thinks else ""
        raise BlockError(f"the output has no [RESPONSE] block{where}")
    if not scanner.groundings:
        raise BlockError("the output has no [GROUNDING] block")
    if len(set(texts)) > 1:
        raise BlockError("the output has two [RESPONSE] blocks that conflict")
    if not _IS_VISIBLE(texts[0]):
        raise BlockError("the [RESPONSE] block is empty")
    if not all(is_same(scanner.groundings[0], other) for other in scanner.groundings[1:]):
        raise BlockError("the output has two grounding objects that conflict")
    return Blocks(texts[0], scanner.groundings[0], scanner.responses[0])


class _Scanner:
    """Goes through the output once. Markers in thoughts, in code and in JSON strings are only content."""

    def __init__(self, text: str, deepest: int) -> None:
        self.text, self._deepest = text, deepest
        self.responses: list[Span] = []
        self.groundings: list[dict[str, Any]] = []
        self.thinks = False
        self._open: int | None = None
        """Where the response block that is being read began."""
        self._error: BlockError | None = None
        self._last_grounding = max((match.start() for match in _GROUNDING.finditer(text)), default=-1)
        markers = (token for token in _TOKEN.finditer(text) if (token["name"] or "").lower() == "response")
        self._last_on_own_line = max(
            (m.start() for m in markers if m["line"] is not None and not m["closing"]), default=-1
        )

    def scan(self) -> None:
        position = 0
        while token := _TOKEN.search(self.text, position):
            if token["think"]:
                position = self._past_thought(token)
            elif token["fence"]:
                position = self._past_code(token)
            else:
                position = self._past_marker(token)
        self._close(len(self.text))
        if self._error:
            raise self._error

    def _past_thought(self, tag: regex.Match[str]) -> int:
        self.thinks = True
        if tag["ends"]:  # some servers strip the opening tag, so all before this was a draft
            self.responses, self.groundings, self._open, self._error = [], [], None, None
            return tag.end()
        return thought_end(self.text, tag.start())

    def _past_code(self, fence: regex.Match[str]) -> int:
        """Code inside the response is skipped, unless the fence is only a wrapper of the blocks."""
        if self._open is None or (end := _FENCE_LINE.search(self.text, fence.end())) is None:
            return fence.end()
        return end.end() if end.end() <= self._last_grounding else fence.end()

    def _past_marker(self, marker: regex.Match[str]) -> int:
        is_response, opens_line = marker["name"].lower() == "response", marker["line"] is not None
        if marker["closing"]:
            if is_response:
                self._close(marker.start())
        elif is_response:
            # "Here are the [RESPONSE] and [GROUNDING] blocks:" is chatter, if the real marker follows.
            if opens_line or (
                self._open is None and marker.start() > self._last_on_own_line and not self.responses
            ):
                if self._open is not None and self.text[self._open : marker.start()].strip():
                    self._close(marker.start())
                self._open = marker.end()
        elif _JSON_AT_ONCE(self.text, marker.end()) or self._is_grounding_marker(marker):
            self._close(marker.start())
            return self._past_grounding(marker.end())
        return marker.end()

    def _is_grounding_marker(self, marker: regex.Match[str]) -> bool:
        is_alone = not self.text[marker.end() : marker.end() + 80].partition("\n")[0].strip()
        is_last = marker.end() > self._last_grounding
        return (marker["line"] is not None and (is_alone or is_last)) or (is_last and self._open is not None)

    def _past_grounding(self, position: int) -> int:
        """Reads the object, and any that follows before the next marker."""
        limit = self._next_marker(position)
        opening = _OBJECT.search(self.text, position, limit)
        try:
            if opening is None or opening["array"] or _INSIDE_YAML(self.text, position, opening.start()):
                raise BlockError("the [GROUNDING] block is not a JSON object")
            start: int | None = opening.start("object")
            while start is not None:
                grounding, position = read_object(self.text, start, self._deepest)
                self.groundings.append(grounding)
                if position > limit:  # it was inside one of the object's strings
                    limit = self._next_marker(position)
                second = _SECOND_OBJECT.search(self.text, position, limit)
                start = second.start() if second else None
        except BlockError as error:
            self._error = self._error or error
            # Only a closing think tag can still make this a draft.
            end = _THOUGHT_END.search(self.text, position)
            return end.start() if end else len(self.text)
        return position

    def _next_marker(self, position: int) -> int:
        tokens = _TOKEN.finditer(self.text, position)
        markers = (t for t in tokens if t["think"] or (t["name"] and (t["line"] is not None or t["closing"])))
        return next((marker.start() for marker in markers), len(self.text))

    def _close(self, end: int) -> None:
        if self._open is not None:
            self.responses.append(_trimmed(self.text, self._open, end))
            self._open = None


def _trimmed(text: str, start: int, end: int) -> Span:
    """Without the space, the rule and the fences that only set the block apart."""
    start += len(text[start:end]) - len(text[start:end].lstrip())
    is_wrapped = len(_FENCE_LINE.findall(text, 0, start)) % 2
    for _ in range(4):
        end = start + len(text[start:end].rstrip())
        line = _LAST_LINE(text, start, end)
        if line is None:
            break
        if line["fence"] and not len(_FENCE_LINE.findall(text[start:end])) % 2:
            before = _LAST_LINE(text, start, start + len(text[start : line.start()].rstrip()))
            if not (is_wrapped and before and before["fence"]):
                break
        end = line.start()
    return Span(start, start + len(text[start:end].rstrip()))


def visible_block(output: str, settings: Settings) -> Span:
    """Empty if the output cannot be parsed."""
    try:
        return parse_blocks(output, settings=settings).span
    except BlockError:
        return Span(0, 0)


def has_grounding_marker(output: str) -> bool:
    return any(
        token["line"] is not None and token["name"].lower() == "grounding"
        for token in _TOKEN.finditer(output)
    )
