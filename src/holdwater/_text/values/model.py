"""What a written quantity can mean."""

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
    """A quantity, date or time, in the words from `first` up to `last`."""

    first: int
    last: int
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
        return min(self.first, other.first), max(self.last, other.last)

    @property
    def is_limit(self) -> bool:
        return self.bound in ("min", "max")

    @property
    def is_bare(self) -> bool:
        """Whether it can be read as a number with no unit."""
        return self.readings[0].kind in (NUMBER, ORDINAL)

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
