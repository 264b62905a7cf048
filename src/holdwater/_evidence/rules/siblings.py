"""In a list of records, one said to have the value of another: "lint failed", where the tests did."""

from collections import defaultdict
from collections.abc import Iterator

from holdwater._evidence.alignment import Alignment
from holdwater._evidence.doubts import Doubt
from holdwater._evidence.lexicon import look_up
from holdwater._text.clauses import Clause
from holdwater._text.sources import FieldSource

_REACH = 10
_LONGEST_VALUE = 4


def sibling_doubts(alignment: Alignment) -> Iterator[Doubt]:
    sentence = alignment.sentence
    for clause in dict.fromkeys(sentence.labelled_clause(claim.first) for claim in sentence.claims):
        best = alignment.best(sentence.clause_at(clause.first))
        if isinstance(best, FieldSource) and (doubt := _doubt(alignment, clause, best)):
            yield doubt


def _doubt(alignment: Alignment, clause: Clause, near: FieldSource) -> Doubt | None:
    sentence = alignment.sentence
    said = {
        alignment.term(i): i for i in range(*clause) if sentence.is_content[i] and i not in sentence.denied
    }
    columns: dict[str, list[FieldSource]] = defaultdict(list)
    for field in alignment.context.around(near, _REACH):
        if isinstance(field, FieldSource) and field.lead_in is near.lead_in and _words(field):
            columns[field.name].append(field)
    if (subject := _subject(columns, set(said))) is None:
        return None
    for fields in columns.values():
        own = next((f for f in fields if f.record is subject.record and f.name != subject.name), None)
        if own is None:
            continue
        value, values = _words(own), list(map(_words, fields))
        telling = value.difference(*(words for words in values if words != value)) or value
        if any(alignment.twin(index, telling) for index in alignment.words):
            continue
        borrowed = [word for words in values if words <= said.keys() for word in sorted(words - own.record)]
        opposed = [w for w in said if not look_up(sentence.language, w).opposites.isdisjoint(value)]
        if borrowed or opposed:
            index = said[(borrowed or opposed)[0]]
            signals = {
                "borrowed": bool(borrowed),
                "opposed": bool(opposed),
                "state": own.state is not None,
                "key_named": not own.label.content.isdisjoint(said),
                "of_name": len(_words(subject) & said.keys()) / len(_words(subject)),
                "size": min(len(said), 8) / 8,
                "conditional": sentence.has("conditions"),
                "denial": sentence.may_deny,
            }
            doubt = Doubt("sibling", index, index + 1, False, signals)
            return doubt.against(own, own.start, len(own.keys), "differs_in_words")
    return None


def _subject(columns: dict[str, list[FieldSource]], said: set[str]) -> FieldSource | None:
    """The field by which the clause names one record and no other. Records open with what names them."""
    for fields in columns.values():
        values = [_words(field) for field in fields]
        if len(fields) > 1 and len(set(values)) == len(values) and not any(field.state for field in fields):
            common = frozenset.intersection(*values)
            named = [field for field, words in zip(fields, values, strict=True) if (words - common) & said]
            if named:
                return named[0] if len(named) == 1 else None
    return None


def _words(field: FieldSource) -> frozenset[str]:
    """Of a value that is a name or a status."""
    places = [i for i in range(field.start, len(field.keys)) if field.is_content[i]]
    is_label = len(places) <= _LONGEST_VALUE and all(field.kinds[i] != "number" for i in places)
    return frozenset(field.stems[i] for i in places) if is_label and field.flag is None else frozenset()
