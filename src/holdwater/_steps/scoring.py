"""The score of each step, from the findings that the chain has already made."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar

from holdwater._chain import Draft, Report
from holdwater._inputs import built_in
from holdwater._results import Finding, StepScore, StepValidation
from holdwater._settings import Settings
from holdwater._sources import Index
from holdwater._steps.detection import Step, steps_of
from holdwater._text.response import Analysis, Sentence
from holdwater._text.span import Span

# In hundredths, so that sums are exact.
_BASE, _CITED, _OVERLAPS, _CLEAN, _UNCITED, _LOW_OVERLAP, _CAP_WITH_ERROR = 50, 20, 20, 10, -30, -20, 20
_LEAST_OVERLAP = 0.1


@built_in
def check_steps(response: Analysis, context: Index) -> Iterator[Report]:
    """Score the steps. This adds no finding, and never changes whether a response passes."""
    settings = response.settings
    if settings.enable_step_level_validation:
        steps = steps_of(response.text, response.layout)
        if len(steps) >= settings.step_validation_min_steps:
            yield _Steps(steps, settings)


@dataclass(eq=False, repr=False)
class _Steps(Report):
    stage: ClassVar[int] = 2
    steps: list[Step]
    settings: Settings

    def complete(self, draft: Draft) -> None:
        starts = [finding.span.start for finding in draft.findings]
        scores = []
        for step in self.steps:
            span = Span(step.start_pos, step.end_pos)
            inside = draft.findings[bisect_left(starts, span.start) : bisect_left(starts, span.end)]
            findings = [finding for finding in inside if finding.span.overlaps(span)]
            scores.append(score(step.step_number, span, draft, findings, self.settings))
        threshold = self.settings.step_confidence_threshold
        draft.fields["step_validation"] = StepValidation(
            is_multi_step=len(scores) > 1,
            total_steps=len(scores),
            steps=scores,
            low_confidence_steps=[step.step_number for step in scores if step.confidence < threshold],
        )


def score(
    number: int, span: Span, draft: Draft, findings: Sequence[Finding], settings: Settings
) -> StepScore:
    """The score of the text in `span`, given the findings about it."""
    context, sentences = draft.context, draft.response.sentences_in(span)
    issues = list(dict.fromkeys(finding.code for finding in findings if finding.severity != "info"))
    has_error = any(finding.severity == "error" for finding in findings)
    cited = context.cited(citation for sentence in sentences for citation in sentence.citations)
    points = _BASE + _CITED * any(1 <= n <= len(context.citable) for n in cited)
    points += _CLEAN * (not has_error) + _UNCITED * ("citation_missing" in issues)
    overlap = _overlap(sentences, context) if context.given else None
    if overlap is not None and overlap > _LEAST_OVERLAP:
        points += _OVERLAPS
    elif overlap is not None and overlap < _LEAST_OVERLAP and not _is_supported(sentences, draft):
        points += _LOW_OVERLAP
        issues.append("low_overlap")
    confidence = max(0, min(points, _CAP_WITH_ERROR if has_error else 100)) / 100
    passed = not has_error and confidence >= settings.step_confidence_threshold
    return StepScore(step_number=number, span=span, confidence=confidence, passed=passed, issues=issues)


def _overlap(sentences: Sequence[Sentence], context: Index) -> float | None:
    """The share of the claims' content words that the context has; `None` if there are none."""
    claimed = ((s, i) for s in sentences for clause in s.claims for i in range(*clause))
    words = {sentence.stems[i] for sentence, i in claimed if sentence.is_content[i]}
    return len(words & context.terms) / len(words) if words else None


def _is_supported(sentences: Sequence[Sentence], draft: Draft) -> bool:
    return all(draft.verdict(sentence) == "supported" for sentence in sentences if sentence.claims)
