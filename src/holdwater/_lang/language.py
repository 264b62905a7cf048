"""A language file, read into the tables that the analysis looks words up in."""

import tomllib
from collections.abc import Iterator
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

import regex
import Stemmer

from holdwater._lang.phrases import Phrases, listed
from holdwater._lang.spelling import fold


class Unit(NamedTuple):
    name: str
    kind: str
    size: float
    """In the base unit of its kind: metres, grams, seconds."""


class Related(NamedTuple):
    """Words as terms: one stem, or two stems joined."""

    synonyms: frozenset[str]
    opposites: frozenset[str]


class Language:
    """The tables of one language, on top of those in `common.toml`. Each is built on first use."""

    def __init__(self, code: str) -> None:
        self.code = code
        self._data = _merged(_read("common"), _read(code))
        self.decimal_mark: str = self._data["decimal_mark"]
        self.name_by_syllable: bool = self._data["name_by_syllable"]
        self.letters = frozenset(self._data["letters"])
        self.markers = frozenset(listed(self._data["markers"]))
        self.words = cache(self._words)
        self.stems = cache(self._stems)
        self.phrases = cache(self._phrases)
        self.pattern = cache(self._pattern)
        self.table = cache(self._table)
        self.numbered = cache(self._numbered)

    def __reduce__(self) -> tuple[Any, ...]:
        return load, (self.code,)

    def section(self, name: str) -> dict[str, str]:
        """A table of lists, as written."""
        lists: dict[str, str] = self._data.get(name, {})
        return lists

    def _words(self, name: str) -> frozenset[str]:
        """A list under `[words]`, as a set."""
        return frozenset(listed(self._data["words"].get(name, "")))

    def _stems(self, name: str) -> frozenset[str]:
        """The stems of all the words in a list."""
        return frozenset(self.stem(word) for phrase in self.words(name) for word in phrase.split())

    def _phrases(self, name: str) -> Phrases[str]:
        """A list under `[words]`; or a table of lists, whose keys are the meanings."""
        lists = self.section(name) or {name: self._data["words"].get(name, "")}
        return Phrases((phrase, meaning) for meaning, entry in lists.items() for phrase in listed(entry))

    def _table(self, name: str) -> dict[str, float]:
        """A table whose keys are numbers, from each spelling to its number."""
        return {word: float(n) for n, entry in self.section(name).items() for word in listed(entry)}

    def _numbered(self, name: str) -> Phrases[float]:
        """The same, for spellings of several words."""
        return Phrases(self.table(name).items())

    def _pattern(self, name: str) -> regex.Pattern[str]:
        """A pattern under `[patterns]`: one alternative a line, over folded words joined by spaces."""
        return regex.compile(f"(?<![^ ]){self._expanded(name)}(?![^ ])")

    def _expanded(self, name: str) -> str:
        if name in self._data["patterns"]:
            lines = (line.strip() for line in self._data["patterns"][name].splitlines())
            source = regex.sub(r"\w*[^\x00-\x7f]\w*", lambda m: fold(m[0]), "|".join(filter(None, lines)))
            source = regex.sub(r"\{([a-z_]+)\}", lambda m: self._expanded(m[1]), source)
        else:
            spellings = sorted(self.table(name) or self.words(name), key=lambda s: (-len(s), s))
            source = "|".join(regex.escape(spelling, literal_spaces=True) for spelling in spellings)
        return f"(?:{source or '(?!)'})"

    def message(self, name: str, /, **values: object) -> str:
        template: str = self._data["messages"].get(name) or load("en")._data["messages"][name]
        return template.format(**values)

    def number(self, count: int) -> str:
        return f"{count:,}".replace(",", "." if self.decimal_mark == "," else ",")

    def stem(self, key: str) -> str:
        """What the inflections and regional spellings of a folded word have in common."""
        if not key.isascii():
            return key
        if not self._data["stemmer"]:  # a long word without accents is borrowed, and must match English text
            return load("en").stem(key) if len(key) > 4 else key
        key = self._irregular.get(key, key)
        for ending, replacement in self._respellings:
            key = ending.sub(replacement, key)
        # A stemmer must not be shared between threads, and a new one costs a microsecond.
        stem: str = Stemmer.Stemmer(self._data["stemmer"], 0).stemWord(key)
        return stem

    @cached_property
    def _irregular(self) -> dict[str, str]:
        return {form: forms.split()[0] for forms in self.words("irregular") for form in forms.split()}

    @cached_property
    def _respellings(self) -> list[tuple[regex.Pattern[str], str]]:
        return [(regex.compile(old), new) for old, new in self.section("respellings").items()]

    @cached_property
    def units(self) -> Phrases[tuple[Unit, ...]]:
        """A spelling can name several units: a pound is a mass and a currency."""
        meanings: dict[str, tuple[Unit, ...]] = {}
        for name, entry in self._data["units"].items():
            kind, size = self._data["unit_sizes"].get(name) or (f"money {name}", 1)
            for phrase in listed(entry):
                meanings[phrase] = (*meanings.get(phrase, ()), Unit(name, kind, size))
        return Phrases(meanings.items())

    @cached_property
    def related(self) -> dict[str, Related]:
        """The listed synonyms and opposites of each term."""
        related: dict[str, Related] = {}
        for same, contrary in self._meaning_groups():
            for term in same:
                synonyms, opposites = related.get(term, (frozenset[str](), frozenset[str]()))
                related[term] = Related(synonyms | (same - {term}), opposites | contrary)
        return related

    @cached_property
    def contraries(self) -> dict[str, frozenset[str]]:
        """The opposites that cannot both be said of one thing, unlike "buy" and "sell"."""
        compatible = {self._term(phrase) for phrase in self.words("compatible_opposites")}
        related = ((term, found.opposites - compatible) for term, found in self.related.items())
        return {term: opposites for term, opposites in related if opposites and term not in compatible}

    def _term(self, phrase: str) -> str:
        return "".join(map(self.stem, phrase.split()))

    def _meaning_groups(self) -> Iterator[tuple[frozenset[str], frozenset[str]]]:
        for english, entry in self.section("glosses").items():
            for phrase in listed(entry):
                yield frozenset({load("en").stem(english), phrase.replace(" ", "")}), frozenset()
        for line in self._data["meanings"].splitlines():
            sides = [frozenset(map(self._term, listed(side))) for side in regex.split(r"\||<>", line)]
            for side in sides:
                contrary = frozenset[str]().union(*sides) - side
                yield from (
                    ((frozenset({term}), contrary) for term in side) if "<>" in line else [(side, contrary)]
                )


def _read(name: str) -> dict[str, Any]:
    """A language is one file, or a folder of files that each hold some of its tables."""
    folder = Path(__file__).with_name(name)
    files = sorted(folder.glob("*.toml")) or [folder.with_suffix(".toml")]
    return {key: table for file in files for key, table in tomllib.loads(file.read_text("utf-8")).items()}


def _merged(common: Any, own: Any) -> Any:
    """Tables are joined key by key, patterns line by line, and lists phrase by phrase."""
    if isinstance(common, dict):
        return common | {key: _merged(common.get(key), value) for key, value in own.items()}
    if isinstance(common, str):
        return common + own if common.endswith("\n") else f"{common},{own}"
    return own


@cache
def load(code: str) -> Language:
    return Language(code)
