"""Two records compared: which of them has more, and by how much."""

from collections.abc import Iterator

from holdwater._match.alignment import Alignment
from holdwater._match.records import Mention, mentions, tables_in
from holdwater._match.subjects import Position, Subject
from holdwater._match.values import agree
from holdwater._sources import Fact
from holdwater._sources.measures import measure_of
from holdwater._support.doubts import Doubt
from holdwater._support.rules.figures.aggregates import amount_of, like
from holdwater._support.rules.figures.figure import Spot, figures_of
from holdwater._text.values.model import PERCENT

_LONGEST = 14
"""The most words from one record's name to the other's."""
_NEAR = 3


def wrong_comparisons(alignment: Alignment) -> Iterator[Doubt]:
    """ "Basic is dearer than Pro", and "Team costs $15 more than Pro" where it costs $35 more."""
    sentence = alignment.sentence
    if not sentence.has("comparisons") or sentence.may_deny or sentence.has("conditions"):
        return
    for meaning, first, end in sentence.language.phrases("comparatives").find(sentence.keys):
        for table in tables_in(alignment) if alignment.is_claimed(first) else ():
            named, clause = mentions(alignment, table), sentence.clause_at(first)
            before = [m for m in named if clause.first <= m.first < first]
            after = [m for m in named if end <= m.first < min(clause.end, first + _LONGEST)]
            if len(before) == len(after) == 1 and sentence.has("comparisons", first, after[0].first):
                yield from _compared(alignment, meaning, (first, end), before[0], after[0])


def _compared(
    alignment: Alignment, meaning: str, words: tuple[int, int], one: Mention, other: Mention
) -> Iterator[Doubt]:
    sentence, (direction, _, family) = alignment.sentence, meaning.partition(" ")
    between = (f for f in figures_of(alignment) if one.end <= f.value.first and not f.value.weak)
    figure = next(
        (f for f in between if -_NEAR < words[0] - f.value.end < _NEAR or f.value.first == other.end), None
    )
    family = family or (figure.value.readings[0].family if figure and not figure.value.is_bare else "")
    fact = _field(Subject(alignment, Position(words)), family, one)
    own, theirs = amount_of(fact), amount_of(other.record.like(fact) if fact else None)
    if fact is None or own is None or theirs is None or (own.kind, own.per) != (theirs.kind, theirs.per):
        return
    if sentence.has("by_unit") and not own.per:
        return  # "cheaper per seat"
    gap = like(own, abs(own.amount - theirs.amount))
    if (own.amount - theirs.amount) * (1 if direction == "max" else -1) <= 0:
        is_plain = len(alignment.words_of(sentence.clause_at(words[0]))) <= 6 * (
            1 + sentence.language.spaces_syllables
        )
        yield from [Doubt("comparison", *words, True, {}, fact, None, "not_so")] * is_plain
    elif figure and figure.value.kind != PERCENT and not agree(figure.value, gap):
        # A gap over a year or for ten seats, or "three times more", is another figure.
        is_plain = len(sentence.values) == 1 and not alignment.response.asked_values
        if is_plain and figure.value.per in (0, own.per) and not sentence.has("times"):
            yield figure.doubt(True, {}, Spot(fact, gap))


def _field(subject: Subject, family: str, mention: Mention) -> Fact | None:
    """The one field that the words name, or that holds the kind of value compared."""
    scored = []
    for fact in mention.record.facts[:40]:
        if (value := amount_of(fact)) and not fact.is_label:
            kinds = (value.readings[0].family, measure_of(fact.label).kind, *fact.field_terms)
            scored.append((subject.naming(fact.field_terms) + 0.6 * bool(family and family in kinds), fact))
    scored.sort(key=lambda item: -item[0])
    is_clear = scored and scored[0][0] > 0.5 and (len(scored) == 1 or scored[0][0] > scored[1][0] + 0.3)
    return scored[0][1] if is_clear else None
