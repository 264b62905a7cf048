"""Finding, among many values, the few that may agree with one."""

from bisect import bisect_left
from collections.abc import Sequence

from holdwater._text.values.model import DATE, DAYS, PERCENT, Value, date_parts, days_of


class ValueSearch:
    def __init__(self, values: Sequence[Value]) -> None:
        entries = sorted((key, n) for n, value in enumerate(values) for key in search_keys(value))
        self._keys, self._positions = [key for key, _ in entries], [n for _, n in entries]

    def like(self, value: Value, most: int) -> list[int]:
        """The positions of the numerically closest: `most` on either side of each of the value's keys."""
        keys, found = self._keys, dict[int, None]()
        for key in sorted(search_keys(value)):
            middle, reach = bisect_left(keys, key), abs(key) * 0.3 if key > 0 else 0
            for index in range(max(0, middle - most), min(len(keys), middle + most)):
                if abs(keys[index] - key) <= reach:
                    found[self._positions[index]] = None
        return list(found)


def search_keys(value: Value) -> set[float]:
    """Numbers such that two values that agree have one in common, or nearly."""
    keys = {abs(numeral) for numeral in value.numerals}
    for reading in value.readings:
        if reading.kind == DATE:
            year, month, day = date_parts(reading.amount)
            keys.update(
                filter(None, (year, day and -100 * month - day, month and -10_000 * month, day and -day))
            )
        elif reading.kind != DAYS:
            keys.add(abs(reading.amount))
            if reading.kind == PERCENT:
                keys.add(abs(reading.amount) / 100)
    if days := days_of(value):
        keys.update(-1e6 * 2**day for day in range(7) if days >> day & 1)
    return keys
