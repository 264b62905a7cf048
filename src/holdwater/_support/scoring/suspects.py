"""The words of a clause that its best source lacks, and what tells a rewording from an addition."""

from collections.abc import Iterator
from typing import NamedTuple

from holdwater._match.alignment import Alignment
from holdwater._sources import Source
from holdwater._text.clauses import Clause
from holdwater._text.lexicon import look_up

# Each with the way in which it may move the risk: 1 only up, -1 only down, 0 either.
WORD_FEATURES = {
    "is_new": 0,
    "rarity": 0,
    "length": 0,
    "class": 0,
    "capital": 0,
    "syllabic": 0,
    "nearness": -1,
    "nearness_to_unused": -1,
    "near_words": -1,
    "passages": 0,
    "in_second_best": -1,
    "pair_backed": -1,
    "place": 0,
    "before": 0,
    "after": 0,
    "listed": 0,
    "own_gap": 0,
    "source_gap": 0,
}
CLASSES = {"t": 0, "p": 1, "n": 1, "": 1, "i": 2, "v": 3, "a": 4, "m": 4}
_EDGE, _MARK, _GRAMMAR, _BACKED, _SCATTERED, _NEW = range(6)


class Suspect(NamedTuple):
    place: int
    features: list[float]


def suspect_words(
    alignment: Alignment, clause: Clause, new: list[int], scattered: list[int]
) -> list[Suspect]:
    """The features of each word that no source has (`new`) or that only another passage has."""
    sentence, context, said = alignment.sentence, alignment.context, alignment.said
    first, end = clause
    states = dict.fromkeys(scattered, _SCATTERED) | dict.fromkeys(new, _NEW)
    gaps = dict(_gaps(alignment, alignment.best(clause), sorted(states))) if states else {}

    def state(index: int) -> int:
        if not first <= index < end:
            return _EDGE
        return states.get(index) or (
            _BACKED if sentence.is_content[index] else _MARK if sentence.kinds[index] == "mark" else _GRAMMAR
        )

    is_listed = sentence.keys[first] == "," or sentence.keys[first] in sentence.language.words("conjunctions")
    suspects = []
    for index, own in states.items():
        stem = sentence.stems[index]
        entry = look_up(sentence.language, stem)
        near = entry.near.keys() & context.terms if own == _NEW else set()
        features: list[float] = [
            own == _NEW,
            entry.rarity,
            len(sentence.keys[index]),
            CLASSES[entry.word_class],
            sentence.capitals[index] if index else 0,
            sentence.language.spaces_syllables,
            alignment.nearness.get(index, 1),
            max(map(entry.near.__getitem__, near - said), default=0),
            len(near),
            len(context.postings.get(stem, ())),
            any(stem in passage.content for passage in alignment.candidates[:3]),
            sum(map(context.terms.__contains__, sentence.pairs[max(0, index - 1) : index + 1])),
            (index - first) / (end - first),
            state(index - 1),
            state(index + 1),
            is_listed and end - first < 6,
            *gaps[index],
        ]
        suspects.append(Suspect(index, features))
    return suspects


def _gaps(
    alignment: Alignment, best: Source | None, words: list[int]
) -> Iterator[tuple[int, tuple[int, int]]]:
    """For each word, how many words stand between the nearest shared ones: here, and unused in the source.

    A rewording fills a gap that the source fills too. An addition fills one that the source does not have.
    """
    sentence = alignment.sentence
    shared = [i for i, stem in enumerate(sentence.stems) if stem in best.content] if best else []
    left, gap, end = -1, (-1, -1), 0
    for index in words:
        if best and shared and index >= end:
            left = max((i for i in shared if i < index), default=-1)
            end = min((i for i in shared if i > index), default=len(sentence.stems))
            start = best.stems.index(sentence.stems[left]) + 1 if left >= 0 else 0
            stop = best.stems.index(sentence.stems[end]) if end < len(sentence.stems) else len(best.stems)
            unused = len(best.content.intersection(best.stems[start:stop]) - alignment.said)
            gap = sum(sentence.is_content[left + 1 : end]), unused if start <= stop else -1
        yield index, gap
