"""JSON text as a list of fields, each with its place in the text."""

import json
import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from holdwater._lazy import lazy_pattern
from holdwater._text.span import Span

_JSON_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[{}\[\]]|[^\s,:{}\[\]"]+')
_ESCAPE = re.compile(r"\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|\\u\w{4}|\\.")
_SURROGATE = re.compile("[\ud800-\udfff]")
_WORD_BREAK = lazy_pattern(
    r"[_.\s]+|(?<=\p{Ll}\p{M}*)(?=\p{Lu})|(?<=\p{Lu}\p{M}*)(?=\p{Lu}\p{M}*\p{Ll}\p{M}*\p{Ll})"
)


class Field(NamedTuple):
    """A string, number, boolean or null, and the keys that lead to it."""

    path: tuple[str, ...]
    owners: tuple[int, ...]
    """A number for each object around it, from the outermost. Siblings share the last."""
    text: str | None
    """A string's content or a number's digits."""
    flag: bool | None
    span: Span
    """From the key, if it has one, to the end of the value."""
    value_start: int


class TooDeepError(Exception):
    """The JSON nests deeper than the limit."""


def is_json(text: str) -> bool:
    """Whether the text is a JSON object or array."""
    stripped = text.strip().removeprefix("\ufeff")
    if stripped[:1] + stripped[-1:] not in ("{}", "[]"):
        return False
    try:
        json.loads(stripped, parse_int=len, parse_float=len, strict=False)
    except RecursionError:
        raise TooDeepError from None
    except ValueError:
        return False
    return True


def fields(text: str, max_depth: int) -> Iterator[Field]:
    """The fields of valid JSON text, in order. An empty list is a false field: there are none."""
    frames: list[tuple[bool, tuple[str, ...], tuple[int, ...], int]] = []  # is an object, path, owners, start
    key: re.Match[str] | None = None
    previous = ""
    for token in _JSON_TOKEN.finditer(text, text.find("\ufeff", 0, 1) + 1):
        spelling = token[0]
        in_object, path, owners, opened = frames[-1] if frames else (False, (), (), 0)
        if spelling in "]}":
            frames.pop()
            if previous == "[" and path:
                yield Field(path, owners, None, False, Span(opened, token.end()), token.start())
        elif in_object and key is None:
            key = token
        else:
            start = key.start() if key else token.start()
            path = (*path, _decoded(key[0])) if key else path
            key = None
            if spelling in "[{":
                if len(frames) >= max_depth:
                    raise TooDeepError
                frames.append(
                    (spelling == "{", path, (*owners, token.start()) if spelling == "{" else owners, start)
                )
            else:
                is_literal = spelling in ("true", "false", "null", "NaN")
                content = (
                    None if is_literal else _decoded(spelling) if spelling[0] == '"' else _plain(spelling)
                )
                flag = {"true": True, "false": False}.get(spelling)
                yield Field(
                    path,
                    owners,
                    content,
                    flag,
                    Span(start, token.end()),
                    token.start() + (spelling[0] == '"'),
                )
        previous = spelling


def _decoded(literal: str) -> str:
    return _SURROGATE.sub("\ufffd", json.loads(literal, strict=False)) if "\\" in literal else literal[1:-1]


def _plain(number: str) -> str:
    """A JSON number so spelled that no language can misread it: 1.125 is never a thousand."""
    if "e" in number.lower() and number[-1].isdigit():
        number = f"{float(number):.12f}".rstrip("0").removesuffix(".")
    return f"{number}0" if len(number.partition(".")[2]) == 3 else number


@lru_cache(maxsize=4096)
def key_words(key: str) -> str:
    """A key as words: "OutdoorSeating" and "outdoor_seating" are both "outdoor seating"."""
    return _WORD_BREAK.sub(" ", key).strip().lower()


def offset_map(text: str, field: Field) -> Callable[[int], int]:
    """From an offset in a string field's content to the offset in the JSON text, past any escapes."""
    places, shifts = [0], [field.value_start]
    for escape in _ESCAPE.finditer(text, field.value_start, field.span.end):
        places.append(escape.start() - shifts[-1] + 1)
        shifts.append(shifts[-1] + len(escape[0]) - 1)
    return lambda offset: offset + shifts[bisect_right(places, offset) - 1]
