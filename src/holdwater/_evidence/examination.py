"""Everything that is measured about a response before the scorer judges it."""

from collections import defaultdict
from typing import NamedTuple

from holdwater._evidence.alignment import Alignment
from holdwater._evidence.doubts import Doubt
from holdwater._evidence.features import Measured, measure
from holdwater._evidence.rules.figures import figure_doubts
from holdwater._evidence.rules.flags import flag_doubts
from holdwater._evidence.rules.names import name_doubts
from holdwater._evidence.rules.polarity import polarity_doubts
from holdwater._evidence.rules.schedules import schedule_doubts
from holdwater._evidence.rules.siblings import sibling_doubts
from holdwater._evidence.rules.substitutions import substitution_doubts
from holdwater._evidence.rules.verbatim import link_doubts, quote_doubts
from holdwater._text.context import Index
from holdwater._text.response import Analysis, Sentence
from holdwater._text.span import Span


class Examined(NamedTuple):
    """A sentence, with what the rules doubt and what was measured of each claim."""

    alignment: Alignment
    doubts: list[Doubt]
    clauses: list[Measured]

    def doubts_in(self, measured: Measured) -> list[Doubt]:
        first, last = measured.clause
        return [doubt for doubt in self.doubts if first <= doubt.first < last]


def examine(response: Analysis, context: Index) -> list[Examined]:
    """The sentences that state something or hold a link."""
    quotations: dict[Sentence, list[Span]] = defaultdict(list)
    for span in response.quotations:
        for sentence in response.sentences_in(span):
            quotations[sentence].append(span)
    examined = {}
    for sentence in response.sentences:
        if sentence.claims or "link" in sentence.kinds:
            alignment = Alignment(sentence, context, response)
            doubts = [
                *link_doubts(alignment),
                *quote_doubts(alignment, quotations.get(sentence, ())),
                *name_doubts(alignment),
                *polarity_doubts(alignment),
                *flag_doubts(alignment),
                *schedule_doubts(alignment),
                *substitution_doubts(alignment),
                *sibling_doubts(alignment),
            ]
            examined[alignment] = Examined(alignment, doubts, [])
    for alignment, doubt in figure_doubts(list(examined)):
        examined[alignment].doubts.append(doubt)
    for measured in measure(list(examined)):
        examined[measured.alignment].clauses.append(measured)
    return list(examined.values())
