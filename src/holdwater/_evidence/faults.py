"""The words of a sentence that may be wrong, each stretch with its risk."""

from typing import NamedTuple

from holdwater._evidence.doubts import Doubt
from holdwater._evidence.examination import Examined
from holdwater._evidence.features import Measured
from holdwater._evidence.scorer import CERTAIN, Assessment, Scorer
from holdwater._text.sources import Source

_PLAUSIBLE = 0.25


class Fault(NamedTuple):
    """Words at some risk of being wrong, and the doubt that says why, if one does."""

    first: int
    last: int
    risk: float
    doubt: Doubt | None = None
    contrary: Source | None = None
    """The passage that a judge holds to say otherwise."""


class Scored(NamedTuple):
    """A sentence with one fault for each certain doubt and one for each other claim, however low its risk."""

    examined: Examined
    faults: list[Fault]
    assessed: list[tuple[Measured, Assessment]]
    is_checked: bool
    """False for a sentence in another language, unless a judge has settled it."""
    evidence: list[Source]

    @property
    def is_settled(self) -> bool:
        return any(doubt.is_certain for doubt in self.examined.doubts)


def scored(examined: Examined, scorer: Scorer) -> Scored:
    alignment = examined.alignment
    certain = [Fault(d.first, d.last, CERTAIN, d) for d in examined.doubts if d.is_certain]
    clauses = [(measured, examined.doubts_in(measured)) for measured in examined.clauses]
    clauses = [(measured, doubts) for measured, doubts in clauses if not any(d.is_certain for d in doubts)]
    assessed = list(zip((measured for measured, _ in clauses), scorer.assess(clauses), strict=True))
    faults = sorted([*certain, *(fault_of(*item) for item in assessed)], key=lambda fault: fault[:2])
    return Scored(examined, faults, assessed, alignment.is_comparable, alignment.passages)


def fault_of(measured: Measured, assessment: Assessment) -> Fault:
    """It narrows to the doubted words, unless the rest of the clause lacks backing too."""
    sentence, doubt, risk = measured.alignment.sentence, assessment.doubt, round(assessment.risk, 4)
    is_mostly_new = 2 * len(measured.new_terms) >= sum(sentence.is_content[slice(*measured.clause)])
    is_the_reason = assessment.doubted >= max(_PLAUSIBLE, 0.7 * assessment.unbacked)
    if doubt and is_the_reason and (doubt.source or not is_mostly_new):
        return Fault(doubt.first, doubt.last, risk, doubt)
    return Fault(*sentence.trimmed(measured.clause), risk)
