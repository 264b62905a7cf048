"""A word that has taken the place of another: "by phone" where the source says "by email"."""

from collections.abc import Iterator

from holdwater._evidence.alignment import Alignment
from holdwater._evidence.doubts import Doubt
from holdwater._evidence.lexicon import SYNONYM, look_up
from holdwater._text.clauses import Clause
from holdwater._text.sources import FieldSource, Source

_LONGEST_VALUE = 5
_MOST_NEW = 2
# What has been delivered has been shipped, and paid for or approved along the way.
_EARLIER = {
    "order.delivered": ("order.shipped", "order.approved", "order.done"),
    "order.shipped": ("order.approved",),
    "order.done": ("order.approved", "order.delivered", "order.shipped"),
    "order.approved": ("order.done",),
}


def substitution_doubts(alignment: Alignment) -> Iterator[Doubt]:
    states = alignment.context.states
    for field in dict.fromkeys([*alignment.candidates, *(states.values() if len(states) <= 2 else ())]):
        if not isinstance(field, FieldSource) or field.flag is not None or "number" in field.kinds:
            continue
        if doubt := _other_state(alignment, field) or _in_field(alignment, field):
            yield doubt
    for clause in alignment.sentence.claims if alignment.is_comparable and alignment.nearness else ():
        if doubt := _in_prose(alignment, clause):
            yield doubt


def _other_state(alignment: Alignment, field: FieldSource) -> Doubt | None:
    """ "Has been delivered", where the record's status is "shipped"."""
    sentence = alignment.sentence
    if (state := field.state) is None:
        return None
    for own, first, last in sentence.language.phrases("states").find(sentence.keys):
        # "Is delivered" may be a promise, but "is delayed" is how things stand.
        links = ("accomplished",) if own.startswith("order") else ("accomplished", "stating")
        is_stated = any(sentence.language.phrases(name).before(sentence.keys, first) for name in links)
        is_stated = is_stated or any(0 < sentence.skip(name, first) < last for name in links)  # "đã giao"
        families = {own.partition(".")[0], state.partition(".")[0]}
        is_stated = is_stated and (
            len(families) == 1 or ("any" in families and families.isdisjoint(("bill", "stock")))
        )
        is_plain = (
            alignment.is_claimed(first) and first not in sentence.denied and not sentence.has("conditions")
        )
        if (
            is_stated
            and is_plain
            and own not in alignment.context.states
            and not _is_said_of_something_else(alignment, first, last)
            and own not in _EARLIER.get(state, ())
        ):
            return Doubt("state", first, last, True, {}).against(
                field, field.start, len(field.keys), "differs_in_words"
            )
    return None


def _is_said_of_something_else(alignment: Alignment, first: int, last: int) -> bool:
    """ "Your card has expired", where a field says "card expired" and the account is suspended."""
    stems = alignment.sentence.stems
    state, before = set(stems[first:last]), set(stems[alignment.sentence.clause_at(first).first : first])
    return any(
        isinstance(field, FieldSource)
        and state <= (said := field.content - field.label.content)
        and said & before
        for field in alignment.candidates
    )


def _in_field(alignment: Alignment, field: FieldSource) -> Doubt | None:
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
    if not new or "code" in field.kinds or any(alignment.twin(i, value) for i in words):
        return None
    index = min(new, key=lambda i: abs(i - named[0]))
    signals = _of_words(alignment, index, field, value) | {
        "of_key": len({sentence.stems[i] for i in named}) / len(field.label.content),
        "distance": min(abs(index - named[0]), 8) / 8,
        "new": min(len(new), 4) / 4,
        "key_rarity": alignment.context.rarity(sentence.stems[named[0]]),
    }
    return Doubt("field_value", index, index + 1, False, signals).against(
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
    first, last = new[0], new[0] + 1 + (new[-1] == new[0] + 1)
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
    is_a_syllable = sentence.language.name_by_syllable and last - first < 2
    # Another verb is how a rewording mostly differs: "choose Security" for "click Security".
    is_a_verb = look_up(sentence.language, sentence.stems[first]).word_class == "v"
    if is_a_syllable or is_a_verb or place in passage.in_values or passage.skip("bounds", place):
        return None
    after = sentence.stems[last] if last < len(sentence.stems) else "."
    signals = _of_words(alignment, first, passage, {passage.stems[place]}) | {
        "same_after": after in passage.stems[place + 1 : place + 3],
        "longer_before": first > 2 and place > 2 and sentence.stems[first - 3] == passage.stems[place - 3],
        "wording": alignment.share_in([i for i in words if i not in new], passage),
        "new": len(new) / _MOST_NEW,
        "size": min(len(words), 8) / 8,
        "only": passage.has("implicit_negatives", max(0, place - 3), place + 3),
        "thing": look_up(sentence.language, sentence.stems[first]).word_class in ("t", "p"),
        "syllabic": sentence.language.name_by_syllable,
    }
    width = 1 + (last - first > 1 and any(passage.is_content[place + 1 : place + 2]))
    return Doubt("substitution", first, last, False, signals).against(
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
