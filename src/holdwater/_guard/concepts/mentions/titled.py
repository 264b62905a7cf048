"""The title of a work or a concept, in quotation marks or after a word such as "novel"."""

from collections.abc import Iterator

from holdwater._guard.concepts.mentions.name_parts import (
    LONGEST,
    QUOTES,
    Mention,
)
from holdwater._text.clauses import Clause
from holdwater._text.passage import Passage


def quoted(passage: Passage) -> Iterator[Mention]:
    marks = [index for index, key in enumerate(passage.keys) if key in QUOTES]
    opening = None
    for index in marks:
        if opening is None or passage.keys[index] != passage.keys[opening]:
            is_opening = passage.touches(index + 1) and not (
                passage.touches(index) and passage.kind(index - 1) == "word"
            )
            opening = index if is_opening else opening
            continue
        first, end = passage.trimmed(Clause(opening + 1, index))
        if 0 < end - first <= 2 * LONGEST and _is_a_title(passage, first, end):
            is_cued = passage.has("concept_heads", max(0, first - 4), first)
            readings = passage.spelling(first, end), passage.spelling(max(0, first - 2 - is_cued), end)
            yield Mention(passage, first, end, readings[: 1 + is_cued])
        opening = None


def _is_a_title(passage: Passage, first: int, end: int) -> bool:
    content, before = [i for i in range(first, end) if passage.is_content[i]], max(0, first - 5)
    is_a_work = passage.has("works", before, first)
    if not content or (passage.has("reporting", before, first) and not is_a_work):
        return False
    has_head = (
        passage.has("concept_heads", first, end) and len(content) > 1 + passage.language.spaces_syllables
    )
    is_cued = is_a_work or passage.has("concept_heads", max(0, first - 3), first)
    in_title_case = len(content) > 2 and all(passage.capitals[index] for index in content)
    return has_head or in_title_case or (is_cued and any(passage.capitals[first:end]))


def unquoted(passage: Passage) -> Iterator[Mention]:
    """ "The novel A Winter of Clocks". A Vietnamese title has one capital, so it takes the whole clause."""
    for _, _, first in passage.language.phrases("titled_works").find(passage.keys):
        if not any(passage.capitals[first : first + 1]):
            continue
        end = min(passage.trimmed(passage.clause_at(first))[1], first + LONGEST)
        if not passage.language.spaces_syllables:
            stops = (
                i
                for i in range(first, end)
                if not passage.capitals[i] and (passage.is_content[i] or passage.keys[i] == "by")
            )
            end = (
                max(i for i in range(first, next(stops, end)) if passage.capitals[i]) + 1
                if end > first
                else first
            )
        if end - first > 2:
            yield Mention(
                passage,
                first,
                end,
                tuple(passage.spelling(first, stop) for stop in range(end, first + 1, -1)),
            )
