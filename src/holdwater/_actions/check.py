"""The link that holds each reported deed against the calls."""

from collections.abc import Callable, Iterator

from holdwater._actions import changes, reports
from holdwater._actions.calls import Tool
from holdwater._actions.record import Fault, Record
from holdwater._inputs import built_in
from holdwater._results import Evidence, Finding
from holdwater._sources import Index
from holdwater._support.findings import evidence_at
from holdwater._text.deeds import Deed, Mood
from holdwater._text.response import Analysis, Sentence
from holdwater._text.shortening import shortened
from holdwater._text.span import Span

_CHECKS: dict[Mood, Callable[[Record, Sentence, Deed], Fault | None]] = {
    "did": changes.of_change,
    "was_done": changes.of_change,
    "will": changes.of_promise,
    "could_not": changes.of_refusal,
    "tried": reports.of_attempts,
    "succeeded": reports.of_outcome,
    "failed": reports.of_outcome,
}
_LONGEST_CLAIM = 120
_LONGEST_EVIDENCE = 400


@built_in
def check_actions(response: Analysis, context: Index) -> Iterator[Finding]:
    # With no calls, deeds may be the subject of a text that was asked for, or of a talk with no sources.
    is_composing = not context.given or any(asked.has("composing") for asked in response.asked[-4:])
    if not context.conversation.calls and (is_composing or not context.conversation.is_whole):
        return
    record = Record(response, context)
    found = [
        (s, s.span_of(d.first, d.end), fault) for s, d in record.deeds if (fault := _fault(record, s, d))
    ]
    for sentence, span, (rule, tool, calls) in found or reports.of_opening(record):
        claim, name = shortened(span.of(response.text), _LONGEST_CLAIM), tool.call.name if tool else ""
        yield Finding(
            code="unsupported" if rule == "action_empty" else "action_unconfirmed",
            span=span,
            message=sentence.language.message(rule, claim=claim, tool=name or "a tool", count=calls),
            evidence=_evidence(context, tool),
            kind="action",
            rule=rule,
        )


def _fault(record: Record, sentence: Sentence, deed: Deed) -> Fault | None:
    if deed.kind == "look" and deed.mood != "tried":
        return reports.of_looking(record, sentence, deed) if deed.mood == "did" else None
    return _CHECKS[deed.mood](record, sentence, deed)


def _evidence(context: Index, tool: Tool | None) -> list[Evidence]:
    if tool is None or tool.call.document is None or not context.given:
        return []
    origin = context.origins[tool.call.document]
    return [evidence_at(origin, Span(0, min(len(origin.text), _LONGEST_EVIDENCE)))]
