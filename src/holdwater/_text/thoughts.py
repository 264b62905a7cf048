"""A model's thoughts, which no user may see. Whole replies and streams go through this one reader."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Literal, NamedTuple

import regex

from holdwater._lazy import lazy_pattern
from holdwater._text.span import Span

# Each model family's opening tag, with the closing tag that ends it.
_TAGS = [
    *(
        (rf"(?i:<{name}(?: \w{{1,20}}=[^<>\n]{{1,60}})?>)", f"(?i:</{name}>)")
        for name in ("think", "thinking", "reasoning", "thought", "seed:think")
    ),
    (r"\[THINK\]", r"\[/THINK\]"),
    ("◁think▷", "◁/think▷"),
    (r"<\|START_THINKING\|>", r"<\|END_THINKING\|>"),
    (r"<\|begin_of_thought\|>", r"<\|end_of_thought\|>"),
    (r"<\|channel>thought", r"<channel\|>"),
    (
        r"<\|channel\|>(?:analysis|commentary)",
        r"<\|channel\|>final(?: <\|\w+\|>\w{1,12})?<\|message\|>",
    ),
]
_CHANNELS = len(_TAGS) - 1
"""gpt-oss opens one channel after another, and the final one ends them all."""
_WRAPPERS = r"<\|(?:start\|>assistant|(?:end|return|(?:START|END)_RESPONSE|(?:begin|end)_of_solution)\|>)"
OPENS, CLOSES = (f"(?:{'|'.join(side)})" for side in zip(*_TAGS, strict=True))

FENCE_OPENS = r"[ \t>]{0,40}(?:(?:[-*+]|\d{1,3}[.)]) {1,4})?"
INLINE_CODE = r"(?<!`)(?P<ticks>`{1,3}+)[^\n]{1,500}?(?<!`)(?P=ticks)(?!`)"
_ANY_TAG = "|".join(
    [f"(?P<opens{n}>{opens})|(?P<closes{n}>{closes})" for n, (opens, closes) in enumerate(_TAGS)]
)
_FENCE = rf"^{FENCE_OPENS}(?P<fence>`{{3,50}}+|~{{3,50}}+)(?P<info>[^`\n<\[]{{0,200}}+)$"
_IN_TEXT = lazy_pattern(f"{_ANY_TAG}|(?P<wrapper>{_WRAPPERS})|{_FENCE}|{INLINE_CODE}", regex.MULTILINE)
_IN_THOUGHT = lazy_pattern(f"{_ANY_TAG}|{_FENCE}", regex.MULTILINE)
_MAY_HAVE_TAG = lazy_pattern(f"{OPENS}|{CLOSES}|{_WRAPPERS}")
_SIGN = lazy_pattern(r"^[^\n]|[<\[◁`]", regex.MULTILINE)
_QUOTES = "`\"'“”"
_GOES_ON = lazy_pattern(r" \p{Ll}|[,.;]")
_LOOK_AHEAD = 2
_PROSE_FENCES = ("markdown", "md", "text", "txt", "plaintext")


class Stretch(NamedTuple):
    kind: Literal["shown", "thought", "draft"]
    """A "draft" ends in a closing tag that has no opening one, so all before it was thought too."""
    start: int
    text: str


@dataclass
class _Block:
    tag: int | None
    """`None` where the model starts inside a thought, so that any closing tag ends it."""
    start: int
    depth: int = 1
    last_closing: int = 0
    """Where it ends if it is never closed properly."""
    fence_closed: bool = False


class ThoughtReader:
    """It waits wherever more text could change a decision, so its answer does not depend on the chunks."""

    def __init__(self, start: int = 0, *, thinking: bool = False) -> None:
        self._text, self._offset = "", start
        self._given = self._at = 0
        self._block = _Block(None, 0) if thinking else None
        self._fence, self._is_code = "", False
        self._in_fence: list[Span] = []
        """Blocks that are an example in code if their fence closes, and thoughts if it never does."""
        self._never_closed: set[int | None] = set()

    def read(self, chunk: str, *, is_last: bool = False) -> Iterator[Stretch]:
        if not (self._block or self._in_fence) and self._given > 1:  # one character is kept to look back at
            cut = self._given - 1
            self._text, self._offset = self._text[cut:], self._offset + cut
            self._given, self._at = 1, self._at - cut
        self._text += chunk
        while True:
            if token := self._next(is_last):
                yield from self._in_thought(token, self._block) if self._block else self._in_text(token)
            elif is_last and self._block:
                yield from self._unclosed(self._block)
            else:
                break
        if is_last:
            for span in self._in_fence:
                yield from self._hidden(*span)
            self._in_fence = []
        held = self._in_fence[0].start if self._in_fence else self._block.start if self._block else self._at
        yield from self._give("shown", held)

    def _next(self, is_last: bool) -> regex.Match[str] | None:
        pattern = _IN_THOUGHT if self._block else _IN_TEXT
        for sign in _SIGN.finditer(self._text, self._at):
            if token := pattern.match(self._text, sign.start(), partial=not is_last):
                is_open = not is_last and (token.partial or token.end() + _LOOK_AHEAD > len(self._text))
                self._at = token.start() if is_open else token.end()
                return None if is_open else token
        self._at = len(self._text)
        return None

    def _in_text(self, token: regex.Match[str]) -> Iterator[Stretch]:
        name = token.lastgroup or ""
        if self._closes_fence(token):
            self._fence, self._is_code, self._in_fence = "", False, []
        elif token["fence"] and not self._fence:
            self._fence, self._is_code = token["fence"], token["info"].strip().lower() not in _PROSE_FENCES
        elif token["fence"] or token["ticks"] or self._is_quoted(token):
            pass
        elif name.startswith("opens"):
            tag = int(name.removeprefix("opens"))
            if not (self._is_code and tag in self._never_closed):
                self._block = _Block(tag, token.start())
        elif name == "wrapper":
            yield from self._ended(*token.span())
        else:
            self._fence, self._is_code, self._in_fence = "", False, []
            yield from self._give("draft", token.end())

    def _in_thought(self, token: regex.Match[str], block: _Block) -> Iterator[Stretch]:
        name = token.lastgroup or ""
        block.fence_closed = block.fence_closed or self._closes_fence(token)
        if name == f"opens{block.tag}" and block.tag != _CHANNELS and not self._is_quoted(token):
            block.depth += 1
        elif name == f"closes{block.tag}" or (block.tag is None and name.startswith("closes")):
            block.last_closing = token.end()
            # "I must not print </think> early" only speaks of the tag.
            is_in_a_sentence = self._text[token.start() - 1] == " " and _GOES_ON.match(self._text, self._at)
            block.depth -= not (is_in_a_sentence or self._is_quoted(token))
            if not block.depth:
                self._block = None
                yield from self._ended(block.start, token.end())

    def _unclosed(self, block: _Block) -> Iterator[Stretch]:
        self._block = None
        if not block.last_closing and block.fence_closed and self._is_code:  # a lone tag in a listing
            self._never_closed.add(block.tag)
            self._at = block.start + 1
        else:
            self._at = block.last_closing or len(self._text)
            yield from self._ended(block.start, self._at)

    def _ended(self, start: int, end: int) -> Iterator[Stretch]:
        if self._is_code:
            self._in_fence.append(Span(start, end))
        else:
            yield from self._hidden(start, end)

    def _hidden(self, start: int, end: int) -> Iterator[Stretch]:
        yield from self._give("shown", start)
        yield from self._give("thought", end)

    def _give(self, kind: Literal["shown", "thought", "draft"], end: int) -> Iterator[Stretch]:
        if end > self._given:
            start, self._given = self._given, end
            yield Stretch(kind, self._offset + start, self._text[start:end])

    def _closes_fence(self, token: regex.Match[str]) -> bool:
        is_bare = bool(token["fence"]) and not token["info"].strip()
        return is_bare and bool(self._fence) and token["fence"].startswith(self._fence)

    def _is_quoted(self, tag: regex.Match[str]) -> bool:
        before, after = self._text[tag.start() - 1 : tag.start()], self._text[tag.end() : tag.end() + 1]
        return bool(before and after) and before in _QUOTES and after in _QUOTES


def thoughts(text: str) -> list[Span]:
    """Where a whole reply has thoughts, and the tags that only wrap its answer."""
    spans: list[Span] = []
    if any(sign in text for sign in ("<", "THINK]", "◁")) and _MAY_HAVE_TAG.search(text):
        for kind, start, hidden in ThoughtReader().read(text, is_last=True):
            if kind == "draft":
                spans = [Span(0, start + len(hidden))]
            elif kind == "thought":
                spans.append(Span(start, start + len(hidden)))
    return spans


def thought_end(text: str, start: int) -> int:
    """Where the thought that opens at `start` ends."""
    return start + len(next(ThoughtReader().read(text[start:], is_last=True)).text)


def without_thoughts(text: str) -> str:
    edges = [0, *chain.from_iterable(thoughts(text)), len(text)]
    return "".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)).strip()
