"""The total of a list of records, such as an order's lines: the sum of each price times its quantity."""

from collections import defaultdict
from itertools import combinations
from math import isclose, prod

from holdwater._evidence.rules.figures.figure import Figure
from holdwater._text.sources import FieldSource
from holdwater._text.values.model import CALENDAR

_MOST_PASSAGES = 400
_MOST_COLUMNS = 6


def is_the_total_of_a_list(figure: Figure) -> bool:
    tables: dict[object, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for field in figure.alignment.context.passages[:_MOST_PASSAGES]:
        if isinstance(field, FieldSource) and field.values and field.values[-1].kind not in CALENDAR:
            tables[field.place.position, field.topic][field.name] += field.values[-1].numerals[:1]
    for table in tables.values():
        columns = [column for column in table.values() if len(column) > 1][:_MOST_COLUMNS]
        for one, other in combinations(columns, 2):
            if len(one) == len(other):
                total = sum(map(prod, zip(one, other, strict=True)))
                if any(isclose(total, x) for x in (figure.value.amount, *figure.value.numerals)):
                    return True
    return False
