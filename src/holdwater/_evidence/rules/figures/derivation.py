"""Whether a figure follows from other figures by simple arithmetic."""

from collections.abc import Iterator, Sequence
from itertools import chain, combinations, permutations, product
from math import floor, log, log10
from typing import NamedTuple

from holdwater._text.values import Reading, Value
from holdwater._text.values.comparing import as_date
from holdwater._text.values.model import CALENDAR, CLOCK, DATE, DURATION, NUMBER, PERCENT, PERIOD, date_parts

_DAY = 86_400
_YEAR = 31_557_600
_MONTH = _YEAR / 12
_SOME_LEAP_YEAR = 2024
_MOST_TERMS = 9
_MOST_FACTORS = 7


class Derivation(NamedTuple):
    operation: str = ""
    """One of `OPERATIONS`, or nothing if the figure cannot be worked out."""
    surprise: float = 0.0
    """How unlikely it is that a figure like it could be worked out by chance, as a negative logarithm."""


OPERATIONS = ("sum", "product", "ratio", "interval", "two_steps")


def derive(claim: Value, operands: Sequence[Value], *, two_steps: bool = False) -> Derivation:
    """A way from the operands, the likeliest of which come first, to the claim."""
    found = (
        (_derive(claim, reading, operands, two_steps) for reading in claim.readings[:3]) if operands else ()
    )
    return next((derivation for derivation in found if derivation.operation), Derivation())


def _derive(claim: Value, target: Reading, operands: Sequence[Value], two_steps: bool) -> Derivation:
    if target.kind in CALENDAR:
        return Derivation("interval", 2.0) if _is_shifted(target, operands) else Derivation()
    goal = abs(target.amount)
    terms, factors = _amounts(operands, target.kind)[:_MOST_TERMS], _factors(operands)
    sums = [x for a, b in combinations(terms, 2) for x in (a + b, abs(a - b))]
    products = [*_scaled(terms, factors, operands), *_over_time(claim, target, operands)]
    if two_steps:
        counted = [term * factor for term in terms[:5] for factor in factors]
        results = {
            "two_steps": [
                *(x for a, b in product(terms, (*sums, *products)) for x in (a + b, abs(a - b))),
                *_scaled(sums, factors, operands),
                *(a + b for a, b in combinations(counted, 2)),
                *(a / b for a, b in product(counted, factors)),
            ]
        }
    else:
        results = {
            "sum": [
                *sums,
                *map(sum, combinations(terms[:5], 3)),
                *(sum(terms[:n]) for n in range(3, len(terms) + 1)),
            ],
            "product": products,
            "ratio": list(_ratios(claim, target, operands)),
            "interval": list(_intervals(target, operands)),
        }
    # Only a share, or money to the cent, is rounded without saying so.
    rounding = min(target.step / 2, 0.03 * goal) if target.kind == PERCENT or target.step < 1 else 0
    slack = max(1e-9 * goal, rounding, 0.04 * goal if claim.bound == "about" else 0)
    for operation, reachable in results.items():
        if any(abs(x - goal) <= slack for x in reachable):
            return Derivation(operation, _surprise(claim, goal, slack, list(chain(*results.values()))))
    return Derivation()


def _surprise(claim: Value, goal: float, slack: float, reachable: list[float]) -> float:
    """From the share of equally round figures around the goal that can be reached too."""
    written = abs(claim.numerals[0]) if claim.numerals else 0
    if not goal or not written:
        return 0.0
    digits = f"{written:.9e}".partition("e")[0].replace(".", "").rstrip("0")
    grain = max(10 ** (floor(log10(written)) - len(digits) + 1) * goal / written, 2 * slack)
    reach = max(goal / 2, 2 * grain)
    hits = {
        round(x / grain)
        for x in reachable
        if abs(x - goal) <= reach and abs(x - grain * round(x / grain)) <= slack + 1e-9 * x
    }
    return min(6.0, log((2 * reach / grain + 1) / max(len(hits), 1)))


def _amounts(operands: Sequence[Value], kind: str) -> list[float]:
    """The amounts of one kind. A bare number may be money, and the other way round."""
    found = []
    for operand in operands:
        if own := next((r for r in reversed(operand.readings) if r.kind == kind), None):
            found.append(
                own.amount
                if own.kind in CALENDAR
                else next(r.amount for r in operand.readings if r.kind == kind)
            )
        elif {operand.readings[0].family, kind.partition(" ")[0]} == {NUMBER, "money"} and (
            not operand.noun or operand.amount > 1e4
        ):
            found.append(operand.amount)
    return found if kind.startswith("money") and len(found) < 4 else list(dict.fromkeys(found))


def _factors(operands: Sequence[Value]) -> list[float]:
    """What an amount may be multiplied by: counts, nights, kilograms, and eight guests over four."""
    countable = [
        o
        for o in operands
        if o.numerals
        and o.numerals[0] > 0
        and o.amount > 0
        and o.kind not in CALENDAR
        and o.kind != PERCENT
        and o.readings[0].family != "money"
    ]
    counts = list(dict.fromkeys(o.numerals[0] for o in countable if o.numerals[0] != 1))[:_MOST_FACTORS]
    alike = (
        a.amount / b.amount
        for a, b in permutations(countable[:_MOST_FACTORS], 2)
        if a.kind == b.kind and a.noun == b.noun
    )
    return list(dict.fromkeys([*counts, *(ratio for ratio in alike if ratio in (1.5, 2, 2.5, 3, 4))]))


def _scaled(amounts: list[float], factors: list[float], operands: Sequence[Value]) -> Iterator[float]:
    shares = [amount / 100 for amount in _amounts(operands, PERCENT)[:4]]
    for amount in amounts:
        for factor in factors:
            yield from (amount * factor, amount / factor)
        for share in shares:
            yield from (amount * share, amount * (1 - share), amount * (1 + share))


def _over_time(claim: Value, target: Reading, operands: Sequence[Value]) -> Iterator[float]:
    """$10 a month over a year; one tablet every six hours over a day."""
    for operand in operands:
        if operand.kind == target.kind and operand.per:
            yield from (
                operand.amount * seconds / operand.per
                for seconds in (*_amounts(operands, DURATION), claim.per or _YEAR)
            )
        elif operand.kind == target.kind and claim.per:
            yield from (operand.amount * 12, operand.amount / 12)
        elif operand.kind == PERIOD and operand.amount:
            yield from (amount * _DAY / operand.amount for amount in (1, *_amounts(operands, target.kind)))


def _ratios(claim: Value, target: Reading, operands: Sequence[Value]) -> Iterator[float]:
    if target.kind == PERCENT:
        yield from (100 - amount for amount in _amounts(operands, PERCENT))
    size = target.amount / claim.numerals[0] if claim.numerals and claim.numerals[0] else 1
    for a, b in permutations(operands[: 2 * _MOST_TERMS], 2):
        if a.kind == b.kind and a.kind not in CALENDAR and b.amount:
            if target.kind == PERCENT:
                yield from (100 * part / b.amount for part in (a.amount, abs(a.amount - b.amount)))
                yield 100 * a.amount / ((a.amount + b.amount) or 1)
            elif target.kind == NUMBER or b.per:
                yield a.amount / b.amount * size
        if target.kind == PERCENT and a.kind == b.kind == NUMBER and 0 < b.amount < a.amount <= 1:
            yield 100 * (a.amount - b.amount)  # records keep shares as fractions


def _intervals(target: Reading, operands: Sequence[Value]) -> Iterator[float]:
    """The time between two dates or clock times."""
    if target.kind not in (DURATION, NUMBER):
        return
    for a, b in permutations(_amounts(operands, CLOCK), 2):
        yield (a - b) % 1440 * (60 if target.kind == DURATION else 1)
    for a, b in combinations(_amounts(operands, DATE), 2):
        (year_a, month_a, _), (year_b, month_b, _) = date_parts(a), date_parts(b)
        year = year_a or year_b or _SOME_LEAP_YEAR
        if (day_a := as_date(a, year)) and (day_b := as_date(b, year)):
            days = abs((day_a - day_b).days)
            yield from (days * _DAY, (days + 1) * _DAY)
        if year_a and year_b:
            years = abs(year_a - year_b)
            yield from (
                (years * _YEAR, (years - 1) * _YEAR, years) if month_a and month_b else (years * _YEAR, years)
            )
        if month_a and month_b:
            yield abs(((year_a or year) - (year_b or year)) * 12 + month_a - month_b) * _MONTH


def _is_shifted(target: Reading, operands: Sequence[Value]) -> bool:
    """Whether a date or time lies a known duration from a known one."""
    shifts = list(product(_amounts(operands, target.kind), _amounts(operands, DURATION)))
    if target.kind == CLOCK:
        return any(
            (time + sign * seconds / 60) % 1440 == target.amount
            for time, seconds in shifts
            for sign in (1, -1)
        )
    return target.kind == DATE and any(_is_apart(target.amount, start, seconds) for start, seconds in shifts)


def _is_apart(goal: float, start: float, seconds: float) -> bool:
    """Whether `goal` lies so many seconds before or after `start`, counting either end."""
    (year, month, day), (start_year, start_month, start_day) = date_parts(goal), date_parts(start)
    known = year or start_year or _SOME_LEAP_YEAR
    months = abs(((year or known) - (start_year or known)) * 12 + (month - start_month if month else 0))
    if seconds >= _MONTH and day in (0, start_day, start_day - 1) and abs(months * _MONTH - seconds) < _DAY:
        return True
    one, other = as_date(goal, known), as_date(start, known)
    return (
        one is not None
        and other is not None
        and abs((one - other).days) in (seconds / _DAY, seconds / _DAY - 1)
    )
