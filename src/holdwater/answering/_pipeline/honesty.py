"""The honesty rewrite: what cannot be backed is taken out, with no model call."""

from collections.abc import Iterable
from typing import NamedTuple

from holdwater._chain import ValidatorChain
from holdwater._guard.concepts.index import KnownConcepts
from holdwater._guard.detection import FABRICATIONS
from holdwater._guard.references import citing_phrases
from holdwater._results import Finding, ValidationResult
from holdwater._sources import Index
from holdwater._text.response import Analysis, Sentence
from holdwater._text.span import Span
from holdwater.answering._pipeline.editing import without
from holdwater.answering._pipeline.tone import with_plain_tone

_PASSES = 3
_LEAST_LEFT = 1 / 3


class Checked(NamedTuple):
    text: str
    response: Analysis
    result: ValidationResult

    @property
    def claims(self) -> int:
        sentences = self.response.sentences
        entries = {part for sentence in sentences for part in _entry_of(sentence, self.response)}
        return sum(bool(sentence.claims) and sentence not in entries for sentence in sentences)

    def is_no_worse_than(self, other: "Checked") -> bool:
        errors = [sum(f.severity == "error" for f in checked.result.findings) for checked in (self, other)]
        return (
            bool(self.text)
            and errors[0] <= errors[1]
            and set(self.result.reasons) <= set(other.result.reasons)
        )


class Checker(NamedTuple):
    chain: ValidatorChain
    context: Index
    question: str
    concepts: KnownConcepts

    def check(self, text: str) -> Checked:
        response = Analysis(text, settings=self.chain.settings, document_ids=self.context.numbers_by_id)
        return Checked(text, response, self.chain.run(text, self.context, question=self.question))

    def ignoring(self, codes: Iterable[str]) -> "Checker":
        settings = self.chain.settings
        lenient = settings.model_copy(
            update={"severity": {**settings.severity, **dict.fromkeys(codes, "off")}}
        )
        return self._replace(chain=ValidatorChain(self.chain.links, settings=lenient))

    def doubtful_references(self, checked: Checked) -> list[Finding]:
        """Without sources a reference is only a warning, but none goes out unless the index has the work."""
        found = (finding for finding in checked.result.findings if finding.code == "unverified_reference")
        return [
            f for f in found if f.severity == "warning" and not self._is_known_work(checked.response, f.span)
        ]

    def _is_known_work(self, response: Analysis, span: Span) -> bool:
        return any(
            self.concepts._has_work(sentence.keys[last - 1], int(year))
            for sentence in response.sentences_in(span)
            for reference in citing_phrases(sentence)
            if sentence.span_of(reference.first, reference.end) == span
            for _, last in reference.names[:1]
            for year in reference.years
        )


def made_honest(draft: Checked, checker: Checker, *, is_fiction: bool) -> Checked | None:
    """`None` if the draft made something up, or if too little of it holds."""
    if not set(draft.result.reasons).isdisjoint(FABRICATIONS):
        return None
    answer = draft
    if not draft.result.passed:  # "I am 100% sure that" must not cost the true fact after it
        answer = checker.check(with_plain_tone(draft.text))
    stated = answer.claims
    for _ in range(_PASSES + 1):
        faults = [finding for finding in answer.result.findings if finding.severity == "error"]
        faults += [] if is_fiction else checker.doubtful_references(answer)
        if not faults:
            return answer if answer.text and answer.claims >= _LEAST_LEFT * stated else None
        sentences = [_at_fault(answer, finding) for finding in faults]
        if not all(sentences):  # a fault of the whole
            return None
        answer = checker.check(without(answer.response, {s for found in sentences for s in found}))
    return None


def _entry_of(sentence: Sentence, response: Analysis) -> list[Sentence]:
    """The entry of a bibliography that it opens, if any. There the authors stand alone, before the title."""
    is_bare = any(
        not any(sentence.is_content[: reference.first]) and not any(sentence.is_content[reference.end :])
        for reference in citing_phrases(sentence)
    )
    if not is_bare or sentence.before:
        return []
    end = response.text.find("\n", sentence.span.end)
    return list(response.sentences_in(Span(sentence.span.start, len(response.text) if end < 0 else end)))


def _at_fault(answer: Checked, finding: Finding) -> list[Sentence]:
    """Of two claims that contradict each other, one stays only if the sources back it and not the other."""
    found = list(answer.response.sentences_in(finding.span))
    if finding.code == "unverified_reference":
        return [sentence for first in found for sentence in _entry_of(first, answer.response) or [first]]
    if finding.code != "contradiction" or finding.related is None:
        return found
    found += answer.response.sentences_in(finding.related)
    backed = {sentence.span for sentence in answer.result.sentences if sentence.verdict == "supported"}
    return [sentence for sentence in found if sentence.span not in backed] or found
