"""Links, names and identifiers in the visible text that the grounded records do not have."""

from collections.abc import Iterator

from holdwater._lang import load, unaccented
from holdwater._match.names import proper_names
from holdwater._results import Finding
from holdwater._support.rules.verbatim import is_backed_link
from holdwater._text.lexicon import look_up
from holdwater._text.response import Sentence
from holdwater._text.tokens import Tokens
from holdwater.grounding._visible.reading import Settled, VisibleText, links_in


def _allowed(reading: VisibleText) -> Tokens:
    return Tokens(" , ".join(reading.rules.known_names), reading.response.language)


def wrong_links(reading: VisibleText) -> Iterator[Finding | Settled]:
    backed = sorted([*reading.known.links, *(link for link, _ in links_in(_allowed(reading)))])
    own = {p.spelling(i, i + 1) for p in reading.known.passages for i in p.of_kind("link")}
    for link, span in reading.links:
        if is_backed_link(link, backed) or reading.is_in_a_label(span):
            yield Settled(span)
        else:
            yield reading.false(span, expected=min(own) if len(own) == 1 else None)


def wrong_names(reading: VisibleText) -> Iterator[Finding]:
    allowed = _allowed(reading)
    terms = {*map(unaccented, reading.known.mentioned), *map(unaccented, allowed.terms)}
    terms.update(
        part for link in reading.known.links for part in link.partition("/")[0].split(".")
    )  # "Lichess"
    unlisted = _of_other_facts(reading)
    for sentence in reading.response.sentences:
        codes = [(i, i + 1) for i in sentence.of_kind("code") if i not in sentence.in_values]
        for first, end in sorted([*proper_names(sentence), *codes]):
            span = sentence.span_of(first, end)
            if reading.is_settled(span) or reading.is_in_a_label(span):
                continue
            missing = _missing(sentence, first, end, terms)
            is_another_fact = sentence.spelling(first, end).casefold() in unlisted
            is_asked = all(sentence.stems[i] in reading.response.asked_terms for i in missing)
            if is_asked and (
                reading.may_repeat_question(sentence) or not (is_another_fact or (first, end) in codes)
            ):
                continue
            if missing and (is_another_fact or not _is_plain_word(sentence, first, end, missing)):
                yield reading.false(span)


def _of_other_facts(reading: VisibleText) -> set[str]:
    facts = (fact for facts in reading.facts.lists.values() for fact in facts)
    return {value.casefold() for fact in facts for value in fact.values() if isinstance(value, str)}


def _missing(sentence: Sentence, first: int, end: int, terms: set[str]) -> list[int]:
    if sentence.language.spaces_syllables and end - first > 1:  # "Quảng Nam" is not "Quảng Ninh, Việt Nam"
        paired = {
            i + n for i in range(first, end - 1) if unaccented(sentence.pairs[i]) in terms for n in (0, 1)
        }
        whole = {i for i in range(first, end) if len(sentence.stems[i]) > 4 and sentence.stems[i] in terms}
        missing = sorted({*range(first, end)} - paired - whole)
        return [] if missing == [0] else missing
    forms = ((i, {sentence.stems[i], sentence.keys[i]}) for i in range(first, end))
    return [i for i, spellings in forms if terms.isdisjoint(map(unaccented, spellings))]


def _is_plain_word(sentence: Sentence, first: int, end: int, missing: list[int]) -> bool:
    """Whether the capitals come from a heading, a label, emphasis or the start of a sentence."""
    if sentence.kinds[first] == "code":
        return False
    opens = any(name.opens and name.first == first for name in sentence.names)
    classes = [_word_class(sentence, i) for i in missing]
    if (
        opens
        and missing == [first]
        and sentence.capitals[first] == 1
        and sentence.key(first - 1) not in (".", "(")
    ):
        return classes != ["n"]
    is_title = ":" in sentence.keys[end : end + 3] and first < 4
    is_shouted = all(sentence.capitals[i] == 2 and len(sentence.keys[i]) > 3 for i in missing)
    is_inflected = end - first == 1 and sentence.keys[first].endswith(
        ("s", "ing", "ed")
    )  # "Checks, Captures"
    if sentence.block.kind in ("heading", "header"):
        return "n" not in classes
    return (opens or is_title or is_shouted or is_inflected) and {"n", ""}.isdisjoint(classes)


def _word_class(sentence: Sentence, index: int) -> str:
    """Vietnamese borrows English words as they are."""
    own = look_up(sentence.language, sentence.stems[index]).word_class
    return own or look_up(load("en"), load("en").stem(sentence.keys[index])).word_class
