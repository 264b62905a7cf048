"""A response that is not ready for the user: it is empty, or has a blank left to fill in."""

from collections.abc import Iterator

from holdwater._inputs import built_in
from holdwater._lazy import lazy_pattern
from holdwater._results import Finding
from holdwater._sources import Index
from holdwater._text.markdown import blanked
from holdwater._text.response import Analysis
from holdwater._text.span import Span
from holdwater._text.thoughts import without_thoughts
from holdwater._text.tokens import Tokens

_VISIBLE = lazy_pattern(r"[^\s\p{Cf}\p{Cc}]")
_BLANK = lazy_pattern(
    r"(?<![\w\]$])(?:\[(?P<words>\p{L}[\p{L}\p{M}' _/-]{1,60})\](?![(\[:])"
    r"|\{\{ ?(?P<variable>[\w. ]{1,60})\}\}"
    r"|\{(?P<words>\p{L}+(?:_\p{L}+)*)\}|<(?P<words>\p{Lu}[\p{L}_ ]{2,40})>)"
)


@built_in
def check_content(response: Analysis, context: Index) -> Iterator[Finding]:
    if not response.sentences and not _VISIBLE.search(without_thoughts(response.output)):
        yield Finding(code="incomplete", message=response.language.message("no_content"))
    elif any(sign in response.prose for sign in "[{<"):
        yield from _placeholders(response)


def _placeholders(response: Analysis) -> Iterator[Finding]:
    """ "[Customer Name]" or "{{date}}", unless a template is what is asked for or spoken of."""
    if any(passage.has("templating") for passage in response.asked):
        return
    text = blanked(response.prose, sorted(response.layout.code + response.layout.maths))
    for blank in _BLANK.finditer(text):
        span = Span(*blank.span())
        words = Tokens((blank["words"] or "").replace("_", " "), response.language)
        sentences = response.sentences_in(span)
        is_spoken_of = blank[0] in (response.question or "") or any(s.has("templating") for s in sentences)
        if not is_spoken_of and (blank["variable"] or words.has("blanks")):
            message = response.language.message("placeholder", claim=blank[0])
            yield Finding(code="placeholder", span=span, message=message)
