"""What a written quantity can mean."""

from datetime import date
from typing import NamedTuple

from holdwater._lang.language import Unit

NUMBER = "number"
PERCENT = "percent"
DURATION = "duration"
PERIOD = "period"
"""The time between two occurrences: twelve hours for "twice a day"."""
CLOCK = "clock"
"""Minutes after midnight."""
DATE = "date"
"""Written as the number YYYYMMDD, with zeros for the parts that are not given."""
QUARTER = "quarter"
DAYS = "days"
"""Days of the week, one bit each from Monday."""
ORDINAL = "ordinal"
TEMPERATURE = "temperature"
CALENDAR = frozenset({CLOCK, DATE, QUARTER, DAYS})


class Reading(NamedTuple):
    """One meaning of a value."""

    kind: str
    """One of the names above, or a kind of unit: "length", "money USD"."""
    amount: float
    """In the base unit of the kind."""
    unit: str = ""
    step: float = 0.0
    """What one in the last written digit is worth: 100,000 for "1.2 million"."""

    @property
    def family(self) -> str:
        """The kind, with all currencies as one."""
        return self.kind.partition(" ")[0]


class Value(NamedTuple):
    """A quantity, date or time, in the words from `first` up to `end`."""

    first: int
    end: int
    readings: tuple[Reading, ...]
    """The likeliest first. "8 giờ" is a time or a duration; "1,200" may be a decimal."""
    numerals: tuple[float, ...] = ()
    """The number as written, without its unit."""
    bound: str = ""
    """One of "about", "min" and "max", or nothing."""
    per: float = 0.0
    """The seconds in "per month"."""
    noun: str = ""
    """The stem of what is counted."""
    weak: bool = False
    """Whether the words are often no quantity at all: "one", "a second", "daily"."""
    other_end: "Value | None" = None
    """For an end of a range."""
    zone: tuple[float, ...] = ()
    """For a clock time: its zone's hours from UTC, in winter and in summer."""
    version: str = ""
    """The digits of what may be a version, where 3.10 is not 3.1."""

    @property
    def kind(self) -> str:
        return self.readings[0].kind

    @property
    def amount(self) -> float:
        return self.readings[0].amount

    @property
    def extent(self) -> tuple[int, int]:
        """Its words, with those of the other end of its range."""
        other = self.other_end or self
        return min(self.first, other.first), max(self.end, other.end)

    @property
    def is_limit(self) -> bool:
        return self.bound in ("min", "max")

    @property
    def is_bare(self) -> bool:
        """Whether it can be read as a number with no unit."""
        return self.readings[0].kind in (NUMBER, ORDINAL)

    @property
    def is_year(self) -> bool:
        return self.readings[-1].kind == DATE and self.readings[-1].amount >= 1e7 and self.is_bare

    @property
    def is_small_count(self) -> bool:
        return self.is_bare and self.amount <= 10 and self.amount % 1 == 0


def in_unit(number: Reading, unit: Unit) -> Reading:
    """A bare number, given a unit."""
    if unit.name == "fahrenheit":
        return Reading(unit.kind, (number.amount - 32) * 5 / 9, unit.name, number.step * 5 / 9)
    return Reading(unit.kind, number.amount * unit.size, unit.name, number.step * unit.size)


def date_reading(year: float = 0, month: float = 0, day: float = 0) -> Reading:
    return Reading(DATE, year * 10_000 + month * 100 + day)


def date_parts(amount: float) -> tuple[int, int, int]:
    return int(amount) // 10_000, int(amount) // 100 % 100, int(amount) % 100


def days_of(value: Value) -> int:
    """The days of the week that a value names or falls on, one bit each."""
    mask = 0
    for reading in value.readings:
        if reading.kind == DAYS:
            mask |= int(reading.amount)
        elif reading.kind == DATE and (day := as_date(reading.amount)):
            mask |= 1 << day.weekday()
    return mask


def as_date(amount: float, year: int = 0) -> date | None:
    """The day that a date reading names, if it is whole once given `year`."""
    own_year, month, day = date_parts(amount)
    try:
        return date(own_year or year, month, day)
    except ValueError:
        return None


def calendar_terms(value: Value) -> tuple[str, ...]:
    """What a date or a time has in common with its other spellings, and with its parts."""
    if value.kind not in (DATE, DAYS):
        return tuple(f"<{reading.kind} {reading.amount:.0f}>" for reading in value.readings[:2])
    year, month, day = date_parts(value.amount) if value.kind == DATE else (0, 0, 0)
    weekdays = (f"<weekday {n}>" for n in range(7) if days_of(value) >> n & 1)
    parts = {f"<{month}-{day}>": month and day, f"<month {month}>": month, str(year): year}
    return (*(term for term, is_given in parts.items() if is_given), *weekdays)
