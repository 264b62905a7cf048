"""Telling a model what was wrong with its reply."""

import json

from holdwater._lang import Language
from holdwater._results import Finding, ValidationResult
from holdwater._text.shortening import shortened
from holdwater._views import printable

_MOST_LISTED = 30
_LONGEST_QUOTED = 300


def feedback(result: ValidationResult, language: Language, request: str = "feedback") -> str:
    """One line for each error. Quoted text is kept on its line, so it cannot pose as an instruction."""
    errors = [finding for finding in result.findings if finding.severity == "error"]
    lines = [_line(finding, result, language) for finding in errors[:_MOST_LISTED]]
    if len(errors) > _MOST_LISTED:
        lines.append(language.message("feedback_more", count=len(errors) - _MOST_LISTED))
    return language.message(request, findings="\n".join(f"- {printable(line)}" for line in lines))


def _line(finding: Finding, result: ValidationResult, language: Language) -> str:
    line = f"{finding.code}: {finding.message}"
    if sentence := next((s for s in result.sentences if s.span.overlaps(finding.span)), None):
        line += f"; {language.message('feedback_place', text=_quoted(sentence.text))}"
    for evidence in finding.evidence[:1]:
        source = evidence.document or f"context[{evidence.index}]"
        line += f"; {language.message('feedback_source', source=source, text=_quoted(evidence.text))}"
    return line


def _quoted(text: str) -> str:
    return json.dumps(shortened(text, _LONGEST_QUOTED), ensure_ascii=False)
