"""What a grounding spec declares."""

import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass, field
from datetime import datetime
from decimal import Decimal
from typing import Any

from pydantic import BaseModel

from holdwater._errors import InputError, checked_count
from holdwater.grounding._paths import is_in_schema, joined

NO_DATA = {"no_data": True}
_UNREADABLE = (TypeError, ValueError, AttributeError, ArithmeticError)


@dataclass(frozen=True)
class Tag:
    """`[NAME:value]` in the visible text. The value must be a grounded value of the field `shows`."""

    shows: str
    _: KW_ONLY
    at_least: int = 0
    at_most: int | None = None


def _is_text(value: object) -> bool:
    return isinstance(value, str)


_MAPPINGS: dict[str, tuple[str, Callable[[Any], bool]]] = {
    **dict.fromkeys(("matches", "references"), ("names", _is_text)),
    **dict.fromkeys(("normalisers", "comparers", "derived"), ("functions", callable)),
    "tolerances": ("numbers from 0", lambda value: isinstance(value, int | float | Decimal) and value >= 0),
    "tags": ("Tag objects", lambda value: isinstance(value, Tag)),
}


@dataclass(frozen=True, eq=False)
class Rules:
    """Fields are named by dotted paths without indexes, such as "orders.total"."""

    schema: type[BaseModel]
    _: KW_ONLY
    matches: Mapping[str, str] = field(default_factory=dict)
    """From the key of a list of records to the key of a list of facts: `{"orders.id": "orders.id"}`."""
    tolerances: Mapping[str, float] = field(default_factory=dict)
    normalisers: Mapping[str, Callable[[Any], object]] = field(default_factory=dict)
    comparers: Mapping[str, Callable[[Any, Any, Mapping[str, Any]], bool]] = field(default_factory=dict)
    """For what no normal form can settle. Each gets the value given, the fact's value and the whole fact."""
    references: Mapping[str, str] = field(default_factory=dict)
    """From a field to the field of another grounded record whose value it must have."""
    unchecked: Collection[str] = ()
    """The fields that are the model's own words. They back nothing in the visible text."""
    derived: Mapping[str, Callable[[Mapping[str, Any]], object]] = field(default_factory=dict)
    """More values that the text may give, each worked out from a fact."""
    mentions: Collection[str] = ()
    """What the text must give for each grounded record, unless the fact has no value for it."""
    known_names: Collection[str] = ()
    """Names and links that the text may use besides those in the records."""
    tags: Mapping[str, Tag] = field(default_factory=dict)
    max_words: int | None = None
    follow_up: str | None = None
    """The field that repeats the question with which the text must end."""
    allow_no_data: bool = False
    """Whether the model may say that the facts hold no answer, with the grounding `{"no_data": true}`."""
    instructions: str = ""
    """The opening of the prompt: the model's role and manner."""
    fallback: str | Mapping[str, str] | None = None
    """What `generate` answers when every attempt has failed; or that by language code."""

    def __post_init__(self) -> None:
        if not (isinstance(self.schema, type) and issubclass(self.schema, BaseModel)):
            raise InputError(f"schema must be a pydantic model class, not {self.schema!r}")
        self._check_types()
        for argument, name in self._names():
            if not is_in_schema(self.schema, name):
                raise InputError(f"{argument} names {name!r}, but {self.schema.__name__} has no such field")
        for key in (*self.matches, *self.matches.values()):
            if key.count(".") != 1:
                raise InputError(
                    f"matches takes a top-level list and its key, such as 'orders.id', not {key!r}"
                )
        if len(self._keys) < len(self.matches):
            raise InputError("matches gives two keys for one list")

    def _check_types(self) -> None:
        for argument, (kind, is_right) in _MAPPINGS.items():
            given = getattr(self, argument)
            if not isinstance(given, Mapping) or not all(
                isinstance(k, str) and is_right(v) for k, v in given.items()
            ):
                raise InputError(f"{argument} must be a mapping from names to {kind}, not {given!r}")
        for argument in ("unchecked", "mentions", "known_names"):
            given = getattr(self, argument)
            if isinstance(given, str) or not isinstance(given, Collection) or not all(map(_is_text, given)):
                raise InputError(f"{argument} must be a list of strings, not {given!r}")
        if not isinstance(self.follow_up, str | None):
            raise InputError(f"follow_up must be the name of a field, not {self.follow_up!r}")
        if self.max_words is not None:
            checked_count(self.max_words, "max_words")

    def _names(self) -> Iterator[tuple[str, str]]:
        named: dict[str, Iterable[str]] = {
            "matches": self.matches,
            "tolerances": self.tolerances,
            "normalisers": self.normalisers,
            "comparers": self.comparers,
            "references": (*self.references, *self.references.values()),
            "unchecked": self.unchecked,
            "derived": (name.rpartition(".")[0] for name in self.derived),
            "mentions": (name for name in self.mentions if name not in self.derived),
            "tags": (tag.shows for tag in self.tags.values()),
            "follow_up": [self.follow_up or ""],
        }
        return ((argument, name) for argument, names in named.items() for name in names)

    @property
    def _keys(self) -> dict[str, str]:
        """The key field of each matched list."""
        return dict(name.split(".") for name in self.matches)

    def _fact_key(self, group: str) -> tuple[str, str]:
        """The list of facts that a list of records is matched to, and its key field."""
        source, _, key = self.matches[joined(group, self._keys[group])].partition(".")
        return source, key

    def _is_exempt(self, name: str) -> bool:
        return name in self.unchecked or name in self.references or name == self.follow_up

    def _normal(self, name: str, value: object) -> object:
        """A value that its normaliser cannot read stays as it is, and so equals no other."""
        value = unicodedata.normalize("NFC", value).strip() if isinstance(value, str) else value
        with suppress(*_UNREADABLE):
            return self.normalisers[name](value) if name in self.normalisers else value
        return value

    def _agrees(self, name: str, given: object, expected: object, fact: Mapping[str, Any]) -> bool:
        if expected is None:
            return False
        with suppress(*_UNREADABLE):
            if name in self.comparers:
                return self.comparers[name](given, expected, fact)
            return _are_equal(
                self._normal(name, given), self._normal(name, expected), self.tolerances.get(name)
            )
        return False


def _are_equal(given: object, expected: object, tolerance: float | None) -> bool:
    if given == expected:  # a database keeps true as 1
        return True
    if isinstance(given, str) and isinstance(expected, str) and tolerance is None:
        has_dashes = given[4:5] == expected[4:5] == "-"
        return has_dashes and datetime.fromisoformat(given) == datetime.fromisoformat(expected)
    # In decimal, 0.3 - 0.1 is within 0.2; and a number may come as a string.
    return abs(Decimal(str(given)) - Decimal(str(expected))) <= Decimal(str(tolerance or 0))
