"""A result as text for people."""

from __future__ import annotations

import unicodedata
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from holdwater._lazy import lazy_pattern
from holdwater._text.shortening import shortened

if TYPE_CHECKING:
    from holdwater._results import Evidence, Finding, StepScore, ValidationResult
    from holdwater._text.span import Span

_COLOURS = {"error": "31", "warning": "33", "info": "36", "passed": "32"}
# Control characters could move the cursor or recolour a terminal; the others reorder what is shown.
_UNSAFE = lazy_pattern(r"[\p{Cc}\p{Cs}\p{Bidi_Control}]")
_LINE_BREAK = lazy_pattern(r"[\n\r\t\u2028\u2029]")
_MARGIN = 48
_LONGEST = 160


def printable(text: str) -> str:
    """The text on one line, with nothing that a terminal would act on."""
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], _LINE_BREAK.sub(" ", text))


def as_text(result: ValidationResult, *, colour: bool = False) -> str:
    lines = [_headline(result, colour)]
    for finding in result.findings:
        label = _painted(f"{finding.severity} {printable(finding.code)}", finding.severity, colour)
        where = f" at {printable(finding.path)}" if finding.path else ""
        lines += ["", f"{label}{where}: {printable(finding.message)}"]
        lines += _marked(result, finding, colour)
        lines += map(_quoted, finding.evidence[:1])
    if result.step_validation:
        lines += ["", *map(_step, result.step_validation.steps)]
    return "\n".join(lines)


def marked_words(result: ValidationResult, span: Span) -> str:
    """What the result's sentences hold of a span."""
    sentences = (result.sentences[index] for index in touched(result, span))
    return " ".join(s.text[max(0, span.start - s.span.start) : span.end - s.span.start] for s in sentences)


def touched(result: ValidationResult, span: Span) -> list[int]:
    """The positions of the sentences that a span touches."""
    first, end = (bisect_right(result.sentences, edge, key=lambda s: s.span.start) for edge in span)
    return [index for index in range(max(0, first - 1), end) if result.sentences[index].span.overlaps(span)]


def _step(step: StepScore) -> str:
    issues = f": {printable(', '.join(step.issues))}" if step.issues else ""
    return f"step {step.step_number} {'passed' if step.passed else 'failed'} ({step.confidence:.2f}){issues}"


def _headline(result: ValidationResult, colour: bool) -> str:
    outcome = _painted(*(("PASSED", "passed") if result.passed else ("FAILED", "error")), colour)
    return f"{outcome} ({overview(result)})"


def overview(result: ValidationResult) -> str:
    verdicts = Counter(sentence.verdict for sentence in result.sentences)
    counts = ", ".join(f"{count} {verdict}" for verdict, count in sorted(verdicts.items())) or "none"
    confidence = result.confidence_score
    score = "nothing checked against sources" if confidence is None else f"confidence {confidence:.2f}"
    return f"{score}; sentences: {counts}"


def _marked(result: ValidationResult, finding: Finding, colour: bool) -> Iterator[str]:
    """Each sentence that the finding points into, with a marker under the words."""
    for span in sorted(filter(None, (finding.span, finding.related))):
        if span.start == span.end or not (indexes := touched(result, span)):
            continue
        sentence = result.sentences[indexes[0]]
        start, end = max(0, span.start - sentence.span.start), span.end - sentence.span.start
        before, words, after = map(
            printable, (sentence.text[:start], sentence.text[start:end], sentence.text[end:])
        )
        before = before if len(before) <= _MARGIN else f"…{before[-_MARGIN:]}"
        words = shortened(words, _LONGEST)
        yield f"    {before}{_painted(words, finding.severity, colour)}{shortened(after, _MARGIN)}"
        yield f"    {' ' * _width(before)}{_painted('^' * _width(words), finding.severity, colour)}"


def _quoted(evidence: Evidence) -> str:
    return f"    {source_name(evidence)}: {shortened(printable(evidence.text), _LONGEST)}"


def source_name(evidence: Evidence) -> str:
    name = evidence.document or f"context[{evidence.index}]"
    return f"source {name}" + (f" ({printable(evidence.document_id)})" if evidence.document_id else "")


def _width(text: str) -> int:
    return sum(
        0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text
    )


def _painted(text: str, tone: str, colour: bool) -> str:
    return f"\x1b[1;{_COLOURS[tone]}m{text}\x1b[0m" if colour else text
