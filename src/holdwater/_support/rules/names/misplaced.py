"""A name that is in the sources, which say this of someone or something else."""

from collections.abc import Iterator

from holdwater._match.alignment import Alignment
from holdwater._match.names import is_ordinary, missing_words, proper_names
from holdwater._match.subjects import Extent, NamePosition, margins, same_sides
from holdwater._sources import Source
from holdwater._support.doubts import Doubt
from holdwater._text.passage import Passage

_EXCUSES = ("listed", "pronoun", "rival_used", "in_passage")
_FEW_PASSAGES = 12
"""In a longer text, a name may be said of the same thing in ways that no rule follows."""


def misplaced_names(alignment: Alignment) -> Iterator[Doubt]:
    """ "Tom Becker leads design", where Priya Nair does."""
    sentence = alignment.sentence
    names = (name for name in (*proper_names(sentence), *_codes(sentence)) if alignment.is_claimed(name[0]))
    return filter(None, (_misplaced_name(alignment, name) for name in names))


def _codes(passage: Passage) -> list[Extent]:
    return [(index, index + 1) for index in passage.of_kind("code") if index not in passage.in_values]


def _misplaced_name(alignment: Alignment, name: Extent) -> Doubt | None:
    sentence, context = alignment.sentence, alignment.context
    own = set(sentence.stems[slice(*name)])
    if (
        not alignment.is_comparable
        or not alignment.candidates
        or not context.terms >= own
        or missing_words(alignment, name)
    ):
        return None
    rest = set(map(alignment.term, alignment.words_of(sentence.clause_at(name[0])))) - own
    passage = max(alignment.candidates[:3], key=lambda candidate: len(rest & candidate.content))
    if 2 * len(rest & passage.content) <= len(rest) or not (rivals := _rivals(alignment, name, passage)):
        return None
    place = NamePosition(alignment, name)
    rival_scores, rival = max(
        ((place.scores(passage, other), other) for other in rivals), key=lambda item: sum(item[0])
    )
    if sum(rival_scores) < 0.5:
        return None
    homes = dict.fromkeys([*(p for p in alignment.candidates if own & p.content), *context.search(own, 2)])
    matches = [
        place.scores(p, (a, b))
        for p in homes
        for a, b, *_ in (*p.names, *_codes(p))
        if not own.isdisjoint(p.stems[a:b])
    ]
    toward, away = margins(rival_scores, max(matches, key=sum, default=[0.0] * len(rival_scores)))
    if toward <= away + 0.25:
        return None
    signals = _signals(alignment, name, passage, rival)
    signals |= {"toward": min(toward, 3), "away": min(away, 2), "wording": place.wording(passage)}
    is_clear = bool(matches) and signals["wording"] == 1 and away < 0.1 and len(rest) > 1
    is_certain = is_clear and len(context.passages) < _FEW_PASSAGES and not any(map(signals.get, _EXCUSES))
    return Doubt("name", *name, is_certain, signals).against(passage, *rival)


def _rivals(alignment: Alignment, name: Extent, passage: Source) -> list[Extent]:
    """The names that stand in the passage as this one does in the sentence."""
    sentence, (first, end) = alignment.sentence, name
    own = set(sentence.stems[first:end])
    neighbours = (*sentence.pairs[max(0, first - 1) : first], *sentence.pairs[end - 1 : end])
    if own & passage.topic or own & passage.labels:
        return []
    if own <= passage.before and passage.has("pronouns", 0, 1):
        return []  # "It" stands for the name
    is_there = own <= passage.content
    # The name may stand in another part of a list, as the subject of another statement.
    is_apart = is_there and ";" in passage.keys
    if not is_apart and (not passage.terms.isdisjoint(neighbours) or (is_there and len(sentence.names) < 2)):
        return []
    alike = _codes(passage) if sentence.kinds[first] == "code" else proper_names(passage)
    others = (other for other in alike if not own.issubset(passage.stems[slice(*other)]))
    swapped = (
        other for other in others if is_apart or not is_there or passage.stems[other[0]] in sentence.content
    )
    return [other for other in swapped if same_sides(sentence, name, passage, other)]


def _signals(alignment: Alignment, name: Extent, passage: Source, rival: Extent) -> dict[str, float]:
    sentence, (first, end) = alignment.sentence, name
    own, separators = set(sentence.stems[first:end]), {",", *sentence.language.words("conjunctions")}
    return {
        "same_sides": same_sides(sentence, name, passage, rival),
        "in_passage": not own.isdisjoint(passage.content),
        "in_previous": not own.isdisjoint(passage.before),
        "rival_unused": not alignment.said.issuperset(passage.stems[slice(*rival)]),
        "rival_used": passage.stems[rival[0]] in sentence.content,
        "listed": sentence.key(first - 1) in separators or sentence.key(end) in separators,
        "pronoun": passage.has("pronouns"),
        "spread": min(6, *(len(alignment.context.postings.get(stem, ())) for stem in own)) / 6,
        "asked": own <= alignment.asked,
        "ordinary": all(is_ordinary(sentence, i) for i in range(first, end)),
        "field": passage.is_fact,
        "code": sentence.kinds[first] == "code",
        "apart": ";" in passage.keys,
    }
