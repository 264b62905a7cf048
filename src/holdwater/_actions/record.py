"""What was asked for and what was called, for the checks of this package to share."""

from typing import NamedTuple

from holdwater._actions.calls import Tool, kinds_in
from holdwater._lazy import lazy
from holdwater._sources import Index
from holdwater._text.deeds import Deed, deeds_in
from holdwater._text.response import Analysis, Sentence

_MOST_CALLS = 200
"""A reply is held against the latest so many."""
_MOST_DEEDS = 200
_LATEST_ASKED = 12


class Fault(NamedTuple):
    rule: str
    tool: Tool | None = None
    calls: int = 0


class Record:
    def __init__(self, response: Analysis, context: Index) -> None:
        self.response, self.context = response, context
        conversation = context.conversation
        self.is_whole = conversation.is_whole
        self.tools = [Tool(call) for call in conversation.calls[-_MOST_CALLS:]]
        self.latest = [tool for tool in self.tools if tool.call.turn == len(conversation.asked)]
        """The calls since the user last spoke."""
        self.deeds: list[tuple[Sentence, Deed]] = [
            (s, d) for s in response.sentences for d in s.deeds if not self._is_quoted(s, d)
        ][:_MOST_DEEDS]

    def _is_quoted(self, sentence: Sentence, deed: Deed) -> bool:
        verb = sentence.span_of(deed.verb, deed.verb + 1)
        return sentence.block.is_quoted or any(map(verb.overlaps, self.response.quotations[:_MOST_DEEDS]))

    @lazy
    def wanted(self) -> set[str]:
        """The families of the verbs that the user has used."""
        return set[str]().union(*map(kinds_in, self.response.asked[-_LATEST_ASKED:]))

    @lazy
    def told(self) -> set[str]:
        """Those of the deeds that the user reports."""
        deeds = (deed for passage in self.response.asked[-_LATEST_ASKED:] for deed in deeds_in(passage))
        return {deed.kind for deed in deeds if deed.mood in ("did", "was_done")}

    @lazy
    def admits_failure(self) -> bool:
        opening = self.response.sentences[:20]
        is_said = any(s.has("failure_words") or s.has("refusal_words") or s.may_deny for s in opening)
        return is_said or any(deed.mood in ("failed", "could_not") for _, deed in self.deeds)
