"""A word whose opposite stands in its place in the source."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import compress, count

from holdwater._lang import Language
from holdwater._match.alignment import Alignment
from holdwater._match.polarity import bound_start
from holdwater._sources import Fact, Source
from holdwater._support.doubts import Doubt
from holdwater._support.rules.polarity.pairing import Pairing, neighbours, positions
from holdwater._text.clauses import Clause
from holdwater._text.lexicon import look_up
from holdwater._text.passage import Passage

_EXCUSES = ("both_said", "negated", "turned", "agrees_elsewhere", "function_word", "also_there", "indirect")


def contraries(alignment: Alignment, passages: Iterable[Source]) -> dict[int, frozenset[str]]:
    """For each word of the sentence that has opposites in the passages, its opposites."""
    sentence, language = alignment.sentence, alignment.sentence.language
    terms = frozenset[str]().union(*(passage.terms for passage in passages))
    listed = compress(count(), map(language.related.__contains__, sentence.stems))
    found, unused = {}, terms - alignment.said
    bounds = {value.first - 1 for value in sentence.values if value.is_limit}  # they have their own rule
    idioms = {
        i for _, start, end in language.phrases("idioms").find(sentence.keys) for i in range(start, end)
    }
    for index in sorted({*alignment.words, *listed} - sentence.in_values - bounds - idioms):
        # A two-word term decides for both its words: "đóng cửa" has other opposites than "đóng".
        for term in alignment.terms_at(index):
            if not (opposites := look_up(language, term).opposites).isdisjoint(terms):
                found[index] = opposites
                break
        else:
            if index in alignment.nearness and (
                indirect := _indirect(language, sentence.stems[index]) & unused
            ):
                found[index] = indirect
    for index in compress(count(), map(language.words("lessening").__contains__, sentence.keys[:-1])):
        # "Less steady" is the opposite of "steadier".
        comparatives = {
            sentence.stems[index + 1] + ending for ending in language.words("comparative_endings")
        }
        if not comparatives.isdisjoint(terms):
            found[index] = found.get(index, frozenset()) | comparatives
    return found


@lru_cache(maxsize=4096)
def _indirect(language: Language, stem: str) -> frozenset[str]:
    """The opposites of its synonyms, and the synonyms of its opposites: "diminish" for "grow"."""
    entry = look_up(language, stem)
    of_synonyms = (look_up(language, form).listed_opposites for form in entry.forms[1:5])
    of_opposites = (
        look_up(language, other).forms for other in sorted(entry.opposites - set(entry.prefixed))[:8]
    )
    return frozenset[str]().union(*of_synonyms, *of_opposites).difference(entry.forms)


def opposed_words(
    alignment: Alignment, opposites: dict[int, frozenset[str]], passage: Source
) -> dict[int, int]:
    """From each word whose opposite the passage holds, to that opposite."""
    opposed, sentence = {}, alignment.sentence
    in_bounds = {i for v in sentence.values if v.is_limit for i in range(bound_start(sentence, v), v.first)}
    for index, terms in opposites.items():
        if index in in_bounds and alignment.shares_a_value(sentence.clause_at(index), passage):
            continue  # the rule on bounds knows which figure the word belongs to
        if (present := terms & passage.terms) and passage.terms.isdisjoint(alignment.terms_at(index)[:-1]):
            places = [j for term in sorted(present) for j in positions(passage, term)]
            if (
                isinstance(passage, Fact)
                and passage.quantities
                and alignment.sentence.skip("extremes", index)
            ):
                continue  # the "oldest" of an `age`
            opposed[index] = max(places, key=lambda j: neighbours(alignment.sentence, index, passage, j))
    return opposed


def opposite(pairing: Pairing, opposed: dict[int, int]) -> Doubt | None:
    sentence, passage = pairing.sentence, pairing.passage
    scored = []
    for index, place in opposed.items():
        # If the passage has the word itself too, its opposite must fit the place better.
        own = pairing.aligned.get(index, next(iter(positions(passage, sentence.stems[index])), None))
        margin = neighbours(sentence, index, passage, place)
        margin -= 0 if own is None else neighbours(sentence, index, passage, own) + 0.2
        if _has_the_value(pairing, own):
            continue
        if margin >= 0 and _is_turned_off(sentence, index) == _is_turned_off(passage, place):
            scored.append((margin, index, place, own is not None))
    if not scored:
        return None
    margin, index, place, is_also_there = max(scored)
    signals = pairing.likeness(ignoring=index)
    signals |= _signals(pairing, index, place, signals["in_passage"])
    signals |= {"neighbours": min(margin, 3), "also_there": is_also_there, "several": len(scored) > 1}
    if (
        signals["turned"]
        and sentence.has("comparisons")
        and passage.has("comparisons")
        and _changes_sides(pairing, index, place) > 1
    ):
        return None
    if sentence.has("outcomes", index, index + 1) and _changes_sides(pairing, index, place):
        return None
    says_the_same = (
        signals["in_passage"] == 1 and signals["of_sentence"] >= 0.8 and signals["of_source"] >= 0.6
    )
    # "It is closed on Mondays" has nothing in it but the opposite and the value.
    rest = (
        j
        for j in range(len(passage.keys))
        if passage.is_content[j] and j != place and j not in passage.in_values
    )
    is_all_there_is = (
        signals["shared_value"] and signals["listed"] and set(rest) <= set(pairing.aligned.values())
    )
    is_certain = bool(is_all_there_is or (says_the_same and margin >= 1)) and not any(
        map(signals.get, _EXCUSES)
    )
    doubt = Doubt("polarity", *_term_at(sentence, index), is_certain, signals)
    return doubt.against(passage, *_term_at(passage, place), message="differs_in_words")


def _changes_sides(pairing: Pairing, index: int, place: int) -> int:
    """How many shared words are on the other side: "A is cheaper than B" is "B is dearer than A"."""
    return sum((i < index) != (j < place) for i, j in pairing.aligned.items() if i != index)


def _has_the_value(pairing: Pairing, own: int | None) -> bool:
    """Whether the source gives the clause's value with the word itself, or as the end of "open 8 to 5"."""
    alignment, passage = pairing.alignment, pairing.passage
    if own is not None and alignment.shares_a_value(pairing.clause, passage, _around(passage, own)):
        return True
    ends = (Clause(v.first, v.end) for v in passage.values if v.other_end and v.first > v.other_end.first)
    is_whole_range = any(value.other_end for value in pairing.sentence.values)
    return not is_whole_range and any(alignment.shares_a_value(pairing.clause, passage, end) for end in ends)


def _around(passage: Passage, index: int) -> Clause:
    return Clause(index, min(passage.clause_at(index).end, index + 5))


def _term_at(passage: Passage, index: int) -> tuple[int, int]:
    """The word, or the listed two-word term that it is part of."""
    for first in (index, index - 1):
        if 0 <= first < len(passage.pairs) and passage.pairs[first] in passage.language.related:
            return first, first + 2
    return index, index + 1


def _is_turned_off(passage: Passage, index: int) -> bool:
    """ "Not expensive" and "less expensive" are both on the side of "cheap"."""
    return (index in passage.denied) != (passage.key(index - 1) in passage.language.words("lessening"))


def _signals(pairing: Pairing, index: int, place: int, share: float) -> dict[str, float]:
    alignment, sentence, passage = pairing.alignment, pairing.sentence, pairing.passage
    stem, other = sentence.stems[index], passage.stems[place]
    listed = (look_up(sentence.language, term).listed_opposites for term in alignment.terms_at(index))
    has_value = alignment.shares_a_value(pairing.clause, passage)
    is_reordered = _changes_sides(pairing, index, place) > 0
    return {
        "same_clause": pairing.other.holds(place),
        "in_context": index not in alignment.nearness,
        "near_elsewhere": alignment.nearness.get(index, 0),
        "both_said": other in sentence.stems,
        "opposite_said": other in alignment.said,
        "listed": any(terms.intersection((other, *passage.pairs[place : place + 1])) for terms in listed),
        "indirect": all(
            look_up(sentence.language, term).opposites.isdisjoint((other, *passage.pairs[place : place + 1]))
            for term in alignment.terms_at(index)
        )
        and index in alignment.nearness
        and sentence.keys[index] not in sentence.language.words("lessening"),
        "same_next": sentence.stems[index + 1 : index + 2] == passage.stems[place + 1 : place + 2],
        "same_previous": sentence.stems[index - 1] == passage.stems[place - 1],
        "unlike_phrase": sentence.language.spaces_syllables
        and _term_at(sentence, index) == (index, index + 1),
        "function_word": not sentence.is_content[index] or not passage.is_content[place],
        "same_class": look_up(sentence.language, stem).word_class
        == look_up(passage.language, other).word_class,
        "in_name": sentence.capitals[index] * index > 0 or passage.capitals[place] * place > 0,
        "negated": bool(sentence.denied) != bool(passage.denied),
        "turned": is_reordered
        and any(p.has("comparisons") or p.has("sequences") for p in (sentence, passage)),
        "shared_value": has_value,
        "asked": stem in alignment.asked,
        "agrees_elsewhere": any(
            stem in other.terms and alignment.shares_a_value(pairing.clause, other) == has_value
            for other in pairing.other_passages(share - 0.2)
        ),
    }
