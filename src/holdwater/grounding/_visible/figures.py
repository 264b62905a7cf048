"""Numbers, dates and times in the visible text that no grounded record has, or that another field has."""

from collections.abc import Iterator
from typing import NamedTuple

from holdwater._match.values import agree, comparable
from holdwater._results import Finding
from holdwater._sources import Fact, Source
from holdwater._text.response import Sentence
from holdwater._text.span import Span
from holdwater._text.values import Value
from holdwater._text.values.model import CALENDAR, DATE, NUMBER, ORDINAL
from holdwater.grounding._records import Record
from holdwater.grounding._visible.reading import Settled, VisibleText

_SMALL = 10
_ROOT = 5
"""Words that open with this many equal letters name one thing: "departs" and "departure"."""


class Known(NamedTuple):
    """A value of a record."""

    record: Record
    passage: Source
    value: Value
    label: tuple[str, ...]
    """The stems of its key."""

    def backs(self, claim: Value) -> bool:
        """ "3 days" is not backed by a quantity of 3."""
        is_count = not self.passage.language.stems("counts").isdisjoint(self.label[-1:])
        return agree(claim, self.value) and (claim.is_bare or not (is_count and self.value.is_bare))


def wrong_figures(reading: VisibleText) -> Iterator[Finding | Settled]:
    known = list(_known_values(reading))
    for sentence in reading.response.sentences:
        for value in sentence.values:
            span = sentence.span_of(value.first, value.end)
            if reading.is_settled(span) or reading.is_in_a_label(span) or (value.weak and value.kind != DATE):
                continue
            if value.first and sentence.pairs[value.first - 1] in reading.known.postings:  # "VN 216"
                yield Settled(sentence.span_of(value.first - 1, value.end))
                continue
            labelled = _labelled(sentence, value, known)
            meant = [other for other in labelled or known if reading.may_be_about(sentence, other.record)]
            rivals = [k for k in meant if labelled or (not value.is_bare and comparable(value, k.value))]
            if any(k.backs(value) and not (labelled and _drops_sign(sentence, value, k)) for k in meant):
                continue
            if labelled or not (
                _is_users_own(reading, sentence, value, rivals) or _is_no_fact(reading, sentence, value)
            ):
                spellings = {k.passage.spelling(*k.value.extent) for k in rivals}
                yield reading.false(span, expected=spellings.pop() if len(spellings) == 1 else None)


def _known_values(reading: VisibleText) -> Iterator[Known]:
    for passage in reading.known.passages:
        record = reading.records[passage.origin.position]
        for value in passage.values:
            if not isinstance(passage, Fact):
                yield Known(record, passage, value, ())
            elif _is_quantity(passage, value):
                label = tuple(stem for stem in passage.label.stems if stem in passage.label.content)
                yield Known(record, passage, value, label)


def _is_quantity(field: Fact, value: Value) -> bool:
    """The digits in a key, or scattered through an id such as "02d8bc54", are none."""
    is_one_word = " " not in field.prose.partition(": ")[2]
    is_whole = value.extent == (field.start, len(field.keys))
    return value.first >= field.start and (is_whole or value.kind in CALENDAR or not is_one_word)


def _labelled(sentence: Sentence, value: Value, known: list[Known]) -> list[Known]:
    """The fields that the words at a value name best: "the total is $5", "departs at 9:00", "5 seats"."""
    if value.noun and value.kind not in CALENDAR:
        return [other for other in known if other.label == (value.noun,) and other.value.is_bare]
    end = value.extent[0]
    while link := sentence.language.phrases("label_links").before(sentence.keys, end):
        end = link[1]
    start = end
    while start > 0 and sentence.is_content[start - 1] and sentence.kinds[start - 1] == "word":
        start -= 1
    words = {stem[:_ROOT] for stem in (*sentence.stems[start:end], *sentence.column(value.first))}
    fits = [(_fit(words, other), other) for other in known if words and _could_fill(value, other.value)]
    best = max((fit for fit, _ in fits), default=0)
    return [other for fit, other in fits if fit == best > 0]


def _could_fill(claim: Value, field: Value) -> bool:
    return comparable(claim, field) or (claim.readings[0].family == "money" and field.kind == NUMBER)


def _fit(words: set[str], other: Known) -> int:
    """How many words of a key are there, if its main word is: "departure" in "departure_time"."""
    kinds = other.passage.language.stems("kinds_of_field")
    main = next((stem for stem in reversed(other.label) if stem not in kinds), "")
    return len(words.intersection(stem[:_ROOT] for stem in other.label)) if main[:_ROOT] in words else 0


def _drops_sign(sentence: Sentence, value: Value, other: Known) -> bool:
    return other.value.amount < 0 < value.amount and not sentence.has("deficits")


def _is_users_own(reading: VisibleText, sentence: Sentence, value: Value, rivals: list[Known]) -> bool:
    """A figure from the question may be repeated, but not in the place of a record's."""
    if not any(agree(value, asked) for _, asked in reading.response.asked_values):
        return False
    is_beside = any(rival.backs(other) for rival in rivals for other in sentence.values)
    has_a_fact = any(other is not value and not other.weak for other in sentence.values)
    return reading.may_repeat_question(sentence) or is_beside or (not rivals and has_a_fact)


def _is_no_fact(reading: VisibleText, sentence: Sentence, value: Value) -> bool:
    """Answers count their own tips and the records that they list, and give the last digits of an account."""
    if not value.is_bare or value.amount % 1:
        return False
    digits = sentence.keys[value.first]
    if len(digits) == 4 and any(text.endswith(digits) and text.isdecimal() for _, text in reading.strings):
        return True
    for group, facts in reading.facts.lists.items():
        if value.noun == sentence.language.stem(group.lower()) and sentence.keys[-1] != "?":
            return value.amount in (len(facts), sum(record.group == group for record in reading.records))
    is_spelled = sentence.kinds[value.first] == "word"
    numbers_a_part = sentence.key(value.first - 1) in sentence.language.words("numbered_parts")
    is_counted = bool(value.noun) and value.amount == sum(bool(record.group) for record in reading.records)
    is_aside = (
        is_spelled or value.kind == ORDINAL or numbers_a_part or sentence.keys[-1] in "?:" or is_counted
    )
    return 0 < value.amount <= _SMALL and is_aside


def spans_of(reading: VisibleText, source: Value) -> Iterator[Span]:
    """Where the text gives a value, with at least its day if it is a date."""
    for sentence in reading.response.sentences:
        for value in sentence.values:
            days = [r.amount % 100 for r in value.readings if r.kind == DATE]
            is_vague = source.kind == DATE and source.amount % 100 and not any(days)
            if not is_vague and agree(value, source):
                yield sentence.span_of(value.first, value.end)
