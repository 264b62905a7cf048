"""Finding listed phrases in a row of folded words."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import compress, count
from typing import Generic, TypeVar

from holdwater._lang.spelling import fold

T = TypeVar("T")


def listed(entry: str) -> list[str]:
    """The phrases of a comma-separated list in a language file, folded."""
    if entry.isascii():
        return [" ".join(words) for phrase in entry.lower().split(",") if (words := phrase.split())]
    return [" ".join(map(fold, phrase.split())) for phrase in entry.split(",") if phrase.strip()]


class Phrases(Generic[T]):
    """Phrases of one or more words, each with a meaning. The longest match wins."""

    def __init__(self, meanings: Iterable[tuple[str, T]]) -> None:
        self._meanings = {tuple(phrase.split()): meaning for phrase, meaning in meanings}
        self._by_first: dict[str, list[int]] = {}
        self._by_last: dict[str, list[int]] = {}
        for words in sorted(self._meanings, key=len, reverse=True):
            for table, word in (self._by_first, words[0]), (self._by_last, words[-1]):
                if len(words) not in table.setdefault(word, []):
                    table[word].append(len(words))
        self.first_words = frozenset(self._by_first)

    def respelled(self, change: Callable[[str], str]) -> "Phrases[T]":
        return Phrases((change(" ".join(words)), meaning) for words, meaning in self._meanings.items())

    def at(self, keys: Sequence[str], start: int) -> tuple[T, int] | None:
        """The meaning of the phrase that begins at `start`, and the index after it."""
        if start < len(keys):
            for length in self._by_first.get(keys[start], ()):
                words = tuple(keys[start : start + length])
                if words in self._meanings:
                    return self._meanings[words], start + len(words)
        return None

    def before(self, keys: Sequence[str], end: int) -> tuple[T, int] | None:
        """The meaning of the phrase that stops just before `end`, and the index where it begins."""
        if end > 0:
            for length in self._by_last.get(keys[end - 1], ()):
                words = tuple(keys[max(0, end - length) : end])
                if words in self._meanings:
                    return self._meanings[words], end - len(words)
        return None

    def find(self, keys: Sequence[str]) -> Iterator[tuple[T, int, int]]:
        """Every phrase in `keys` as (meaning, start, end), without overlaps."""
        end = 0
        for start in compress(count(), map(self.first_words.__contains__, keys)):
            if start >= end and (found := self.at(keys, start)):
                meaning, end = found
                yield meaning, start, end

    def occurs_in(self, keys: Sequence[str]) -> bool:
        return not self.first_words.isdisjoint(keys) and next(self.find(keys), None) is not None
