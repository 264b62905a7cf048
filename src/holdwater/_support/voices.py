"""What a conversation bears out in other ways than a source does."""

from holdwater._match.alignment import Alignment
from holdwater._support.doubts import Doubt
from holdwater._text.clauses import Clause

_OF_MEANING = ("status", "flag", "polarity", "wording", "addition")


def is_a_report(alignment: Alignment, clause: Clause) -> bool:
    """Whether a clause tells of a call. Its values need backing, but another check says if it happened."""
    if not alignment.context.conversation.calls:
        return False
    deeds = (deed for deed in alignment.sentence.deeds if deed.clause == clause)
    changes = any(call.name and not call.only_looks for call in alignment.context.conversation.calls[-50:])
    return any(
        deed.mood in ("did", "tried", "could_not") or (changes and deed.mood != "will") for deed in deeds
    )


def is_excused(alignment: Alignment, doubt: Doubt) -> bool:
    """A look-up's old status does not speak against a change, and "I said $29" is true if it did."""
    sentence, conversation = alignment.sentence, alignment.context.conversation
    if not (conversation.calls or conversation.said):
        return False
    clause = sentence.clause_at(doubt.first)
    if doubt.kind == "polarity" and doubt.source and doubt.source.origin.voice == "tool":
        denies_a_deed = any(
            at in sentence.denied or sentence.has("none_words", 0, at)
            for _, at, _ in sentence.language.deeds.find(sentence.stems)
        )
        is_undone = any(call.outcome != "done" for call in conversation.calls[-3:])
        if not doubt.source.span.end or (denies_a_deed and is_undone):  # a call's own arguments say nothing
            return True
    if doubt.kind in _OF_MEANING and is_a_report(alignment, clause):
        calls = (call for call in conversation.calls[-50:] if not call.only_looks)
        verbs = {deed.verb for deed in sentence.deeds}
        return any(calls) and (
            doubt.kind == "polarity" or not verbs.isdisjoint(range(doubt.first, doubt.end))
        )
    words = sentence.spelling(doubt.first, doubt.end)
    return quotes_itself(alignment, clause) and any(words in turn for turn in conversation.said)


def quotes_itself(alignment: Alignment, clause: Clause) -> bool:
    sentence = alignment.sentence
    is_repeated = sentence.has("repeating", max(0, clause.first - 1), clause.end)  # "as I said, it is $29"
    return (
        bool(alignment.context.conversation.said)
        and sentence.has("quoting_self", *clause)
        and not is_repeated
    )
