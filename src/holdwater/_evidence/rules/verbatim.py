"""What must be in the sources letter for letter: quotations and links."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby

from holdwater._evidence.alignment import Alignment
from holdwater._evidence.doubts import Doubt
from holdwater._evidence.likeness import likeness, likeness_to_a_part
from holdwater._text.passage import Passage
from holdwater._text.sources import Source
from holdwater._text.span import Span

_SHORTEST_QUOTE = 3
_ALTERED_IN_PLACE = 60
_ALTERED = 70


def link_doubts(alignment: Alignment) -> Iterator[Doubt]:
    """A URL or email address that no source has. It is checked even in an offer of help."""
    sentence, context = alignment.sentence, alignment.context
    for index in sentence.of_kind("link"):
        link = sentence.stems[index]
        if index in sentence.code or link in alignment.asked or is_backed_link(link, context.links):
            continue
        position = bisect_left(context.links, link)
        near = {p.stems[i] for p in alignment.candidates for i in p.of_kind("link")}
        unused = sorted(near.union(context.links[max(0, position - 2) : position + 2]) - sentence.content)
        alike = max(unused, key=partial(likeness, link), default="")
        if not alike or likeness(link, alike) < _ALTERED:
            yield Doubt("link", index, index + 1, True, {})
        else:
            passage = context.search([alike], 1)[0]
            other = passage.stems.index(alike)
            yield Doubt(
                "link", index, index + 1, True, {}, passage, passage.spelling(other, other + 1), "differs"
            )


def is_backed_link(link: str, links: Sequence[str]) -> bool:
    """A link is backed by itself, by itself with a query or fragment, and a bare host by any page on it."""
    link = link.partition("#")[0].rstrip("/")
    for ending in ("", "?", "#", "/?", "/#", *(() if "/" in link else "/")):
        position = bisect_left(links, link + ending)
        if position < len(links) and (
            links[position].startswith(link + ending) if ending else links[position] == link
        ):
            return True
    return False


def quote_doubts(alignment: Alignment, quotations: Sequence[Span]) -> Iterator[Doubt]:
    """Quoted words that are in no source. An ellipsis or a bracket may stand for words left out."""
    sentence = alignment.sentence
    for span in quotations:
        words = [i for i in sentence.words_in(span) if sentence.kinds[i] != "mark"]
        if len(words) < _SHORTEST_QUOTE or not alignment.is_comparable or not alignment.is_claimed(words[0]):
            continue
        found = alignment.context.search({sentence.stems[i] for i in words}, 3)
        texts = [
            "".join(map(_bare, alignment.context.around(passage, 2))).replace(" ", "") for passage in found
        ]
        parts = list(_parts(sentence, sentence.words_in(span)))
        if all(any(part.replace(" ", "") in text for text in texts) for part in parts):
            continue
        if all(pair in alignment.asked for pair in sentence.pairs[words[0] : words[-1]]):
            continue
        yield _misquote(alignment, words, " ".join(parts), found[0] if found else None)


def _bare(passage: Passage) -> str:
    return " ".join(key for key, kind in zip(passage.keys, passage.kinds, strict=True) if kind != "mark")


def _parts(sentence: Passage, indexes: range) -> Iterator[str]:
    kept: list[str | None] = []
    in_brackets = False
    for i in indexes:
        key = sentence.keys[i]
        # "[t]he" changes only a capital.
        in_brackets = (key == "[" and len(sentence.key(i + 1)) > 1) or (in_brackets and key != "]")
        if in_brackets or key in ("...", "."):
            kept.append(None)
        elif sentence.kinds[i] != "mark":
            kept.append(key)
    for is_gap, keys in groupby(kept, key=lambda key: key is None):
        if not is_gap:
            yield " ".join(filter(None, keys))


def _misquote(alignment: Alignment, words: list[int], quoted: str, passage: Source | None) -> Doubt:
    sentence = alignment.sentence
    first, last = words[0], words[-1] + 1
    score = likeness_to_a_part(quoted, _bare(passage)) if passage else 0.0
    is_attributed = sentence.has("reporting", 0, first) or sentence.has("reporting", last)
    is_quoted_there = passage is not None and '"' in passage.keys
    new = sum(alignment.nearness.get(i, 1) < 1 for i in words)
    signals = {
        "likeness": score / 100,
        "attributed": is_attributed,
        "quoted_there": is_quoted_there,
        "new": min(new, 4) / 4,
        "long": len(words) > 5,
    }
    # A quotation that only gains an "and" is careless; one that changes a word or a "not" is false.
    fillers = sentence.language.words("quote_fillers")
    is_changed = (
        passage is None
        or not passage.terms.issuperset(sentence.stems[i] for i in words if sentence.keys[i] not in fillers)
        or any(i in sentence.denied for i in words) != bool(passage.denied)
    )
    is_title = sentence.is_in_title_case(words)
    around = [i for i in alignment.words if not first <= i < last]
    is_in_its_place = passage is not None and len(around) > 1 and alignment.share_in(around, passage) == 1
    is_altered = score >= (_ALTERED_IN_PLACE if is_in_its_place else _ALTERED)
    is_certain = (
        is_changed
        and not is_title
        and ((is_attributed and len(words) > 3) or (is_quoted_there and is_altered))
    )
    signals |= {"changed": is_changed, "title": is_title}
    if passage is None or not is_altered:
        return Doubt("quote", first, last, is_certain, signals, passage, None, "absent_quote")
    marks = [i for i, key in enumerate(passage.keys) if key == '"']
    start, end = (
        (marks[0] + 1, marks[-1]) if len(marks) > 1 and marks[-1] > marks[0] + 1 else (0, len(passage.keys))
    )
    return Doubt(
        "quote", first, last, is_certain, signals, passage, passage.spelling(start, end), "differs_in_words"
    )
