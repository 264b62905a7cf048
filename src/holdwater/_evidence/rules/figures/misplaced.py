"""A value that is in the sources, while the words around it point to another one."""

from collections.abc import Sequence

from holdwater._evidence.attachment import pull
from holdwater._evidence.doubts import Doubt
from holdwater._evidence.rules.figures.derivation import derive
from holdwater._evidence.rules.figures.figure import Figure, Spot, is_given, is_negative
from holdwater._evidence.rules.figures.scaling import is_scaled
from holdwater._text.values import agree
from holdwater._text.values.model import CALENDAR, DAYS, ORDINAL

_EXCUSES = ("beside", "hedged", "asked", "mixed")


def misplaced(figure: Figure, others: Sequence[Figure]) -> Doubt | None:
    """`others` are the figures that the response gives around this one."""
    if not figure.alignment.is_comparable or figure.value.weak or not figure.rivals:
        return None
    if (
        figure.value.is_limit
        and not figure.matches[0].value.is_limit
        and figure.sentence.has("conditions", *figure.clause)
    ):
        return None  # "if you need more than 5 GB, take Pro"
    if figure.value.first in figure.sentence.denied and any(
        is_negative(spot.passage) for spot in figure.matches
    ):
        return None  # "not open on Sundays" has the words of "open on weekdays", and says "closed on Sundays"
    rival_holds, rival, is_unused = _likeliest_rival(figure, others)
    if is_scaled(figure, rival.value, others):
        return None
    match_holds, match = figure.firmest(figure.matches)
    if sum(rival_holds) > sum(match_holds):  # the quick search may have missed the right place
        match_holds, match = figure.firmest(figure.matches + figure.all_matches)
    toward, away = pull(rival_holds, match_holds)
    # Two values that have moved together hold each other in place, so the words are also heard alone.
    words = figure.word_anchors
    if (by_words := pull(rival_holds[:words], match_holds[:words])).toward >= 0.3 and by_words.away < 0.05:
        toward, away = (
            by_words.toward,
            min(away, 0.1 * by_words.toward) if len(figure.sentence.keys) < 16 else away,
        )
    # One value given twice and another left out is how a mix-up looks, so it takes less to suspect one.
    is_repeated = is_given(figure.value, others)
    is_echo = (
        is_unused and rival.passage is match.passage and _is_held_less_than_its_twin(figure, others, match)
    )
    if not is_echo and toward <= (0.5 * away if is_repeated and is_unused else away + 0.05):
        return None
    signals = _signals(figure, rival, match) | {
        "toward": min(toward, 2),
        "away": min(away, 2),
        "clarity": (toward - away) / (toward + away + 0.3),
        "match": min(sum(match_holds), 2),
        "rival_unused": is_unused,
        "repeated": is_repeated,
        "echo": is_echo,
        "displaced": is_repeated and is_unused,
        "all_about": figure.is_all_about(rival.passage),
    }
    may_calculate = signals["worked_out"] and (
        figure.sentence.has("calculation") or figure.alignment.response.asked_values
    )
    is_clear = (
        toward >= 0.3
        and away <= (0.2 if signals["wording"] == 1 else 0.1) * toward
        and (is_unused or (bool(signals["row"]) and not away))
        and bool(signals["all_about"])
    )
    is_certain = is_clear and not may_calculate and not any(map(signals.get, _EXCUSES))
    return figure.doubt("misplaced", is_certain, signals, rival)


def _is_held_less_than_its_twin(figure: Figure, others: Sequence[Figure], match: Spot) -> bool:
    """ "58% more bees and 58% more apples", where the source has the figure once."""
    twins = (other for other in others[:3] if other.value.readings == figure.value.readings)
    return len(figure.matches) == 1 and any(
        sum(twin.holds(match)) > sum(figure.holds(match)) for twin in twins
    )


def _likeliest_rival(figure: Figure, others: Sequence[Figure]) -> tuple[list[float], Spot, bool]:
    """One that the response leaves out is preferred, if it is held nearly as firmly."""
    holds, rival = figure.firmest(figure.rivals)
    if not is_given(rival.value, others):
        return holds, rival, True
    if unused := [spot for spot in figure.rivals if not is_given(spot.value, others)]:
        unused_holds, unused_rival = figure.firmest(unused)
        if sum(unused_holds) > 0.7 * sum(holds):
            return unused_holds, unused_rival, True
    return holds, rival, False


def _signals(figure: Figure, rival: Spot, match: Spot) -> dict[str, float]:
    value, sentence, clause = figure.value, figure.sentence, figure.clause
    best, unit = figure.alignment.best(clause), value.readings[0].unit
    also_said = [v for v in sentence.values if v is not value and agree(v, rival.value)]
    operands = [*figure.alignment.response.asked_values[:4], rival.value, *match.passage.values[:4]]
    is_compared = value.first in sentence.denied or sentence.has("comparisons", *clause)
    return {
        "wording": figure.wording(rival),
        "match_wording": figure.wording(match),
        "also_said": bool(also_said),
        "beside": any(clause.first <= v.first < clause.last for v in also_said),
        "rival_best": rival.passage is best,
        "match_best": match.passage is best,
        "same_passage": rival.passage is match.passage,
        "same_document": rival.passage.place is match.passage.place,
        "same_numeral": rival.value.numerals == value.numerals,
        "same_unit": rival.value.readings[0].unit == unit,
        "spelled_alike": (match.value.numerals, match.value.readings[0].unit) == (value.numerals, unit),
        "cue": sentence.has("totals"),
        "hedged": is_compared or value.kind in (DAYS, ORDINAL),
        "bare": value.is_bare,
        "calendar": value.kind in CALENDAR,
        "range": value.other_end is not None,
        "field": rival.passage.is_field,
        "mixed": rival.passage.is_field != match.passage.is_field,
        "row": sentence.block.kind == "row",
        "worked_out": bool(derive(value, operands).operation),
        "asked": figure.is_asked,
        "places": min(len(figure.matches), 4) / 4,
    }
