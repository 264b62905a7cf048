"""A day named from today, where the conversation says what day that is."""

from collections.abc import Iterator
from datetime import date, timedelta

from holdwater._match.alignment import Alignment
from holdwater._sources import Source
from holdwater._support.doubts import Doubt
from holdwater._text.values import Value
from holdwater._text.values.model import DATE, DURATION, as_date

_MOST_DATES = 4
"""Among more, the sentence may well be about one that a search does not find."""


def wrong_days(alignment: Alignment) -> Iterator[Doubt]:
    """ "It arrives tomorrow", where today is the 2nd and the parcel is due on the 5th."""
    sentence, context = alignment.sentence, alignment.context.whole
    for days, first, end in sentence.language.phrases("relative_days").find(sentence.keys):
        today = context.today
        is_plain = alignment.is_claimed(first) and not (sentence.may_deny or sentence.has("conditions"))
        if today is None or not is_plain or any(value.kind == DATE for value in sentence.values):
            continue
        dated = list(_dated(alignment, today))
        meant = today + timedelta(int(days))
        is_copied = any(
            set(sentence.stems[first:end]) <= p.terms
            for p in alignment.candidates
            if p.origin.voice != "system"
        )
        # "Tomorrow" cannot be meant for a date that has passed. "Today" is also said of the talk itself.
        rivals = [spot for spot in dated if (spot[0] > today) == (int(days) >= 0)]
        if 0 < len(rivals) <= _MOST_DATES and all(day != meant for day, _, _ in dated) and not is_copied:
            _, passage, value = rivals[0]
            near = {p.record or p for p in alignment.candidates[:3]} | {
                passage.record if len(dated) == 1 else None
            }
            if (passage.record or passage) in near and (
                days != "0" or sentence.has("arrivals") or not passage.content.isdisjoint(sentence.content)
            ):
                yield Doubt("date", first, end, True, {}).against(passage, value.first, value.end)


def is_counted_from_today(alignment: Alignment, value: Value) -> bool:
    """Whether "in three days" is how far off a date in the results is."""
    today = alignment.context.whole.today if value.kind == DURATION else None
    return today is not None and any(
        abs(day - today).total_seconds() == value.amount for day, *_ in _dated(alignment, today)
    )


def _dated(alignment: Alignment, today: date) -> Iterator[tuple[date, Source, Value]]:
    """The days in the results and the arguments of the calls since the user last spoke."""
    context = alignment.context.whole
    calls = (call for call in context.conversation.calls[-8:] if call.turn == len(context.conversation.asked))
    for position in (call.document for call in calls if call.document is not None):
        for passage in context.read[position][:200]:
            days = ((as_date(v.amount, today.year), v) for v in passage.values if v.kind == DATE)
            yield from ((day, passage, value) for day, value in days if day)
