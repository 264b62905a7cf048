"""A response with nothing in it for the user."""

from collections.abc import Iterator

from holdwater._lazy import lazy_pattern
from holdwater._results import Finding
from holdwater._text.context import Index
from holdwater._text.inputs import built_in
from holdwater._text.response import Analysis
from holdwater._text.thoughts import without_thoughts

_VISIBLE = lazy_pattern(r"[^\s\p{Cf}\p{Cc}]")


@built_in
def check_content(response: Analysis, context: Index) -> Iterator[Finding]:
    """Fail a response that is blank, or all thought."""
    if not response.sentences and not _VISIBLE.search(without_thoughts(response.output)):
        yield Finding(code="incomplete", message=response.language.message("no_content"))
