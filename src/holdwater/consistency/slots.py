"""What a statement could differ from another in, and whether two fillings of such a slot can both hold."""

from collections.abc import Hashable
from math import inf
from typing import NamedTuple

from holdwater.consistency.groups import Member
from holdwater.consistency.statements import Statement
from holdwater.lang import unaccented
from holdwater.text.values import Value, agree, comparable
from holdwater.text.values.model import CALENDAR, DATE, DAYS


class Slot(NamedTuple):
    """Statements are compared only if they have a slot with the same `key`, which holds their subject."""

    key: Hashable
    rule: str
    statement: Statement
    first: int
    last: int
    value: Value | None = None
    member: Member | None = None
    rest: frozenset[str] = frozenset()
    """The terms that the key leaves out, for rules that allow some to differ."""

    @property
    def words(self) -> tuple[str, ...]:
        return self.statement.sentence.stems[self.first : self.last]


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
    for own, theirs in (one, other), (other, one):
        sentence = theirs.statement.sentence
        words, elsewhere = set(map(unaccented, own.words)), set(map(unaccented, sentence.terms))
        if sentence.language.name_by_syllable and len(own.words) > 1:
            if unaccented("".join(own.words[-2:])) in elsewhere:
                return False
        elif words <= elsewhere or (
            len(words) > 1
            and unaccented(own.words[-1]) == unaccented(theirs.words[0])
            and len(theirs.words) == 1
        ):
            return False
        if (
            "".join(word[0] for word in own.words) in theirs.words
            or unaccented("".join(own.words)) in elsewhere
        ):
            return False
        related = sentence.language.related.get("".join(own.words))
        if related and not related.synonyms.isdisjoint(sentence.terms):
            return False
    return _region(one) == _region(other)


def _region(slot: Slot) -> str:
    """ "continent", "country", "state", or nothing for any smaller place and for other names."""
    sentence = slot.statement.sentence
    found = sentence.language.phrases("regions").at(sentence.keys, slot.first)
    return found[0] if found and found[1] >= slot.last else ""
