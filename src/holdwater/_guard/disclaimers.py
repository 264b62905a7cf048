"""An answer that admits to having no source on something, and then describes it anyway."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

from holdwater._chain import Draft, Report
from holdwater._guard.concepts.mentions import is_uncommon, mentions_in
from holdwater._inputs import built_in
from holdwater._match.names import proper_names
from holdwater._results import Finding
from holdwater._sources import Index
from holdwater._support.scoring.scorer import shipped
from holdwater._text.response import Analysis, Sentence
from holdwater._text.span import Span

_CODE = "disclaimed_detail"
_REACH = 8
"""A disclaimer covers this many sentences after its own."""


@built_in
def check_disclaimers(response: Analysis, context: Index) -> Iterator[Finding | Report]:
    found: dict[Sentence, Finding] = {}
    suspect: set[Sentence] = set()
    for position, disclaimer in enumerate(response.sentences):
        topic = _topic(disclaimer, response) if disclaimer.abstains else frozenset()
        is_current = True  # whether a pronoun would still mean the topic
        is_unheard_of = bool(topic) and _names_the_unknown(disclaimer, topic, context)
        # Without "the latest data" on a subject one may still explain it, though not with figures.
        is_of_figures = bool(topic) and not is_unheard_of and _disowns_only_news(disclaimer)
        for sentence in response.sentences[position : position + _REACH] if topic else ():
            if not sentence.claims or any(p.has("turning") for p in (sentence, sentence.lead_in) if p):
                continue
            is_current = (
                is_current and is_unheard_of and not _changes_subject(sentence, topic)
            ) or _speaks_of(sentence, topic, by_pronoun=is_current)
            is_covered = is_current and (not is_of_figures or _gives_figures(sentence))
            if is_covered and sentence not in found and gives_detail(sentence):
                found[sentence] = _finding(sentence, disclaimer)
                suspect.update([sentence] if is_unheard_of else ())
    if found:
        yield from found.values()
        yield _Backing(found, suspect)


def claimed_span(sentence: Sentence) -> Span:
    return sentence.span_of(*sentence.claimed)


def _finding(sentence: Sentence, disclaimer: Sentence) -> Finding:
    message = sentence.language.message(_CODE)
    return Finding(code=_CODE, message=message, span=claimed_span(sentence), related=disclaimer.span)


def _claimed(sentence: Sentence) -> list[int]:
    return [index for clause in sentence.claims for index in range(*clause)]


def _topic(disclaimer: Sentence, response: Analysis) -> frozenset[str]:
    """What is not known: the disclaimer's own words, or else the question's."""
    language, claimed = disclaimer.language, set(_claimed(disclaimer))
    empty = language.stems("disclaiming") | language.stems("meta")
    empty |= language.stems("recency") if _disowns_only_news(disclaimer) else set()
    own = {s for i, s in enumerate(disclaimer.stems) if disclaimer.is_content[i] and i not in claimed} - empty
    asked = {stem for p in response.asked for first, end in proper_names(p) for stem in p.stems[first:end]}
    return frozenset(own or asked or ["<it>"])


def _names_the_unknown(disclaimer: Sentence, topic: frozenset[str], context: Index) -> bool:
    """Whether the topic is a name that the sources lack. What follows is then about it, in whatever words."""
    named = {
        disclaimer.stems[i] for mention in mentions_in(disclaimer) for i in range(mention.first, mention.end)
    }
    named.update(stem for i, stem in enumerate(disclaimer.stems) if is_uncommon(disclaimer, i))
    if '"' in disclaimer.keys:  # a title of ordinary words
        named.update(stem for first, end in proper_names(disclaimer) for stem in disclaimer.stems[first:end])
    return bool((named & topic) - context.terms)


def _changes_subject(sentence: Sentence, topic: frozenset[str]) -> bool:
    start = sentence.claims[0].first
    opening = (
        name
        for name in proper_names(sentence)
        if name[0] < start + 4 + 2 * sentence.language.spaces_syllables
    )
    is_another = any(topic.isdisjoint(sentence.stems[slice(*name)]) for name in opening)
    return is_another and sentence.block.kind != "item"


def _speaks_of(sentence: Sentence, topic: frozenset[str], *, by_pronoun: bool) -> bool:
    words, claimed = sentence.language.words, _claimed(sentence)
    if len(topic.intersection(sentence.stems[i] for i in claimed)) > 0.6 * len(topic):
        return True
    for clause in sentence.claims[:2] if by_pronoun else ():
        first = sentence.trimmed(clause)[0]
        first = sentence.skip("resuming", first) or first
        first += sentence.key(first) == ","
        opening = sentence.keys[first : first + 3]
        is_definite = not words("definite").isdisjoint(opening[:1]) or not words("pointers").isdisjoint(
            opening
        )
        if sentence.key(first) in words("pronouns") or (
            is_definite and not topic.isdisjoint(sentence.stems[first : first + 2])
        ):
            return True
    return False


def _disowns_only_news(disclaimer: Sentence) -> bool:
    end = next((c.first for c in disclaimer.claims if c.first), len(disclaimer.keys))
    return disclaimer.has("recency", 0, end)


def _gives_figures(sentence: Sentence) -> bool:
    claimed = _claimed(sentence)
    return any(not value.weak and value.first in claimed for value in sentence.values)


def gives_detail(sentence: Sentence) -> bool:
    """Advice, a doubt, and a remark on what the sources do cover are no detail."""
    claimed = _claimed(sentence)
    first, end = claimed[0], claimed[-1] + 1
    if sentence.has("doubting", first, end) or sentence.has("source_words", first, first + 4):
        return False
    if sentence.has("own_means", first, end):
        return False
    if _gives_figures(sentence):
        return True
    is_advice = sentence.has("advising", first, end)
    least = 6 if sentence.language.spaces_syllables else 3
    return (
        not is_advice and sum(sentence.is_content[i] and i not in sentence.denied for i in claimed) >= least
    )


@dataclass(eq=False, repr=False)
class _Backing(Report):
    """Detail that the sources back is fine. That on a name which they lack must not even earn a warning."""

    stage: ClassVar[int] = 1
    found: dict[Sentence, Finding]
    suspect: set[Sentence]

    def complete(self, draft: Draft) -> None:
        backed = {
            finding.span for sentence, finding in self.found.items() if self._is_backed(sentence, draft)
        }
        draft.findings = [f for f in draft.findings if f.code != _CODE or f.span not in backed]

    def _is_backed(self, sentence: Sentence, draft: Draft) -> bool:
        verdict, risk = draft.verdict(sentence), draft.sentences[sentence].get("risk")
        if verdict not in ("supported", "unchecked") or not draft.context.passages:
            return False
        return sentence not in self.suspect or (
            risk is not None and risk < shipped().scale.thresholds["strict"]
        )
