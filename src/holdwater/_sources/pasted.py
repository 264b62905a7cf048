"""Telling what a user says from the material that they paste into their turn."""

from holdwater._lazy import lazy_pattern
from holdwater._text.prose import language_of
from holdwater._text.span import Span
from holdwater._text.tokens import Tokens

_WRAPPED = lazy_pattern(
    r'(?s)<(?P<tag>[a-z_]{3,20})\b[^<>]{0,200}>.{1,200000}?</(?P=tag)>|(?P<fence>```|""").{1,200000}?(?P=fence)'
)
_PARAGRAPH = lazy_pattern(r"(?:[^\n]*+\n?)(?:[ \t]*+\S[^\n]*+\n?)*+")
_LEAD_IN = lazy_pattern(r"(?m)^[^\n:]{1,200}:(?!\d|//)|^#{1,4} [^\n]{1,60}$")
_LONG = 240
_MOST_WRAPPERS = 400


def pasted_spans(text: str) -> list[Span]:
    """What stands in tags or a fence, follows "Context:" or "Summarise this:", or is long and impersonal."""
    found, position = [], 0
    for wrapped in _WRAPPED.finditer(text) if text.count("<") < _MOST_WRAPPERS else ():
        if not _words(wrapped["tag"] or "").has("question_labels"):
            found += [*_unwrapped(text, position, wrapped.start()), Span(*wrapped.span())]
            position = wrapped.end()
    return [*found, *_unwrapped(text, position, len(text))]


def _words(text: str) -> Tokens:
    return Tokens(text[:400].replace("_", " "), language_of(text[:400]))


def _unwrapped(text: str, first: int, end: int) -> list[Span]:
    found, is_open = [], False
    paragraphs = [p for p in _PARAGRAPH.finditer(text, first, end) if p[0].strip()]
    for paragraph in paragraphs:
        start, stop = paragraph.span()
        for label in _LEAD_IN.finditer(text, *paragraph.span()):
            words = _words(label[0])
            if len(words.keys) < 6 and words.has("question_labels"):
                found += [Span(start, label.start())] * is_open
                start, is_open = stop, False
            elif (
                not is_open
                and start < stop
                and (words.has("pasting") or text[label.end() : label.end() + 1] == "\n")
            ):
                start, is_open = label.end(), True
        body = text[start:stop].strip()
        is_asking = paragraph is paragraphs[-1] and body.endswith("?")
        if is_asking:  # the question is its last line or sentence
            stop = max(start, *(text.rfind(mark, start, stop - 2) + 1 for mark in ("\n", ". ")))
        is_data = body[:1] in ("{", "[", "|") and len(body) > 20
        if is_open or is_data or (len(body) > _LONG and not _words(body).has("own_words")):
            found.append(Span(start, stop))
    return [span for span in found if span.of(text).strip()]
