"""An answer in JSON, laid out as a list of "key: value" lines. Every character stays where it is."""

import json
import re

from holdwater._text.span import Span

_PART = re.compile(r'("(?:[^"\\]|\\.)*+")(\s*+:(\s*+null)?)?|[{}\[\]\s]')
_MARKS = {"{": "•", "}": "\n"}


def is_json(text: str) -> bool:
    """Whether the text is an object, or an array of them."""
    try:
        return text.lstrip("[ \t\r\n")[:1] == "{" and bool(json.loads(text, parse_int=len, parse_float=len))
    except (ValueError, RecursionError):
        return False


def as_lines(text: str, span: Span) -> tuple[str, list[Span]]:
    """The text with a list item for each object in the span, if that is JSON; and where its keys are."""
    if not is_json(span.of(text).strip()):
        return text, []
    keys = []

    def plain(part: re.Match[str]) -> str:
        if part[1] is None:
            is_first = part[0] == "[" or (part[0] == " " and part.string[part.end() : part.end() + 1] == "{")
            return (
                "\n"
                if is_first and part.string[part.end() : part.end() + 80].lstrip()[:1] == "{"
                else _MARKS.get(part[0], " ")
            )
        if part[3]:  # a null claims nothing
            return " " * len(part[0])
        if part[2]:
            keys.append(Span(span.start + part.start(1), span.start + part.end(1)))
        return f" {part[1][1:-1].replace('_', ' ') if part[2] else part[1][1:-1]} {part[2] or ''}"

    return text[: span.start] + _PART.sub(plain, span.of(text)) + text[span.end :], keys
