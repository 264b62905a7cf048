"""The true, false and null fields of records. False backs only the negative, and null backs nothing."""

from collections.abc import Iterator

from holdwater.evidence.alignment import Alignment
from holdwater.evidence.doubts import Doubt
from holdwater.evidence.lexicon import look_up
from holdwater.lang import unaccented
from holdwater.text.sources import FieldSource

_MOST_FIELDS = 200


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
                len(sentence.content & (field.record | field.topic)) * 2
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
    is_negative = (bool(clause_negators) or is_plain_no or sentence.has("absences", *clause)) != is_prefixed
    if not field.is_null and field.flag != is_negative:
        return None
    stem = sentence.stems[index]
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
        "null": field.is_null,
        "true": bool(field.flag),
        "negative": is_negative,
        "directly_denied": index in sentence.denied,
        "negative_nearby": not is_negative and (bool(sentence.denied) or sentence.has("absences")),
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
    is_named = signals["exact"] or sentence.language.name_by_syllable
    is_clear = share == 1 and is_named and (has_parent or len(field.label.content) > 1)
    is_certain = bool(is_clear) and not any(
        signals[name] for name in ("negative_nearby", "in_prose", "conditional", "event")
    )
    last = index + 1
    while last < clause.last and not field.label.terms.isdisjoint(
        (sentence.stems[last], unaccented(sentence.pairs[last - 1]))
    ):
        last += 1
    if field.is_null:
        return Doubt("flag", index, last, is_certain, signals, field, None, "blank_field")
    return Doubt("flag", index, last, is_certain, signals, field, field.span.of(field.place.text), "differs")
