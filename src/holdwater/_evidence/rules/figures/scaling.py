"""A list of amounts that has been scaled as a whole, as when a recipe is doubled."""

from collections.abc import Sequence
from math import isclose

from holdwater._evidence.rules.figures.figure import Figure
from holdwater._text.values import Value
from holdwater._text.values.model import CALENDAR

_FACTORS = (0.25, 0.5, 1.5, 2, 3, 4)


def is_scaled(figure: Figure, source: Value, others: Sequence[Figure]) -> bool:
    """Whether the figure is a multiple of the source's, and other new figures are the same multiple."""
    factor = _factor(figure.value, source)
    if factor is None:
        return False
    alike = [
        other
        for other in others
        if not other.matches and any(_factor(other.value, rival.value) == factor for rival in other.rivals)
    ]
    response = figure.alignment.response
    is_announced = any(passage.has("doubling") for passage in (*response.asked, *response.sentences[:2]))
    return len({other.value.amount for other in alike} - {figure.value.amount}) >= 2 - is_announced


def _factor(claim: Value, source: Value) -> float | None:
    if claim.kind != source.kind or claim.kind in CALENDAR or claim.weak:
        return None
    return next((factor for factor in _FACTORS if isclose(claim.amount, factor * source.amount)), None)
