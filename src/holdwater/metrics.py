"""Counters over many results."""

import threading
from collections import Counter
from typing import Any

from holdwater.errors import InputError
from holdwater.results import ValidationResult


class _Figure:
    """A counter, or one counter divided by another (0 when there is nothing to divide by)."""

    def __init__(self, part: str = "", whole: str = "") -> None:
        self._part, self._whole = part, whole

    def __set_name__(self, owner: type, name: str) -> None:
        self._part = self._part or name

    def __get__(self, metrics: "ValidationMetrics", owner: type | None = None) -> float:
        return self if metrics is None else self.of(metrics._counts)

    def __set__(self, metrics: "ValidationMetrics", value: object) -> None:
        raise AttributeError("metrics change only through record() and merge()")

    def of(self, counts: Counter[str]) -> float:
        if not self._whole:
            return counts[self._part]
        return counts[self._part] / counts[self._whole] if counts[self._whole] else 0.0


class ValidationMetrics:
    """Counts the results that you `record`. Threads may share one; processes each keep one, and `merge`."""

    validations_total = _Figure()
    validations_passed = _Figure()
    validations_failed = _Figure()
    step_validations_total = _Figure()
    step_validations_passed = _Figure()
    step_validations_failed = _Figure()
    low_confidence_steps_count = _Figure()
    consistency_checks_total = _Figure()
    contradictions_detected = _Figure()
    kb_inconsistencies_detected = _Figure()

    pass_rate = _Figure("validations_passed", "validations_total")
    step_detection_rate = _Figure("responses_with_steps", "validations_total")
    step_validation_pass_rate = _Figure("step_validations_passed", "step_validations_total")
    low_confidence_steps_rate = _Figure("low_confidence_steps_count", "step_validations_total")
    average_steps_per_response = _Figure("step_validations_total", "responses_with_steps")
    contradiction_detection_rate = _Figure("responses_with_contradictions", "consistency_checks_total")

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._lock = threading.Lock()

    def record(self, result: ValidationResult) -> None:
        if not isinstance(result, ValidationResult):
            raise InputError(f"result must be a ValidationResult, not {type(result).__name__}")
        self._add(_counts_of(result))

    def merge(self, other: "ValidationMetrics") -> "ValidationMetrics":
        """Add another's counts to this one, and return this one."""
        if not isinstance(other, ValidationMetrics):
            raise InputError(f"other must be a ValidationMetrics, not {type(other).__name__}")
        self._add(other._counts)
        return self

    def snapshot(self) -> dict[str, float]:
        """Every counter and rate, as of one moment."""
        counts = self._counts
        figures = vars(ValidationMetrics).items()
        return {name: figure.of(counts) for name, figure in figures if isinstance(figure, _Figure)}

    def _add(self, counts: Counter[str]) -> None:
        # The counter is replaced, never changed, so readers need no lock.
        with self._lock:
            self._counts = self._counts + counts

    def __getstate__(self) -> dict[str, Any]:
        return {"_counts": self._counts}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _lock=threading.Lock())

    def __repr__(self) -> str:
        return f"<ValidationMetrics of {self.validations_total} results>"


def _counts_of(result: ValidationResult) -> Counter[str]:
    counts = Counter(["validations_total", "validations_passed" if result.passed else "validations_failed"])
    if steps := result.step_validation:
        passed = sum(step.passed for step in steps.steps)
        counts.update(
            responses_with_steps=1,
            step_validations_total=steps.total_steps,
            step_validations_passed=passed,
            step_validations_failed=steps.total_steps - passed,
            low_confidence_steps_count=len(steps.low_confidence_steps),
        )
    if consistency := result.consistency:
        counts.update(
            consistency_checks_total=1,
            contradictions_detected=len(consistency.contradictions),
            responses_with_contradictions=min(1, len(consistency.contradictions)),
            kb_inconsistencies_detected=len(consistency.kb_inconsistencies),
        )
    return counts
