"""A value of the response, and the values of the sources that match it or could stand in its place."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from math import isclose
from operator import attrgetter
from typing import NamedTuple

from holdwater._evidence.alignment import Alignment
from holdwater._evidence.attachment import Anchors, Extent, surroundings
from holdwater._evidence.doubts import Doubt
from holdwater._lang import OTHER
from holdwater._lazy import lazy
from holdwater._text.passage import Passage
from holdwater._text.sources import Source
from holdwater._text.values import Value, agree, comparable, search_keys
from holdwater._text.values.comparing import days_of
from holdwater._text.values.model import CALENDAR, DAYS, NUMBER

_BEST = 3
_MOST_PLACES = 8
_MOST_PEERS = 12
_MOST_TRIED = 48
_SHORT_SENTENCE = 8
_SHORT_PASSAGE = 28


class Spot(NamedTuple):
    """A value in the sources."""

    passage: Source
    value: Value


def around(spot: Spot) -> dict[str, float]:
    return surroundings(spot.passage, *_placing(*spot))


class Figure:
    """The figures of a response share one `around` that remembers."""

    def __init__(
        self, alignment: Alignment, value: Value, around: Callable[[Spot], dict[str, float]]
    ) -> None:
        self._around = around
        self.alignment = alignment
        self.sentence = alignment.sentence
        self.value = value
        self.clause = self.sentence.clause_at(value.first)

    @lazy
    def matches(self) -> list[Spot]:
        """Where the sources agree: in the best passages, else where it is spelled alike, else anywhere."""
        candidates, (first, last) = self.alignment.candidates, self.value[:2]
        if self._suffice(found := self._agreeing(candidates[:_BEST])):
            return found
        spelled_alike = self.alignment.context.search(self.sentence.stems[first:last], _BEST)
        if self._suffice(found := self._agreeing(candidates[_BEST:] + spelled_alike)):
            return found
        return self.all_matches if self._suffice(self.all_matches) or self._is_a_move() else []

    @lazy
    def all_matches(self) -> list[Spot]:
        value = self.value
        if value.weak and value.is_bare:
            return []
        found = self._agreeing(self.alignment.candidates)
        for passage, other in self.alignment.context.values_like(value):
            # In a language that we cannot read, units and months are lost and only the digits are left.
            # Between two that we can, a unit is often known in only one.
            codes = {self.sentence.language.code, passage.language.code}
            is_unread = OTHER in codes or (len(codes) > 1 and not passage.is_field)
            if agree(value, other) or (is_unread and _share_a_number(value, other)):
                found.append(Spot(passage, other))
        return found

    def _agreeing(self, passages: Iterable[Source]) -> list[Spot]:
        return [
            Spot(p, other)
            for p in passages
            for other in p.values_like(self.value)
            if agree(self.value, other)
        ]

    def _suffice(self, matches: list[Spot]) -> bool:
        """A run of weekdays needs a match for each day."""
        if self.value.kind != DAYS or self.value.weak:
            return bool(matches)
        unbacked = int(self.value.amount)
        for spot in matches:
            unbacked &= ~days_of(spot.value)
        return not unbacked

    def _is_a_move(self) -> bool:
        """ "Moved from Tuesday to Thursday" says nothing of Wednesday."""
        ends = {self.sentence.stems[self.value.first], self.sentence.stems[self.value.last - 1]}
        return self.alignment.context.terms >= ends and self.sentence.has("moves")

    @lazy
    def is_asked(self) -> bool:
        return any(agree(self.value, other) for other in self.alignment.response.asked_values)

    @lazy
    def rivals(self) -> list[Spot]:
        """The other values of the best passages that could stand where this one does."""
        passages = self._rival_passages()
        found = (Spot(passage, other) for passage in passages for other in passage.values[:_MOST_TRIED])
        return list(islice(filter(self._could_be, found), _MOST_PLACES))

    def _rival_passages(self) -> list[Source]:
        alignment = self.alignment
        if not self.matches:
            return alignment.candidates
        # Another passage matters only if it has a word of the sentence that the matching one lacks.
        match = self.matches[0].passage
        words = self.sentence.content.union(alignment.stand_ins.values(), self.sentence.topic)
        lacking = words.difference(match.content, match.topic, match.record)
        best = alignment.candidates[: _BEST + 1]
        return [p for p in best if p is match or lacking & p.content or lacking & p.record]

    def _could_be(self, spot: Spot) -> bool:
        value, (passage, other), is_absent = self.value, spot, not self.matches
        if value.weak or other.weak:
            return is_absent and (value.kind, value.noun) == (other.kind, other.noun)
        if value.is_bare and other.is_bare:
            are_both_years = value.readings[-1].kind == other.readings[-1].kind
            fits = are_both_years and (is_absent or value.noun == other.noun or passage.is_field)
        elif passage.is_field and other.kind == NUMBER and len(other.readings) == 1:
            fits = value.kind not in CALENDAR
        else:
            in_other_unit = is_absent and any(isclose(a, b) for a in value.numerals for b in other.numerals)
            fits = comparable(value, other) or in_other_unit
        return fits and (is_absent or not agree(value, other))

    @lazy
    def _anchors(self) -> Anchors:
        return Anchors(self.alignment, *_placing(self.sentence, self.value))

    @property
    def word_anchors(self) -> int:
        return self._anchors.plain

    def holds(self, spot: Spot) -> list[float]:
        """How strongly each word around the figure holds to a place in the sources."""
        return self._anchors.holds(self._around(spot))

    def firmest(self, spots: Sequence[Spot]) -> tuple[list[float], Spot]:
        distinct = list(dict.fromkeys(spots))[:_MOST_PLACES]
        return max(((self.holds(spot), spot) for spot in distinct), key=lambda item: sum(item[0]))

    @lazy
    def _words(self) -> list[int]:
        return [i for i in self.alignment.words if not self.value.first <= i < self.value.last]

    def wording(self, spot: Spot) -> float:
        """The share of the words in the figure's clause that another value's passage holds too."""
        in_clause = [i for i in self._words if self.clause.first <= i < self.clause.last]
        return self.alignment.share_in(in_clause if len(in_clause) > 1 else self._words, spot.passage)

    def is_all_about(self, passage: Source) -> bool:
        """Whether a short sentence has, but for one word at most, nothing that is not in a short passage."""
        known = [i for i in self._words if i not in self.alignment.nearness]
        is_short = len(self._words) <= _SHORT_SENTENCE and len(passage.keys) <= _SHORT_PASSAGE
        return (
            is_short and len(known) >= len(self._words) - 1 and self.alignment.share_in(known, passage) == 1
        )

    def doubt(self, kind: str, is_certain: bool, signals: dict[str, float], rival: Spot | None) -> Doubt:
        doubt = Doubt(kind, self.value.first, self.value.last, is_certain, signals)
        return doubt.against(rival.passage, *rival.value.extent) if rival else doubt


def is_given(value: Value, figures: Iterable[Figure]) -> bool:
    """Whether one of the figures gives the value."""
    return any(agree(figure.value, value) for figure in figures)


def is_negative(passage: Passage) -> bool:
    return passage.may_deny != passage.has("implicit_negatives")


def _share_a_number(one: Value, other: Value) -> bool:
    numbers = set(map(abs, search_keys(one)))
    return (one.is_bare or other.is_bare) and not numbers.isdisjoint(map(abs, search_keys(other)))


def _placing(passage: Passage, value: Value) -> tuple[Extent, list[Extent], list[str]]:
    """Where a value stands, where others of its kind do, and the traits that tell it from them."""
    own = value.extent
    middle = bisect_left(passage.values, value.first, key=attrgetter("first"))
    near = passage.values[max(0, middle - _MOST_PEERS) : middle + _MOST_PEERS]
    peers = [v.extent for v in near if not v.weak and v.extent != own and comparable(v, value)]
    marks = [f"<per {value.per}>"] if value.per else []
    if value.other_end:
        marks.append("<start>" if value.first < value.other_end.first else "<end>")
    elif passage.key(own[0] - 1) in passage.language.words("directions"):  # "from £117m to £132m"
        marks.append(f"<{passage.keys[own[0] - 1]}>")
    elif passage.has("presently", max(0, own[0] - 3), own[0]):  # "is now 15", "lowered from 60 to 15"
        marks.append("<end>")
    if value.is_limit:
        marks.append(f"<{value.bound}>")
    return own, peers, marks
