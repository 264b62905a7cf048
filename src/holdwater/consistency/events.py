"""What happens to a thing once, or is true of it in one way: its birth, its founding, its capacity.

Two statements of such a thing are compared however much else each says.
"""

from collections.abc import Iterator

from holdwater.consistency.slots import Slot, names_clash, values_clash
from holdwater.consistency.statements import UNNAMED, Statement
from holdwater.evidence.rules.names.spellings import is_ordinary
from holdwater.text.values import Value
from holdwater.text.values.model import DATE

_REACH = 18
_ROLES = ("place", "agent", "party")


def event_slots(statement: Statement) -> Iterator[Slot]:
    if not statement.subject or statement.is_denied:
        return
    sentence, first, last = statement.sentence, statement.first, statement.last
    events = [
        (event, first + a, first + b)
        for event, a, b in sentence.language.phrases("events").find(sentence.keys[first:last])
    ]
    events = [
        found for found in events if found[1] >= (statement.verb or 0) and not sentence.capitals[found[1]]
    ]
    for position, (event, start, end) in enumerate(events):
        stop = min(last, end + _REACH, *(later for _, later, _ in events[position + 1 : position + 2]))
        dates = [
            v
            for v in statement.values
            if _is_date(v) and (end <= v.first < stop or (v.first < first and not position))
        ]
        for date in dates[:1]:
            link = (
                sentence.key(date.first - 1)
                if sentence.key(date.first - 1) in sentence.language.words("telling")
                else ""
            )
            yield _slot(statement, (event, DATE, link), date.extent, _object(statement, end, stop), date)
        for role in _ROLES:
            if sentence.has(f"{role}_events", start, end + 1) and (
                name := _name_after(statement, role, end, stop)
            ):
                yield _slot(statement, (event, role), name, _object(statement, end, name[0]))
    yield from _measures(statement)


def _measures(statement: Statement) -> Iterator[Slot]:
    """ "A capacity of 20,000", "featured 53 teams"."""
    sentence, verb = statement.sentence, statement.verb
    for value in statement.values if verb is not None else ():
        if _is_date(value) or value.weak or verb is None or value.first < verb:
            continue
        named = next(
            sentence.language.phrases("measures").find(
                sentence.keys[max(verb, value.first - 5) : value.first]
            ),
            None,
        )
        counts_all = sentence.has("totalling", verb, value.first)
        if named or (counts_all and value.noun):
            rest = (
                _words(statement, 0, statement.first)
                | _words(statement, verb + 1, value.first)
                | _qualifiers(statement, value)
            )
            yield _slot(
                statement, (named[0] if named else value.noun, "amount"), value.extent, rest, value
            )._replace(rule="measure")
        return


def _slot(
    statement: Statement,
    what: tuple[str, ...],
    words: tuple[int, int],
    rest: frozenset[str],
    value: Value | None = None,
) -> Slot:
    return Slot(
        (statement.background - statement.subject, what), "event", statement, *words, value=value, rest=rest
    )


def _is_date(value: Value) -> bool:
    return any(reading.kind == DATE for reading in value.readings) and not value.weak


def _words(statement: Statement, first: int, last: int) -> frozenset[str]:
    light = statement.sentence.language.words("light_measures")
    return frozenset(
        term
        for i, term in statement.terms.items()
        if first <= i < last and statement.sentence.keys[i] not in light
    )


def _qualifiers(statement: Statement, value: Value) -> frozenset[str]:
    """What narrows a measure: "20,000 for concerts", "in 2010, 5,000". Where they come from does not."""
    sentence, after = statement.sentence, value.extent[1] + bool(value.noun)
    dates = {str(other.amount) for other in statement.values if _is_date(other)}
    end = (
        after
        if sentence.key(after) in sentence.language.words("source_links")
        else sentence.clause_at(value.first).last
    )
    return _words(statement, after, end) | dates


def _object(statement: Statement, first: int, last: int) -> frozenset[str]:
    """The words that follow the verb at once: what was founded, in "she founded the school in 1990"."""
    sentence = statement.sentence
    ends = sentence.language.words("prepositions") - sentence.language.words("object_links")
    stops = (
        i
        for i in range(first, last)
        if sentence.keys[i] in ends or sentence.keys[i] in ",;(" or i in sentence.in_values
    )
    return _words(statement, first, next(stops, last))


def _name_after(statement: Statement, role: str, first: int, last: int) -> tuple[int, int] | None:
    """The first name that the role's preposition leads to. "Japan's Tadahiro Nomura" is Tadahiro Nomura."""
    sentence = statement.sentence
    words = sentence.language.words
    for start, end in statement.names:
        links = [
            key for key in sentence.keys[max(first - 1, start - 5) : start] if key in words("prepositions")
        ]
        is_linked = links[-1] in words(f"{role}_links") if links else role == "party" and start - first < 3
        if first <= start < last and is_linked:
            owners = [i for i in range(start, end - 1) if sentence.keys[i].endswith("'s")]
            return (owners[-1] + 1 if owners else start), end
    return None


def clash(one: Slot, other: Slot) -> bool:
    first, second = one.statement, other.statement
    if second.adds or not _same_subject(first, second) or _is_another_time(one) or _is_another_time(other):
        return False
    if one.rule == "measure":
        is_same = one.rest == other.rest and first.tense == second.tense
    else:
        is_same = one.rest == other.rest or (
            bool(one.rest and other.rest) and (one.rest <= other.rest or other.rest <= one.rest)
        )
        is_same = is_same and _same_occasion(first, second)
    return is_same and (
        values_clash(one.value, other.value) if one.value and other.value else names_clash(one, other)
    )


def _is_another_time(slot: Slot) -> bool:
    return slot.statement.sentence.has("again", slot.statement.indexes[0], slot.last)


def _same_occasion(one: Statement, other: Statement) -> bool:
    """Not "sold to Lee in 1990" and "sold to Kim in 1995"; nor "owned" once and "owned" now."""
    dates = [[value for value in statement.values if _is_date(value)][:1] for statement in (one, other)]
    repeats = one.sentence.has("recurring", one.first, one.last)
    if repeats and one.sentence.has("contests", one.first, one.last):
        return all(s.sentence.has("finals", s.indexes[0], s.last) for s in (one, other)) and not any(dates)
    if repeats and all(dates) and values_clash(dates[0][0], dates[1][0]):
        return (
            bool(one.terms.keys())
            and {t for i, t in one.terms.items() if one.sentence.capitals[i] and i > (one.verb or 0)}
            & set(other.terms.values())
            != set()
        )
    return not repeats or one.tense == other.tense


def _same_subject(one: Statement, other: Statement) -> bool:
    """The same words; a name and its last word; or an opening pronoun and what it means."""
    if one.subject == other.subject:
        return True
    if one.subject - UNNAMED <= other.subject and one.subject >= UNNAMED:
        return one.subject == UNNAMED and other.claim == one.claim + 1
    shorter, longer = sorted((one, other), key=lambda statement: len(statement.subject))
    sentence = longer.sentence
    if sentence.language.name_by_syllable or longer.is_anaphoric or not shorter.subject < longer.subject:
        return False
    words = [i for i in range(longer.first, longer.verb or 0) if sentence.stems[i] in longer.own_subject]
    extra = [i for i in words if sentence.stems[i] not in shorter.subject]
    is_given_name = (
        extra == words[:1]
        and all(sentence.capitals[i] for i in words)
        and not is_ordinary(sentence, words[0])
    )
    # "The medals in this category" are "the medals".
    is_pointer = bool(extra) and sentence.key(extra[0] - 1) in sentence.language.words("pointers")
    return is_given_name or is_pointer
