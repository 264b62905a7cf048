"""Statements with the same subject and verb, and clashing values, whose source or object differs.

"It learns from RSS every 4 hours" and "it learns from arXiv every 6 hours" may both hold, or may not.
"""

from collections.abc import Iterator

from holdwater._consistency.slots import Slot, values_clash
from holdwater._consistency.statements import Statement
from holdwater._text.values.model import PERIOD


def object_slots(statement: Statement) -> Iterator[Slot]:
    periods = [value for value in statement.values if value.kind == PERIOD]
    if not (periods or statement.members) or (words := _object(statement)) is None:
        return
    for value in periods[:1]:
        yield _slot(statement, words, *value.extent)._replace(value=value)
    for member in statement.members[:1]:
        if member.first >= words.stop:
            yield _slot(statement, words, member.first, member.end)._replace(member=member)


def _slot(statement: Statement, words: range, first: int, end: int) -> Slot:
    terms = [(index, term) for index, term in statement.terms.items() if not first <= index < end]
    frame = statement.background.union(term for index, term in terms if index not in words)
    return Slot(
        (frame, "object"), "object", statement, first, end, rest=frozenset(t for i, t in terms if i in words)
    )


def _object(statement: Statement) -> range | None:
    """The words after "from", or else those right after the verb."""
    sentence, verb = statement.sentence, statement.verb
    words = sentence.language.words
    after = next(
        (i for i in range(statement.first + 1, statement.end) if sentence.keys[i] in words("source_links")),
        verb,
    )
    if after is None:
        return None
    ends = {value.first for value in statement.values} | {member.first for member in statement.members}
    end = next(
        (
            i
            for i in range(after + 1, statement.end)
            if i in ends or sentence.keys[i] in words("prepositions")
        ),
        statement.end,
    )
    return range(after + 1, end)


def clash(one: Slot, other: Slot) -> bool:
    first, second = one.statement, other.statement
    if (
        one.rest == other.rest
        or second.adds
        or first.is_denied
        or second.is_denied
        or first.tense != second.tense
    ):
        return False
    if one.value and other.value:
        return values_clash(one.value, other.value)
    is_single = not first.sentence.has("many_valued", first.first, first.end)
    return (
        is_single
        and one.member is not None
        and other.member is not None
        and one.member.excludes(other.member)
    )
