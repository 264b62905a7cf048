"""A clause that says the contrary of its source: a "not" added or dropped, or an opposite word."""

from collections.abc import Iterator

from holdwater._match.alignment import Alignment
from holdwater._sources import Fact, Source
from holdwater._support.doubts import Doubt
from holdwater._support.rules.polarity.negation import LEAST_SHARED, negation
from holdwater._support.rules.polarity.opposites import contraries, opposed_words, opposite
from holdwater._support.rules.polarity.pairing import Pairing
from holdwater._text.clauses import Clause


def opposite_words(alignment: Alignment) -> Iterator[Doubt]:
    """ "Open on Mondays" for "closed on Mondays"."""
    return (doubt for doubt in _doubts(alignment) if "added" not in doubt.signals)


def negations(alignment: Alignment) -> Iterator[Doubt]:
    """ "Can be returned" for "cannot be returned"."""
    return (doubt for doubt in _doubts(alignment) if "added" in doubt.signals)


def _doubts(alignment: Alignment) -> list[Doubt]:
    """A "not" and an opposite can cancel out, so one comparison serves both rules."""
    if "polarity" not in alignment.shared:
        alignment.shared["polarity"] = list(_compared(alignment))
    doubts: list[Doubt] = alignment.shared["polarity"]
    return doubts


def _compared(alignment: Alignment) -> Iterator[Doubt]:
    sentence = alignment.sentence
    if not alignment.is_comparable:
        return
    passages = {*alignment.passages, *alignment.candidates[:2]}
    opposites = contraries(alignment, passages)
    if not (opposites or sentence.denied or any(passage.may_deny for passage in passages)):
        return
    for clause in sentence.claims:
        own = {index: terms for index, terms in opposites.items() if clause.holds(index)}
        if (best := alignment.best(clause)) and alignment.words_of(clause):
            tried = dict.fromkeys((best, *alignment.candidates[:2]))
            if doubts := list(filter(None, (_doubt(alignment, clause, p, own) for p in tried))):
                yield max(doubts, key=lambda doubt: doubt.signals["likeliest_source"])


def _doubt(
    alignment: Alignment, clause: Clause, passage: Source, opposites: dict[int, frozenset[str]]
) -> Doubt | None:
    is_best = passage is alignment.best(clause)
    denies = is_best and not alignment.sentence.denied.keys().isdisjoint(range(*clause))
    is_flag = isinstance(passage, Fact) and (
        passage.flag is not None
        or passage is passage.record.facts[0]
        or (bool(passage.quantities) and passage.has("changes"))
    )
    if not (opposites or denies or passage.may_deny) or is_flag or passage.keys[-1] == "?":
        return None
    terms = set(map(alignment.term, alignment.words_of(clause)))
    shared = len(terms & passage.content)
    is_likeliest = _may_be_the_source(alignment, clause, passage, terms, shared + bool(opposites))
    if not is_likeliest and not (
        is_best and 2 * shared >= len(terms) and _is_plain_elsewhere(alignment, clause)
    ):
        return None
    opposed = opposed_words(alignment, opposites, passage)
    may_deny = (shared + 1) / len(terms) > LEAST_SHARED and (denies or bool(passage.denied))
    if not opposed and not may_deny:
        return None
    pairing = Pairing(alignment, clause, passage, opposed)
    doubt = opposite(pairing, opposed) if opposed else None
    # An opposite and a "not" cancel out: "not open" is "closed".
    cancels = any(
        pairing.other.holds(place) and index not in pairing.aligned for index, place in opposed.items()
    )
    doubt = doubt or (negation(pairing) if may_deny and not cancels else None)
    return doubt and doubt._replace(
        is_certain=doubt.is_certain and is_likeliest,
        signals=doubt.signals | {"likeliest_source": is_likeliest},
    )


def _may_be_the_source(
    alignment: Alignment, clause: Clause, passage: Source, terms: set[str], shared: int
) -> bool:
    """A rule is not contradicted by its own exception, nor Monday's hours by those of other days."""
    best = alignment.best(clause)
    with_values = [other for other in alignment.candidates[:3] if alignment.shares_a_value(clause, other)]
    if with_values:
        return passage in with_values
    return passage is best or (
        best is not None and 2 * shared >= len(terms) and shared > len(terms & best.content)
    )


def _is_plain_elsewhere(alignment: Alignment, clause: Clause) -> bool:
    """Whether the passages with the clause's values deny nothing, and so cannot be what it rewords."""
    with_values = (other for other in alignment.candidates[:3] if alignment.shares_a_value(clause, other))
    return not any(other.may_deny or other.has("implicit_negatives") for other in with_values)
