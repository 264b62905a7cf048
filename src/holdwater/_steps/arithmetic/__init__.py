"""Written calculations that are wrong. What cannot be read is left alone."""

from collections.abc import Iterator

from holdwater._inputs import built_in
from holdwater._results import Finding
from holdwater._sources import Index
from holdwater._text.response import Analysis, Sentence

_SIGNS = ("=", "≈", "\\approx")


@built_in
def check_arithmetic(response: Analysis, context: Index) -> Iterator[Finding]:
    """Check each written equality, and each quotation of a value that an earlier one named."""
    if any(sign in response.prose for sign in _SIGNS) or any(map(_calculates_in_words, response.sentences)):
        from holdwater._steps.arithmetic.lines import wrong_calculations  # most responses never need it

        yield from wrong_calculations(response)


def _calculates_in_words(sentence: Sentence) -> bool:
    return sentence.kinds.count("number") > 2 and (
        sentence.has("operators") or sentence.has("operator_signs")
    )
