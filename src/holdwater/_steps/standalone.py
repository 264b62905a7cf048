"""Checking steps one by one, outside a run of the whole response."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import ClassVar

from holdwater._chain import Draft, Link, Report, ValidatorChain
from holdwater._errors import InputError
from holdwater._inputs import Context, Response, index_of
from holdwater._parallel import mapped
from holdwater._results import Frozen, StepScore, ValidationResult
from holdwater._settings import Settings, checked_settings
from holdwater._steps.detection import Step
from holdwater._steps.scoring import score
from holdwater._text.span import Span


class StepValidationResult(Frozen):
    """The spans of `validation_result` index `step.content`."""

    step: Step
    validation_result: ValidationResult
    confidence: float
    passed: bool
    issues: list[str]


class StepValidator:
    """`validate_step` and `validate_all_steps`, with settings. Without any, the chain's own apply."""

    def __init__(self, settings: Settings | None = None) -> None:
        self.settings = None if settings is None else checked_settings(settings)

    def validate_step(self, step: Step, ctx_docs: object, chain: Link) -> StepValidationResult:
        return self.validate_all_steps([step], ctx_docs, chain)[0]

    def validate_all_steps(
        self, steps: Iterable[Step], ctx_docs: object, chain: Link
    ) -> list[StepValidationResult]:
        steps = list(steps) if isinstance(steps, Iterable) else [steps]
        if wrong := [type(step).__name__ for step in steps if not isinstance(step, Step)]:
            raise InputError(f"steps must be Step objects, as detect_steps gives, not {wrong[0]}")
        settings = self.settings or checked_settings(
            chain.settings if isinstance(chain, ValidatorChain) else None
        )
        context = index_of(ctx_docs, settings)

        def validate(step: Step) -> StepValidationResult:
            whole = _WholeText(step.step_number)
            result = ValidatorChain([chain, whole], settings=settings).run(step.content, context)
            own = whole.scores[0]
            return StepValidationResult(
                step=step,
                validation_result=result,
                confidence=own.confidence,
                passed=own.passed,
                issues=own.issues,
            )

        return mapped(validate, steps, in_parallel=settings.step_validation_parallel)


def validate_step(step: Step, ctx_docs: object, chain: Link) -> StepValidationResult:
    """Run a chain on one step alone, and score it."""
    return StepValidator().validate_step(step, ctx_docs, chain)


def validate_all_steps(steps: Iterable[Step], ctx_docs: object, chain: Link) -> list[StepValidationResult]:
    """The same for each step, in the order given. The context is indexed once."""
    return StepValidator().validate_all_steps(steps, ctx_docs, chain)


@dataclass(eq=False, repr=False)
class _WholeText(Report):
    """A link that scores all that its chain was given as one step."""

    stage: ClassVar[int] = 2
    number: int
    scores: list[StepScore] = field(default_factory=list)

    def __call__(self, response: Response, context: Context) -> Iterator[Report]:
        yield self

    def complete(self, draft: Draft) -> None:
        span = Span(0, len(draft.response.text))
        self.scores.append(score(self.number, span, draft, draft.findings, draft.response.settings))
