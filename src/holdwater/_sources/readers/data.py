"""JSON, and Python's `repr` of the same, wherever it stands in a text."""

import ast
import json
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import NamedTuple

import regex

from holdwater._lazy import lazy_pattern
from holdwater._sources.readers.excerpt import Excerpt

_OPENING = re.compile(
    r"""\{\s*["']|\{\s*\d+:|\[\s*(?:["'{]|[\[(]\s*["'\d{])|\[?\b[A-Z]\w{0,60}\([a-z_]\w{0,60}="""
)
_TOKEN = re.compile(
    r"""[\s,:=]*+([A-Z]\w*+\((?=[a-z_]\w*+=)|"(?:[^"\\]++|\\.)*+"|'(?:[^'\\]++|\\.)*+'|[{}\[\]()]"""
    r"""|[A-Za-z][\w.]*+\((?:[^()]|\([^()]{0,200}\)){0,200}\)|[\w.+-]++)""",
    re.DOTALL,
)
_ESCAPE = lazy_pattern(r"(?s)\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|\\u[\da-fA-F]{4}|\\x[\da-fA-F]{2}|\\.")
_LITERALS = {"null": "", "None": "", "NaN": "", "nan": "", "True": "true", "False": "false"}


class TooDeepError(Exception):
    """The data nests deeper than the limit."""


class Node(NamedTuple):
    """A value with its place in the text, which starts at its key if it has one."""

    key: str
    start: int
    end: int
    text: Excerpt | None = None
    """A string, number or boolean as text; a null is the empty text."""
    children: "list[Node] | None" = None
    is_object: bool = False
    is_number: bool = False


def find_data(excerpt: Excerpt, max_depth: int) -> Iterator[Node]:
    """Each whole object or array. What is broken is passed over, and so stays prose."""
    text, position = excerpt.text, 0
    if "{" not in text and "[" not in text:
        return
    stripped = text.lstrip("\ufeff \t\r\n")
    is_whole = stripped[:1] + stripped.rstrip()[-1:] in ("{}", "[]")
    start = len(text) - len(stripped) if is_whole else -1
    while start >= 0 or (opening := _OPENING.search(text, position)):
        start = start if start >= 0 else opening.start()  # type: ignore[union-attr]
        node, position = _parsed(excerpt, start, max_depth)
        is_inline = text[start] == "[" and text[start - 1 : start].isalnum()  # row["name"]
        if node and not is_inline and _is_valid(text[start:position]):
            yield node
        start = -1


def _parsed(excerpt: Excerpt, position: int, max_depth: int) -> tuple[Node | None, int]:
    """The standard library's parsers tell whether it is valid, but not where each value stands."""
    open_nodes: list[Node] = []
    key: tuple[str, int] | None = None
    while token := _TOKEN.match(excerpt.text, position):
        (start, position), spelling = token.span(1), token[1]
        if spelling in "])}":
            node, key = open_nodes.pop()._replace(end=position), None
        elif open_nodes and open_nodes[-1].is_object and key is None:
            key = _scalar(excerpt, start, position).text, start
            continue
        else:
            node, key = Node(*(key or ("", start)), position), None
            if spelling in "[({" or spelling.endswith("("):  # also the `Item(name='a')` of a dataclass
                if len(open_nodes) >= max_depth:
                    raise TooDeepError
                open_nodes.append(node._replace(children=[], is_object=spelling not in "[("))
                continue
            node = node._replace(text=_scalar(excerpt, start, position), is_number=spelling[-1].isdigit())
        if not open_nodes:
            return node, position
        open_nodes[-1].children.append(node)  # type: ignore[union-attr]
    return None, position


def _is_valid(text: str) -> bool:
    try:
        json.loads(text, parse_int=len, parse_float=len, strict=False)
    except ValueError:
        try:  # without its escapes, of which Python would warn
            ast.parse(re.sub(r"\\.|[\n\0]|(?<=\d)\.?[a-zA-Z_]+", "0", text), mode="eval")
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return False
    return True


def _scalar(excerpt: Excerpt, start: int, end: int) -> Excerpt:
    if excerpt.text[start] in "\"'":
        inside = excerpt.part(start + 1, end - 1)
        return inside.replaced(_ESCAPE, _unescaped) if "\\" in inside.text else inside
    part = excerpt.part(start, end)
    plain = _from_call(part.text) if part.text.endswith(")") else _LITERALS.get(part.text, part.text)
    return part if plain == part.text else part.edited([(0, end - start, plain)])


def _unescaped(escape: regex.Match[str]) -> str:
    try:
        decoded: str = json.loads(f'"{escape[0].replace("x", "u00")}"')
    except ValueError:
        return escape[0][1:]
    return decoded.encode(errors="replace").decode()


def _from_call(call: str) -> str:
    """`Decimal('4.50')`, `datetime.date(2027, 3, 5)`, `np.float64(0.5)`."""
    name, _, inside = call[:-1].partition("(")
    numbers = [int(part) for part in inside.split(",")[:5] if part.strip().isdecimal() and len(part) < 6]
    if name.endswith(("date", "datetime")) and len(numbers) > 2:
        return "{}-{:02}-{:02}".format(*numbers) + (
            " {:02}:{:02}".format(*numbers[3:]) if numbers[4:] else ""
        )
    return inside.strip("'\"")


def unix_time(digits: str) -> str | None:
    """The date and time of a Unix time from 2001 to 2099, in seconds or milliseconds."""
    whole = digits.partition(".")[0]
    if len(whole) not in (10, 13) or not whole.isdecimal() or not "1" <= whole < "41":
        return None
    return datetime.fromtimestamp(int(whole[:10]), UTC).strftime("%Y-%m-%d %H:%M UTC")
