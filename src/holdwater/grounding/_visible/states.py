"""A status, or a true or false field, that the visible text gets wrong."""

from collections.abc import Iterator

from holdwater._match.alignment import Alignment
from holdwater._results import Finding
from holdwater._sources import Fact
from holdwater._support.rules.flags import wrong_flags
from holdwater._support.rules.records import wrong_states as other_states
from holdwater._text.span import Span
from holdwater.grounding._paths import joined
from holdwater.grounding._visible.reading import VisibleText


def wrong_states(reading: VisibleText) -> Iterator[Finding]:
    yield from _borrowed(reading)
    known = reading.known
    for sentence in reading.response.sentences if known.states or known.flags else ():
        alignment = Alignment(sentence, known, reading.response)
        for doubt in (*other_states(alignment), *wrong_flags(alignment)) if sentence.claims else ():
            span = sentence.span_of(doubt.first, doubt.end)
            if doubt.is_certain and not reading.is_settled(span):
                flag = doubt.source.flag if isinstance(doubt.source, Fact) else None
                yield reading.false(span, expected=doubt.expected if flag is None else flag)


def _borrowed(reading: VisibleText) -> Iterator[Finding]:
    """ "Account 12 is frozen", where that is true only of another account."""
    for group, facts in reading.facts.lists.items():
        own_key = reading.rules._keys[group]
        words = {
            (k, v)
            for fact in facts
            for k, v in fact.items()
            if k != own_key and isinstance(v, str) and v.isalpha()
        }
        for key, word in sorted(words):
            for span in reading.occurrences(word):
                yield from _said_of_another(reading, group, key, word, span)


def _said_of_another(reading: VisibleText, group: str, key: str, word: str, span: Span) -> Iterator[Finding]:
    for sentence in reading.response.sentences_in(span):
        records = [r for r in reading.records if r.group == group and reading.may_be_about(sentence, r)]
        first = sentence.words_in(span).start
        is_stated = (
            sentence.language.phrases("stating").before(sentence.keys, first) and first not in sentence.denied
        )
        if (
            not is_stated
            or sentence.has("conditions")
            or sentence.keys[-1] == "?"
            or reading.is_settled(span)
        ):
            continue
        if (
            len(records) == 1
            and word not in records[0].values.values()
            and (true := records[0].values.get(key))
        ):
            yield reading.false(span, joined(records[0].path, key), true)
