"""A sentence and its best evidence, worded so that a judge can read them apart from their texts."""

from collections.abc import Iterable, Iterator
from heapq import merge
from itertools import groupby, islice
from typing import NamedTuple

from holdwater._match.alignment import Alignment
from holdwater._sources import Fact, Index, Source
from holdwater._support.judging.judge import Pair
from holdwater._text.passage import Passage

_ROOM = 80
"""Words and marks in a premise. A judge's time grows with them."""
_MOST_WINDOWS = 8
_LONGEST_LEAD_IN = 16


def claim_of(sentence: Passage) -> str:
    """A list item or table row means little without what it stands under."""
    lead_in, text = sentence.lead_in, _text(sentence)
    if lead_in is None:
        return text
    if "|" in lead_in.keys:
        cells = zip(_cells(lead_in), _cells(sentence), strict=False)
        return "; ".join(f"{heading}: {cell}".strip(": ") for heading, cell in cells)
    is_fragment = sentence.keys[-1] not in ".!" or len(sentence.keys) < 6
    needs_it = is_fragment and lead_in.keys[-1] == ":" and len(lead_in.keys) <= _LONGEST_LEAD_IN
    return f"{_text(lead_in)} {text}" if needs_it else text


def premise_of(alignment: Alignment) -> str:
    """The passages that a sentence most likely comes from, and the question if it draws on that too."""
    sentence, room = alignment.sentence, _ROOM * (1.3 if alignment.sentence.language.spaces_syllables else 1)
    chosen: dict[int, Source] = {}
    for passage in _by_use(alignment):
        if passage.position not in chosen and (len(passage.keys) <= room or not chosen):
            chosen[passage.position] = passage
            room -= len(passage.keys)
    flags = dict.fromkeys(
        field
        for stem in sorted(sentence.content)
        for field in alignment.context.flags_by_stem.get(stem, ())[:4]
    )
    passages = sorted({*chosen.values(), *list(flags)[:6]}, key=lambda p: p.position)
    only_asked = (sentence.content & alignment.asked) - alignment.context.terms
    asked = [p for p in alignment.response.asked if only_asked & p.content][:2]
    return " ".join([*map(_text, asked), text_of(passages)])


def pairs_of(alignment: Alignment) -> list[Pair]:
    """What a judge reads for a sentence: one pair, or one for each window if it is in another language."""
    premises = (
        [premise_of(alignment)] if alignment.is_comparable else map(text_of, windows_of(alignment).windows)
    )
    return [(premise, claim_of(alignment.sentence)) for premise in premises]


class Windows(NamedTuple):
    windows: list[list[Source]]
    is_everything: bool


def windows_of(alignment: Alignment) -> Windows:
    """The stretches of the sources to read for a sentence in another language.

    In long sources, shared names and figures lead to the likeliest places.
    """
    context = alignment.context
    windows = list(islice(_windows(context), _MOST_WINDOWS + 1))
    if len(windows) <= _MOST_WINDOWS:
        return Windows(windows, is_everything=True)
    likeliest = [context.around(passage, 1) for passage in alignment.candidates[:3]]
    return Windows([*likeliest, *windows][:_MOST_WINDOWS], is_everything=False)


def _windows(context: Index) -> Iterator[list[Source]]:
    fields = (field for field in context.flags if field.is_null)
    in_order = merge(context.passages, fields, key=lambda passage: passage.position)
    for _, passages in groupby(in_order, key=lambda passage: passage.origin.position):
        window: list[Source] = []
        for passage in passages:
            if window and sum(len(p.keys) for p in (*window, passage)) > _ROOM:
                yield window
                window = window[-1:] if len(window) > 1 else []
            window.append(passage)
        yield window


def _by_use(alignment: Alignment) -> Iterator[Source]:
    """The best passages, then those that add a word, then their neighbours, which may say it otherwise."""
    best = alignment.passages or alignment.candidates[:1] or alignment.context.passages[:1]
    yield from best
    left = alignment.sentence.content.union(alignment.stand_ins.values()).difference(
        *(p.content for p in best)
    )
    for passage in alignment.candidates:
        if left & passage.content:
            left -= passage.content
            yield passage
    if not left and not any(passage.is_fact for passage in best):
        return
    for reach in (1, 2, 3):
        for passage in best:
            yield from alignment.context.around(passage, reach if passage.is_fact else 1)
    yield from alignment.candidates[:3]


def text_of(passages: Iterable[Source]) -> str:
    parts = []
    for lead_in, under in groupby(passages, key=lambda passage: passage.lead_in):
        if lead_in is not None and len(lead_in.keys) <= _LONGEST_LEAD_IN:
            parts.append(f"{_text(lead_in).rstrip(':.')}:")
        parts += (_stopped(_source_text(p)) for p in under)
    return " ".join(parts)


def _source_text(passage: Source) -> str:
    if not isinstance(passage, Fact):
        return _text(passage)
    value = (
        "unknown"
        if passage.is_null
        else passage.text
        if passage.flag is None
        else "yes"
        if passage.flag
        else "no"
    )
    name = next(
        (fact.text for fact in passage.record.labels[:1] if fact is not passage and passage.record.parent), ""
    )
    return f"{name}, " * bool(name) + f"{passage.label.prose}: {value}".lstrip(": ")


def _cells(row: Passage) -> list[str]:
    return [cell.strip() for cell in _text(row).strip("|").split("|")]


def _text(passage: Passage) -> str:
    return " ".join(passage.prose.replace("**", "").split()).replace(" .", ".").replace(" ,", ",")


def _stopped(text: str) -> str:
    return f"{text}." if text[-1:].isalnum() else text
