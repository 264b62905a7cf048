"""Precision, recall and the rest, for responses and for the characters in them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from holdwater._results import ValidationResult

COLUMNS = ("rows", "precision", "recall", "f1", "false_alarms", "balanced_accuracy", "span_f1")


@dataclass
class Scores:
    """A faulty response is a positive, and a failed result a prediction of one."""

    _responses: Counter[tuple[bool, bool]] = field(default_factory=Counter)
    _characters: Counter[str] = field(default_factory=Counter)

    def add(self, result: ValidationResult, is_faulty: bool, spans: Sequence[tuple[int, int]] | None) -> None:
        """`spans` is `None` for a row whose faults were not marked."""
        self._responses[is_faulty, not result.passed] += 1
        if spans is not None:
            marked, found, both = characters(result, spans)
            self._characters.update(marked=marked, found=found, both=both)

    def summary(self) -> dict[str, float | None]:
        """The `COLUMNS`, as shares from 0 to 1. One is `None` when there is nothing to divide by."""
        counts, covered = self._responses, self._characters
        hits, misses, alarms, clear = (
            counts[True, True],
            counts[True, False],
            counts[False, True],
            counts[False, False],
        )
        recall, false_alarms = _share(hits, hits + misses), _share(alarms, alarms + clear)
        figures = (
            counts.total(),
            _share(hits, hits + alarms),
            recall,
            _share(2 * hits, 2 * hits + misses + alarms),
            false_alarms,
            None if recall is None or false_alarms is None else (recall + 1 - false_alarms) / 2,
            _share(2 * covered["both"], covered["marked"] + covered["found"]) if covered["marked"] else None,
        )
        return dict(zip(COLUMNS, figures, strict=True))


def characters(result: ValidationResult, spans: Iterable[tuple[int, int]]) -> tuple[int, int, int]:
    """How many are marked as wrong, how many the errors cover, and how many are both."""
    marked, found = _covered(spans), _covered(f.span for f in result.findings if f.severity == "error")
    return len(marked), len(found), len(marked & found)


def highest_risk(result: ValidationResult) -> float:
    """A response fails at every threshold up to this."""
    if set(result.reasons) - {"unsupported", "contradicts_source"}:
        return 1.0
    return max((sentence.risk or 0 for sentence in result.sentences), default=0)


def _covered(spans: Iterable[tuple[int, int]]) -> set[int]:
    return {offset for start, end in spans for offset in range(start, end)}


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None


def percent(share: float | None) -> str:
    return "-" if share is None else f"{100 * share:.1f}"
