"""Numbers, amounts, dates and times: absent from the sources, or attached to the wrong thing."""

from collections.abc import Iterator, Sequence
from functools import reduce
from math import isclose
from operator import or_
from typing import NamedTuple

from holdwater.evidence.alignment import CLOSE, Alignment
from holdwater.evidence.attachment import Anchors, Extent, pull, surroundings
from holdwater.evidence.derivation import Derivation, derive
from holdwater.evidence.doubts import Doubt
from holdwater.lang import OTHER
from holdwater.text.passage import Passage
from holdwater.text.response import Sentence
from holdwater.text.sources import Source
from holdwater.text.values import Value, agree, comparable, search_keys
from holdwater.text.values.comparing import days_of
from holdwater.text.values.model import CALENDAR, DAYS, NUMBER, ORDINAL

_BEST = 3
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


def figure_doubts(alignments: Sequence[Alignment], asked: Sequence[Value]) -> Iterator[tuple[Alignment, Doubt]]:
    """The doubts about all the figures of a response. `asked` are the values of the question."""
    figures = [
        Figure(alignment, value, _matches(alignment, value))
        for alignment in alignments
        for value in alignment.sentence.values
        if alignment.is_claimed(value.first) and not _is_label(alignment.sentence, value)
    ]
    accepted = [bool(figure.matches) for figure in figures]
    for position, figure in enumerate(figures):
        if figure.matches:
            doubt = _turned_bound(figure) or _misplaced(figure, asked)
        else:
            nearby = sorted(range(max(0, position - 12), min(len(figures), position + 8)), key=lambda n: abs(n - position))
            stated = [figures[n].value for n in nearby if accepted[n]][:_MOST_OPERANDS]
            doubt = _absent(figure, asked, stated)
            accepted[position] = doubt is None or not doubt.is_certain
        if doubt:
            yield figure.alignment, doubt


def _is_label(sentence: Sentence, value: Value) -> bool:
    """Whether a number only numbers or counts parts of the answer: "step 2", "(1)", "in 50 words"."""
    if not value.is_bare:
        return False
    language, before, after = sentence.language, sentence.key(value.first - 1), sentence.key(value.last)
    if after in language.words("self_counts") and sentence.keys[-1] == ":":
        return True
    if value.amount > 20:
        return False
    is_enumerated = after in (".", ")") and (before in ("", "(") or (before == ":" and value.amount == 1))
    in_a_list = before in (",", *language.words("conjunctions")) and not language.words("numbered_parts").isdisjoint(sentence.keys[max(0, value.first - 6) : value.first])
    return is_enumerated or in_a_list or before in language.words("numbered_parts") or after in language.words("numbered_parts")


def _matches(alignment: Alignment, value: Value) -> list[Spot]:
    """Where the sources agree: in the best passages, else where it is spelled alike, else anywhere."""
    sentence, context = alignment.sentence, alignment.context
    spelled = [sentence.stems[i] for i in range(value.first, value.last) if sentence.is_content[i]]
    for passages in (alignment.candidates[:_BEST], alignment.candidates[_BEST:] + context.search(spelled, _BEST)):
        matches = [Spot(passage, other) for passage in passages for other in passage.values if agree(value, other)]
        if matches and (value.kind != DAYS or value.weak or _cover(value, matches)):
            return matches
    return _all_matches(alignment, value)


def _cover(days: Value, matches: list[Spot]) -> bool:
    return int(days.amount) & ~reduce(or_, (days_of(spot.value) for spot in matches), 0) == 0


def _all_matches(alignment: Alignment, value: Value) -> list[Spot]:
    sentence, context = alignment.sentence, alignment.context
    if value.weak and value.is_bare:
        return []
    matches = [Spot(passage, other) for passage in alignment.candidates for other in passage.values if agree(value, other)]
    for passage, other in context.values_like(value):
        if passage not in alignment.candidates and agree(value, other):
            matches.append(Spot(passage, other))
        elif OTHER in (sentence.language.code, passage.language.code) and _share_a_number(value, other):
            matches.append(Spot(passage, other))  # units and months are unreadable there
    return matches if value.kind != DAYS or value.weak or _cover(value, matches) else []


def _share_a_number(one: Value, other: Value) -> bool:
    return (one.is_bare or other.is_bare) and not set(map(abs, search_keys(one))).isdisjoint(map(abs, search_keys(other)))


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
    return anchors.holds(surroundings(passage, _extent(value), _peers(passage, value), _marks(passage, value)))


def _firmest(anchors: Anchors, spots: list[Spot]) -> tuple[list[float], Spot]:
    return max(((_holds(anchors, spot), spot) for spot in list(dict.fromkeys(spots))[:_MOST_PLACES]), key=lambda item: sum(item[0]))


def _anchors(figure: Figure) -> Anchors:
    sentence, value = figure.alignment.sentence, figure.value
    return Anchors(figure.alignment, _extent(value), _peers(sentence, value), _marks(sentence, value))


def _rivals(figure: Figure) -> list[Spot]:
    """The values near the best passages that could stand where this one does."""
    alignment, value, matches = figure
    passages = alignment.candidates
    if matches:  # another passage matters only if it has a word of the clause that the matching one lacks
        match = matches[0].passage
        unexplained = {alignment.term(i) for i in alignment.words} - match.content - match.topic - match.record
        unexplained |= alignment.sentence.topic - match.content
        passages = [p for p in passages[: _BEST + 1] if p is match or not (unexplained.isdisjoint(p.content) and unexplained.isdisjoint(p.record))]
    return [
        Spot(passage, other)
        for passage in passages
        for other in passage.values
        if _could_replace(value, passage, other, is_absent=not figure.matches) and not (figure.matches and agree(value, other))
    ][:_MOST_PLACES]


def _could_replace(value: Value, passage: Source, other: Value, *, is_absent: bool) -> bool:
    if value.weak or other.weak:
        return is_absent and value.kind == other.kind and value.noun == other.noun and not agree(value, other)
    if value.is_bare and other.is_bare:
        return value.readings[-1].kind == other.readings[-1].kind and (is_absent or value.noun == other.noun or passage.is_field)
    if passage.is_field and other.kind == NUMBER and len(other.readings) == 1:
        return value.kind not in CALENDAR
    return comparable(value, other) or (is_absent and any(isclose(a, b) for a in value.numerals for b in other.numerals))


def _wording(figure: Figure, spot: Spot) -> float:
    """The share of the words in the figure's clause that the other value's passage holds too."""
    alignment = figure.alignment
    words = alignment.words_of(alignment.sentence.clause_at(figure.value.first))
    words = words if len(words) > 1 else alignment.words
    return alignment.share_in(words, spot.passage)


def _doubt(kind: str, figure: Figure, is_certain: bool, signals: dict[str, float], rival: Spot | None) -> Doubt:
    first, last = figure.value.first, figure.value.last
    if rival is None:
        return Doubt(kind, first, last, is_certain, signals)
    expected = rival.passage.spelling(*_extent(rival.value))
    return Doubt(kind, first, last, is_certain, signals, rival.passage, expected, "differs")


def _turned_bound(figure: Figure) -> Doubt | None:
    """ "At least 5" where the source says "at most 5"."""
    alignment, value = figure.alignment, figure.value
    if value.other_end or value.bound not in ("min", "max") or not all({value.bound, spot.value.bound} == {"min", "max"} for spot in figure.matches):
        return None
    spot, sentence = figure.matches[0], alignment.sentence
    # "Not for children under 8" is "from 8 up", and so is the other branch of an "if".
    is_negated = bool(sentence.denied) != bool(spot.passage.denied)
    is_implied = sentence.has("implicit_negatives") != spot.passage.has("implicit_negatives")
    wording = alignment.share_in(alignment.words, spot.passage)
    signals = {"negated": is_negated, "implied": is_implied, "wording": wording, "conditional": sentence.has("conditions")}
    bounds = spot.passage.language.phrases("bounds")
    start = (bounds.before(spot.passage.keys, spot.value.first) or ("", spot.value.first))[1]
    own_start = (sentence.language.phrases("bounds").before(sentence.keys, value.first) or ("", value.first))[1]
    is_certain = wording == 1 and not is_negated and not is_implied
    return Doubt("bound", own_start, value.last, is_certain, signals, spot.passage, spot.passage.spelling(start, spot.value.last), "differs")


def _misplaced(figure: Figure, asked: Sequence[Value]) -> Doubt | None:
    """The value is in the sources, but the words around it point to another one."""
    alignment, value = figure.alignment, figure.value
    if not alignment.is_comparable or value.weak or not (rivals := _rivals(figure)):
        return None
    anchors = _anchors(figure)
    rival_holds, rival = _firmest(anchors, rivals)
    match_holds, match = _firmest(anchors, figure.matches)
    if sum(rival_holds) > sum(match_holds):  # the quick search may have missed the right place
        match_holds, match = _firmest(anchors, figure.matches + _all_matches(alignment, value))
    toward, away = pull(rival_holds, match_holds)
    if toward <= away + 0.05:
        return None
    sentence = alignment.sentence
    clause = sentence.clause_at(value.first)
    also_said = [v for v in sentence.values if v is not value and agree(v, rival.value)]
    wording = _wording(figure, rival)
    is_beside = any(clause.first <= v.first < clause.last for v in also_said)
    is_hedged = value.first in sentence.denied or sentence.has("comparisons", *clause) or value.kind in (DAYS, ORDINAL)
    signals = {
        "toward": min(toward, 2),
        "away": min(away, 2),
        "clarity": (toward - away) / (toward + away + 0.3),
        "match": min(sum(match_holds), 2),
        "wording": wording,
        "match_wording": _wording(figure, match),
        "also_said": bool(also_said),
        "beside": is_beside,
        "hedged": is_hedged,
        "bare": value.is_bare,
        "calendar": value.kind in CALENDAR,
        "field": rival.passage.is_field,
        "mixed": rival.passage.is_field != match.passage.is_field,
        "row": sentence.block.kind == "row",
        "worked_out": derive(value, [*asked[:4], rival.value, *match.passage.values[:4]]).steps == 1,
        "same_passage": rival.passage is match.passage,
        "same_unit": rival.value.readings[0].unit == value.readings[0].unit,
        "range": value.other_end is not None,
        "asked": any(agree(value, other) for other in asked),
        "places": min(len(figure.matches), 4) / 4,
    }
    excuses = ("beside", "hedged", "asked", "row", "mixed", "worked_out")
    is_certain = toward >= 0.4 and away <= 0.1 * toward and wording >= 0.99 and len(alignment.words) > 1 and not any(signals[name] for name in excuses)
    return _doubt("misplaced", figure, is_certain, signals, rival)


def _absent(figure: Figure, asked: Sequence[Value], stated: Sequence[Value]) -> Doubt | None:
    """No source has the value. It may still come from the question, or be worked out."""
    alignment, value = figure.alignment, figure.value
    sentence = alignment.sentence
    if value.is_bare and sentence.pairs[value.first - 1 : value.first] and sentence.pairs[value.first - 1] in alignment.context.postings:
        return None  # "GPT 4" for "GPT-4"
    if value.numerals == (0,) and any(p.has("implicit_negatives") or p.denied for p in alignment.passages):
        return None  # "$0" for "free"
    rival, hold = None, 0.0
    if rivals := _rivals(figure):
        anchors = _anchors(figure)
        # A value that the sentence already gives elsewhere is less likely to be the one meant.
        holds = [sum(_holds(anchors, spot)) * (0.3 if any(agree(v, spot.value) for v in sentence.values) else 1) for spot in rivals]
        hold, rival = max(zip(holds, rivals, strict=True), key=lambda item: item[0])
    wording = _wording(figure, rival) if rival else 0.0
    is_slot = hold >= 0.5 and wording >= _SAME_WORDING
    if value.weak and (not is_slot or value.is_bare and sentence.keys[value.first] in sentence.language.words("never_counting")):
        return None
    is_asked = any(agree(value, other) for other in asked)
    own = sourced = Derivation()
    known = [v for v in (*asked[:_MOST_OPERANDS], *stated) if not v.weak or v.amount > 1]
    operands = [*known[:_MOST_OPERANDS], *_source_operands(alignment)]
    if not is_asked:
        own = derive(value, known)
        sourced = Derivation() if own.steps == 1 and own.surprise > 1 else derive(value, operands)
    is_derived = bool(own.steps or sourced.steps)
    has_cue = sentence.has("calculation")
    is_small_count = value.is_bare and value.amount <= 10 and value.amount % 1 == 0
    signals = {
        "hold": min(hold, 2),
        "wording": wording,
        "slot": is_slot,
        "asked": is_asked,
        "asked_slot": is_asked and is_slot,
        "own_one_step": own.steps == 1,
        "own_two_steps": own.steps == 2,
        "source_one_step": sourced.steps == 1,
        "source_two_steps": sourced.steps == 2,
        "own_surprise": own.surprise / 2,
        "source_surprise": sourced.surprise / 2,
        "derived": is_derived,
        "derived_slot": is_derived and is_slot,
        "worked_out": is_derived and has_cue,
        "cue": has_cue,
        "figures_asked": any(not v.weak and v.kind not in CALENDAR for v in asked),
        "calendar": value.kind in CALENDAR,
        "bare": value.is_bare,
        "repeated": any(agree(value, other) for other in stated),
        "new_words": min(sum(alignment.nearness.get(i, 1) < CLOSE for i in range(*sentence.clause_at(value.first))), 4) / 4,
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
    may_be_worked_out = value.kind not in CALENDAR and len(operands) > 2 and (has_cue or signals["figures_asked"] or bool(stated) or any(p.is_field for p in alignment.candidates))
    is_verbatim = is_slot and wording >= 0.99 and not (is_derived and (has_cue or signals["figures_asked"])) and not signals["inside"] and not signals["denied"]
    is_certain = (is_verbatim and not (is_asked and signals["conditional"]) and not is_vague) or not (is_explained or is_vague or (may_be_worked_out and alignment.is_comparable))
    is_rivalled = hold >= 0.3 or (rival is not None and not alignment.is_comparable and len(rivals) == 1)
    return _doubt("figure", figure, is_certain, signals, rival if is_rivalled else None)


def _source_operands(alignment: Alignment) -> list[Value]:
    """The figures of the best passages, then those around them."""
    context = alignment.context
    passages = context.passages if len(context.passages) < 40 else [p for c in alignment.candidates[:3] for p in context.around(c, 6)]
    ordered = dict.fromkeys([*alignment.candidates[:3], *(p for p in passages if p.place in {c.place for c in alignment.candidates[:2]}), *passages])
    return [v for passage in ordered for v in passage.values if not v.weak or v.amount > 1][: 3 * _MOST_OPERANDS]


def _is_inside(claim: Value, source: Value) -> bool:
    """Whether the claim is a bound that the source's figure keeps to: "over 100" for 350."""
    if claim.kind != source.kind or claim.kind in CALENDAR or source.bound in ("min", "max"):
        return False
    return claim.amount < source.amount if claim.bound == "min" else claim.bound == "max" and claim.amount > source.amount and claim.amount < 1.5 * source.amount
