"""The link that checks each sentence against the sources."""

from collections.abc import Iterator
from dataclasses import dataclass

from holdwater._chain import Draft, Report
from holdwater._evidence.examination import examine
from holdwater._evidence.faults import Scored, scored
from holdwater._evidence.judge import Judge
from holdwater._evidence.scorer import CERTAIN, Scale, Scorer, shipped
from holdwater._evidence.verdicts import Outcome, outcome_of, without_sources
from holdwater._results import Finding
from holdwater._text.context import Index
from holdwater._text.inputs import built_in
from holdwater._text.response import Analysis, Sentence


@dataclass(eq=False, repr=False)
class Verdicts(Report):
    outcomes: dict[Sentence, Outcome]
    confidence: float | None
    scorer_version: str

    def complete(self, draft: Draft) -> None:
        for sentence, outcome in self.outcomes.items():
            draft.sentences[sentence].update(
                verdict=outcome.verdict, risk=outcome.risk, evidence=outcome.evidence
            )
            draft.scored += outcome.findings
        draft.fields.update(confidence_score=self.confidence, scorer_version=self.scorer_version)


@dataclass(frozen=True)
class SourceCheck:
    """Gives each sentence a verdict, and reports the words that the sources do not back."""

    judge: Judge | None = None
    scorer: Scorer | None = None
    """Another than the shipped one, to measure it on rows that it was not fitted on."""

    @built_in
    def __call__(self, response: Analysis, context: Index) -> Iterator[Finding | Report]:
        if not context.given:
            return
        scorer = self.scorer or shipped()
        if not (context.passages or context.flags):
            outcomes = {s: without_sources(s) for s in response.sentences if s.claims}
            yield from _reported(outcomes, [CERTAIN] * len(outcomes), scorer.scale, scorer.version)
            return
        sentences = [scored(examined, scorer) for examined in examine(response, context)]
        scale, version = scorer.scale, scorer.version
        try:
            if self.judge is not None:
                from holdwater._evidence.second_opinion import reconsidered

                sentences = reconsidered(sentences, self.judge, scorer)
                scale, version = scorer.judged_scale, f"{version}+judge"
        finally:  # a judge that raises fails the result, but what was found without it is kept
            yield from _judged(sentences, response, scale, version)


def _judged(
    sentences: list[Scored], response: Analysis, scale: Scale, version: str
) -> Iterator[Finding | Report]:
    outcomes = {s.examined.alignment.sentence: outcome_of(s, scale, response.settings) for s in sentences}
    return _reported(outcomes, [fault.risk for s in sentences for fault in s.faults], scale, version)


def _reported(
    outcomes: dict[Sentence, Outcome], risks: list[float], scale: Scale, version: str
) -> Iterator[Finding | Report]:
    for outcome in outcomes.values():
        yield from outcome.findings
    yield Verdicts(outcomes, round(scale.confidence(risks), 4) if risks else None, version)


check_sources = SourceCheck()
