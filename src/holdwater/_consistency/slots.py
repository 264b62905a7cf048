"""What a statement could differ from another in, and whether two fillings of such a slot can both hold."""

from collections.abc import Hashable
from math import inf
from typing import NamedTuple

from holdwater._consistency.groups import Member
from holdwater._consistency.statements import Statement
from holdwater._lang import unaccented
from holdwater._match.values import agree, comparable
from holdwater._text.values import Value
from holdwater._text.values.model import CALENDAR, DATE, DAYS


class Slot(NamedTuple):
    """Statements are compared only if they have a slot with the same `key`, which holds their subject."""

    key: Hashable
    rule: str
    statement: Statement
    first: int
    end: int
    value: Value | None = None
    member: Member | None = None
    rest: frozenset[str] = frozenset()
    """The terms that the key leaves out, for rules that allow some to differ."""

    @property
    def words(self) -> tuple[str, ...]:
        return self.statement.sentence.stems[self.first : self.end]

    @property
    def is_another_time(self) -> bool:
        """Whether a word such as "rebuilt" or "originally" comes before it, outside any name."""
        sentence, opening = self.statement.sentence, self.statement.indexes[0]
        found = sentence.language.phrases("again").find(sentence.keys[: self.first])
        return any(
            start == opening or (start > opening and not sentence.capitals[start]) for _, start, _ in found
        )


def values_clash(one: Value, other: Value) -> bool:
    """Whether two values of one thing cannot both hold, after rounding, ranges and bounds."""
    if bool(one.per) != bool(other.per):
        return False
    if not comparable(one, other):  # "30k" beside "45.000 đồng" is money too
        bare, money = sorted((one, other), key=lambda value: not value.is_bare)
        is_money = bare.is_bare and not bare.noun and money.readings[0].family == "money"
        return is_money and values_clash(
            bare._replace(readings=(bare.readings[0]._replace(kind=money.kind),)), money
        )
    ends = [(a, b) for a in (one, one.other_end) for b in (other, other.other_end) if a and b]
    if any(agree(a, b) or agree(b, a) for a, b in ends):
        return False
    if one.kind == DAYS or other.kind == DAYS:
        return one.kind == other.kind
    if one.per != other.per and one.numerals != other.numerals:
        return False  # a monthly and a yearly price
    if one.kind != other.kind:  # two currencies may be one price
        return one.numerals == other.numerals or one.readings[0].family != "money"
    if one.is_limit and one.bound == other.bound:  # two ceilings, or two floors
        return True
    (low, high), (other_low, other_high) = _interval(one), _interval(other)
    return one.per != other.per or high < other_low or other_high < low


def _interval(value: Value) -> tuple[float, float]:
    low, high = sorted((value.amount, (value.other_end or value).amount))
    if value.kind == DATE:
        return low, high + (1231 if high % 10_000 == 0 else 0)
    if value.bound == "about":
        slack = 30 if value.kind in CALENDAR else 0.1 * abs(high)
        return low - slack, high + slack
    return -inf if value.bound == "max" else low, inf if value.bound == "min" else high


def names_clash(one: Slot, other: Slot) -> bool:
    """Whether two names are not one, nor a town and its country."""
    if _names(one, other) or _names(other, one):
        return False
    own, theirs = _regions(one), _regions(other)
    first = next(iter(own)), next(iter(theirs))
    return first[0] == first[1] or any(
        own[size] != theirs[size] for size in own.keys() & theirs.keys() if size
    )


def _names(slot: Slot, other: Slot) -> bool:
    """Whether the other slot's name, or what follows it before the next event, holds this slot's."""
    sentence = other.statement.sentence
    events = (start for _, start, _ in sentence.language.phrases("events").find(sentence.keys))
    last = next((start for start in events if start >= other.end), len(sentence.keys))
    terms = {*sentence.stems[other.first : last], *sentence.pairs[other.first : last - 1]}
    plain, words = set(map(unaccented, terms)), list(map(unaccented, slot.words))
    if sentence.language.spaces_syllables and len(words) > 1:
        is_there = "".join(words[-2:]) in plain
    else:
        is_there = plain.issuperset(words) or [words[-1]] == list(map(unaccented, other.words))
    is_alias = not sentence.language.related.synonyms("".join(slot.words)).isdisjoint(terms)
    return (
        is_there or is_alias or "".join(words) in plain or "".join(word[0] for word in words) in other.words
    )


def _end_of_list(slot: Slot) -> int:
    """Past the names that follow a slot's own with no other word between: "Hue, Vietnam", "Lee and Kim"."""
    sentence, end = slot.statement.sentence, slot.end
    for first, stop in slot.statement.all_names:
        between = (i for i in range(end, first) if sentence.is_content[i])
        if end <= first <= end + 4 and sum(1 for _ in between) <= 2 * sentence.language.spaces_syllables:
            end = stop
    return end


def _regions(slot: Slot) -> dict[str, str]:
    """The places in a slot's list by size: "continent", "country", "state", or nothing for any other name."""
    sentence = slot.statement.sentence
    regions: dict[str, str] = {}
    for first, end in [(slot.first, slot.end), *slot.statement.all_names]:
        if slot.first <= first < _end_of_list(slot):
            found = sentence.language.phrases("regions").at(sentence.keys, first)
            size = found[0] if found and found[1] >= end else ""
            name = "".join(sentence.stems[first:end])
            regions[size] = regions.get(size) or min([name, *sentence.language.related.synonyms(name)])
    return regions
