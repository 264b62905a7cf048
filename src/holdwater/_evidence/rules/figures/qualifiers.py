"""The right amount with the wrong qualifier: "at least" for "at most", "a week" for "a day"."""

from typing import NamedTuple

from holdwater._evidence.doubts import Doubt
from holdwater._evidence.rules.figures.figure import Figure
from holdwater._evidence.rules.limits import are_turned, bound_start, denies_other_side
from holdwater._text.passage import Passage
from holdwater._text.values import Value, agree
from holdwater._text.values.amounts import unit_at
from holdwater._text.values.model import CALENDAR, DURATION, PERIOD

_RATE_WITHIN = 4
_MOST_OUTCOMES = 4


def turned_bound(figure: Figure) -> Doubt | None:
    value, sentence = figure.value, figure.sentence
    if value.other_end or not all({value.bound, m.value.bound} == {"min", "max"} for m in figure.matches):
        return None
    passage, other = figure.matches[0]
    if denies_other_side(sentence, value, passage, other) or denies_other_side(
        passage, other, sentence, value
    ):
        return None
    signals = {
        "negated": bool(sentence.denied) != bool(passage.denied),
        "implied": sentence.has("implicit_negatives") != passage.has("implicit_negatives"),
        "conditional": sentence.has("conditions"),
        "wording": figure.alignment.share_in(figure.alignment.words, passage),
    }
    is_certain = signals["wording"] == 1 and not signals["negated"] and not signals["implied"]
    doubt = Doubt("bound", bound_start(sentence, value), value.last, is_certain, signals)
    return doubt.against(passage, bound_start(passage, other), other.last)


def takes_other_branch(figure: Figure) -> bool:
    """ "Under $50 it is $6" follows from "Over $50 it is free. Otherwise it is $6"."""
    if not (figure.value.is_limit and figure.matches and are_turned(figure.value, figure.matches[0].value)):
        return False
    passage, limit = figure.matches[0]
    own = [v for v in figure.sentence.values if not v.weak and not v.is_limit][:_MOST_OUTCOMES]
    for branch in figure.alignment.context.around(passage, 1):
        turns = [start for _, start, _ in branch.language.phrases("other_branch").find(branch.keys)]
        if own and turns and (branch.position, turns[0]) > (passage.position, limit.first):
            return all(
                any(v.first > turns[0] and agree(value, v) for v in branch.values_like(value))
                for value in own
            )
    return False


class _Rate(NamedTuple):
    """A unit's kind and size, or no kind and the stem of a noun."""

    kind: str
    name: float | str


def other_rate(figure: Figure) -> Doubt | None:
    value, alignment = figure.value, figure.alignment
    if value.weak or value.kind in CALENDAR or not alignment.is_comparable:
        return None
    own = _rates(figure.sentence, value)
    theirs = [_rates(*match) for match in figure.matches] if own else [own]
    if any(rates.keys() >= own.keys() or own.keys() >= rates.keys() for rates in theirs):
        return None
    passage, other = match = figure.matches[0]
    if value.per and other.per and value.per != other.per:
        return None  # converted, as $120 a year is from $10 a month
    rate, (first, last) = next(item for item in own.items() if item[0] not in theirs[0])
    other_rate, (other_first, other_last) = next(item for item in theirs[0].items() if item[0] not in own)
    signals = {
        "units": bool(rate.kind and other_rate.kind),
        "same_kind": rate.kind == other_rate.kind != "",
        "synonym": not rate.kind and alignment.twin(first + 1, passage.terms) is not None,
        "wording": figure.wording(match),
    }
    is_certain = bool(signals["same_kind"]) and signals["wording"] == 1
    doubt = Doubt("rate", min(value.first, first), max(value.last, last), is_certain, signals)
    return doubt.against(passage, min(other.first, other_first), max(other.last, other_last))


def _rates(passage: Passage, value: Value) -> dict[_Rate, tuple[int, int]]:
    """What a value is counted by, and where: "per kilogram", "a head", the "daily" of "the daily limit"."""
    first, last = passage.clause_at(value.first)
    words, rates = passage.language.words, {}
    for index in range(value.last, min(last - 1, value.last + _RATE_WITHIN)):
        key, noun = passage.keys[index], index + 1
        is_per = key in words("per") and (index == value.last or key not in words("articles"))
        if is_per and passage.is_content[noun] and passage.kinds[noun] == "word":
            units, end = unit_at(passage, noun) or ((), noun + 1)
            rate = _Rate(units[0].kind, units[0].size) if units else _Rate("", passage.stems[noun])
            rates[rate] = index, end
    if value.per:
        return rates | {_Rate(DURATION, value.per): value.extent}
    periods = (v for v in passage.values if v.weak and v.kind == PERIOD and first <= v.first < last)
    return rates | {_Rate(DURATION, period.amount): period.extent for period in periods}
