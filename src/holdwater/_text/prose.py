"""From Markdown to sentences, each with its language and its place under headings and lead-ins."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeVar

from holdwater._lang import Language, detect, load
from holdwater._text.markdown import Block, blocks
from holdwater._text.passage import Passage
from holdwater._text.sentences import sentence_spans
from holdwater._text.span import Span

P = TypeVar("P", bound=Passage)
_SAMPLE_WORDS = 60


class Cut(NamedTuple):
    """What is known of a sentence before it is analysed."""

    span: Span
    block: Block
    language: Language
    lead_in: Passage | None
    previous: Passage | None


def language_of(text: str, default: str | None = None) -> Language:
    """The language in which a text opens."""
    return load(detect(text.split(maxsplit=_SAMPLE_WORDS)[:_SAMPLE_WORDS], default))


def read_prose(
    text: str,
    language: Language,
    make: Callable[[Cut], P],
    *,
    is_mixed: bool,
    trust_ascii: bool = False,
    stops: str | None = None,
    may_be_wrapped: bool = False,
) -> Iterator[P]:
    """Make a passage of each sentence.

    With `is_mixed`, each sentence's language is detected on its own; with `trust_ascii` too,
    only if it has a letter beyond ASCII. `stops` is the text with the
    full stops that must not end a sentence covered up.
    """
    last_of_block: list[P | None] = []
    for block in blocks(text, language if may_be_wrapped else None):
        lead_in = None if block.parent is None else last_of_block[block.parent]
        previous: P | None = None
        for span in sentence_spans(
            stops or text, block.span, language, whole=block.kind in ("row", "header")
        ):
            words = span.of(text)
            is_own = is_mixed and not (trust_ascii and words.isascii())
            passage = make(
                Cut(
                    span,
                    block,
                    load(detect(words.split(), language.code)) if is_own else language,
                    lead_in,
                    previous,
                )
            )
            if passage.keys:
                yield (previous := passage)
        last_of_block.append(previous)
