"""The true, false and null fields of records. False backs only the negative, and null backs nothing."""

from collections.abc import Iterator

from holdwater._evidence.alignment import Alignment
from holdwater._evidence.doubts import Doubt
from holdwater._evidence.lexicon import look_up
from holdwater._lang import unaccented
from holdwater._text.clauses import Clause
from holdwater._text.passage import Passage
from holdwater._text.sources import FieldSource

_MOST_FIELDS = 200
_LONGEST_PREDICATE = 7
_EXCUSES = ("negative_nearby", "implied", "to_be_done", "in_prose", "conditional", "event", "by_opposite")


def flag_doubts(alignment: Alignment) -> Iterator[Doubt]:
    sentence, by_stem = alignment.sentence, alignment.context.flags_by_stem
    if not by_stem:
        return
    mentions: dict[FieldSource, dict[str, int]] = {}
    for index, term in _mentions(alignment):
        for field in by_stem[term][:_MOST_FIELDS]:
            mentions.setdefault(field, {}).setdefault(term, index)
    # Of the fields that one word could mean, the sentence speaks of the one that it names most fully.
    chosen: dict[int, tuple[tuple[float, int], list[FieldSource]]] = {}
    for field, found in mentions.items():
        share, index = _share(alignment, field, found)
        if share >= 0.5:
            fit = (
                share,
                len(field.record.intersection(sentence.stems[slice(*sentence.labelled_clause(index))])) * 2
                + len(sentence.content & (field.record | field.topic)) * 2
                + len(sentence.before & field.record)
                + len(alignment.asked & field.record),
            )
            best, fields = chosen.get(index, (fit, []))
            if fit >= best:
                chosen[index] = fit, [*fields, field] if fit == best else [field]
    for index, ((share, _), fields) in chosen.items():
        if len({(field.flag, field.is_null) for field in fields}) == 1 and (
            doubt := _doubt(alignment, fields[0], index, share)
        ):
            yield doubt


def _mentions(alignment: Alignment) -> Iterator[tuple[int, str]]:
    """The words that name part of a key, each with that part."""
    sentence, by_stem = alignment.sentence, alignment.context.flags_by_stem
    for index in alignment.words:
        stem, pairs = sentence.stems[index], sentence.pairs[max(0, index - 1) : index + 1][::-1]
        # Keys are often typed without accents. A lone syllable is then too ambiguous.
        plain = map(unaccented, pairs) if sentence.language.name_by_syllable else ()
        term = next((t for t in (*pairs, stem, *plain) if t in by_stem), None) or alignment.twin(
            index, by_stem
        )
        term = term or min(look_up(sentence.language, stem).listed_opposites & by_stem.keys(), default=None)
        if term and alignment.is_claimed(index):
            yield index, term


def _share(alignment: Alignment, field: FieldSource, found: dict[str, int]) -> tuple[float, int]:
    """How much of the key the sentence names, and the first word that does."""
    label = field.label
    generic = label.language.words("flag_words")
    parts = [
        i
        for i, key in enumerate(label.keys)
        if label.kinds[i] != "mark"
        and key not in generic
        and (label.is_content[i] or i == len(label.keys) - 1)
    ] or list(range(len(label.keys)))
    if len(parts) > 1 and field.is_null and label.language.units.at(label.keys, parts[-1]):
        parts = parts[:-1]  # "warranty_years"
    if len(parts) > 1 and alignment.context.key_openings[label.stems[0]] > 1:  # a prefix that many keys share
        parts = [i for i in parts if i > 0]
    places = [
        next((found[t] for t in (label.stems[i], *label.pairs[max(0, i - 1) : i + 1]) if t in found), None)
        for i in parts
    ]
    named = [index for index in places if index is not None]
    return (len(named) / len(parts), min(named)) if named and max(named) - min(named) < 8 else (0, 0)


def _doubt(alignment: Alignment, field: FieldSource, index: int, share: float) -> Doubt | None:
    sentence, context = alignment.sentence, alignment.context
    clause = sentence.labelled_clause(index)
    stem = sentence.stems[index]
    opposites = look_up(sentence.language, stem).listed_opposites
    is_opposite = not opposites.isdisjoint(field.label.content) and not alignment.twin(
        index, field.label.terms
    )
    is_negative = _is_negative(sentence, field, index, is_opposite=is_opposite)
    if not field.is_null and field.flag != is_negative:
        return None
    is_to_be_done = sentence.has("intended", max(clause.first, index - 4), index) and not is_negative
    if (
        is_to_be_done
        and field.flag is False
        and sentence.language.phrases("intended").before(sentence.keys, index)
    ):
        return None  # "needs to be paid"
    elsewhere = [
        p
        for p in map(context.passages.__getitem__, context.postings.get(stem, ())[:20])
        if not (isinstance(p, FieldSource) and (p.flag is not None or stem in p.label.content))
    ]
    has_parent = not field.topic or any(alignment.twin(i, field.topic) for i in alignment.words if i != index)
    signals = {
        "share": share,
        "parts": min(len(field.label.content), 3) / 3,
        "negative_key": field.label.has("implicit_negatives"),
        "by_opposite": is_opposite,
        "clause_words": min(len(alignment.words_of(clause)), 8) / 8,
        "in_record": not field.record.isdisjoint(sentence.content),
        "null": field.is_null,
        "true": bool(field.flag),
        "negative": is_negative,
        "directly_denied": index in sentence.denied,
        "negative_nearby": not is_negative and (sentence.may_deny or sentence.has("absences")),
        "implied": not is_negative and _implies_no(alignment, field, clause),
        "to_be_done": is_to_be_done,
        "others_differ": any(
            other.name == field.name and other.flag != field.flag
            for stem in field.label.content
            for other in context.flags_by_stem[stem][:_MOST_FIELDS]
        ),
        "in_prose": bool(elsewhere),
        "prose_wording": max(
            (alignment.share_in(alignment.words_of(clause), p) for p in elsewhere[:4]), default=0
        ),
        "parent": has_parent,
        "exact": stem in field.label.terms
        or not field.label.terms.isdisjoint(sentence.pairs[max(0, index - 1) : index + 1]),
        "in_name": sentence.capitals[index] == 1 and index > 0,
        "conditional": sentence.has("conditions", 0, index),
        "event": field.is_null
        and is_negative
        and (field.label.keys[-1] in field.label.language.words("event_endings") or sentence.has("not_yet")),
        "null_negative": field.is_null and is_negative,
        "rarity": look_up(sentence.language, stem).rarity,
    }
    is_derived = len(stem) > 5 and any(part.startswith(stem) for part in field.label.content)  # "assignee"
    is_named = signals["exact"] or is_derived or sentence.language.name_by_syllable
    is_clear = share == 1 and is_named and (has_parent or len(field.label.content) > 1)
    is_certain = bool(is_clear) and not any(map(signals.get, _EXCUSES))
    is_certain = is_certain and bool(signals["in_record"] or not signals["others_differ"])
    first, last = _extent(alignment, field, index)
    if field.is_null:
        return Doubt("flag", first, last, is_certain, signals, field, None, "blank_field")
    return Doubt("flag", first, last, is_certain, signals, field, field.span.of(field.place.text), "differs")


def _is_negative(sentence: Passage, field: FieldSource, index: int, *, is_opposite: bool) -> bool:
    """Whether the sentence says no to what the key names."""
    clause = sentence.labelled_clause(index)
    forward = sentence.language.words("forward_negators")
    clause_negators = {
        n
        for i in range(*clause)
        if (n := sentence.denied.get(i)) is not None
        and (n < index or sentence.keys[n] not in forward or sentence.key(n - 1) in (":", "|"))
    }
    is_plain_no = any(
        sentence.keys[i] in sentence.language.words("no") and sentence.key(i - 1) in (":", "|")
        for i in range(*clause)
    )
    is_prefixed = any(
        sentence.stems[index] == prefix + stem
        for prefix in sentence.language.words("negative_prefixes")
        for stem in field.label.stems
    )
    # In "the check failed", one word is both the opposite of "passed" and a word for absence.
    absences = sentence.language.phrases("absences").find(sentence.keys[slice(*clause)])
    is_absent = any(not (is_opposite and start + clause.first == index) for _, start, _ in absences)
    return (bool(clause_negators) or is_plain_no or is_absent) != (is_prefixed or is_opposite)


def _implies_no(alignment: Alignment, field: FieldSource, clause: Clause) -> bool:
    """ "Campfires are banned", "the fee, which is unpaid"."""
    sentence = alignment.sentence
    contrary = (look_up(sentence.language, stem).opposites for stem in field.label.content)
    return sentence.has("strong_negatives", *clause) or not all(map(sentence.content.isdisjoint, contrary))


def _extent(alignment: Alignment, field: FieldSource, index: int) -> tuple[int, int]:
    """The words that name the key, and a short predicate after them: "autopay is switched off"."""
    sentence = alignment.sentence
    clause, last = sentence.labelled_clause(index), index + 1
    while last < clause.last and not field.label.terms.isdisjoint(
        (sentence.stems[last], unaccented(sentence.pairs[last - 1]))
    ):
        last += 1
    end = sentence.trimmed(clause)[1]
    is_predicate = sentence.key(last) in (":", "|") or sentence.has("predicates", last, last + 2)
    if is_predicate and last < end <= last + _LONGEST_PREDICATE:
        last = end
    negator = sentence.denied.get(index, index)
    return negator if max(clause.first, index - 4) <= negator < index else index, last
