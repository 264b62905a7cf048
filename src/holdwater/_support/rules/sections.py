"""A statement that is credited to the wrong article, section or clause."""

from collections.abc import Iterator

import regex

from holdwater._match.alignment import Alignment
from holdwater._sources import Source
from holdwater._support.doubts import Doubt

_LONGEST_SECTION = 4000


def other_sections(alignment: Alignment) -> Iterator[Doubt]:
    """ "Under Article 25, ...", where it is Article 26 that says so."""
    sentence, headings = alignment.sentence, alignment.sentence.language.section("sections")
    cited = [
        i for i, key in enumerate(sentence.keys[:-1]) if key in headings and len(sentence.keys[i + 1]) < 5
    ]
    rest = sentence.content.difference(sentence.stems[i + n] for i in cited for n in (0, 1))
    rest = rest if len(rest) > 3 else rest | alignment.response.asked_names
    for index in cited:
        word, number = sentence.keys[index : index + 2]
        if not (number[0].isdigit() or len(number) == 1) or sentence.keys.count(word) > 1 or not rest:
            continue
        places = [
            (p, clause) for p in alignment.context.search(rest, 6) if not p.is_fact for clause in p.clauses
        ]
        shares = [
            (
                len(rest & p.content) + len(rest.intersection(p.stems[slice(*clause)])) / 2,
                p,
                _section_of(p, clause.end, headings[word]),
            )
            for p, clause in places
        ]
        share, passage, heading = max(shares, key=lambda item: item[0], default=(0, None, None))
        is_referred_to = passage is not None and sentence.pairs[index] in passage.pairs
        own = max((s for s, _, found in shares if found in (None, number)), default=0)
        if passage and heading and share > own and not is_referred_to:
            signals: dict[str, float] = {
                "share": share / len(rest),
                "own": own / share,
                "size": min(share, 12) / 12,
            }
            is_certain = share >= 0.7 * len(rest) and own <= 0.7 * share
            yield Doubt("identifier", index + 1, index + 2, is_certain, signals, passage, heading, "differs")


def _section_of(passage: Source, end: int, heading: str) -> str | None:
    """The number in the last such heading before a word of a passage."""
    stop = min(passage.span.start + passage.bounds[end - 1][0], passage.span.end)
    found = regex.search(
        f"(?rim){heading}", passage.origin.text, pos=max(0, stop - _LONGEST_SECTION), endpos=stop
    )
    return found[1].lower() if found else None
