"""A word that has taken the place of another: "in excellent condition" where the source says "fair"."""

from collections.abc import Iterator

from holdwater.evidence.alignment import Alignment
from holdwater.evidence.doubts import Doubt
from holdwater.evidence.lexicon import look_up
from holdwater.text.clauses import Clause
from holdwater.text.sources import FieldSource

_LONGEST_VALUE = 5


def substitution_doubts(alignment: Alignment) -> Iterator[Doubt]:
    """The sentence names a field of a record, leaves its value out, and has other words in its place."""
    sentence = alignment.sentence
    for field in alignment.candidates if alignment.is_comparable else ():
        if (
            not isinstance(field, FieldSource)
            or field.flag is not None
            or "number" in field.kinds
            or not field.label.content
        ):
            continue
        value = {
            field.stems[i]
            for i in range(field.start, min(len(field.keys), field.start + _LONGEST_VALUE))
            if field.is_content[i]
        }
        named = [i for i in alignment.words if sentence.stems[i] in field.label.content]
        if value and named and value.isdisjoint(sentence.content) and alignment.is_claimed(named[0]):
            if doubt := _doubt(alignment, field, value, named):
                yield doubt


def _doubt(alignment: Alignment, field: FieldSource, value: set[str], named: list[int]) -> Doubt | None:
    sentence = alignment.sentence
    first, last = sentence.clause_at(named[0])
    if sentence.key(last) in (":", "|") and last + 1 < len(sentence.keys):
        last = sentence.clause_at(last + 1).last
    words = alignment.words_of(Clause(first, last))
    new = [i for i in words if i in alignment.nearness and sentence.stems[i] not in alignment.asked]
    if not new or any(alignment.twin(i, value) for i in words):
        return None
    index = min(new, key=lambda i: abs(i - named[0]))
    entry = look_up(sentence.language, sentence.stems[index])
    signals = {
        "of_key": len({sentence.stems[i] for i in named}) / len(field.label.content),
        "distance": min(abs(index - named[0]), 8) / 8,
        "alike": max(entry.near.get(stem, 0) for stem in value),
        "same_class": any(look_up(field.language, stem).word_class == entry.word_class for stem in value),
        "explained": alignment.nearness[index],
        "new": min(len(new), 4) / 4,
        "value_said": not value.isdisjoint(alignment.said),
        "key_rarity": alignment.context.rarity(sentence.stems[named[0]]),
        "word_rarity": entry.rarity,
    }
    return Doubt(
        "substitution",
        index,
        index + 1,
        False,
        signals,
        field,
        field.spelling(field.start, len(field.keys)),
        "differs_in_words",
    )
