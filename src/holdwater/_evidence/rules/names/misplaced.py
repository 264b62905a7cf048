"""A name that is in the sources, which say this of someone or something else."""

from holdwater._evidence.alignment import Alignment
from holdwater._evidence.attachment import Extent, pull
from holdwater._evidence.doubts import Doubt
from holdwater._evidence.rules.names.places import Place, same_sides
from holdwater._evidence.rules.names.spellings import is_ordinary, proper_names
from holdwater._text.sources import Source

_EXCUSES = ("listed", "pronoun", "rival_used", "in_passage")
_FEW_PASSAGES = 12
"""In a longer text, a name may be said of the same thing in ways that no rule follows."""


def misplaced_name(alignment: Alignment, name: Extent) -> Doubt | None:
    sentence, context = alignment.sentence, alignment.context
    own = set(sentence.stems[slice(*name)])
    if not alignment.is_comparable or not alignment.candidates or not context.terms >= own:
        return None
    rest = set(map(alignment.term, alignment.words_of(sentence.clause_at(name[0])))) - own
    passage = max(alignment.candidates[:3], key=lambda candidate: len(rest & candidate.content))
    if 2 * len(rest & passage.content) <= len(rest) or not (rivals := _rivals(alignment, name, passage)):
        return None
    place = Place(alignment, name)
    rival_holds, rival = max(
        ((place.holds(passage, other), other) for other in rivals), key=lambda item: sum(item[0])
    )
    if sum(rival_holds) < 0.7:
        return None
    homes = dict.fromkeys([*(p for p in alignment.candidates if own & p.content), *context.search(own, 2)])
    matches = [
        place.holds(p, (a, b)) for p in homes for a, b, _ in p.names if not own.isdisjoint(p.stems[a:b])
    ]
    toward, away = pull(rival_holds, max(matches, key=sum, default=[0.0] * len(rival_holds)))
    if toward <= away + 0.25:
        return None
    signals = _signals(alignment, name, passage, rival)
    signals |= {"toward": min(toward, 3), "away": min(away, 2), "wording": place.wording(passage)}
    is_clear = bool(matches) and signals["wording"] == 1 and away < 0.1 and len(rest) > 1
    is_certain = is_clear and len(context.passages) < _FEW_PASSAGES and not any(map(signals.get, _EXCUSES))
    return Doubt("misplaced_name", *name, is_certain, signals).against(passage, *rival)


def _rivals(alignment: Alignment, name: Extent, passage: Source) -> list[Extent]:
    """The names that stand in the passage as this one does in the sentence."""
    sentence, (first, last) = alignment.sentence, name
    own = set(sentence.stems[first:last])
    neighbours = (*sentence.pairs[max(0, first - 1) : first], *sentence.pairs[last - 1 : last])
    if own & passage.topic or own & passage.record or not passage.terms.isdisjoint(neighbours):
        return []
    is_there = own <= passage.content  # then only a swap of two names is looked for
    if is_there and len(sentence.names) < 2:
        return []
    others = (other for other in proper_names(passage) if not own.issubset(passage.stems[slice(*other)]))
    swapped = (other for other in others if not is_there or passage.stems[other[0]] in sentence.content)
    return [other for other in swapped if same_sides(sentence, name, passage, other)]


def _signals(alignment: Alignment, name: Extent, passage: Source, rival: Extent) -> dict[str, float]:
    sentence, (first, last) = alignment.sentence, name
    own, separators = set(sentence.stems[first:last]), {",", *sentence.language.words("conjunctions")}
    return {
        "same_sides": same_sides(sentence, name, passage, rival),
        "in_passage": not own.isdisjoint(passage.content),
        "in_previous": not own.isdisjoint(passage.before),
        "rival_unused": not alignment.said.issuperset(passage.stems[slice(*rival)]),
        "rival_used": passage.stems[rival[0]] in sentence.content,
        "listed": sentence.key(first - 1) in separators or sentence.key(last) in separators,
        "pronoun": passage.has("pronouns"),
        "spread": min(6, *(len(alignment.context.postings.get(stem, ())) for stem in own)) / 6,
        "asked": own <= alignment.asked,
        "ordinary": all(is_ordinary(sentence, i) for i in range(first, last)),
        "field": passage.is_field,
    }
