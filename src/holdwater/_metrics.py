"""Counters over many results."""

import threading
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable
from itertools import accumulate
from math import inf
from typing import Any, TypeAlias

from holdwater._errors import InputError, checked_count
from holdwater._results import CODES, ValidationResult

Counts: TypeAlias = Counter[Any]
BUCKETS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 10.0, 30.0, inf)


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

    def of(self, counts: Counts) -> float:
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

    retries_total = _Figure()
    fallbacks_total = _Figure()

    def __init__(self, *, codes: Iterable[str] = ()) -> None:
        """`codes` are those of your own checks. Any other is counted as "other", as it may hold user text."""
        self._codes = CODES.union([codes] if isinstance(codes, str) else codes)
        self._counts: Counts = Counter()
        self._lock = threading.Lock()

    def record(
        self,
        result: ValidationResult,
        *,
        seconds: float | None = None,
        retries: int = 0,
        used_fallback: bool = False,
    ) -> None:
        """Count a result; and, if you give them, the time, the retries and the fallback that went with it."""
        if not isinstance(result, ValidationResult):
            raise InputError(f"result must be a ValidationResult, not {type(result).__name__}")
        checked_count(retries, "retries", least=0)
        counts = _counts_of(result)
        counts.update({"retries_total": retries, "fallbacks_total": int(used_fallback)})
        counts.update(
            ("finding", f.code if f.code in self._codes else "other", f.severity) for f in result.findings
        )
        if seconds is not None:
            if not (isinstance(seconds, int | float) and 0 <= seconds < inf):
                raise InputError(f"seconds must be a number from 0, not {seconds!r}")
            counts.update(
                {("bucket", bisect_left(BUCKETS, seconds)): 1, "microseconds": round(seconds * 1e6)}
            )
        self._add(counts)

    @property
    def findings(self) -> dict[tuple[str, str], int]:
        """How many there were, by code and severity."""
        counts = self._counts.items()
        return {key[1:]: count for key, count in counts if isinstance(key, tuple) and key[0] == "finding"}

    def _latency(self) -> tuple[list[tuple[float, int]], float]:
        """How many took at most each time, and the seconds in all."""
        counts = self._counts
        within = accumulate(counts["bucket", index] for index in range(len(BUCKETS)))
        return list(zip(BUCKETS, within, strict=True)), counts["microseconds"] / 1e6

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

    def _add(self, counts: Counts) -> None:
        # The counter is replaced, never changed, so readers need no lock.
        with self._lock:
            self._counts = self._counts + counts

    def __getstate__(self) -> dict[str, Any]:
        return {"_counts": self._counts, "_codes": self._codes}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _lock=threading.Lock())

    def __repr__(self) -> str:
        return f"<ValidationMetrics of {self.validations_total} results>"


def _counts_of(result: ValidationResult) -> Counts:
    counts: Counts = Counter(
        ["validations_total", "validations_passed" if result.passed else "validations_failed"]
    )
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
