"""The link that checks each sentence against the sources and words the findings."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from holdwater.chain import Draft, Report
from holdwater.evidence.alignment import Alignment, evidence_of
from holdwater.evidence.doubts import Doubt
from holdwater.evidence.examination import Examined, examine
from holdwater.evidence.scorer import CERTAIN, Scorer, shipped
from holdwater.results import Evidence, Finding, Verdict
from holdwater.settings import Severity, Strictness
from holdwater.text.context import Context
from holdwater.text.response import Response, Sentence

_MOST_EVIDENCE = 3
_LONGEST_QUOTED = 120


class Fault(NamedTuple):
    """Words at some risk of being wrong, and the doubt that says why, if one does."""

    first: int
    last: int
    risk: float
    doubt: Doubt | None


class Judged(NamedTuple):
    verdict: Verdict
    risk: float | None
    evidence: list[Evidence]
    findings: list[Finding]


@dataclass(frozen=True)
class Verdicts(Report):
    judged: dict[Sentence, Judged]
    confidence: float | None
    scorer_version: str

    def complete(self, draft: Draft) -> None:
        for sentence, judged in self.judged.items():
            draft.sentences[sentence].update(
                verdict=judged.verdict, risk=judged.risk, evidence=judged.evidence
            )
            draft.scored += judged.findings
        draft.fields.update(confidence_score=self.confidence, scorer_version=self.scorer_version)


def check_sources(response: Response, context: Context) -> Iterator[Finding | Report]:
    """Give each sentence a verdict, and report the words that the sources do not back."""
    return check_sources_with(shipped(), response, context) if context.given else iter(())


def check_sources_with(scorer: Scorer, response: Response, context: Context) -> Iterator[Finding | Report]:
    judged: dict[Sentence, Judged] = {}
    risks: list[float] = []
    if context.passages or context.flags:
        for examined in examine(response, context):
            faults = faults_of(examined, scorer)
            risks += (fault.risk for fault in faults)
            judged[examined.alignment.sentence] = _judge(
                examined.alignment, faults, scorer, response.settings.strictness
            )
    else:
        judged = {sentence: _without_sources(sentence) for sentence in response.sentences if sentence.claims}
        risks = [CERTAIN] * len(judged)
    for item in judged.values():
        yield from item.findings
    yield Verdicts(judged, round(scorer.confidence(risks), 4) if risks else None, scorer.version)


def faults_of(examined: Examined, scorer: Scorer) -> list[Fault]:
    """One fault for each certain doubt, and one for each other claim, however low its risk."""
    sentence = examined.alignment.sentence
    certain = [doubt for doubt in examined.doubts if doubt.is_certain]
    faults = [Fault(doubt.first, doubt.last, CERTAIN, doubt) for doubt in certain]
    clauses = [(measured, examined.doubts_in(measured)) for measured in examined.clauses]
    clauses = [
        (measured, doubts) for measured, doubts in clauses if not any(doubt.is_certain for doubt in doubts)
    ]
    for (measured, _), (risk, likeliest) in zip(clauses, scorer.risks(clauses), strict=True):
        is_mostly_new = 2 * len(measured.new_terms) >= sum(sentence.is_content[slice(*measured.clause)])
        if likeliest and (likeliest.source or not is_mostly_new):
            faults.append(Fault(likeliest.first, likeliest.last, risk, likeliest))
        else:
            faults.append(Fault(*sentence.trimmed(measured.clause), risk, None))
    return sorted(faults, key=lambda fault: fault[:2])


def _judge(alignment: Alignment, faults: list[Fault], scorer: Scorer, strictness: Strictness) -> Judged:
    sentence = alignment.sentence
    errors = [fault for fault in faults if fault.risk >= scorer.thresholds[strictness]]
    warnings = [
        fault for fault in faults if scorer.thresholds["strict"] <= fault.risk < scorer.thresholds[strictness]
    ]
    findings = [_finding(alignment, fault, "error") for fault in _merged(sentence, errors)]
    verdict: Verdict = "supported" if sentence.claims and alignment.is_comparable else "unchecked"
    if findings:
        verdict = "contradicted" if any(f.code == "contradicts_source" for f in findings) else "unsupported"
    elif sentence.claims and not alignment.is_comparable:
        severity: Severity = "error" if strictness == "strict" else "warning"
        findings.append(
            Finding(
                code="unchecked",
                severity=severity,
                span=sentence.span,
                message=sentence.language.message("unchecked"),
            )
        )
    findings += (_finding(alignment, fault, "warning") for fault in _merged(sentence, warnings))
    passages = dict.fromkeys(
        [*(f.doubt.source for f in errors if f.doubt and f.doubt.source), *alignment.passages]
    )
    risk = round(max(fault.risk for fault in faults), 4) if faults else None
    return Judged(verdict, risk, list(map(evidence_of, list(passages)[:_MOST_EVIDENCE])), findings)


def _merged(sentence: Sentence, faults: list[Fault]) -> list[Fault]:
    """Unsupported clauses that follow one another are one finding, and so are two doubts on one word."""
    merged: list[Fault] = []
    for fault in faults:
        previous = merged[-1] if merged else None
        if (
            previous
            and previous.doubt is None
            and fault.doubt is None
            and not any(sentence.is_content[previous.last : fault.first])
        ):
            merged[-1] = previous._replace(last=fault.last)
        elif previous is None or previous[:2] != fault[:2]:
            merged.append(fault)
    return merged


def _finding(alignment: Alignment, fault: Fault, severity: Severity) -> Finding:
    sentence, doubt = alignment.sentence, fault.doubt
    source = (doubt and doubt.source) or alignment.best(sentence.clause_at(fault.first))
    expected = doubt.expected if doubt else None
    message = sentence.language.message(
        doubt.message if doubt else "unsupported",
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


def _without_sources(sentence: Sentence) -> Judged:
    first, last = sentence.trimmed(sentence.claims[0])[0], sentence.trimmed(sentence.claims[-1])[1]
    message = sentence.language.message("no_sources", claim=_short(sentence.spelling(first, last)))
    return Judged(
        "unsupported",
        CERTAIN,
        [],
        [Finding(code="unsupported", span=sentence.span_of(first, last), message=message)],
    )


def _short(words: str) -> str:
    return words if len(words) <= _LONGEST_QUOTED else f"{words[:_LONGEST_QUOTED]}…"
