"""The right figure with the wrong qualifier: its bound, rate, sign, weekday or section."""

from collections.abc import Iterator
from itertools import permutations
from typing import NamedTuple

import regex

from holdwater._match.alignment import Alignment
from holdwater._match.polarity import are_turned, bound_start, denies_other_side, is_negative
from holdwater._match.subjects import Position, Subject, position_of, surroundings
from holdwater._match.values import agree
from holdwater._sources import Fact, Source
from holdwater._support.doubts import Doubt
from holdwater._support.rules.figures.figure import Figure, figures_of
from holdwater._text.passage import Passage
from holdwater._text.values import Value
from holdwater._text.values.amounts import rate_at, unit_at
from holdwater._text.values.model import CALENDAR, DATE, DAYS, DURATION, PERIOD, as_date, date_parts

_RATE_WITHIN = 4
_MOST_OUTCOMES = 4
_LONGEST_SECTION = 4000


def turned_bounds(alignment: Alignment) -> Iterator[Doubt]:
    """ "At least 20 kg" for "at most 20 kg"."""
    limits = (f for f in figures_of(alignment) if f.value.is_limit and f.matches and not f.value.weak)
    return filter(None, (_turned_bound(figure) for figure in limits if not takes_other_branch(figure)))


def _turned_bound(figure: Figure) -> Doubt | None:
    value, sentence = figure.value, figure.sentence
    if value.other_end or not all({value.bound, m.value.bound} == {"min", "max"} for m in figure.matches):
        return None
    passage, other = figure.matches[0]
    if denies_other_side(sentence, value, passage, other) or denies_other_side(
        passage, other, sentence, value
    ):
        return None
    start = bound_start(sentence, value)
    words = [index for index in figure.words if not start <= index < value.first]
    signals = {
        "negated": bool(sentence.denied) != bool(passage.denied),
        "implied": sentence.has("implicit_negatives") != passage.has("implicit_negatives"),
        "conditional": sentence.has("conditions"),
        "wording": figure.alignment.share_in(words, passage),
    }
    is_certain = signals["wording"] == 1 and not signals["negated"] and not signals["implied"]
    doubt = Doubt("quantity", start, value.end, is_certain, signals)
    return doubt.against(passage, bound_start(passage, other), other.end)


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


def other_rates(alignment: Alignment) -> Iterator[Doubt]:
    """ "$10 a week" for "$10 a day", and "per dose" for "in 24 hours"."""
    return filter(None, (_other_rate(figure) for figure in figures_of(alignment) if figure.matches))


def _other_rate(figure: Figure) -> Doubt | None:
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
    rate, (first, end) = next(item for item in own.items() if item[0] not in theirs[0])
    other_rate, (other_first, other_last) = next(item for item in theirs[0].items() if item[0] not in own)
    signals = {
        "units": bool(rate.kind and other_rate.kind),
        "same_kind": rate.kind == other_rate.kind != "",
        "synonym": not rate.kind and alignment.aligned_term(first + 1, passage.terms) is not None,
        "wording": figure.wording(match),
    }
    signals["totalled"] = figure.sentence.has("totals") or first - value.end > _RATE_WITHIN
    signals["timed"] = DURATION in (rate.kind, other_rate.kind)
    is_timed = signals["same_kind"] or (signals["timed"] and not signals["synonym"])
    is_certain = bool(is_timed) and signals["wording"] == 1 and not signals["totalled"]
    doubt = Doubt("quantity", min(value.first, first), max(value.end, end), is_certain, signals)
    return doubt.against(passage, min(other.first, other_first), max(other.end, other_last))


def _rates(passage: Passage, value: Value) -> dict[_Rate, tuple[int, int]]:
    """What a value is counted by, and where: "per kilogram", "a head", the "daily" of "the daily limit"."""
    first, end = passage.clause_at(value.first)
    words, rates = passage.language.words, {}
    for index in range(value.end, min(end - 1, value.end + _RATE_WITHIN)):
        key, noun = passage.keys[index], index + 1
        is_per = key in words("per") and (index == value.end or key not in words("articles"))
        if is_per and passage.is_content[noun] and passage.kinds[noun] == "word":
            units, stop = unit_at(passage, noun) or ((), noun + 1)
            rate = _Rate(units[0].kind, units[0].size) if units else _Rate("", passage.stems[noun])
            rates[rate] = index, stop
    for span in passage.values if value.noun and not value.per else ():  # "6 tablets in 24 hours"
        if (
            span.kind == DURATION
            and 0 < span.first - value.end < 8
            and passage.keys[span.first - 1] in words("within")
        ):
            rates[_Rate(DURATION, span.amount)] = span.first - 1, span.end
    if isinstance(passage, Fact):  # "Price (per user/month)"
        label = passage.label
        after = (
            i + 1
            for i, key in enumerate(label.keys[:-1])
            if key in words("by_unit") and not unit_at(label, i + 1)
        )
        rates |= {_Rate("", label.stems[i]): value.extent for i in after}
    if value.per:
        ends = (
            found[1] for i in range(value.end, value.end + _RATE_WITHIN) if (found := rate_at(passage, i))
        )
        return rates | {_Rate(DURATION, value.per): (value.extent[0], next(ends, value.extent[1]))}
    periods = (v for v in passage.values if v.weak and v.kind == PERIOD and first <= v.first < end)
    return rates | {_Rate(DURATION, period.amount): period.extent for period in periods}


def dropped_signs(alignment: Alignment) -> Iterator[Doubt]:
    """ "A profit of $58 million", where the table has (58)."""
    sentence = alignment.sentence
    for figure in figures_of(alignment):
        if figure.value.amount > 0 and figure.matches and figure.matches[0].value.amount < 0:
            gains = [
                i
                for _, i, _ in sentence.language.phrases("gains").find(sentence.keys)
                if figure.clause.holds(i)
            ]
            is_a_loss = sentence.has("deficits", *figure.clause) or sentence.has("trends", *figure.clause)
            if not is_a_loss and all(spot.value.amount < 0 for spot in figure.all_matches):
                signals: dict[str, float] = {
                    "gain": bool(gains),
                    "loss_nearby": sentence.has("deficits"),
                    "size": min(len(figure.words), 8) / 8,
                }
                is_certain = bool(gains) or (
                    len(figure.words) < 3 and figure.matches[0].passage.has("balances")
                )
                doubt = figure.doubt(is_certain, signals, figure.matches[0])
                yield doubt._replace(first=min([*gains[:1], doubt.first]))


def wrong_weekdays(alignment: Alignment) -> Iterator[Doubt]:
    """ "Friday, 15 April 2027", which is a Thursday."""
    sentence, figures = alignment.sentence, figures_of(alignment)
    for day, figure in permutations(figures[:12], 2):
        value, (first, end) = figure.value, sorted((day.value[:2], figure.value[:2]))
        is_beside = end[0] - first[1] < 2 and not any(sentence.is_content[first[1] : end[0]])
        if (
            day.value.kind != DAYS
            or int(day.value.amount).bit_count() > 1
            or value.kind != DATE
            or not is_beside
        ):
            continue
        if sentence.has("range_links", first[1], end[0]) or sentence.has("conjunctions", first[1], end[0]):
            continue
        years = (date_parts(spot.value.amount)[0] for spot in figure.matches if spot.value.kind == DATE)
        dates = [as_date(r.amount, year) for year in [*years, 0] for r in value.readings]
        weekdays = {date.weekday() for date in dates if date}
        # A source that has the same mistake is the source's fault.
        is_copied = any(
            v.kind == DAYS and agree(day.value, v) for spot in figure.matches for v in spot.passage.values
        )
        if weekdays and int(day.value.amount).bit_length() - 1 not in weekdays and not is_copied:
            name = next(word for word, n in sentence.language.table("weekdays").items() if n == min(weekdays))
            head, _, rest = name.partition(" ")
            expected = f"{head} {rest.title()}" if rest else head.title()
            yield Doubt("date", *day.value[:2], True, {}, None, expected, "other_weekday")


def other_sections(alignment: Alignment) -> Iterator[Doubt]:
    """ "Under Article 25, ...", where it is Article 26 that says so."""
    sentence, headings = alignment.sentence, alignment.sentence.language.section("sections")
    cited = [
        i for i, key in enumerate(sentence.keys[:-1]) if key in headings and len(sentence.keys[i + 1]) < 5
    ]
    rest = sentence.content.difference(sentence.stems[i + n] for i in cited for n in (0, 1))
    rest = rest if len(rest) > 3 else rest | alignment.response.asked_names
    for index in cited:
        word, number = sentence.keys[index : index + 2]
        if not (number[0].isdigit() or len(number) == 1) or sentence.keys.count(word) > 1 or not rest:
            continue
        places = [
            (p, clause) for p in alignment.context.search(rest, 6) if not p.is_fact for clause in p.clauses
        ]
        shares = [
            (
                len(rest & p.content) + len(rest.intersection(p.stems[slice(*clause)])) / 2,
                p,
                _section_of(p, clause.end, headings[word]),
            )
            for p, clause in places
        ]
        share, passage, heading = max(shares, key=lambda item: item[0], default=(0, None, None))
        is_referred_to = passage is not None and sentence.pairs[index] in passage.pairs
        own = max((s for s, _, found in shares if found in (None, number)), default=0)
        if passage and heading and share > own and not is_referred_to:
            signals: dict[str, float] = {
                "share": share / len(rest),
                "own": own / share,
                "size": min(share, 12) / 12,
            }
            is_certain = share >= 0.7 * len(rest) and own <= 0.7 * share
            yield Doubt("identifier", index + 1, index + 2, is_certain, signals, passage, heading, "differs")


def _section_of(passage: Source, end: int, heading: str) -> str | None:
    """The number in the last such heading before a word of a passage."""
    stop = min(passage.span.start + passage.bounds[end - 1][0], passage.span.end)
    found = regex.search(
        f"(?rim){heading}", passage.origin.text, pos=max(0, stop - _LONGEST_SECTION), endpos=stop
    )
    return found[1].lower() if found else None


def open_amounts(alignment: Alignment) -> Iterator[Doubt]:
    """ "Free", "unlimited" or "lifetime", where the source gives a figure."""
    sentence = alignment.sentence
    for family, first, end in sentence.language.phrases("open_amounts").find(sentence.keys):
        if (
            family == "none"
            or first in sentence.denied
            or sentence.key(first - 1) == "-"
            or not alignment.is_claimed(first)
        ):
            continue
        subject = Subject(
            alignment, Position((first, end), [v.extent for v in sentence.values if not v.weak])
        )
        words = [i for i in alignment.words_of(sentence.clause_at(first)) if not first <= i < end]
        scores: dict[bool, list[tuple[float, Source, Value | None]]] = {False: [], True: []}
        for passage in alignment.candidates:
            bonus = subject.naming_of_record(passage.record) if isinstance(passage, Fact) else 0
            opens = [
                (a, b)
                for own, a, b in passage.language.phrases("open_amounts").find(passage.keys)
                if own != "none"
            ]
            for value in passage.values[:12]:
                kind = value.readings[0].family
                is_a_condition = bool(opens) and value.is_limit  # "orders over $50 ship free"
                is_of_kind = kind == family or (family == "any" and kind != "money")
                if is_of_kind and not (value.weak or value.kind in CALENDAR or is_a_condition):
                    around = surroundings(passage, position_of(passage, value)._replace(peers=opens))
                    scores[not value.amount].append((bonus + sum(subject.scores(around)), passage, value))
            is_silent = not opens and (
                is_negative(passage) or (family == "money" and passage.has("included"))
            )
            for own in opens or [(len(passage.keys) - 1, len(passage.keys))] * is_silent:
                around = surroundings(
                    passage, Position(own, [v.extent for v in passage.values if not v.weak])
                )
                scores[True].append((bonus + sum(subject.scores(around)), passage, None))
        score, passage_of, rival = max(scores[False], key=lambda item: item[0], default=(0, None, None))
        own_score = max((item[0] for item in scores[True]), default=0)
        share = alignment.share_in(words, passage_of) if passage_of else 0
        is_said = any(
            p is not passage_of and p.has("open_amounts") and alignment.share_in(words, p) >= share
            for _, p, _ in scores[True]
        )
        if passage_of and rival and score > own_score + 0.1 and not is_said:
            signals: dict[str, float] = {
                "score": min(score, 2),
                "own_score": min(own_score, 2),
                "said_there": bool(scores[True]),
                "wording": share,
                "rival_said": any(
                    agree(v, rival) for s in alignment.response.sentences[:20] for v in s.values
                ),
                "limit": rival.is_limit,
            }
            is_certain = signals["wording"] == 1 and not any(
                map(signals.get, ("said_there", "rival_said", "limit"))
            )
            yield Doubt("quantity", first, end, is_certain, signals).against(passage_of, *rival.extent)
