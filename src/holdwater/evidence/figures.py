"""Numbers, amounts, dates and times: absent from the sources, or attached to the wrong thing."""

from collections.abc import Iterator, Sequence
from functools import reduce
from math import isclose
from operator import or_
from typing import NamedTuple

from holdwater.evidence.alignment import CLOSE, Alignment
from holdwater.evidence.attachment import Anchors, Extent, pull, surroundings
from holdwater.evidence.derivation import OPERATIONS, Derivation, derive
from holdwater.evidence.doubts import Doubt
from holdwater.lang import OTHER
from holdwater.text.passage import Passage
from holdwater.text.response import Sentence
from holdwater.text.sources import Source
from holdwater.text.values import Value, agree, comparable, search_keys
from holdwater.text.values.amounts import unit_at
from holdwater.text.values.comparing import days_of
from holdwater.text.values.model import CALENDAR, CLOCK, DAYS, DURATION, NUMBER, ORDINAL, PERCENT, PERIOD

_CONVINCING = 1.5
_BEST = 3
_REACH = 12
_MOST_PLACES = 8
_MOST_OPERANDS = 8
_SAME_WORDING = 0.75


class Spot(NamedTuple):
    """A value in the sources."""

    passage: Source
    value: Value


class Figure(NamedTuple):
    """A value of the response, and the values of the sources that it agrees with."""

    alignment: Alignment
    value: Value
    matches: list[Spot]
    others: list[Value]
    """The figures that the response gives around it."""
    drawn_on: list[Source]
    """The passages that those come from."""


def figure_doubts(
    alignments: Sequence[Alignment], asked: Sequence[Value]
) -> Iterator[tuple[Alignment, Doubt]]:
    """The doubts about all the figures of a response. `asked` are the values of the question."""
    found = [
        (a, value)
        for a in alignments
        for value in a.sentence.values
        if a.is_claimed(value.first) and not _is_label(a.sentence, value)
    ]
    matches = [_matches(alignment, value) for alignment, value in found]
    figures = []
    for n, (alignment, value) in enumerate(found):
        around = slice(max(0, n - _REACH), n + _REACH)
        others = [other for _, other in found[around] if other is not value]
        figures.append(
            Figure(
                alignment, value, matches[n], others, [spots[0].passage for spots in matches[around] if spots]
            )
        )
    accepted = [bool(figure.matches) for figure in figures]
    for position, figure in enumerate(figures):
        if figure.matches:
            doubt = _turned_bound(figure) or _other_rate(figure) or _misplaced(figure, asked)
        else:
            nearby = sorted(
                range(max(0, position - _REACH), min(len(figures), position + _REACH)),
                key=lambda n: abs(n - position),
            )
            stated = [figures[n].value for n in nearby if accepted[n]][:_MOST_OPERANDS]
            doubt = _absent(figure, asked, stated)
            accepted[position] = doubt is None or not doubt.is_certain
        if doubt:
            yield figure.alignment, doubt


def _is_label(sentence: Sentence, value: Value) -> bool:
    """Whether a number only numbers or counts parts of the answer: "step 2", "(1)", "in 50 words"."""
    language, before, after = sentence.language, sentence.key(value.first - 1), sentence.key(value.last)
    if not value.is_bare:
        return value.kind == CLOCK and before in language.words("numbered_parts")  # "passage 2:1"
    if after in language.words("self_counts") and sentence.keys[-1] == ":":
        return True
    if value.amount > 20:
        return False
    is_enumerated = after in (".", ")") and (before in ("", "(") or (before == ":" and value.amount == 1))
    in_a_list = before in (",", *language.words("conjunctions")) and not language.words(
        "numbered_parts"
    ).isdisjoint(sentence.keys[max(0, value.first - 6) : value.first])
    return (
        is_enumerated
        or in_a_list
        or before in language.words("numbered_parts")
        or after in language.words("numbered_parts")
    )


def _matches(alignment: Alignment, value: Value) -> list[Spot]:
    """Where the sources agree: in the best passages, else where it is spelled alike, else anywhere."""
    sentence, context = alignment.sentence, alignment.context
    spelled = [sentence.stems[i] for i in range(value.first, value.last) if sentence.is_content[i]]
    for passages in (
        alignment.candidates[:_BEST],
        alignment.candidates[_BEST:] + context.search(spelled, _BEST),
    ):
        matches = [
            Spot(passage, other) for passage in passages for other in passage.values if agree(value, other)
        ]
        if matches and (value.kind != DAYS or value.weak or _cover(value, matches)):
            return matches
    return _all_matches(alignment, value)


def _cover(days: Value, matches: list[Spot]) -> bool:
    return int(days.amount) & ~reduce(or_, (days_of(spot.value) for spot in matches), 0) == 0


def _all_matches(alignment: Alignment, value: Value) -> list[Spot]:
    sentence, context = alignment.sentence, alignment.context
    if value.weak and value.is_bare:
        return []
    matches = [
        Spot(passage, other)
        for passage in alignment.candidates
        for other in passage.values
        if agree(value, other)
    ]
    for passage, other in context.values_like(value):
        if passage not in alignment.candidates and agree(value, other):
            matches.append(Spot(passage, other))
        elif OTHER in (sentence.language.code, passage.language.code) and _share_a_number(value, other):
            matches.append(Spot(passage, other))  # units and months are unreadable there
    is_move = sentence.key(value.first - 1) in sentence.language.words(
        "directions"
    ) and context.postings.keys() >= {sentence.stems[value.first], sentence.stems[value.last - 1]}
    return (
        matches
        if value.kind != DAYS or value.weak or _cover(value, matches) or (is_move and sentence.has("moves"))
        else []
    )


def _share_a_number(one: Value, other: Value) -> bool:
    return (one.is_bare or other.is_bare) and not set(map(abs, search_keys(one))).isdisjoint(
        map(abs, search_keys(other))
    )


def _extent(value: Value) -> Extent:
    other = value.other_end or value
    return min(value.first, other.first), max(value.last, other.last)


def _peers(passage: Passage, value: Value) -> list[Extent]:
    own = _extent(value)
    return [_extent(v) for v in passage.values if not v.weak and _extent(v) != own and comparable(v, value)]


def _marks(passage: Passage, value: Value) -> list[str]:
    """Traits that tell one value from another of its kind: "from £117m", "$10 a month", "5 seats"."""
    first = _extent(value)[0]
    marks = [f"<per {value.per}>"] if value.per else []
    if value.other_end:
        marks.append("<start>" if value.first < value.other_end.first else "<end>")
    elif passage.key(first - 1) in passage.language.words("directions"):
        marks.append(f"<{passage.keys[first - 1]}>")
    return [*marks, f"<{value.bound}>"] if value.bound in ("min", "max") else marks


def _holds(anchors: Anchors, spot: Spot) -> list[float]:
    passage, value = spot
    return anchors.holds(
        surroundings(passage, _extent(value), _peers(passage, value), _marks(passage, value))
    )


def _firmest(anchors: Anchors, spots: list[Spot]) -> tuple[list[float], Spot]:
    return max(
        ((_holds(anchors, spot), spot) for spot in list(dict.fromkeys(spots))[:_MOST_PLACES]),
        key=lambda item: sum(item[0]),
    )


def _anchors(figure: Figure) -> Anchors:
    sentence, value = figure.alignment.sentence, figure.value
    return Anchors(figure.alignment, _extent(value), _peers(sentence, value), _marks(sentence, value))


def _rivals(figure: Figure) -> list[Spot]:
    """The values near the best passages that could stand where this one does."""
    alignment, value, matches, *_ = figure
    passages = alignment.candidates
    if matches:  # another passage matters only if it has a word of the clause that the matching one lacks
        match = matches[0].passage
        unexplained = (
            alignment.sentence.content.union(alignment.stand_ins.values())
            - match.content
            - match.topic
            - match.record
        )
        unexplained |= alignment.sentence.topic - match.content
        passages = [
            p
            for p in passages[: _BEST + 1]
            if p is match or not (unexplained.isdisjoint(p.content) and unexplained.isdisjoint(p.record))
        ]
    return [
        Spot(passage, other)
        for passage in passages
        for other in passage.values
        if _could_replace(value, passage, other, is_absent=not figure.matches)
        and not (figure.matches and agree(value, other))
    ][:_MOST_PLACES]


def _could_replace(value: Value, passage: Source, other: Value, *, is_absent: bool) -> bool:
    if value.weak or other.weak:
        return is_absent and value.kind == other.kind and value.noun == other.noun and not agree(value, other)
    if value.is_bare and other.is_bare:
        return value.readings[-1].kind == other.readings[-1].kind and (
            is_absent or value.noun == other.noun or passage.is_field
        )
    if passage.is_field and other.kind == NUMBER and len(other.readings) == 1:
        return value.kind not in CALENDAR
    return comparable(value, other) or (
        is_absent and any(isclose(a, b) for a in value.numerals for b in other.numerals)
    )


def _words_around(figure: Figure) -> list[int]:
    return [i for i in figure.alignment.words if not figure.value.first <= i < figure.value.last]


def _wording(figure: Figure, spot: Spot) -> float:
    """The share of the words in the figure's clause that the other value's passage holds too."""
    alignment = figure.alignment
    everywhere = _words_around(figure)
    clause = alignment.sentence.clause_at(figure.value.first)
    words = [i for i in everywhere if clause.first <= i < clause.last]
    words = words if len(words) > 1 else everywhere
    return alignment.share_in(words, spot.passage)


def _doubt(
    kind: str, figure: Figure, is_certain: bool, signals: dict[str, float], rival: Spot | None
) -> Doubt:
    first, last = figure.value.first, figure.value.last
    if rival is None:
        return Doubt(kind, first, last, is_certain, signals)
    expected = rival.passage.spelling(*_extent(rival.value))
    return Doubt(kind, first, last, is_certain, signals, rival.passage, expected, "differs")


def _turned_bound(figure: Figure) -> Doubt | None:
    """ "At least 5" where the source says "at most 5"."""
    alignment, value = figure.alignment, figure.value
    if (
        value.other_end
        or value.bound not in ("min", "max")
        or not all({value.bound, spot.value.bound} == {"min", "max"} for spot in figure.matches)
    ):
        return None
    spot, sentence = figure.matches[0], alignment.sentence
    # "Not for children under 8" is "from 8 up", and so is the other branch of an "if".
    is_negated = bool(sentence.denied) != bool(spot.passage.denied)
    is_implied = sentence.has("implicit_negatives") != spot.passage.has("implicit_negatives")
    wording = alignment.share_in(alignment.words, spot.passage)
    signals = {
        "negated": is_negated,
        "implied": is_implied,
        "wording": wording,
        "conditional": sentence.has("conditions"),
    }
    bounds = spot.passage.language.phrases("bounds")
    start = (bounds.before(spot.passage.keys, spot.value.first) or ("", spot.value.first))[1]
    own_start = (sentence.language.phrases("bounds").before(sentence.keys, value.first) or ("", value.first))[
        1
    ]
    is_certain = wording == 1 and not is_negated and not is_implied
    return Doubt(
        "bound",
        own_start,
        value.last,
        is_certain,
        signals,
        spot.passage,
        spot.passage.spelling(start, spot.value.last),
        "differs",
    )


def _rates(passage: Passage, value: Value) -> dict[str, Extent]:
    """What a value is counted by: "per kilogram", "a head", or the "daily" of "the daily limit is"."""
    first, last = passage.clause_at(value.first)
    rates = {}
    for index in range(value.last, min(last, value.last + 5) - 1):
        is_per = passage.keys[index] in passage.language.words("per") and (
            index == value.last or passage.keys[index] not in passage.language.words("articles")
        )
        if is_per and passage.is_content[index + 1] and passage.kinds[index + 1] == "word":
            units, end = unit_at(passage, index + 1) or ((), index + 2)
            rates[units[0].kind + str(units[0].size) if units else passage.stems[index + 1]] = (index, end)
    if value.per:
        return rates | {f"{DURATION}{value.per:.0f}": (value.first, value.last)}
    periods = (v for v in passage.values if v.weak and v.kind == PERIOD and first <= v.first < last)
    return rates | {f"{DURATION}{v.amount:.0f}": (v.first, v.last) for v in periods}


def _other_rate(figure: Figure) -> Doubt | None:
    """The right amount, but per week where the source says per day."""
    alignment, value = figure.alignment, figure.value
    if (
        value.weak
        or value.kind in CALENDAR
        or not alignment.is_comparable
        or not (own := _rates(alignment.sentence, value))
    ):
        return None
    theirs = [_rates(*spot) for spot in figure.matches]
    if not all(theirs) or any(rates.keys() >= own.keys() or own.keys() >= rates.keys() for rates in theirs):
        return None
    spot, (rate, extent), (other, other_extent) = (
        figure.matches[0],
        min(own.items() - theirs[0].items(), key=lambda item: item[0] in theirs[0]),
        next(item for item in theirs[0].items() if item[0] not in own),
    )
    if value.per and spot.value.per and value.per != spot.value.per:
        return None  # converted, as $120 a year is from $10 a month
    are_units = rate[-1].isdigit() and other[-1].isdigit()
    signals = {
        "units": are_units,
        "same_kind": are_units and rate[:4] == other[:4],
        "synonym": not are_units and alignment.twin(extent[0] + 1, spot.passage.terms) is not None,
        "wording": _wording(figure, spot),
    }
    first, last = min(value.first, extent[0]), max(value.last, extent[1])
    expected = spot.passage.spelling(
        min(spot.value.first, other_extent[0]), max(spot.value.last, other_extent[1])
    )
    return Doubt(
        "rate",
        first,
        last,
        bool(signals["same_kind"]) and signals["wording"] >= 0.99,
        signals,
        spot.passage,
        expected,
        "differs",
    )


def _is_all_about(figure: Figure, passage: Source) -> bool:
    """Whether a short sentence has, but for one word at most, nothing that is not in a short passage."""
    alignment, words = figure.alignment, _words_around(figure)
    known = [i for i in words if i not in alignment.nearness]
    is_short = len(words) <= 8 and len(passage.keys) <= 28
    return is_short and len(known) >= len(words) - 1 and alignment.share_in(known, passage) == 1


def _is_unused(figure: Figure, rival: Spot) -> bool:
    """Whether the response leaves the source's value out, as it would if this one had displaced it."""
    return not any(agree(other, rival.value) for other in figure.others)


def _misplaced(figure: Figure, asked: Sequence[Value]) -> Doubt | None:
    """The value is in the sources, but the words around it point to another one."""
    alignment, value = figure.alignment, figure.value
    if not alignment.is_comparable or value.weak or not (rivals := _rivals(figure)):
        return None
    anchors = _anchors(figure)
    unused = [spot for spot in rivals if _is_unused(figure, spot)]
    rival_holds, rival = _firmest(anchors, rivals)
    if (
        unused
        and rival not in unused
        and sum((runner_up := _firmest(anchors, unused))[0]) > 0.7 * sum(rival_holds)
    ):
        rival_holds, rival = runner_up
    match_holds, match = _firmest(anchors, figure.matches)
    if sum(rival_holds) > sum(match_holds):  # the quick search may have missed the right place
        match_holds, match = _firmest(anchors, figure.matches + _all_matches(alignment, value))
    toward, away = pull(rival_holds, match_holds)
    is_repeated = any(agree(other, value) for other in figure.others)
    if toward <= (0.5 * away if is_repeated and rival in unused else away + 0.05):
        return None
    sentence = alignment.sentence
    clause = sentence.clause_at(value.first)
    also_said = [v for v in sentence.values if v is not value and agree(v, rival.value)]
    wording = _wording(figure, rival)
    is_beside = any(clause.first <= v.first < clause.last for v in also_said)
    is_hedged = (
        value.first in sentence.denied
        or sentence.has("comparisons", *clause)
        or value.kind in (DAYS, ORDINAL)
    )
    signals = {
        "toward": min(toward, 2),
        "away": min(away, 2),
        "clarity": (toward - away) / (toward + away + 0.3),
        "match": min(sum(match_holds), 2),
        "wording": wording,
        "match_wording": _wording(figure, match),
        "also_said": bool(also_said),
        "beside": is_beside,
        "rival_unused": rival in unused,
        "repeated": is_repeated,
        "displaced": is_repeated and rival in unused,
        "rival_best": rival.passage is alignment.best(clause),
        "match_best": match.passage is alignment.best(clause),
        "same_document": rival.passage.place is match.passage.place,
        "same_numeral": rival.value.numerals == value.numerals,
        "spelled_alike": match.value.numerals == value.numerals
        and match.value.readings[0].unit == value.readings[0].unit,
        "cue": sentence.has("totals"),
        "hedged": is_hedged,
        "bare": value.is_bare,
        "calendar": value.kind in CALENDAR,
        "field": rival.passage.is_field,
        "mixed": rival.passage.is_field != match.passage.is_field,
        "row": sentence.block.kind == "row",
        "worked_out": derive(value, [*asked[:4], rival.value, *match.passage.values[:4]]).operation != "",
        "same_passage": rival.passage is match.passage,
        "same_unit": rival.value.readings[0].unit == value.readings[0].unit,
        "range": value.other_end is not None,
        "asked": any(agree(value, other) for other in asked),
        "places": min(len(figure.matches), 4) / 4,
    }
    excuses = ("beside", "hedged", "asked", "row", "mixed", "worked_out")
    is_certain = (
        toward >= 0.3
        and away <= 0.1 * toward
        and _is_all_about(figure, rival.passage)
        and rival in unused
        and not any(signals[name] for name in excuses)
    )
    return _doubt("misplaced", figure, is_certain, signals, rival)


def _absent(figure: Figure, asked: Sequence[Value], stated: Sequence[Value]) -> Doubt | None:
    """No source has the value. It may still come from the question, or be worked out."""
    alignment, value = figure.alignment, figure.value
    sentence = alignment.sentence
    if (
        value.is_bare
        and sentence.pairs[value.first - 1 : value.first]
        and sentence.pairs[value.first - 1] in alignment.context.postings
    ):
        return None  # "GPT 4" for "GPT-4"
    if value.numerals == (0,) and any(p.has("implicit_negatives") or p.denied for p in alignment.passages):
        return None  # "$0" for "free"
    rival, hold = None, 0.0
    if rivals := _rivals(figure):
        anchors = _anchors(figure)
        # A value that the sentence already gives elsewhere is less likely to be the one meant.
        holds = [
            sum(_holds(anchors, spot)) * (1 if _is_unused(figure, spot) else 0.3)
            + 0.3 * (spot.value.numerals == value.numerals)
            for spot in rivals
        ]
        hold, rival = max(zip(holds, rivals, strict=True), key=lambda item: item[0])
    wording = _wording(figure, rival) if rival else 0.0
    is_slot = hold >= 0.4 and wording >= _SAME_WORDING
    is_same_numeral = rival is not None and rival.value.numerals == value.numerals
    if value.weak and (
        not (is_slot or (is_same_numeral and hold >= 0.8))
        or (value.is_bare
        and sentence.keys[value.first] in sentence.language.words("never_counting"))
    ):
        return None
    is_asked = any(agree(value, other) for other in asked)
    is_small_count = value.is_bare and value.amount <= 10 and value.amount % 1 == 0
    # Answers count their own lists, make up examples and name tomorrow's weekday.
    is_own = (
        (is_small_count
        and not ((rival and rival.value.noun == value.noun) or hold >= 0.8))
        or sentence.has("examples")
        or (value.kind == DAYS and any(v.kind == DAYS for v in asked))
    )
    if is_own and not is_slot:
        return None
    known = [v for v in (*asked[:_MOST_OPERANDS], *stated) if not v.weak or v.amount > 1][:_MOST_OPERANDS]
    near, far = _source_operands(figure)
    operands = [*known, *near, *far]
    tier, derivation = (0, Derivation()) if is_asked else _simplest(value, known, near, far)
    is_derived = bool(derivation.operation)
    has_cue = sentence.has("calculation")
    is_total = sentence.has("totals")
    if derivation.surprise >= _CONVINCING and is_total and tier < 2:
        return None
    signals = {
        "hold": min(hold, 2),
        "wording": wording,
        "slot": is_slot,
        "asked": is_asked,
        "asked_slot": is_asked and is_slot,
        **{name: derivation.operation == name for name in OPERATIONS},
        "from_own": is_derived and tier == 0,
        "from_far": is_derived and tier == 2,
        "surprise": min(derivation.surprise, 4) / 2,
        "derived": is_derived,
        "derived_slot": is_derived and is_slot,
        "worked_out": is_derived and has_cue,
        "cue": has_cue,
        "total_cue": is_total,
        "rival": rival is not None,
        "rival_unused": rival is not None and _is_unused(figure, rival),
        "rival_best": rival is not None and rival.passage is alignment.best(sentence.clause_at(value.first)),
        "same_numeral": is_same_numeral,
        "same_unit": rival is not None
        and (rival.value.readings[0].unit, rival.value.noun) == (value.readings[0].unit, value.noun),
        "same_bound": rival is not None and rival.value.bound == value.bound,
        "spelled": sentence.kinds[value.first] == "word",
        "money": value.readings[0].family == "money",
        "percent": value.kind == PERCENT,
        "range": value.other_end is not None,
        "field": any(passage.is_field for passage in alignment.passages),
        "lead_in": sentence.keys[-1] == ":",
        "operands": min(len(known), 6) / 6,
        "figures_asked": any(not v.weak and v.kind not in CALENDAR for v in asked),
        "calendar": value.kind in CALENDAR,
        "bare": value.is_bare,
        "repeated": any(agree(value, other) for other in stated),
        "new_words": min(
            sum(alignment.nearness.get(i, 1) < CLOSE for i in range(*sentence.clause_at(value.first))), 4
        )
        / 4,
        "weak": value.weak,
        "small_count": is_small_count,
        "days": value.kind == DAYS,
        "ordinal": value.kind == ORDINAL,
        "example": sentence.has("examples"),
        "conditional": sentence.has("conditions", *sentence.clause_at(value.first)),
        "denied": value.first in sentence.denied,
        "bounded": bool(value.bound),
        "inside": rival is not None and _is_inside(value, rival.value),
    }
    is_explained = is_asked or is_derived or any(signals[name] for name in ("example", "denied", "inside"))
    is_vague = value.weak or is_small_count or value.kind in (DAYS, ORDINAL)
    # A longer calculation than `derive` tries may still be right, so only the scorer judges those.
    may_be_worked_out = (
        value.kind not in CALENDAR
        and len(operands) > 2
        and (
            has_cue
            or signals["figures_asked"]
            or bool(stated)
            or any(p.is_field for p in alignment.candidates)
        )
    )
    is_verbatim = (
        is_slot
        and wording >= 0.99
        and not (
            is_derived and (has_cue or signals["figures_asked"] or derivation.surprise >= _CONVINCING + 1)
        )
        and not signals["inside"]
        and not signals["denied"]
    )
    # A figure from the question is the user's own, unless the answer passes it off as the source's.
    is_users_own = is_asked and (
        signals["conditional"] or sentence.has("second_person") or not (rival and _is_exact(rival))
    )
    is_certain = (
        is_verbatim
        and not is_users_own
        and (not is_vague or (rival is not None and _is_all_about(figure, rival.passage)))
    ) or not (is_explained or is_vague or (may_be_worked_out and alignment.is_comparable))
    is_rivalled = hold >= 0.3 or (rival is not None and not alignment.is_comparable and len(rivals) == 1)
    return _doubt("figure", figure, is_certain, signals, rival if is_rivalled else None)


def _is_exact(spot: Spot) -> bool:
    """Whether the source gives the one value, rather than a limit or a range to compare with."""
    passage, value = spot
    return not (
        value.bound or value.other_end or passage.key(value.first - 1) in passage.language.words("directions")
    )


def _source_operands(figure: Figure) -> tuple[list[Value], list[Value]]:
    """The figures of the passages that the answer draws on here, and those of the passages around them."""
    alignment = figure.alignment
    context = alignment.context
    near = dict.fromkeys([*alignment.candidates[:2], *figure.drawn_on])
    around = (
        context.passages
        if len(context.passages) < 40
        else [p for c in alignment.candidates[:3] for p in context.around(c, 6)]
    )
    places = {passage.place.index for passage in near}
    far = sorted((p for p in around if p not in near), key=lambda p: p.place.index not in places)
    near_values, far_values = (
        [v for p in passages for v in p.values if not v.weak or v.amount > 1] for passages in (near, far)
    )
    return near_values[: 2 * _MOST_OPERANDS], far_values[: 2 * _MOST_OPERANDS]


def _simplest(
    value: Value, known: list[Value], near: list[Value], far: list[Value]
) -> tuple[int, Derivation]:
    """The derivation that is least likely to be chance, and how far afield its operands are: 0, 1 or 2."""
    tiers = known, known + near, known + near + far
    best = 0, Derivation()
    for tier, two_steps in (0, False), (1, False), (0, True), (2, False), (1, True):
        derivation = derive(value, tiers[tier], two_steps=two_steps)
        if derivation.surprise >= _CONVINCING:
            return tier, derivation
        if derivation.operation and not best[1].operation:
            best = tier, derivation
    return best


def _is_inside(claim: Value, source: Value) -> bool:
    """Whether the claim is a bound that the source's figure keeps to: "over 100" for 350."""
    if claim.kind != source.kind or claim.kind in CALENDAR or source.bound in ("min", "max"):
        return False
    return (
        claim.amount < source.amount
        if claim.bound == "min"
        else claim.bound == "max" and claim.amount > source.amount and claim.amount < 1.5 * source.amount
    )
