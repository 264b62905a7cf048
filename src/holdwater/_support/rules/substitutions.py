"""A word that has taken the place of another: "by phone" where the source says "by email"."""

from collections.abc import Iterator

from holdwater._match.alignment import Alignment
from holdwater._sources import Fact, Source
from holdwater._support.doubts import Doubt
from holdwater._text.clauses import Clause
from holdwater._text.lexicon import SYNONYM, look_up

_LONGEST_VALUE = 5
_MOST_NEW = 2


def other_field_values(alignment: Alignment) -> Iterator[Doubt]:
    """ "It is paid by card", where the field `payment` says "bank transfer"."""
    facts = (
        p for p in alignment.candidates if isinstance(p, Fact) and p.flag is None and "number" not in p.kinds
    )
    return filter(None, (_in_field(alignment, fact) for fact in facts if not fact.is_metadata))


def other_words(alignment: Alignment) -> Iterator[Doubt]:
    """ "Refunds are sent by phone", where the source says "by email"."""
    clauses = alignment.sentence.claims if alignment.is_comparable and alignment.nearness else ()
    return filter(None, (_in_prose(alignment, clause) for clause in clauses))


def _in_field(alignment: Alignment, field: Fact) -> Doubt | None:
    """The sentence names a field of a record, leaves its value out, and has other words in its place."""
    sentence = alignment.sentence
    end = min(len(field.keys), field.start + _LONGEST_VALUE)
    value = {field.stems[i] for i in range(field.start, end) if field.is_content[i]}
    named = [i for i in alignment.words if sentence.stems[i] in field.label.content]
    if (
        not (alignment.is_comparable and value and named and alignment.is_claimed(named[0]))
        or value & sentence.content
    ):
        return None
    words = alignment.words_of(sentence.labelled_clause(named[0]))
    new = [i for i in words if i in alignment.nearness and sentence.stems[i] not in alignment.asked]
    if not new or "code" in field.kinds or any(alignment.aligned_term(i, value) for i in words):
        return None
    index = min(new, key=lambda i: abs(i - named[0]))
    signals = _of_words(alignment, index, field, value) | {
        "of_key": len({sentence.stems[i] for i in named}) / len(field.label.content),
        "distance": min(abs(index - named[0]), 8) / 8,
        "new": min(len(new), 4) / 4,
        "key_rarity": alignment.context.rarity(sentence.stems[named[0]]),
    }
    return Doubt("wording", index, index + 1, False, signals).against(
        field, field.start, len(field.keys), "differs_in_words"
    )


def _in_prose(alignment: Alignment, clause: Clause) -> Doubt | None:
    """The clause copies its source up to a new word, where the source has one that the answer never uses."""
    sentence, passage = alignment.sentence, alignment.best(clause)
    words = alignment.words_of(clause)
    new = [
        i
        for i in words
        if alignment.nearness.get(i, 1) < SYNONYM and sentence.stems[i] not in alignment.asked
    ]
    if passage is None or not 0 < len(new) <= _MOST_NEW or len(words) - len(new) < 2 or new[0] < 2:
        return None
    first, end = new[0], new[0] + 1 + (new[-1] == new[0] + 1)
    if sentence.pairs[first - 2] not in passage.pairs or sentence.capitals[first]:
        return None
    place = passage.pairs.index(sentence.pairs[first - 2]) + 2
    if (
        passage.kind(place) != "word"
        or not passage.is_content[place]
        or passage.stems[place] in alignment.said
    ):
        return None
    # A lone syllable has too many meanings, and the words of a value have their own rules.
    is_a_syllable = sentence.language.spaces_syllables and end - first < 2
    # Another verb is how a rewording mostly differs: "choose Security" for "click Security".
    is_a_verb = look_up(sentence.language, sentence.stems[first]).word_class == "v"
    if is_a_syllable or is_a_verb or place in passage.in_values or passage.skip("bounds", place):
        return None
    after = sentence.stems[end] if end < len(sentence.stems) else "."
    signals = _of_words(alignment, first, passage, {passage.stems[place]}) | {
        "same_after": after in passage.stems[place + 1 : place + 3],
        "longer_before": first > 2 and place > 2 and sentence.stems[first - 3] == passage.stems[place - 3],
        "wording": alignment.share_in([i for i in words if i not in new], passage),
        "new": len(new) / _MOST_NEW,
        "size": min(len(words), 8) / 8,
        "only": passage.has("implicit_negatives", max(0, place - 3), place + 3),
        "thing": look_up(sentence.language, sentence.stems[first]).word_class in ("t", "p"),
        "syllabic": sentence.language.spaces_syllables,
    }
    width = 1 + (end - first > 1 and any(passage.is_content[place + 1 : place + 2]))
    return Doubt("wording", first, end, False, signals).against(
        passage, place, place + width, "differs_in_words"
    )


def _of_words(alignment: Alignment, index: int, passage: Source, replaced: set[str]) -> dict[str, float]:
    entry = look_up(alignment.sentence.language, alignment.sentence.stems[index])
    return {
        "alike": max(entry.near.get(stem, 0) for stem in replaced),
        "same_class": any(
            look_up(passage.language, stem).word_class == entry.word_class for stem in replaced
        ),
        "explained": alignment.nearness[index],
        "replaced_said": not replaced.isdisjoint(alignment.said),
        "rarity": entry.rarity,
    }
