"""Numbers, dates and times in the visible text that no grounded record has, or that another field has."""

from collections.abc import Iterator
from typing import NamedTuple

from holdwater.grounding.records import Record
from holdwater.grounding.visible.reading import Reading
from holdwater.results import Finding
from holdwater.text.response import Sentence
from holdwater.text.sources import FieldSource, Source
from holdwater.text.span import Span
from holdwater.text.values import Value, agree, comparable
from holdwater.text.values.model import CALENDAR, DATE, NUMBER, ORDINAL

_SMALL = 10


class Known(NamedTuple):
    """A value of a record."""

    record: Record
    passage: Source
    value: Value

    @property
    def label(self) -> tuple[str, ...]:
        field = self.passage
        if not isinstance(field, FieldSource):
            return ()
        return tuple(stem for stem in field.label.stems if stem in field.label.content)

    @property
    def spelling(self) -> str:
        return self.passage.spelling(*self.value.extent)

    def backs(self, claim: Value) -> bool:
        """ "3 days" is not backed by a quantity of 3."""
        is_count = self.value.is_bare and not self.passage.language.stems("counts").isdisjoint(
            self.label[-1:]
        )
        return agree(claim, self.value) and (claim.is_bare or not is_count)


def wrong_figures(reading: Reading) -> Iterator[Finding]:
    known = list(known_values(reading))
    for sentence in reading.response.sentences:
        for value in sentence.values:
            span = sentence.span_of(value.first, value.last)
            if reading.is_settled(span) or reading.is_in_a_label(span) or (value.weak and value.kind != DATE):
                continue
            labelled = [other for other in known if _is_labelled_as(sentence, value, other)]
            meant = _of_named_records(reading, sentence, labelled or known)
            if any(other.backs(value) for other in meant) or (
                not labelled and _is_no_fact(reading, sentence, value)
            ):
                continue
            rivals = {
                other.spelling
                for other in meant
                if labelled or (not value.is_bare and comparable(value, other.value))
            }
            yield reading.false(span, expected=rivals.pop() if len(rivals) == 1 else None)


def known_values(reading: Reading) -> Iterator[Known]:
    for passage in reading.known.passages:
        for value in passage.values:
            if not isinstance(passage, FieldSource) or _is_quantity(passage, value):
                yield Known(reading.records[passage.place.position], passage, value)


def _is_quantity(field: FieldSource, value: Value) -> bool:
    """The digits in a key, or scattered through an id such as "02d8bc54", are none."""
    is_one_word = " " not in field.prose.partition(": ")[2]
    is_whole = value.extent == (field.start, len(field.keys))
    return value.first >= field.start and (is_whole or value.kind in CALENDAR or not is_one_word)


def _is_labelled_as(sentence: Sentence, value: Value, other: Known) -> bool:
    """Whether the words at a value name a field: "the total is $5", "5 seats"."""
    if not other.label or value.kind in CALENDAR or other.value.kind in CALENDAR:
        return False
    if value.noun:
        return other.label == (value.noun,) and other.value.is_bare
    is_money = value.readings[0].family == "money" and other.value.kind == NUMBER
    if not (is_money or comparable(value, other.value)):
        return False
    end = value.extent[0]
    while link := sentence.language.phrases("label_links").before(sentence.keys, end):
        end = link[1]
    start = end
    while start > 0 and sentence.is_content[start - 1] and sentence.kinds[start - 1] == "word":
        start -= 1
    return other.label[-1] in sentence.stems[start:end]


def _of_named_records(reading: Reading, sentence: Sentence, known: list[Known]) -> list[Known]:
    """A sentence that names one order gives that order's values, not another's."""
    named = [
        record
        for record, text, span in reading.labels
        if span.overlaps(sentence.span) and reading.label_counts[record.group, text] == 1
    ]
    groups, paths = {record.group for record in named}, {record.path for record in named}
    return [other for other in known if other.record.group not in groups or other.record.path in paths]


def _is_no_fact(reading: Reading, sentence: Sentence, value: Value) -> bool:
    """Answers count their own tips and the records that they list, and repeat what they could not find."""
    if reading.may_repeat_question(sentence) and any(agree(value, v) for v in reading.response.asked_values):
        return True
    if not value.is_bare or value.amount % 1:
        return False
    for group, facts in reading.facts.lists.items():
        if value.noun == sentence.language.stem(group.lower()) and sentence.keys[-1] != "?":
            return value.amount in (len(facts), sum(record.group == group for record in reading.records))
    is_spelled = sentence.kinds[value.first] == "word"
    numbers_a_part = sentence.key(value.first - 1) in sentence.language.words("numbered_parts")
    is_counted = value.noun and value.amount == sum(bool(record.group) for record in reading.records)
    is_aside = (
        is_spelled or value.kind == ORDINAL or numbers_a_part or sentence.keys[-1] in "?:" or is_counted
    )
    return 0 < value.amount <= _SMALL and bool(is_aside)


def spans_of(reading: Reading, source: Value) -> Iterator[Span]:
    """Where the text gives a value, with at least its day if it is a date."""
    for sentence in reading.response.sentences:
        for value in sentence.values:
            days = [r.amount % 100 for r in value.readings if r.kind == DATE]
            is_vague = source.kind == DATE and source.amount % 100 and not any(days)
            if not is_vague and agree(value, source):
                yield sentence.span_of(value.first, value.last)
