"""Blocks of `key: value` lines, as the same nodes that JSON gives."""

from collections.abc import Iterator

import regex

from holdwater._lazy import lazy_pattern
from holdwater._sources.readers.data import Node
from holdwater._sources.readers.excerpt import Excerpt

_WORDS = r"\p{L}[\w()/%$&'.-]{0,40}+(?: [\w()/%$&'-]{1,30}+){0,4}"
_KEY = rf"(?:\*\*)?(?P<key>{_WORDS})(?:\*\*)?(?::| ?=(?= ))(?:\*\*)?"
_LINE = lazy_pattern(rf"(?m)^(?P<indent>[ \t]{{0,40}}+(?:[-*•] )?){_KEY}(?:[ \t]++(?P<value>[^\r\n]*+))?\r?$")
_SENTENCE = lazy_pattern(r"(?:\S+ ){3}.*[.!?]$|(?:\S+ ){12}|.*[|;].*:")
_DEEPEST = 8


def find_fields(excerpt: Excerpt, text: str) -> Iterator[Node]:
    """`text` is the excerpt's, without what other readers have taken. A lone line, or a speech, is prose."""
    block: list[regex.Match[str]] = []
    for line in [*(_LINE.finditer(text) if ":" in text or "= " in text else ()), None]:
        is_field = line is not None and not _SENTENCE.match(line["value"] or "")
        if line and line["value"] and text[line.end() + 1 : line.end() + 2].islower():
            is_field = is_field and bool(_LINE.match(text, line.end() + 1))  # or it is a wrapped sentence
        if block and not (line and is_field and line.start() == block[-1].end() + 1):
            while block and not block[-1]["value"]:
                block.pop()
            if block and not block[0]["value"] and not block[0]["key"].islower():  # a lead-in stays prose
                block.pop(0)
            if len(block) > 1:
                yield from _objects(excerpt, block)
            block = []
        block += [line] if line and is_field else []


def _objects(excerpt: Excerpt, lines: list[regex.Match[str]]) -> Iterator[Node]:
    """Indented lines belong to the key above them, and a key that comes again starts another object."""
    roots: list[Node] = []
    parents: list[tuple[int, list[Node]]] = []
    arrays: set[int] = set()
    for number, line in enumerate(lines):
        indent, key = len(line["indent"]), line["key"]
        if line["indent"].strip() and len(parents) > 2 and id(parents[-2][1]) in arrays:
            parents.pop()
        while len(parents) > 1 and parents[-1][0] >= indent:
            parents.pop()
        if not parents or (len(parents) == 1 and parents[0][1][0].key == key):
            parents = [(-1, [])]
            roots.append(Node("", line.start(), line.end(), children=parents[0][1], is_object=True))
        if id(parents[-1][1]) in arrays:
            parents.append((parents[-1][0], []))
            parents[-2][1].append(Node("", line.start(), line.end(), children=parents[-1][1], is_object=True))
        node = Node(key, line.start("key"), line.start() + len(line[0].rstrip()))
        if line["value"] or len(parents) > _DEEPEST:
            parents[-1][1].append(
                node._replace(text=excerpt.part(node.end - len((line["value"] or "").rstrip()), node.end))
            )
        else:
            inner: list[Node] = []
            is_array = [bool(below["indent"].strip()) for below in lines[number + 1 : number + 3]] == [
                True,
                False,
            ]
            arrays.update([id(inner)] * is_array)
            parents[-1][1].append(node._replace(children=inner, is_object=not is_array))
            parents.append((indent, inner))
        roots[-1] = roots[-1]._replace(end=line.end())
    yield from roots
