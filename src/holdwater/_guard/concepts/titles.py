"""Millions of bare names, such as the titles of an encyclopedia, in a compact trie."""

import os
import re
import string
from collections.abc import Iterable, Iterator
from itertools import takewhile

from holdwater._errors import InputError
from holdwater._extras import needs
from holdwater._files.lines import NOT_UTF8, read_lines, shown, unfenced
from holdwater._guard.concepts.keys import Key, key_of

_SHORTEST_WITH_TYPO = 8
_LOOK_BACK = 3
_COLUMN = '"?(?:page_title|title|name)"?'
_HEADER = re.compile(rf"(?:.*\t)?{_COLUMN}", re.IGNORECASE)
_SEVERAL_COLUMNS = re.compile(rf"sep=.$|,0$|(?:.*[,;\t])?{_COLUMN}(?:[,;\t](?! )|$)", re.IGNORECASE)
_JSON = re.compile(r'[\[{]\s*(?:["{]|$)')


class Titles:
    def __init__(self, titles: str | os.PathLike[str] | Iterable[str]) -> None:
        with needs("titles"):
            import marisa_trie

        lines = _lines(os.fspath(titles)) if isinstance(titles, str | os.PathLike) else titles
        self._trie = marisa_trie.Trie(_keys(lines))

    def __len__(self) -> int:
        return len(self._trie)

    def has(self, key: Key) -> bool:
        """Among so many names, a slip is forgiven only in a long one with a head word."""
        text = str(key)
        if text in self._trie or not key.kind or len(key.words) < _SHORTEST_WITH_TYPO:
            return text in self._trie
        # The slip lies at most a few letters before the place where no title goes on like this one.
        known = sum(1 for _ in takewhile(self._opens_one, (text[:n] for n in range(1, len(text) + 1))))
        places = range(max(len(key.kind) + 1, known - _LOOK_BACK), known + 1)
        return any(slip in self._trie for place in places for slip in _slips(text, place))

    def has_opening(self, key: Key) -> bool:
        """Whether a title is this word, or opens with it."""
        return str(key) in self._trie or self._opens_one(f"{key} ")

    def _opens_one(self, prefix: str) -> bool:
        return next(self._trie.iterkeys(prefix), None) is not None


def _lines(path: str) -> Iterator[str]:
    """With a blank one in place of a header."""
    lines = unfenced(read_lines(path))
    for line in lines:
        text = line.strip().rstrip(",;")
        if _HEADER.fullmatch(text):
            line = ""
        elif _SEVERAL_COLUMNS.match(line.strip()) or _JSON.match(text):
            raise InputError(f"{shown(path)} must have one name a line; for JSON or columns, use from_file")
        yield line
        if text:
            yield from lines
            return
    raise InputError(f"{shown(path)} is empty")


def _keys(lines: Iterable[str]) -> Iterator[str]:
    for number, line in enumerate(lines, 1):
        if not isinstance(line, str) or NOT_UTF8.search(line):
            raise InputError(f"title {number} is not text in UTF-8")
        # Wikipedia's dumps put a namespace before some titles, and a qualifier after some.
        title = line.strip().rpartition("\t")[2].strip('",;')
        key = key_of(title.rpartition("(")[0] or title if title.endswith(")") else title)
        if key.words:
            yield str(key)


def _slips(text: str, place: int) -> Iterator[str]:
    before, after = text[:place], text[place:]
    if len(before.rpartition(" ")[2].rpartition("|")[2] + after.partition(" ")[0]) >= _SHORTEST_WITH_TYPO - 2:
        yield before + after[1:]
        yield before + after[1:2] + after[:1] + after[2:]
        for letter in string.ascii_lowercase:
            yield from (before + letter + after, before + letter + after[1:])
