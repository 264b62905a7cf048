"""A sentence as the `Claim` that callers see."""

from collections.abc import Iterator

from holdwater._consistency.groups import groups_with
from holdwater._match.names import proper_names
from holdwater._results import Claim
from holdwater._text.response import Analysis, Sentence
from holdwater._text.values.model import CLOCK, DAYS, DURATION, ORDINAL, PERIOD

_KINDS = {DURATION: "time", CLOCK: "time", PERIOD: "frequency", DAYS: "day", ORDINAL: "number"}


def claim_sentences(response: Analysis) -> list[Sentence]:
    return [sentence for sentence in response.sentences if sentence.claims]


def as_claim(response: Analysis, sentence: Sentence) -> Claim:
    members = list(groups_with(response.settings.exclusive_names).members(sentence))
    codes = [(i, i + 1) for i in sentence.of_kind("code")]
    grouped = [(member.first, member.end) for member in members]
    others = [
        name for name in (*proper_names(sentence), *codes) if not any(a <= name[0] < b for a, b in grouped)
    ]
    figures = (v for v in sentence.values if v.first == v.extent[0] and not (v.weak and v.is_bare))
    kinds = [
        (_KINDS.get(v.kind, v.readings[0].family), v.extent)
        for v in figures
        if not _is_step_number(sentence, v.first)
    ]
    values: dict[str, str] = {}
    counts: dict[str, int] = {}
    for kind, extent in (*kinds, *((member.group, member[:2]) for member in members)):
        count = counts[kind] = counts.get(kind, 0) + 1
        values[f"{kind}_{count}" if count > 1 else kind] = sentence.spelling(*extent)
    return Claim(
        text=sentence.text,
        citation="".join(citation.span.of(response.text) for citation in sentence.citations) or None,
        entities=list(dict.fromkeys(sentence.spelling(*name) for name in sorted(others + grouped))),
        values=values,
        span=sentence.span,
        topic=" ".join(_lead_ins(sentence)),
    )


def _is_step_number(sentence: Sentence, index: int) -> bool:
    return sentence.key(index - 1) in sentence.language.words("step_labels")


def _lead_ins(sentence: Sentence) -> Iterator[str]:
    above = sentence.lead_in
    for _ in range(3):
        if above is not None:
            yield above.spelling(0, len(above.keys))
            above = above.lead_in
