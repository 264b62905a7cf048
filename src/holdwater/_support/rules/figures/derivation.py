"""Whether a figure follows from given figures by simple arithmetic."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, timedelta
from itertools import accumulate, combinations, permutations, product
from math import floor, log, log10
from operator import or_
from typing import NamedTuple

from holdwater._text.values import Reading, Value
from holdwater._text.values.model import (
    CALENDAR,
    CLOCK,
    DATE,
    DURATION,
    NUMBER,
    PERCENT,
    PERIOD,
    as_date,
    date_parts,
)

_DAY = 86_400
_YEAR = 31_557_600
_MONTH = _YEAR / 12
_SOME_LEAP_YEAR = 2024
_MOST_TERMS = 10
_MOST_FACTORS = 8

Term = tuple[float, int]
"""An amount, and one bit for each operand that went into it."""


class Derivation(NamedTuple):
    steps: int
    operation: str
    """That of the first step."""
    operands: int
    """One bit for each that it uses."""
    surprise: float
    """How unlikely it is that a figure like it could be worked out by chance, as a negative logarithm."""


def derive(claim: Value, operands: Sequence[Value], steps: int, shown: int) -> Derivation | None:
    """A way of so many steps from the operands, the likeliest of which come first, to the claim.

    `shown` has a bit for each operand that the conversation shows. A way through those is preferred.
    """
    for target in claim.readings[:2] if operands else ():
        if target.kind in CALENDAR:
            used = next(_shifts(target, operands), 0) if steps == 1 else 0
            found = Derivation(1, "interval", used, 2.5) if used else None
        else:
            found = _Search(claim, target, operands).found(steps, shown) if target.amount else None
        if found:
            return found
    return None


class _Search:
    def __init__(self, claim: Value, target: Reading, operands: Sequence[Value]) -> None:
        self._claim, self._target, self._operands, self._goal = claim, target, operands, abs(target.amount)
        has_size = claim.numerals and claim.numerals[0] and target.family not in ("money", NUMBER)
        size = abs(target.amount / claim.numerals[0]) if has_size else 1
        self._terms = _amounts(operands, target.kind, size)[:_MOST_TERMS]
        self._factors = list(_factors(claim, target, operands))
        # Only a share, or an amount of many digits, is rounded without saying so.
        rounding = min(
            target.step / 2, (0.03 if target.kind == PERCENT or target.step < 1 else 0.005) * self._goal
        )
        self._slack = max(1e-9 * self._goal, rounding, 0.04 * self._goal * (claim.bound == "about"))
        if claim.is_limit:  # "saves over $40"
            self._slack = max(self._slack, 0.03 * self._goal)

    def found(self, steps: int, shown: int) -> Derivation | None:
        terms, goal, slack = self._terms, self._goal, self._slack
        sums = [(a + b, i | j) for (a, i), (b, j) in combinations(terms, 2)]
        sums += ((a + b + c, i | j | k) for (a, i), (b, j), (c, k) in combinations(terms[:6], 3))
        sums += list(
            zip(accumulate(a for a, _ in terms), accumulate((i for _, i in terms), or_), strict=True)
        )[3:]
        products = [(a * f, i | j) for a, i in terms for f, j in self._factors if not i & j]
        results: dict[str, Iterable[Term]] = {
            "sum": sums,
            "difference": ((abs(a - b), i | j) for (a, i), (b, j) in combinations(terms, 2)),
            "product": products,
            "ratio": self._ratios(),
            "interval": _intervals(self._target, self._operands),
        }
        first = sorted((amount, used, name) for name, found in results.items() for amount, used in found)
        # The second step is undone on the goal, and the first is looked up.
        lasts = [(0.0, 1.0, 0)]
        if steps > 1:
            added = [*terms, *(p for p in products[:40] if p[0] < goal)]
            lasts = [(a, 1.0, i) for a, i in added] + [(-a, 1.0, i) for a, i in terms]
            lasts += ((0.0, f, j) for f, j in self._factors if f)
        amounts, hits, near = [amount for amount, _, _ in first], list[tuple[int, int, str]](), 0
        for shift, factor, own in lasts:
            low, start, stop, high = (
                bisect_left(amounts, (x - shift) / factor)
                for x in (goal / 2, goal - slack, goal + slack, 1.5 * goal)
            )
            near += high - low
            hits += (
                (((used | own) & ~shown).bit_count(), used | own, name)
                for _, used, name in first[start:stop][:8]
            )
        return Derivation(steps, min(hits)[2], min(hits)[1], self._surprise(near)) if hits else None

    def _surprise(self, near: int) -> float:
        """From how many other results lie around the goal, and how round a figure it is."""
        written = abs(self._claim.numerals[0]) if self._claim.numerals else 0
        if not written:
            return 0.0
        digits = f"{written:.9e}".partition("e")[0].replace(".", "").rstrip("0")
        grain = max(10 ** (floor(log10(written)) - len(digits) + 1) / written, 2 * self._slack / self._goal)
        return max(-2.0, min(6.0, -log(grain * max(near, 1))))

    def _ratios(self) -> Iterator[Term]:
        claim, target = self._claim, self._target
        if target.kind == PERCENT:
            yield from ((100 - amount, used) for amount, used in self._terms)
        size = target.amount / claim.numerals[0] if claim.numerals and claim.numerals[0] else 1
        numbered = [
            (v, 1 << n) for n, v in enumerate(self._operands[: 2 * _MOST_TERMS]) if v.kind not in CALENDAR
        ]
        for (a, i), (b, j) in permutations(numbered, 2):
            if a.kind == b.kind and b.amount and target.kind == PERCENT:
                parts = a.amount / b.amount, a.amount / b.amount - 1, a.amount / ((a.amount + b.amount) or 1)
                yield from ((abs(100 * part), i | j) for part in parts)
            elif a.kind == b.kind and b.amount and a.kind != target.kind and (target.kind == NUMBER or b.per):
                yield from ((x * size, i | j) for x in (a.amount / b.amount, -(-a.amount // b.amount)))
            elif a.kind == b.kind == NUMBER == target.kind and b.amount:
                yield a.amount / b.amount, i | j


def _amounts(operands: Sequence[Value], kind: str, size: float = 1) -> list[Term]:
    """The amounts of one kind. A bare number may be in a unit of that `size`, and "690k" may be money."""
    found: dict[float, int] = {}
    for number, operand in enumerate(operands):
        own = next((r for r in operand.readings if r.kind == kind), None)
        is_plain = (
            operand.kind == NUMBER and not operand.is_year and (not operand.noun or operand.amount > 1e4)
        )
        if own or (is_plain and kind not in (*CALENDAR, PERCENT, DURATION)):
            if not (kind == NUMBER and operand.is_year and len(operands) > 4):
                found.setdefault(abs(own.amount if own else operand.amount * size), 1 << number)
        elif kind == NUMBER and operand.numerals and operand.readings[0].family in (DURATION, "money"):
            found.setdefault(abs(operand.numerals[0]), 1 << number)  # "3 more" of 5 days
    return list(found.items())


def _factors(claim: Value, target: Reading, operands: Sequence[Value]) -> Iterator[Term]:
    """What an amount may be multiplied by: a count, the seats beyond those included, a share, a period."""
    counts: dict[tuple[str, float], tuple[Value, int]] = {}
    is_a_price = _is_a_price(claim)
    for number, operand in enumerate(operands):
        is_count = operand.kind not in (*CALENDAR, PERCENT) and not operand.is_year and operand.amount > 0
        if is_count and operand.numerals and not (is_a_price and _is_a_price(operand)):
            counts.setdefault((operand.kind, operand.amount), (operand, 1 << number))
    countable = [(o, used) for o, used in counts.values() if o.numerals[0] > 0][:_MOST_FACTORS]
    for operand, used in countable:
        if operand.numerals[0] != 1:
            yield from ((operand.numerals[0], used), (1 / operand.numerals[0], used))
    for (a, i), (b, j) in permutations(countable[:5], 2):
        if a.kind == b.kind and a.amount > b.amount and (a.noun == b.noun or not (a.noun and b.noun)):
            yield (a.amount - b.amount) * a.numerals[0] / a.amount, i | j
            yield from ((a.amount / b.amount, i | j), (b.amount / a.amount, i | j))
    for share, used in _amounts(operands, PERCENT)[:4] if target.kind != PERCENT else ():
        yield from ((factor, used) for factor in (share / 100, abs(1 - share / 100), 1 + share / 100))
    periods = {
        o.per for o in operands if o.per and (o.kind == target.kind or (is_a_price and _is_a_price(o)))
    }
    for per in sorted(periods):  # $10 a month over a year
        spans = [*_amounts(operands, DURATION)[:3], (claim.per or _YEAR, 0)]
        yield from (
            (round(seconds / per) or seconds / per, used) for seconds, used in spans if seconds != per
        )
    if (claim.per and not periods) or any(o.per for o in operands[:6]):
        yield from ((12, 0), (1 / 12, 0))
    for seconds, used in _amounts(operands, PERIOD)[:2]:  # one tablet every six hours
        yield _DAY / (seconds or _DAY), used


def _is_a_price(value: Value) -> bool:
    return value.readings[0].family == "money" or (value.is_bare and value.readings[0].step >= 1000)


def _intervals(target: Reading, operands: Sequence[Value]) -> Iterator[Term]:
    """The time between two dates or clock times."""
    if target.kind not in (DURATION, NUMBER):
        return
    for (a, i), (b, j) in permutations(_amounts(operands, CLOCK)[:6], 2):
        yield (a - b) % 1440 * (60 if target.kind == DURATION else 1), i | j
    for (a, i), (b, j) in combinations(_amounts(operands, DATE)[:6], 2):
        (year_a, month_a, _), (year_b, month_b, _) = date_parts(a), date_parts(b)
        year, spans = year_a or year_b or _SOME_LEAP_YEAR, list[float]()
        if (day_a := as_date(a, year)) and (day_b := as_date(b, year)):
            spans += [(abs((day_a - day_b).days) + extra) * _DAY for extra in (0, 1)]
        if year_a and year_b:
            years = abs(year_a - year_b)
            spans += [years * _YEAR, years, *[(years - 1) * _YEAR] * bool(month_a and month_b)]
        if month_a and month_b:
            spans.append(abs(((year_a or year) - (year_b or year)) * 12 + month_a - month_b) * _MONTH)
        yield from ((span, i | j) for span in spans)


def _shifts(target: Reading, operands: Sequence[Value]) -> Iterator[int]:
    """The operands by which a date or time lies a known duration from a known one."""
    for (start, i), (seconds, j) in product(_amounts(operands, target.kind), _amounts(operands, DURATION)):
        if target.kind == CLOCK:
            is_apart = target.amount in ((start + seconds / 60) % 1440, (start - seconds / 60) % 1440)
        else:
            is_apart = target.kind == DATE and _is_apart(target.amount, start, seconds)
        if is_apart:
            yield i | j


def _is_apart(goal: float, start: float, seconds: float) -> bool:
    """Whether `goal` lies so many seconds or working days before or after `start`, counting either end."""
    (year, month, day), (start_year, start_month, start_day) = date_parts(goal), date_parts(start)
    known = start_year or year or _SOME_LEAP_YEAR
    for own in (year,) if year and start_year else (known, known + 1, known - 1):
        months = abs((own - known) * 12 + (month - start_month if month else 0))
        if (
            seconds >= _MONTH
            and day in (0, start_day, start_day - 1)
            and abs(months * _MONTH - seconds) < _DAY
        ):
            return True
        one, other = as_date(goal % 10_000, own), as_date(start, known)
        if (
            one
            and other
            and seconds / _DAY in (days := abs((one - other).days), days + 1, _working(one, other))
        ):
            return True
    return False


def _working(one: date, other: date) -> int:
    days = abs((one - other).days)
    return sum((min(one, other) + timedelta(n + 1)).weekday() < 5 for n in range(days)) if days < 90 else -1
