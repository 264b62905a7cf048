"""A name or an identifier that no source has."""

from collections.abc import Iterator

from holdwater._evidence.alignment import Alignment
from holdwater._evidence.attachment import Extent
from holdwater._evidence.doubts import Doubt
from holdwater._evidence.lexicon import look_up
from holdwater._evidence.likeness import likeness
from holdwater._evidence.rules.names.places import Place, same_sides
from holdwater._evidence.rules.names.spellings import is_ordinary, proper_names
from holdwater._lang import OTHER, load, unaccented
from holdwater._text.sources import Source

_MOST_RIVALS = 6
_SMALL_CONTEXT = 20


def absent_name(alignment: Alignment, name: Extent, missing: list[int]) -> Doubt | None:
    """`missing` are the words of the name that the sources lack."""
    sentence, (first, last) = alignment.sentence, name
    are_ordinary = not sentence.language.name_by_syllable and all(is_ordinary(sentence, i) for i in missing)
    if not alignment.is_comparable:
        return None if are_ordinary else _across_languages(alignment, name)
    opens = any(run.opens and run.first == first for run in sentence.names)
    signals: dict[str, float] = {
        "ordinary": are_ordinary,
        "near": min(alignment.nearness.get(i, 0) for i in missing),
        "opens": opens,
        "only_opening": opens and missing == [first],
        "label": opens and sentence.key(last) in (":", "", "|", "-"),
        "acronym": last - first == 1 and sentence.capitals[first] == 2,
        "single": last - first == 1,
        "share": len(missing) / (last - first),
        "denied": first in sentence.denied,
        "syllabic": sentence.language.name_by_syllable,
    }
    place, own = Place(alignment, name), set(sentence.stems[first:last])
    held = [
        (
            sum(place.holds(passage, other)) + 0.5 * len(own.intersection(passage.stems[slice(*other)])),
            passage,
            other,
        )
        for passage, other in list(_rivals(alignment, name))[:_MOST_RIVALS]
    ]
    if not held:
        return Doubt("name", first, last, False, signals)
    hold, passage, other = max(held, key=lambda item: item[0])
    signals |= {
        "hold": min(hold, 2),
        "wording": place.wording(passage),
        "rival_unused": not alignment.said.issuperset(passage.stems[slice(*other)]),
        "same_sides": same_sides(sentence, name, passage, other),
    }
    is_plain = not any(map(signals.get, ("label", "denied", "acronym"))) and not (
        are_ordinary and signals["only_opening"]
    )
    takes_its_place = (
        hold >= 0.7 and signals["wording"] >= 0.8 and signals["rival_unused"] and signals["same_sides"]
    )
    doubt = Doubt("name", first, last, is_plain and bool(takes_its_place), signals)
    return doubt.against(passage, *other) if hold >= 0.5 else doubt


def _rivals(alignment: Alignment, name: Extent) -> Iterator[tuple[Source, Extent]]:
    """The names in the best passages that the sentence does not use."""
    sentence = alignment.sentence
    own = set(sentence.stems[slice(*name)])
    best = alignment.best(sentence.clause_at(name[0]))
    for passage in dict.fromkeys(filter(None, (best, *alignment.candidates[:2]))):
        for first, last in proper_names(passage):
            stems = passage.stems[first:last]
            terms = (
                passage.pairs[first : last - 1]
                if passage.language.name_by_syllable and len(stems) > 1
                else stems
            )
            if sentence.terms.isdisjoint(set(terms) - own) and not own.issubset(stems):
                yield passage, (first, last)


def _across_languages(alignment: Alignment, name: Extent) -> Doubt | None:
    """Names are translated too, so one is wrong only if a name that would not be is left out."""
    sentence, context = alignment.sentence, alignment.context
    spelling, is_single = sentence.folded(*name), name[1] - name[0] == 1
    # Some languages give every noun a capital, so one word alone proves nothing there.
    if is_single and sentence.language.code == OTHER and OTHER not in context.languages:
        return None
    said, left_out = set(map(unaccented, alignment.said)), []
    for passage in context.passages if len(context.passages) <= _SMALL_CONTEXT else alignment.candidates:
        for other in proper_names(passage):
            theirs = passage.folded(*other)
            if likeness(unaccented(spelling), unaccented(theirs)) >= 85 or (
                is_single and spelling[:4] == theirs[:4]
            ):
                return None
            is_said = said.issuperset(map(unaccented, passage.stems[slice(*other)]))
            if not is_said and not _may_be_translated(passage, other, spelling):
                left_out.append((passage, other))
    doubt = Doubt("name", *name, True, {})
    return (
        doubt.against(left_out[0][0], *left_out[0][1]) if len(left_out) == 1 else doubt if left_out else None
    )


def _may_be_translated(passage: Source, name: Extent, spelling: str) -> bool:
    """ "Ministry of Health" always is; "Japan" is into a name with accents, "Nhật Bản" into one without."""
    if passage.language.name_by_syllable:
        return (
            look_up(load("en"), load("en").stem(spelling.split()[0])).word_class == "n"
            and not passage.folded(*name).isascii()
            and len(spelling.split()) == 1
        )
    is_well_known = look_up(passage.language, passage.stems[name[0]]).word_class == "n"
    return any(is_ordinary(passage, i) for i in range(*name)) or (is_well_known and not spelling.isascii())


def absent_code(alignment: Alignment, index: int) -> Doubt | None:
    """An order number, a model or a phone number that no source has."""
    sentence, context = alignment.sentence, alignment.context
    stem = sentence.stems[index]
    spellings = {stem, stem.removeprefix("v")}
    if index in sentence.in_values or not (
        context.terms.isdisjoint(spellings) and alignment.asked.isdisjoint(spellings)
    ):
        return None
    is_joined_there = not context.postings.keys().isdisjoint(sentence.pairs[max(0, index - 1) : index + 1])
    squashed = ("".join(key for key in passage.keys if key not in "-.()") for passage in alignment.candidates)
    if is_joined_there or any(stem in text for text in squashed):
        return None
    alike = [
        (likeness(stem, passage.stems[i]) / 100, passage, i)
        for passage in alignment.candidates
        for i in passage.of_kind("code")
        if passage.stems[i] not in sentence.content
    ]
    score, passage, other = max(alike, key=lambda item: item[0], default=(0.0, None, 0))
    signals = {"likeness": score, "long": len(stem) > 4, "example": sentence.has("examples")}
    if passage is not None and score >= 0.5:
        return Doubt("code", index, index + 1, True, signals).against(passage, other, other + 1)
    return Doubt(
        "code", index, index + 1, sum(map(str.isdigit, stem)) > 3 and not signals["example"], signals
    )
