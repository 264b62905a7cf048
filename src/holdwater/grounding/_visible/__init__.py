"""The visible text, checked against the grounded records. Honest JSON beside a false sentence fails."""

from collections.abc import Iterable, Iterator

from holdwater._results import Finding
from holdwater.grounding._visible.figures import wrong_figures
from holdwater.grounding._visible.form import wrong_form
from holdwater.grounding._visible.mentions import missing_mentions
from holdwater.grounding._visible.names import wrong_links, wrong_names
from holdwater.grounding._visible.reading import Settled, VisibleText
from holdwater.grounding._visible.states import wrong_states

__all__ = ["Settled", "VisibleText", "check_text"]


def check_text(reading: VisibleText, read_first: Iterable[Finding | Settled]) -> Iterator[Finding]:
    """Words are reported once, by the first rule that objects to them."""
    for check in (lambda _: read_first, wrong_form, wrong_links, wrong_figures, wrong_names, wrong_states):
        for item in check(reading):
            if isinstance(item, Settled):
                reading.settle(item)
                continue
            if item.code == "grounding_text" and item.path != (reading.rules.follow_up or ""):
                reading.settle(Settled(item.span))
            yield item
    yield from missing_mentions(reading)
