"""What must be in the sources letter for letter: quotations, links, commands and menu paths."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import accumulate, groupby

from holdwater._lazy import lazy_pattern
from holdwater._match.alignment import Alignment
from holdwater._match.likeness import likeness, likeness_to_a_part
from holdwater._sources import Source
from holdwater._support.doubts import Doubt
from holdwater._text.passage import Passage
from holdwater._text.span import Span

_SHORTEST_QUOTE = 3
_ALTERED_IN_PLACE = 60
_ALTERED = 70
_ARROWS = frozenset(">→›»")
_TRACKING = lazy_pattern(r"(?<=[?&])(?:utm_?\w+|fbclid|gclid|msclkid|srsltid)=[^&]*&?")
_OPTION = lazy_pattern(r"(?<![\w-])--[a-zA-Z][\w-]*")
_SYMBOL = lazy_pattern(r"[\w./-]*[a-zA-Z][_./][a-zA-Z][\w./-]*|[a-z]+[A-Z]\w*")


def absent_links(alignment: Alignment) -> Iterator[Doubt]:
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
    """A link is backed by itself, by itself with a query or fragment, and a bare host by any page on it.

    Tracking parameters do not count.
    """
    link = _TRACKING.sub("", link.partition("#")[0]).rstrip("?&").rstrip("/")
    for ending in ("", "?", "#", "/?", "/#", *(() if "/" in link else "/")):
        position = bisect_left(links, link + ending)
        if position < len(links) and (
            links[position].startswith(link + ending) if ending else links[position] == link
        ):
            return True
    return False


def altered_quotes(alignment: Alignment) -> Iterator[Doubt]:
    sentence, quotations = alignment.sentence, alignment.response.quotations
    first = bisect_left(quotations, sentence.span.start, key=lambda span: span.end)
    return quote_doubts(alignment, [s for s in quotations[first : first + 20] if s.overlaps(sentence.span)])


def quote_doubts(alignment: Alignment, quotations: Sequence[Span]) -> Iterator[Doubt]:
    """Quoted words that are in no source. An ellipsis or a bracket may stand for words left out."""
    sentence = alignment.sentence
    for span in quotations:
        words = [i for i in sentence.words_in(span) if sentence.kinds[i] != "mark"]
        if len(words) < _SHORTEST_QUOTE or not alignment.is_comparable or not alignment.is_claimed(words[0]):
            continue
        found = alignment.context.search({sentence.stems[i] for i in words}, 3)
        parts = list(_parts(sentence, sentence.words_in(span)))
        near = [alignment.context.around(passage, 3) for passage in found]
        if any(_is_quoted(parts, passages) for passages in near):
            continue
        if len(parts) > 1 and all(any(_is_quoted([part], passages) for passages in near) for part in parts):
            yield Doubt("quote", words[0], words[-1] + 1, True, {}, found[0], None, "spliced_quote")
            continue
        if all(pair in alignment.asked for pair in sentence.pairs[words[0] : words[-1]]):
            continue
        yield _misquote(alignment, words, " ".join(parts), found[0] if found else None)


def _is_quoted(parts: list[str], passages: list[Source]) -> bool:
    """What is left out must hold no "not", and must not join the middles of two sentences."""
    words = [(key, p) for p in passages for key, kind in zip(p.keys, p.kinds, strict=True) if kind != "mark"]
    starts, text = [0, *accumulate(len(key) for key, _ in words)], "".join(key for key, _ in words)
    position = None
    for part in (part.replace(" ", "") for part in parts):
        if (found := text.find(part, position or 0)) < 0:
            return False
        if position:
            first, end = bisect_left(starts, position), min(bisect_left(starts, found), len(words) - 1)
            before, after = words[first - 1][1], words[end][1]
            is_cut = (
                before is not after
                and first < end
                and words[first][1] is before
                and words[end - 1][1] is after
            )
            if is_cut or (
                before is after and any(key in p.language.words("negators") for key, p in words[first:end])
            ):
                return False
        position = found + len(part)
    return True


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
    first, end = words[0], words[-1] + 1
    score = likeness_to_a_part(quoted, _bare(passage)) if passage else 0.0
    is_attributed = sentence.has("reporting", 0, first) or sentence.has("reporting", end)
    is_attributed = is_attributed or sentence.block.is_quoted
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
    around = [i for i in alignment.words if not first <= i < end]
    is_in_its_place = passage is not None and len(around) > 1 and alignment.share_in(around, passage) == 1
    is_altered = score >= (_ALTERED_IN_PLACE if is_in_its_place else _ALTERED)
    is_certain = (
        is_changed
        and not is_title
        and ((is_attributed and len(words) > 3) or (is_quoted_there and is_altered))
    )
    signals |= {"changed": is_changed, "title": is_title}
    if passage is None or not is_altered:
        return Doubt("quote", first, end, is_certain, signals, passage, None, "absent_quote")
    marks = [i for i, key in enumerate(passage.keys) if key == '"']
    start, stop = (
        (marks[0] + 1, marks[-1]) if len(marks) > 1 and marks[-1] > marks[0] + 1 else (0, len(passage.keys))
    )
    return Doubt(
        "quote", first, end, is_certain, signals, passage, passage.spelling(start, stop), "differs_in_words"
    )


def absent_literals(alignment: Alignment) -> Iterator[Doubt]:
    """An option such as `--preview`, or a name such as `MAX_SIZE`, in backticks that no source has."""
    sentence, response = alignment.sentence, alignment.response
    first = bisect_left(response.layout.code, (sentence.span.start, 0))
    for span in response.layout.code[first : first + 20] if sentence.code else ():
        code = span.of(response.text).strip("` ")
        literals = _OPTION.findall(code) or [code.removesuffix("()")] * bool(
            _SYMBOL.fullmatch(code.removesuffix("()"))
        )
        for literal in literals if span.overlaps(sentence.span) else ():
            start = response.text.index(literal, span.start)
            words = sentence.words_in(Span(start, start + len(literal)))
            if not words or alignment.context.has_literal(literal) or literal in (response.question or ""):
                continue
            is_option = literal.startswith("--")
            signals: dict[str, float] = {
                "option": is_option,
                "words_there": alignment.context.terms.issuperset(
                    sentence.stems[i] for i in words if sentence.is_content[i]
                ),
                "example": sentence.has("examples"),
                "denied": words[0] in sentence.denied,
                "rival": any(
                    ("--" if is_option else "`") in passage.prose for passage in alignment.candidates[:2]
                ),
            }
            is_certain = signals["rival"] and not (
                signals["example"] or signals["denied"] or sentence.abstains
            )
            is_certain = is_certain and (is_option or not signals["words_there"])
            yield Doubt("identifier", words[0], words[-1] + 1, bool(is_certain), signals)


def other_paths(alignment: Alignment) -> Iterator[Doubt]:
    """ "Settings > Billing", where the source's path goes on to Security."""
    sentence = alignment.sentence
    if _ARROWS.isdisjoint(sentence.keys):
        return
    steps = [
        (p, i) for p in alignment.candidates for i, key in enumerate(p.keys[:-1]) if i and key in _ARROWS
    ]
    for index in (i for i, key in enumerate(sentence.keys[:-1]) if i and key in _ARROWS):
        rivals = [(p, i) for p, i in steps if p.stems[i - 1] == sentence.stems[index - 1]]
        if (
            rivals
            and sentence.capitals[index + 1]
            and all(p.stems[i + 1] != sentence.stems[index + 1] for p, i in rivals)
        ):
            passage, other = rivals[0]
            if sentence.stems[index + 1] not in passage.stems[other:]:  # a step may be left out
                yield Doubt("name", index + 1, index + 2, True, {}).against(passage, other + 1, other + 2)
