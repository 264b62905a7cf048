"""A value that no source has. It may still come from the question, or be worked out."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from holdwater._evidence.doubts import Doubt
from holdwater._evidence.rules.figures.derivation import OPERATIONS, Derivation, derive
from holdwater._evidence.rules.figures.figure import Figure, Spot, is_given, is_negative
from holdwater._evidence.rules.figures.scaling import is_scaled
from holdwater._evidence.rules.figures.totals import is_the_total_of_a_list
from holdwater._text.values import Reading, Value, agree
from holdwater._text.values.model import CALENDAR, DAYS, NUMBER, ORDINAL, PERCENT, PERIOD

_CONVINCING = 1.5
"""A derivation this surprising is seldom chance."""
_MOST_OPERANDS = 8
_NEAREST_OPERANDS = 4
_SEARCHES = (0, False), (1, False), (0, True), (2, False), (1, True)
"""Each a set of operands, and whether to take two steps; the least likely to succeed by chance first."""
_SMALL_CONTEXT = 40
_TIMES = frozenset("×x*")
_PERIODS = tuple(86_400 * days for days in (1, 7, 30, 365))


class _Slot(NamedTuple):
    """The source's value that the figure most likely stands in for."""

    rival: Spot | None = None
    hold: float = 0.0
    wording: float = 0.0

    @property
    def is_clear(self) -> bool:
        return self.hold >= 0.4 and self.wording >= 0.75


def absent(
    figure: Figure, others: Sequence[Figure], stated: Sequence[Value], *, widely: bool
) -> Doubt | None:
    """`others` are the figures around this one, and `stated` the values of those that are in order.

    Unless `widely`, the figure may be worked out only in one step, from the nearest of those.
    """
    if _is_said_otherwise(figure) or _is_a_calendar_factor(figure):
        return None
    if widely and figure.sentence.has("totals") and is_the_total_of_a_list(figure):
        return None
    slot = _slot(figure, others)
    if not slot.is_clear and _is_no_claim(figure, slot):
        return None
    if slot.rival and is_scaled(figure, slot.rival.value, others):
        return None
    tiers = _operands(figure, others, stated) if widely else [_usable(stated, _NEAREST_OPERANDS)] * 3
    searches = () if figure.is_asked else _SEARCHES if widely else _SEARCHES[:1]
    tier, derivation = _simplest(figure.value, tiers, searches)
    if derivation.surprise >= _CONVINCING and tier < 2 and figure.sentence.has("totals"):
        return None
    signals = _of_figure(figure) | _of_slot(figure, slot, others) | _of_derivation(derivation, tier)
    signals |= {
        **_of_operands(figure, slot, tiers[tier], derivation),
        "asked_slot": figure.is_asked and slot.is_clear,
        "derived_slot": signals["derived"] and slot.is_clear,
        "worked_out": signals["derived"] and signals["cue"],
        "operands": min(len(tiers[0]), 6) / 6,
        "repeated": any(agree(figure.value, other) for other in stated),
    }
    is_certain = _replaces_verbatim(figure, slot, signals) or _is_inexplicable(figure, signals, len(tiers[2]))
    is_only_choice = not figure.alignment.is_comparable and len(figure.rivals) == 1
    return figure.doubt(
        "figure", is_certain, signals, slot.rival if slot.hold >= 0.3 or is_only_choice else None
    )


def _is_said_otherwise(figure: Figure) -> bool:
    value, sentence, alignment = figure.value, figure.sentence, figure.alignment
    if value.is_bare and value.first and sentence.pairs[value.first - 1] in alignment.context.postings:
        return True  # "GPT 4" for "GPT-4"
    if value.first in sentence.denied and value.first - sentence.denied[value.first] < 3 and not value.bound:
        return True  # "30 days, not 60"
    if value.kind == DAYS:  # "closed on Sundays" for "open Monday to Saturday"
        other_days = value._replace(readings=(Reading(DAYS, ~int(value.amount) & 0b1111111),))
        found = alignment.context.values_like(other_days)
        return any(
            v.kind == DAYS and not agree(value, v) and is_negative(p) != is_negative(sentence)
            for p, v in found
        )
    if value.kind == PERIOD and any(v.per == value.amount for p in alignment.passages for v in p.values):
        return True  # "monthly cost" for "$60 per month"
    is_nothing = value.numerals == (0,)  # "$0" for "free"
    return is_nothing and any(map(is_negative, alignment.passages))


def _is_a_calendar_factor(figure: Figure) -> bool:
    """The 12 of "12 × $20", where a source has $20 a month."""
    value, sentence = figure.value, figure.sentence
    if value.kind != NUMBER or _TIMES.isdisjoint((sentence.key(value.first - 1), sentence.key(value.last))):
        return False
    rates = (rate for passage in figure.alignment.candidates[:3] for rate in passage.values if rate.per)
    return any(
        abs(rate.per * value.amount / period - 1) < 0.02
        for rate in rates
        if any(rate.numerals == other.numerals for other in sentence.values)
        for period in _PERIODS
    )


def _slot(figure: Figure, others: Sequence[Figure]) -> _Slot:
    def hold(spot: Spot) -> float:
        # A value that the response gives elsewhere is less likely to be the one meant.
        firmness = sum(figure.holds(spot)) * (0.3 if is_given(spot.value, others) else 1)
        return firmness + 0.3 * (spot.value.numerals == figure.value.numerals)

    if not figure.rivals:
        return _Slot()
    firmness, rival = max(((hold(spot), spot) for spot in figure.rivals), key=lambda item: item[0])
    return _Slot(rival, firmness, figure.wording(rival))


def _is_no_claim(figure: Figure, slot: _Slot) -> bool:
    """Answers say "a moment", count their own lists, make up examples and name tomorrow's weekday."""
    value, rival = figure.value, slot.rival
    if value.weak:
        return not (rival and rival.value.numerals == value.numerals and slot.hold >= 0.8)
    if value.is_small_count and slot.hold < 0.5 and not (rival and rival.value.noun == value.noun):
        return True
    asks_a_day = any(asked.kind == DAYS for asked in figure.alignment.response.asked_values)
    return figure.sentence.has("examples") or (value.kind == DAYS and asks_a_day)


def _operands(figure: Figure, others: Sequence[Figure], stated: Sequence[Value]) -> list[list[Value]]:
    """Three widening sets: the conversation's figures, then the passages drawn on, then those around."""
    alignment, context = figure.alignment, figure.alignment.context
    near = dict.fromkeys([*alignment.candidates[:2], *(o.matches[0].passage for o in others if o.matches)])
    around = context.passages
    if len(around) > _SMALL_CONTEXT:
        around = [passage for best in alignment.candidates[:3] for passage in context.around(best, 6)]
    documents = {passage.place.position for passage in near}
    far = sorted((p for p in around if p not in near), key=lambda p: p.place.position not in documents)
    own = _usable([*alignment.response.asked_values[:_MOST_OPERANDS], *stated], _MOST_OPERANDS)
    with_near = own + _usable((v for passage in near for v in passage.values), 2 * _MOST_OPERANDS)
    return [
        own,
        with_near,
        with_near + _usable((v for passage in far for v in passage.values), 2 * _MOST_OPERANDS),
    ]


def _usable(values: Iterable[Value], most: int) -> list[Value]:
    return [value for value in values if not value.weak or value.amount > 1][:most]


def _simplest(
    value: Value, tiers: list[list[Value]], searches: Iterable[tuple[int, bool]]
) -> tuple[int, Derivation]:
    """The derivation that is least likely to be chance, and the set that its operands come from."""
    best = 0, Derivation()
    for tier, two_steps in searches:
        derivation = derive(value, tiers[tier], two_steps=two_steps)
        if derivation.surprise >= _CONVINCING:
            return tier, derivation
        if derivation.operation and not best[1].operation:
            best = tier, derivation
    return best


def _of_figure(figure: Figure) -> dict[str, float]:
    value, sentence, alignment = figure.value, figure.sentence, figure.alignment
    return {
        "asked": figure.is_asked,
        "figures_asked": any(not v.weak and v.kind not in CALENDAR for v in alignment.response.asked_values),
        "cue": sentence.has("calculation"),
        "total_cue": sentence.has("totals"),
        "example": sentence.has("examples"),
        "conditional": sentence.has("conditions", *figure.clause),
        "denied": value.first in sentence.denied,
        "lead_in": sentence.keys[-1] == ":",
        "new_words": min(alignment.far_words(figure.clause), 4) / 4,
        "field": any(passage.is_field for passage in alignment.passages),
        "spelled": sentence.kinds[value.first] == "word",
        "weak": value.weak,
        "bare": value.is_bare,
        "small_count": value.is_small_count,
        "money": value.readings[0].family == "money",
        "percent": value.kind == PERCENT,
        "calendar": value.kind in CALENDAR,
        "days": value.kind == DAYS,
        "ordinal": value.kind == ORDINAL,
        "range": value.other_end is not None,
        "bounded": bool(value.bound),
    }


def _of_slot(figure: Figure, slot: _Slot, others: Sequence[Figure]) -> dict[str, float]:
    if slot.rival is None:
        return {}
    value, (passage, other) = figure.value, slot.rival
    return {
        "rival": True,
        "hold": min(slot.hold, 2),
        "wording": slot.wording,
        "slot": slot.is_clear,
        "rival_unused": not is_given(other, others),
        "rival_best": passage is figure.alignment.best(figure.clause),
        "same_numeral": other.numerals == value.numerals,
        "same_unit": (other.readings[0].unit, other.noun) == (value.readings[0].unit, value.noun),
        "same_bound": other.bound == value.bound,
        "inside": _keeps_to(other, value),
    }


def _keeps_to(source: Value, limit: Value) -> bool:
    """Whether the claim is a limit that the source's figure keeps to: "over 100" for 350."""
    if limit.kind != source.kind or limit.kind in CALENDAR or source.is_limit:
        return False
    if limit.bound == "max":
        return source.amount < limit.amount < 1.5 * source.amount
    return limit.bound == "min" and limit.amount < source.amount


def _of_derivation(derivation: Derivation, tier: int) -> dict[str, float]:
    is_derived = bool(derivation.operation)
    return {name: derivation.operation == name for name in OPERATIONS} | {
        "derived": is_derived,
        "from_own": is_derived and tier == 0,
        "from_far": is_derived and tier == 2,
        "surprise": min(derivation.surprise, 4) / 2,
        "convincing": derivation.surprise >= _CONVINCING + 1 and derivation.operation in ("sum", "product"),
    }


def _of_operands(
    figure: Figure, slot: _Slot, operands: list[Value], derivation: Derivation
) -> dict[str, float]:
    """A real calculation starts from the user's figure, or from the one that it seems to replace."""
    if not derivation.operation:
        return {}

    def needs(values: Sequence[Value]) -> bool:
        rest = [operand for operand in operands if not any(operand.readings == v.readings for v in values)]
        two_steps = derivation.operation == "two_steps"
        return len(rest) < len(operands) and not derive(figure.value, rest, two_steps=two_steps).operation

    return {
        "needs_asked": needs(figure.alignment.response.asked_values[:_MOST_OPERANDS]),
        "needs_rival": slot.rival is not None and needs([slot.rival.value]),
        "needs_neighbours": needs([v for v in figure.sentence.values if v is not figure.value]),
    }


def _is_vague(signals: dict[str, float]) -> bool:
    return any(signals[name] for name in ("weak", "small_count", "days", "ordinal"))


def _replaces_verbatim(figure: Figure, slot: _Slot, signals: dict[str, float]) -> bool:
    """Whether the clause is the source's own, with only the value changed."""
    if slot.rival is None or not slot.is_clear or slot.wording < 1 or signals["inside"] or signals["denied"]:
        return False
    is_a_share = signals["ratio"] and not signals["same_unit"]
    if signals["derived"] and (
        signals["cue"] or signals["figures_asked"] or signals["convincing"] or is_a_share
    ):
        return False
    passage, other = slot.rival
    # A figure from the question is the user's own, unless the answer passes it off as the source's.
    is_threshold = (
        other.bound or other.other_end or passage.key(other.first - 1) in passage.language.words("directions")
    )
    if figure.is_asked and (is_threshold or signals["conditional"] or figure.sentence.has("second_person")):
        return False
    return not _is_vague(signals) or figure.is_all_about(passage)


def _is_inexplicable(figure: Figure, signals: dict[str, float], operands: int) -> bool:
    if _is_vague(signals) or any(map(signals.get, ("asked", "derived", "example", "denied", "inside"))):
        return False
    # A longer calculation than `derive` tries may still be right, so those are left to the scorer.
    may_calculate = any(map(signals.get, ("cue", "figures_asked", "operands", "field")))
    return not (may_calculate and operands > 2 and not signals["calendar"] and figure.alignment.is_comparable)
