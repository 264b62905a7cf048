"""Citation markers that point nowhere or to the wrong source, and facts that cite nothing."""

from collections.abc import Iterator

from holdwater._inputs import built_in
from holdwater._results import Finding
from holdwater._settings import Severity
from holdwater._sources import Index, Source
from holdwater._support.findings import evidence_of
from holdwater._text.citations import Citation
from holdwater._text.response import Analysis, Sentence
from holdwater._text.span import Span

_CLEARLY_NOT = 0.4
"""The cited sources hold less than this share of what the best other one does."""
_LEAST_SHARE = 0.25


@built_in
def check_citations(response: Analysis, context: Index) -> Iterator[Finding]:
    """Check the markers against the citable documents."""
    mode = response.settings.citations
    if mode == "off" or not context.given:
        return
    for citation in response.citations:
        if not _is_copied(response, context, citation):
            yield from _unknown(response, context, citation)
    yield from _misquoted(response, context)
    for sentence in response.sentences:
        if sentence.claims and sentence.citations:
            if not any(_is_copied(response, context, citation) for citation in sentence.citations):
                yield from _mismatches(response, context, sentence)
        elif (
            sentence.claims
            and (mode == "required" or response.citations)
            and not _inherits_a_citation(sentence)
        ):
            yield from _missing(context, sentence, is_required=mode == "required")


def _is_copied(response: Analysis, context: Index, citation: Citation) -> bool:
    """`stops[9]` is no marker where a source has the same. A prompt may number its own sources."""
    start, end = citation.span
    if context.conversation.is_whole:
        marker = response.text[start:end]
        if marker.startswith("</co") or any(marker in origin.text for origin in context.origins):
            return True
    word = response.text[max(0, start - 30) : start].rpartition(" ")[2]
    return word.isidentifier() and any(word + response.text[start:end] in o.text for o in context.origins)


def _misquoted(response: Analysis, context: Index) -> Iterator[Finding]:
    """A quotation must stand in the source that is cited for it, however like the other's words are."""
    for span in response.quotations if response.citations else ():
        for sentence in response.sentences_in(span)[:1]:
            words, cited = sentence.words_in(span), context.cited(sentence.citations)
            pairs = set(sentence.pairs[words.start : words.stop - 2])
            if (
                len(pairs) > 2
                and cited
                and not any(pairs <= context.vocabularies.get(n, pairs) for n in cited)
            ):
                found = context.search(sentence.stems[words.start : words.stop], 3)
                for other in [p for p in found if p.origin.number and pairs <= p.terms][:1]:
                    yield _mismatch(response, sentence, words, list(sentence.citations), other)


def _unknown(response: Analysis, context: Index, citation: Citation) -> Iterator[Finding]:
    marker, count = citation.span.of(response.text), len(context.citable)
    if any(name not in context.numbers_by_id for name in citation.ids):
        message = response.language.message("citation_unknown_id", marker=marker)
    elif any(not 1 <= number <= count for number in context.cited([citation])):
        message = response.language.message("citation_unknown", marker=marker, count=count)
    else:
        return
    yield Finding(code="citation_unknown", span=citation.span, message=message)


def _missing(context: Index, sentence: Sentence, *, is_required: bool) -> Iterator[Finding]:
    if not _is_standing_text(sentence, context):
        severity: Severity = "error" if is_required else "warning"
        yield Finding(
            code="citation_missing",
            severity=severity,
            span=sentence.span,
            message=sentence.language.message("citation_missing"),
        )


def _inherits_a_citation(sentence: Sentence) -> bool:
    """A marker on a list's lead-in covers its items, and markers on the items cover the lead-in."""
    return sentence.keys[-1] == ":" or (
        isinstance(sentence.lead_in, Sentence) and bool(sentence.lead_in.citations)
    )


def _is_standing_text(sentence: Sentence, context: Index) -> bool:
    """Whether it comes from a document that cannot be cited."""
    if len(context.citable) == len(context.documents):
        return False
    return any(passage.origin.number is None for passage in context.search(sentence.content, 1))


def _mismatches(response: Analysis, context: Index, sentence: Sentence) -> Iterator[Finding]:
    for words, citations in _cited_parts(sentence):
        cited = [n for n in context.cited(citations) if n in context.vocabularies]
        stems = {sentence.stems[i] for i in words if sentence.is_content[i]}
        passages = context.search(stems, 3)
        other = next((p for p in passages if p.origin.number and p.origin.number not in cited), None)
        if not cited or other is None or other is not passages[0]:
            continue
        prose = (p for n in cited for p in context.read[context.citable[n - 1].position][:1] if not p.is_fact)
        if not other.is_fact and any(passage.language is not other.language for passage in prose):
            continue  # words cannot show what a source in another language backs
        if _is_backed_elsewhere(
            sentence,
            words,
            [context.vocabularies[n] for n in cited],
            context.vocabularies[other.origin.number or 0],
        ):
            yield _mismatch(response, sentence, words, citations, other)


def _mismatch(
    response: Analysis, sentence: Sentence, words: range, citations: list[Citation], other: Source
) -> Finding:
    span, number = Span(citations[0].span.start, citations[-1].span.end), other.origin.number
    return Finding(
        code="citation_mismatch",
        span=span,
        message=sentence.language.message("citation_mismatch", marker=span.of(response.text), source=number),
        evidence=evidence_of([other]),
        related=sentence.span_of(words[0], words[-1] + 1),
        expected=number,
    )


def _is_backed_elsewhere(sentence: Sentence, words: range, cited: list[set[str]], other: set[str]) -> bool:
    content = [i for i in words if sentence.is_content[i]]
    terms = {sentence.stems[i] for i in content}
    if sentence.language.spaces_syllables:  # single syllables are shared by any two texts
        terms = {t for t in terms if (t.isascii() and len(t) > 5) or t[0].isdigit()} | {
            sentence.pairs[i] for i in content if i + 1 in content
        }
    there, here = terms & other, {term for term in terms if any(term in vocabulary for vocabulary in cited)}
    only_there, only_here = there - here, here - there
    # A figure that only the other source has counts as two words.
    weight = len(only_there) + any(term[0].isdigit() for term in only_there)
    if weight < 2 or len(there) < _LEAST_SHARE * len(terms):
        return False
    return (
        len(here) <= _CLEARLY_NOT * weight
        or (not only_here and weight >= 0.5 * len(there))
        or (4 * len(only_here) <= weight and weight > len(here))
    )


def _cited_parts(sentence: Sentence) -> Iterator[tuple[range, list[Citation]]]:
    """Each run of markers, with the words since the run before it."""
    parts: list[tuple[range, list[Citation]]] = []
    start = sentence.span.start
    for citation in sentence.citations:
        words = sentence.words_in(Span(start, citation.span.start))
        if parts and not any(sentence.is_content[i] for i in words):
            parts[-1][1].append(citation)
        else:
            parts.append((words, [citation]))
        start = citation.span.end
    for words, citations in parts:
        # "According to [2], ..." cites what follows it.
        is_ahead = (
            len(parts) == 1
            and sum(sentence.is_content[i] for i in words) < sum(sentence.is_content[words.stop :]) / 2
        )
        yield (range(len(sentence.keys)) if is_ahead else words), citations
