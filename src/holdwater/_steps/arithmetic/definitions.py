"""Values that a calculation has named, for checking later steps that quote them."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from holdwater._lang import Language
from holdwater._steps.arithmetic.chains import Side
from holdwater._steps.arithmetic.expressions import Convention, UnreadableError, evaluate
from holdwater._steps.arithmetic.symbols import Symbol

_LONGEST_NAME = 4


class Definition(NamedTuple):
    side: Side
    """The last side of the chain that named it."""
    value: Fraction
    is_worked_out: bool


class Definitions:
    """A name is a letter or a few words. One that is given two values is a variable, and is forgotten."""

    def __init__(self) -> None:
        self.known: dict[str, Definition] = {}
        self.values: dict[str, Fraction] = {}
        self._variables: set[str] = set()

    def define(self, name: str, side: Side, language: Language, *, is_worked_out: bool) -> None:
        value = value_of(side, language, self.values)
        earlier = self.known.get(name)
        # "A = 2 + 3" may be worked out later; "x = 2" and then "x = 3" are two cases.
        if value is None or (earlier and not earlier.side.calculates and earlier.value != value):
            self._variables.add(name)
        if value is None or name in self._variables:
            self.known.pop(name, None)
            self.values.pop(name, None)
        else:
            self.known[name], self.values[name] = Definition(side, value, is_worked_out), value

    def with_names(self, row: list[Symbol]) -> list[Symbol]:
        """The symbols, with each known name that stands beside an operator as one letter."""
        found: list[Symbol] = []
        index = 0
        while index < len(row):
            symbol, end = row[index], index + 1
            for name, last in self._names_at(row, index):
                is_unit = (
                    index > 0
                    and row[index - 1].text == "/"
                    and not any(s.kind == "letter" for s in found[-2:-1])
                )
                if (
                    not is_unit
                    and not any(s.kind == "number" for s in found[-1:])
                    and any(
                        s.kind == "operator" for s in (*row[max(0, index - 1) : index], *row[last : last + 1])
                    )
                ):
                    symbol, end = (
                        Symbol("letter", name, symbol.span._replace(end=row[last - 1].span.end)),
                        last,
                    )
            found.append(symbol)
            index = end
        return found

    def quotations(self, row: list[Symbol], language: Language) -> Iterator[tuple[str, Side]]:
        """Where a name is followed by its value: "the subtotal of $120", "the subtotal ($120)"."""
        for index in range(len(row)):
            if not index or row[index - 1].text not in language.words("taking"):
                continue  # "a subtotal" and "the new subtotal" are others
            for name, last in self._names_at(row, index):
                after = row[last : last + 5]
                linked = (
                    after[1:]
                    if after and (after[0].kind == "open" or after[0].text in language.words("naming"))
                    else after
                    if language.spaces_syllables
                    else []
                )
                number = next((n for n, symbol in enumerate(linked[:2]) if symbol.kind != "currency"), None)
                if number is not None and linked[number].kind == "number":
                    rest = linked[number + 1 : number + 3]
                    if not any(
                        s.kind in ("operator", "equals", "percent") or s.text in language.table("scales")
                        for s in rest
                    ):
                        yield name, Side(linked[: number + 1])

    def _names_at(self, row: list[Symbol], index: int) -> Iterator[tuple[str, int]]:
        words: list[str] = []
        for symbol in row[index : index + _LONGEST_NAME]:
            if symbol.kind != "word":
                break
            words.append(symbol.text)
            if (name := " ".join(words)) in self.known:
                yield name, index + len(words)


def name_in(opening: Sequence[Symbol], first_side: Side | None, language: Language) -> str | None:
    """What a chain gives a name to: "A = ...", "Subtotal = ...", "the subtotal is 3 × 40 = ..."."""
    if first_side and not first_side.calculates and first_side.letters:
        return first_side.letters[0]
    before = opening[: len(opening) - len(first_side.symbols)] if first_side else opening
    if first_side:
        if not before or not (before[-1].text == ":" or before[-1].text in language.words("copulas")):
            return None
        before = before[:-1]
    words: list[str] = []
    for symbol in reversed(before):
        if symbol.kind == "stop" or symbol.text in language.words("name_openers"):
            break
        if symbol.kind != "word" or len(words) == _LONGEST_NAME:
            return None
        words.insert(0, symbol.text)
    return " ".join(words) if words and not language.words("function").issuperset(words) else None


def stated_value(row: Sequence[Symbol], language: Language) -> tuple[str, Side] | None:
    """A line that ends by naming a value: "Revenue is $4,200."."""
    row = row[:-1] if row and row[-1].text == "." else row
    if len(row) < 3 or row[-1].kind != "number":
        return None
    side = Side(row[-2:] if row[-2].kind == "currency" else row[-1:])
    name = name_in(row, side, language)
    return (name, side) if name else None


def value_of(side: Side, language: Language, names: dict[str, Fraction]) -> Fraction | None:
    try:
        return evaluate(side.symbols, language, Convention(), names).value
    except UnreadableError:
        return None
