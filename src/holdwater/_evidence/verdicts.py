"""From a sentence's faults to its verdict and the wording of its findings."""

from typing import NamedTuple

from holdwater._evidence.alignment import Alignment, evidence_of
from holdwater._evidence.faults import Fault, Scored
from holdwater._evidence.scorer import CERTAIN, Scale
from holdwater._results import Evidence, Finding, Verdict
from holdwater._settings import Settings, Severity
from holdwater._text.response import Sentence
from holdwater._text.shortening import shortened

_MOST_EVIDENCE = 3
_LONGEST_QUOTED = 120
_TAKEN_IN = 0.45
"""A finding takes in the clauses beside it that reach this share of its threshold."""


class Outcome(NamedTuple):
    verdict: Verdict
    risk: float | None
    evidence: list[Evidence]
    findings: list[Finding]


def outcome_of(scored: Scored, scale: Scale, settings: Settings) -> Outcome:
    alignment, faults = scored.examined.alignment, scored.faults
    sentence, threshold = alignment.sentence, scale.threshold(settings)
    errors = _reaching(sentence, faults, threshold)
    rest = [f for f in faults if not any(error.first <= f.first < error.last for error in errors)]
    findings = [_finding(alignment, fault, "error") for fault in errors]
    verdict: Verdict = "supported" if sentence.claims and scored.is_checked else "unchecked"
    if findings:
        verdict = "contradicted" if any(f.code == "contradicts_source" for f in findings) else "unsupported"
    elif sentence.claims and not scored.is_checked:
        severity: Severity = "error" if settings.strictness == "strict" else "warning"
        message = sentence.language.message("unchecked")
        findings.append(Finding(code="unchecked", severity=severity, span=sentence.span, message=message))
    findings += (
        _finding(alignment, f, "warning") for f in _reaching(sentence, rest, scale.thresholds["strict"])
    )
    passages = dict.fromkeys(
        [*(f.doubt.source for f in errors if f.doubt and f.doubt.source), *scored.evidence]
    )
    risk = max((fault.risk for fault in faults), default=None)
    return Outcome(verdict, risk, list(map(evidence_of, list(passages)[:_MOST_EVIDENCE])), findings)


def without_sources(sentence: Sentence) -> Outcome:
    first, last = sentence.claimed
    message = sentence.language.message("no_sources", claim=_short(sentence.spelling(first, last)))
    finding = Finding(code="unsupported", span=sentence.span_of(first, last), message=message)
    return Outcome("unsupported", CERTAIN, [], [finding])


def _reaching(sentence: Sentence, faults: list[Fault], threshold: float) -> list[Fault]:
    """Unsupported clauses that follow one another are one finding, and so are two doubts on one word."""
    merged: list[Fault] = []
    for fault in (fault for fault in faults if fault.risk >= _TAKEN_IN * threshold):
        previous = merged[-1] if merged else None
        if previous and not (
            previous.doubt or fault.doubt or any(sentence.is_content[previous.last : fault.first])
        ):
            riskier = max(previous, fault, key=lambda either: either.risk)
            merged[-1] = riskier._replace(first=previous.first, last=fault.last)
        elif previous is None or previous[:2] != fault[:2]:
            merged.append(fault)
    return [fault for fault in merged if fault.risk >= threshold]


def _finding(alignment: Alignment, fault: Fault, severity: Severity) -> Finding:
    sentence, doubt = alignment.sentence, fault.doubt
    source = (doubt and doubt.source) or fault.contrary or alignment.best(sentence.clause_at(fault.first))
    expected, wording = (doubt.expected, doubt.message) if doubt else (None, "unsupported")
    if fault.contrary and not doubt:
        expected, wording = fault.contrary.span.of(fault.contrary.place.text), "differs_in_words"
    message = sentence.language.message(
        wording,
        claim=_short(sentence.spelling(fault.first, fault.last)),
        source=source and (source.place.number or source.place.id or f"context[{source.place.position}]"),
        expected=_short(expected or getattr(source, "name", "")),
    )
    return Finding(
        code="contradicts_source" if expected else "unsupported",
        severity=severity,
        message=message,
        span=sentence.span_of(fault.first, fault.last),
        evidence=[evidence_of(source)] if source else [],
        expected=expected,
    )


def _short(words: str) -> str:
    return shortened(words, _LONGEST_QUOTED)
