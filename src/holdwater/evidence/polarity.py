"""A clause that says the contrary of its source: a "not" added or dropped, or an opposite word."""

from collections.abc import Iterator
from itertools import compress, count
from typing import NamedTuple

from holdwater.evidence.alignment import CLOSE, Alignment
from holdwater.evidence.doubts import Doubt
from holdwater.evidence.lexicon import look_up
from holdwater.text.clauses import Clause
from holdwater.text.passage import Passage
from holdwater.text.sources import FieldSource, Source

_LEAST_SHARED = 0.3


class Pairing(NamedTuple):
    """A clause of the response beside the clause of a source that it most resembles."""

    clause: Clause
    words: list[int]
    passage: Source
    other: Clause
    twins: dict[int, int]
    """From a word of the response to the word of the passage that says the same."""


def polarity_doubts(alignment: Alignment) -> Iterator[Doubt]:
    sentence = alignment.sentence
    if not alignment.is_comparable:
        return
    all_contraries = _contraries(alignment)
    if not (
        all_contraries
        or sentence.denied
        or any(passage.may_deny for passage in (*alignment.passages, *alignment.candidates[:2]))
    ):
        return
    for clause in sentence.claims:
        best, words = alignment.best(clause), alignment.words_of(clause)
        if best is None or not words:
            continue
        contraries = {index: opposites for index, opposites in all_contraries.items() if _in(clause, index)}
        denies = not sentence.denied.keys().isdisjoint(range(*clause))
        terms = set(map(alignment.term, words))
        for passage in dict.fromkeys((best, *alignment.candidates[:2])):
            may_deny = passage.may_deny or (denies and passage is best)
            if (
                not (contraries or may_deny)
                or passage.keys[-1] == "?"
                or (isinstance(passage, FieldSource) and passage.flag is not None)
            ):
                continue
            shared = len(terms & passage.content)
            if passage is not best and 2 * shared < len(terms) - bool(contraries):
                continue
            opposed = _opposed(alignment, contraries, passage) if contraries else {}
            may_deny = (
                may_deny and (shared + 1) / len(terms) > _LEAST_SHARED and (denies or bool(passage.denied))
            )
            if opposed or may_deny:
                pairing = _pair(alignment, clause, words, passage, opposed)
                doubt = _opposite(alignment, pairing, opposed) if opposed else None
                if doubt is None and may_deny and not any(_in(pairing.other, j) for j in opposed.values()):
                    doubt = _negation(alignment, pairing)
                if doubt:
                    yield doubt
                    break


def _in(clause: Clause, index: int) -> bool:
    return clause.first <= index < clause.last


def _positions(passage: Passage, term: str) -> list[int]:
    terms = passage.stems if term in passage.stems else passage.pairs
    return (
        [terms.index(term)]
        if terms.count(term) == 1
        else [i for i, other in enumerate(terms) if other == term]
    )


def _contraries(alignment: Alignment) -> dict[int, frozenset[str]]:
    """For each word that has opposites in the best passages, those opposites."""
    sentence = alignment.sentence
    terms = frozenset[str]().union(
        *(passage.terms for passage in (*alignment.passages, *alignment.candidates[:2]))
    )
    grammar = (
        i
        for i in compress(count(), map(sentence.language.related.__contains__, sentence.stems))
        if not sentence.is_content[i]
    )
    found = {}
    for index in (*alignment.words, *grammar):
        # A two-word term decides for both its words: "đóng cửa" has other opposites than "đóng".
        for term in alignment.terms_at(index):
            if not (opposites := look_up(sentence.language, term).opposites).isdisjoint(terms):
                found[index] = opposites
                break
        if sentence.keys[index] in sentence.language.words("lessening") and index + 1 < len(sentence.keys):
            # "less steady" is the opposite of "steadier"
            comparatives = {
                sentence.stems[index + 1] + ending
                for ending in sentence.language.words("comparative_endings")
            }
            found[index] = found.get(index, frozenset()) | (comparatives & terms)
    return found


def _opposed(alignment: Alignment, contraries: dict[int, frozenset[str]], passage: Source) -> dict[int, int]:
    """From each word whose opposite the passage holds, to that opposite."""
    opposed = {}
    for index, opposites in contraries.items():
        if (present := opposites & passage.terms) and passage.terms.isdisjoint(
            alignment.terms_at(index)[:-1]
        ):
            places = [j for other in sorted(present) for j in _positions(passage, other)]
            opposed[index] = max(places, key=lambda j: _neighbours(alignment, index, passage, j))
    return opposed


def _neighbours(alignment: Alignment, index: int, passage: Passage, place: int) -> float:
    """How alike the words on either side of two places are."""
    sentence = alignment.sentence
    likeness = 0.0
    for own, other in (
        (sentence.stems[max(0, index - 3) : index][::-1], passage.stems[max(0, place - 4) : place]),
        (sentence.stems[index + 1 : index + 4], passage.stems[place + 1 : place + 5]),
    ):
        likeness += sum(
            (1 if stem in sentence.content else 0.4) / (1 + n) for n, stem in enumerate(own) if stem in other
        )
    return likeness


def _pair(
    alignment: Alignment, clause: Clause, words: list[int], passage: Source, opposed: dict[int, int]
) -> Pairing:
    places = {i: _positions(passage, twin) for i in words if (twin := alignment.twin(i, passage.terms))}
    votes = [0.0] * len(passage.clauses)
    for index, found in (*places.items(), *((i, [j]) for i, j in opposed.items())):
        for number in {passage.clause_numbers[j] for j in found}:
            votes[number] += 1 / len(found) + 0.05 * any(
                j in passage.denied for j in found if passage.clause_numbers[j] == number
            )
    other = passage.clauses[votes.index(max(votes))]
    twins = {
        i: min(
            found,
            key=lambda j: (
                not _in(other, j),
                -_neighbours(alignment, i, passage, j) if len(found) > 1 else 0,
            ),
        )
        for i, found in places.items()
    }
    return Pairing(clause, words, passage, other, twins)


def _negators(passage: Passage, clause: Clause) -> list[int]:
    return sorted({passage.denied[i] for i in range(*clause) if i in passage.denied})


def _likeness(alignment: Alignment, pairing: Pairing, ignoring: int = -1) -> dict[str, float]:
    """How sure it is that the two clauses speak of the same thing."""
    words = [i for i in pairing.words if i != ignoring]
    passage, sentence = pairing.passage, alignment.sentence
    shared = {j for i, j in pairing.twins.items() if _in(pairing.other, j) and i != ignoring}
    size = sum(passage.is_content[j] and j not in passage.in_values for j in range(*pairing.other)) - (
        ignoring >= 0
    )
    return {
        "in_clause": min(1, len(shared) / len(words)) if words else 0,
        "in_passage": sum(i in pairing.twins for i in words) / len(words) if words else 0,
        "of_source": min(1, len(shared) / max(size, 1)),
        "shared": min(len(shared), 6) / 6,
        "of_sentence": alignment.share_in([i for i in alignment.words if i != ignoring], passage),
        "conditional": sentence.has("conditions", *pairing.clause)
        or passage.has("conditions", *pairing.other),
        "has_condition": sentence.has("conditions") or passage.has("conditions"),
        "syllabic": sentence.language.name_by_syllable,
    }


def _implies_denial(affirmer: Passage, denier: Passage, words: list[int]) -> bool:
    """Whether the words are denied without a "not": "gluten-free", "cấm hút thuốc", "bất hợp pháp"."""
    first, last = (min(words), max(words) + 1) if words else (0, 0)
    implied = affirmer.language.phrases("strong_negatives").find(affirmer.keys)
    return any(
        first - 4 <= start <= last + 2 and not denier.terms.issuperset(affirmer.stems[start:end])
        for _, start, end in implied
    )


def _negation(alignment: Alignment, pairing: Pairing) -> Doubt | None:
    sentence, passage = alignment.sentence, pairing.passage
    own, theirs = _negators(sentence, pairing.clause), _negators(passage, pairing.other)
    flipped = {
        i: j
        for i, j in pairing.twins.items()
        if (i in sentence.denied) != (j in passage.denied) and _in(pairing.other, j)
    }
    is_narrow = bool(own) and all(sentence.keys[i] in sentence.language.words("narrow_negators") for i in own)
    if bool(own) == bool(theirs) and not (is_narrow and flipped):
        return None
    # The side that denies, and the side that does not.
    denier, denied_clause, affirmer, affirmed_clause = (
        (sentence, pairing.clause, passage, pairing.other)
        if own
        else (passage, pairing.other, sentence, pairing.clause)
    )
    covered = [i for i in range(*denied_clause) if i in denier.denied and denier.is_content[i]]
    hit = set(flipped if own else flipped.values())
    negator = (own or theirs)[0]
    shared = set(pairing.twins if own else pairing.twins.values())
    subject = [i for i in range(denied_clause.first, negator) if denier.is_content[i]]
    light = denier.language.words("light_predicates")
    heavy = [i for i in covered if denier.keys[i] not in light]
    of_subject = sum(i in shared for i in subject) / len(subject) if subject else 0
    if not hit and (len(heavy) > 1 or of_subject < 0.5):
        return None
    signals = _likeness(alignment, pairing)
    if signals["in_passage"] < _LEAST_SHARED or _implies_denial(
        affirmer, denier, list(flipped.values() if own else flipped)
    ):
        return None
    agrees_elsewhere = any(
        bool(other.denied) == bool(own)
        and alignment.share_in(pairing.words, other) >= signals["in_passage"] - 0.1
        for other in alignment.candidates[:4]
        if other is not passage
    )
    implied = affirmer.language.phrases("implicit_negatives")
    signals |= {
        "added": bool(own),
        "head": covered[0] in hit if covered else False,
        "heavy_head": heavy[0] in hit if heavy else of_subject >= 0.5,
        "of_scope": len(hit) / len(covered) if covered else 0,
        "exact": min(
            sum(
                sentence.stems[i] == passage.stems[j] and _in(pairing.other, j)
                for i, j in pairing.twins.items()
            ),
            4,
        )
        / 4,
        "exact_head": bool(heavy) and denier.stems[heavy[0]] in affirmer.stems[slice(*affirmed_clause)],
        "same_run": _neighbours(alignment, min(flipped), passage, flipped[min(flipped)]) if flipped else 0,
        "both_ways": any(
            denier.stems[i] == denier.stems[j]
            for i in hit
            for j in range(len(denier.keys))
            if j not in denier.denied
        ),
        "restated": not own
        and not alignment.response.denied_stems.isdisjoint(passage.stems[j] for j in covered),
        "modal": affirmer.has("auxiliaries", *affirmed_clause),
        "hits": min(len(hit), 4) / 4,
        "has_subject": bool(subject),
        "of_subject": of_subject,
        "subordinate": denier.has("subordinators", max(denied_clause.first, negator - 6), negator + 1),
        "affirmer_subordinate": affirmer.has(
            "subordinators", affirmed_clause.first, affirmed_clause.first + 3
        ),
        "under_denial": any(
            p.lead_in is not None and (bool(p.lead_in.denied) or p.lead_in.has("implicit_negatives"))
            for p in (sentence, passage)
        ),
        "label": sentence.key(pairing.clause.last) in (":", "|"),
        "best": passage is alignment.best(pairing.clause),
        "field": passage.is_field,
        "new_words": min(sum(alignment.nearness.get(i, 1) < CLOSE for i in pairing.words), 4) / 4,
        "implied": any(
            not denier.terms.issuperset(affirmer.stems[a:b])
            for _, a, b in implied.find(affirmer.keys)
            if _in(affirmed_clause, a) or passage.is_field
        ),
        "implied_nearby": any(
            not denier.terms.issuperset(affirmer.stems[a:b]) for _, a, b in implied.find(affirmer.keys)
        ),
        "implied_by_denier": any(
            not affirmer.terms.issuperset(denier.stems[a:b]) for _, a, b in implied.find(denier.keys)
        ),
        "denied_nearby": bool(affirmer.denied),
        "carried": not _in(denied_clause, (own or theirs)[0]),
        "sequence": denier.has("sequences", *denied_clause),
        "doubled": len(set(denier.denied.values())) > 1,
        "agrees_elsewhere": agrees_elsewhere,
        "values_differ": any(
            not v.weak and not passage.terms.issuperset(sentence.stems[v.first : v.last])
            for v in sentence.values
        ),
        "bounded": any(v.bound in ("min", "max") for v in (*sentence.values, *passage.values)),
        "asked": all(sentence.stems[i] in alignment.asked for i in pairing.words),
    }
    excuses = (
        "implied",
        "implied_by_denier",
        "agrees_elsewhere",
        "values_differ",
        "conditional",
        "carried",
        "sequence",
        "subordinate",
        "under_denial",
        "label",
        "bounded",
    )
    is_same = (
        signals["in_clause"] >= 0.99
        and signals["of_source"] >= 0.6
        and signals["shared"] > 0.3
        and signals["heavy_head"]
        and signals["of_sentence"] >= 0.8
        and signals["best"]
    )
    is_certain = (
        bool(is_same)
        and not any(signals[name] for name in excuses)
        and not (signals["doubled"] and not signals["denied_nearby"])
    )
    first, last = sentence.trimmed(pairing.clause)
    return Doubt(
        "negation",
        first,
        last,
        is_certain,
        signals,
        passage,
        passage.spelling(*passage.trimmed(pairing.other)),
        "differs_in_words",
    )


def _opposite(alignment: Alignment, pairing: Pairing, opposed: dict[int, int]) -> Doubt | None:
    sentence, passage = alignment.sentence, pairing.passage
    scored = []
    for index, place in opposed.items():
        own = (
            pairing.twins.get(index)
            if sentence.is_content[index]
            else next(iter(_positions(passage, sentence.stems[index])), None)
        )
        margin = _neighbours(alignment, index, passage, place) - (
            0 if own is None else _neighbours(alignment, index, passage, own) + 0.2
        )
        # "Not open" is "closed"; and a sentence that has both words is contrasting them itself.
        if margin >= 0 and _is_turned_off(sentence, index) == _is_turned_off(passage, place):
            scored.append((margin, index, place, own is not None))
    if not scored:
        return None
    margin, index, place, is_also_there = max(scored)
    terms = alignment.terms_at(index)
    signals = _likeness(alignment, pairing, ignoring=index)
    other_terms = {passage.stems[place], *passage.pairs[place : place + 1]}
    signals |= {
        "neighbours": min(margin, 3),
        "same_clause": _in(pairing.other, place),
        "also_there": is_also_there,
        "in_context": index not in alignment.nearness,
        "near_elsewhere": alignment.nearness.get(index, 0),
        "both_said": passage.stems[place] in sentence.stems,
        "listed": any(
            not other_terms.isdisjoint(look_up(sentence.language, term).listed_opposites) for term in terms
        ),
        "function_word": not sentence.is_content[index] or not passage.is_content[place],
        "negated": bool(sentence.denied) != bool(passage.denied),
        "turned": _is_turned(alignment, pairing, index, place),
        "in_name": sentence.capitals[index] * index > 0 or passage.capitals[place] * place > 0,
        "opposite_said": passage.stems[place] in alignment.said,
        "shared_value": any(
            kind == "number" and stem in passage.terms
            for kind, stem in zip(
                sentence.kinds[slice(*pairing.clause)], sentence.stems[slice(*pairing.clause)], strict=True
            )
        ),
        "best": passage is alignment.best(pairing.clause),
        "same_class": look_up(sentence.language, sentence.stems[index]).word_class
        == look_up(passage.language, passage.stems[place]).word_class,
        "several": len(scored) > 1,
        "field": passage.is_field,
        "asked": sentence.stems[index] in alignment.asked,
        "agrees_elsewhere": any(
            sentence.stems[index] in other.terms
            and alignment.share_in(pairing.words, other) > signals["in_passage"] - 0.2
            for other in alignment.candidates[:4]
            if other is not passage
        ),
    }
    excuses = ("both_said", "negated", "turned", "agrees_elsewhere", "function_word", "also_there")
    is_certain = (
        signals["in_passage"] >= 0.99
        and signals["of_sentence"] >= 0.8
        and margin >= 1
        and signals["of_source"] >= 0.6
        and not any(signals[name] for name in excuses)
    )
    width = 1 + (len(terms) > 1 and terms[0] == sentence.pairs[min(index, len(sentence.pairs) - 1)])
    other_width = 1 + (place < len(passage.pairs) and passage.pairs[place] in passage.language.related)
    return Doubt(
        "opposite",
        index,
        index + width,
        is_certain,
        signals,
        passage,
        passage.spelling(place, place + other_width),
        "differs_in_words",
    )


def _is_turned_off(passage: Passage, index: int) -> bool:
    """ "Not expensive" and "less expensive" are both on the side of "cheap"."""
    return (index in passage.denied) != (passage.key(index - 1) in passage.language.words("lessening"))


def _is_turned(alignment: Alignment, pairing: Pairing, index: int, place: int) -> bool:
    """ "A is cheaper than B" is "B is dearer than A": the words have changed sides."""
    return any((i < index) != (j < place) for i, j in pairing.twins.items() if i != index) and any(
        passage.has("comparisons") or passage.has("sequences")
        for passage in (alignment.sentence, pairing.passage)
    )
