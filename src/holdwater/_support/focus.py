"""Which documents a response is about. The others must not change its verdict, so they are set aside."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from itertools import combinations, compress

from holdwater._match.values import agree
from holdwater._sources import Index, Source
from holdwater._text.lexicon import look_up
from holdwater._text.passage import Passage
from holdwater._text.response import Analysis

_CANDIDATES = 10
_NEARLY_AS_GOOD = 0.6
"""A document counts if it fits this nearly as well as the best one: it may hold the rival of a value."""
_ENOUGH = 0.3
"""The share of a sentence that a passage must hold to be more than a chance match."""
_LEAST_FIT = 1.3
_LATEST_ASKED = 40
_LATEST_CALLS = 30
_LARGEST_PART = 5000
"""With more passages than this, indexing them anew for each response would cost too much."""


def focused(response: Analysis, context: Index) -> Index:
    """The context without the documents about other things."""
    if len(context.documents) < 2:
        return context
    sentences = [sentence for sentence in response.sentences if sentence.claims or sentence.abstains]
    totals: dict[int, float] = defaultdict(float)
    chosen: set[int] = set()
    for sentence in (*sentences, *response.asked[-_LATEST_ASKED:]):
        weights = _weights(sentence)
        fits = _fits(sentence, weights, context)
        least = max(
            _NEARLY_AS_GOOD * max(fits.values(), default=0), _ENOUGH * sum(weights.values()), _LEAST_FIT
        )
        chosen.update(_completing(sentence, context))
        for position, fit in fits.items():
            totals[position] += fit * fit
            chosen.update([position] * (fit >= least))
    best = max(totals.values(), default=0)
    chosen.update(position for position, total in totals.items() if total >= _NEARLY_AS_GOOD**2 * best)
    calls = context.conversation.calls[-_LATEST_CALLS:]  # a reply is about what has just come back
    chosen.update(
        c.document for c in calls if c.document is not None and c.turn == len(context.conversation.asked)
    )
    cited = (n for n in context.cited(response.citations) if 0 < n <= len(context.citable))
    chosen.update(context.citable[number - 1].position for number in cited)
    for sentence in (*response.sentences, *response.asked[-_LATEST_ASKED:]):
        chosen.update(list(_with_exact_terms(sentence, chosen, context)))
    chosen.update(list(_with_figures(response, chosen, context)))
    if kinds := {_kind(context.read[position]) for position in chosen} - {None}:
        chosen.update(n for n, read in enumerate(context.read) if _kind(read) in kinds)  # the rest of a table
    is_small = sum(len(context.read[position]) for position in chosen) <= _LARGEST_PART
    return context.only(chosen) if is_small and 0 < len(chosen) < len(context.documents) else context


def _kind(passages: list[Source]) -> Hashable:
    return passages[0].record.kind if passages and passages[0].record else None


def _weights(sentence: Passage) -> dict[str, float]:
    """By how rare a word is in the language, and not in the sources, which more documents would change."""
    language = sentence.language
    content = [is_content and i not in sentence.in_values for i, is_content in enumerate(sentence.is_content)]
    stems = sorted(set(compress(sentence.stems, content)))
    scale, of_a_pair = (0.5, 0.6) if language.spaces_syllables else (1, 0.25)
    weights = {stem: scale * (0.2 + look_up(language, stem).rarity) for stem in stems}
    pairs = (pair for i, pair in enumerate(sentence.pairs) if content[i] and content[i + 1])
    return weights | dict.fromkeys(pairs, of_a_pair)


def _fits(sentence: Passage, weights: dict[str, float], context: Index) -> dict[int, float]:
    """For each document, how much of the sentence its best passage holds, with what that stands under."""
    fits: dict[int, float] = {}
    for passage in context.search(sentence.content, _CANDIDATES):
        near = passage.record.facts[:20] if passage.record else ()
        terms = passage.terms.union(passage.topic, passage.labels, *(fact.terms for fact in near))
        fit = sum(
            weight * (term in terms or 0.5 * (term in passage.before)) for term, weight in weights.items()
        )
        fits[passage.origin.position] = max(fit, fits.get(passage.origin.position, 0))
    return fits


def _completing(sentence: Passage, context: Index) -> Iterator[int]:
    """A mix-up joins two passages: "Tom Becker leads design" takes half of its words from each."""
    found = context.search(sentence.content, 3)
    for one, other in combinations(found, 2):
        is_half = all(
            2 * len(sentence.content & p.content) >= len(sentence.content) > 2 for p in (one, other)
        )
        if is_half and sentence.content <= one.content | other.content:
            yield from (one.origin.position, other.origin.position)


def _with_exact_terms(sentence: Passage, chosen: set[int], context: Index) -> Iterator[int]:
    """A name, a code, a link or a long figure is hardly in a document by chance."""
    for index, stem in enumerate(sentence.stems):
        kind = sentence.kinds[index]
        is_name = index > 0 and sentence.capitals[index] and index not in sentence.in_values
        if kind in ("code", "link") or is_name or (kind == "number" and len(stem.strip("0.,")) > 2):
            holders = [passage.origin.position for passage in context.postings.get(stem, ())[:50]]
            yield from holders[:2] if chosen.isdisjoint(holders) else ()


def _with_figures(response: Analysis, chosen: set[int], context: Index) -> Iterator[int]:
    """A figure may come from a document that has few of the sentence's words, or is in another language."""
    for sentence in response.sentences:
        near = [p for p in context.search(sentence.content, 4) if p.origin.position in chosen]
        words = sentence.content.union(response.asked_names).difference(
            sentence.stems[i] for i in sentence.in_values
        )
        for value in sentence.values[:20]:
            if (
                value.weak
                or value.is_small_count
                or any(agree(value, v) for p in near for v in p.values_like(value))
            ):
                continue
            found = [passage for passage, other in context.values_like(value) if agree(value, other)]
            if chosen.isdisjoint(passage.origin.position for passage in found):
                for passage in found[:8]:
                    is_unread = passage.is_fact or passage.language is not sentence.language
                    if is_unread or not words.isdisjoint(passage.content | passage.topic | passage.before):
                        yield passage.origin.position
