"""Whether a depth rewrite may stand. It adds analysis: new words are no fault, but new facts are."""

from collections.abc import Iterator

from holdwater._guard.concepts.mentions import is_uncommon, mentions_in
from holdwater._lang import load
from holdwater._match.names import proper_names
from holdwater._match.values import agree
from holdwater._sources import Index
from holdwater._text.response import Sentence
from holdwater._text.values import Value
from holdwater._text.values.model import ORDINAL
from holdwater.answering._pipeline.honesty import Checked, Checker

_OF_OVERLAP = ("unsupported", "unchecked", "citation_missing")
_KEEPS = 0.7
"""A reply that holds less than this share of the answer's words is an addition to it."""


def for_analysis(checker: Checker) -> Checker:
    return checker.ignoring(_OF_OVERLAP)


def deepened(answer: Checked, reply: str, checker: Checker) -> Checked | None:
    """The deeper answer, or `None` if it fails. `checker` is one `for_analysis`."""
    if not reply or len(reply) + len(answer.text) + 2 > checker.chain.settings.max_response_chars:
        return None
    deeper = checker.check(reply)
    words = frozenset[str]().union(*(sentence.content for sentence in answer.response.sentences))
    if len(words & deeper.response.stems) < _KEEPS * len(words):
        deeper = checker.check(f"{answer.text}\n\n{reply}")
    if not deeper.result.passed or checker.doubtful_references(deeper):
        return None
    said = Index([answer.text, checker.question])
    is_new = any(any(_new_facts(sentence, said, checker)) for sentence in deeper.response.sentences)
    return None if is_new else deeper


def _new_facts(sentence: Sentence, said: Index, checker: Checker) -> Iterator[bool]:
    for value in sentence.values:
        is_small = value.kind == ORDINAL or value.is_small_count
        yield not (value.weak or is_small or _is_backed(value, sentence, said, checker))
    for first, end in proper_names(sentence):
        for index in range(first, end):
            is_known = sentence.stems[index] in said.terms or sentence.stems[index] in checker.context.terms
            is_known = is_known or sentence.keys[index] in load("en").words("libraries")
            is_named = index > 0 or end - first > 1
            yield (
                is_named
                and is_uncommon(sentence, index)
                and not (is_known or checker.concepts._has_word(sentence.keys[index]))
            )


def _is_backed(value: Value, sentence: Sentence, said: Index, checker: Checker) -> bool:
    if any(
        agree(value, other) for context in (said, checker.context) for _, other in context.values_like(value)
    ):
        return True
    known = (checker.concepts.find(mention.name) for mention in mentions_in(sentence))
    authors = (sentence.keys[last - 1] for _, last, _ in sentence.names)
    return any(concept and concept.year == value.amount for concept in known) or any(
        checker.concepts._has_work(author, int(value.amount)) for author in authors
    )
