"""What a value or name is said of: the words around it, weighed by how closely they hold it."""

from collections.abc import Iterable, Sequence
from itertools import compress, repeat
from typing import NamedTuple

from holdwater._evidence.alignment import Alignment
from holdwater._text.passage import Passage
from holdwater._text.sources import Source

_REACH = 30
_ZEROS = repeat(0.0)
Extent = tuple[int, int]


class Pull(NamedTuple):
    """How the words around a claim divide between two places in the sources."""

    toward: float
    away: float


def _weights(passage: Passage, own: Extent, peers: Sequence[Extent]) -> dict[int, float]:
    """A weight for each content word. Words that are nearer to a peer, another price say, count less."""
    first, last = own
    clause_of = passage.clause_numbers
    clause = clause_of[first]
    taken = {clause_of[start] for start, _ in peers} - {clause}
    left = max((end for _, end in peers if end <= first), default=-1)
    right = min((start for start, _ in peers if start >= last), default=len(clause_of))
    # In "40 m long and 20 m wide", what follows the "and" belongs to the second value.
    joiners = passage.language.words("conjunctions")
    if left >= 0:
        left = next((i for i in range(first - 1, left - 1, -1) if passage.keys[i] in joiners), left)
    if right < len(clause_of):
        right = next((i for i in range(last, right) if passage.keys[i] in joiners), right)
    shared = _shared_opening(passage, first, left, peers) if left >= 0 else 0
    semicolons = [i for i, key in enumerate(passage.keys) if key == ";"] if ";" in passage.keys else ()
    opening = max((i for i in semicolons if i < first), default=0)
    closing = min((i for i in semicolons if i >= last), default=len(clause_of))
    inside = passage.in_values
    weights = {}
    for index in range(max(0, first - _REACH), min(len(clause_of), last + _REACH)):
        if (
            not (
                passage.is_content[index]
                or (passage.keys[index - 1] == "-" and passage.kinds[index] == "word")
            )
            or first <= index < last
        ):
            continue
        if index < shared:
            weights[index] = 0.8
            continue
        is_beyond_peer = index < left or index >= right
        if clause_of[index] == clause:
            weight = 0.3 if is_beyond_peer else 1.0
        else:
            # A clause with no value of its own leads up to the next value rather than trails the last.
            is_elsewhere = is_beyond_peer or (index >= last and right < len(clause_of))
            is_taken = clause_of[index] in taken or (bool(peers) and not opening <= index < closing)
            weight = 0.15 if is_taken else 0.35 if is_elsewhere else 0.6
        distance = first - index if index < first else index - last + 1
        weights[index] = weight * (0.7 if index in inside else 1) / (1 + 0.05 * distance)
    return weights


def _shared_opening(passage: Passage, first: int, left: int, peers: Sequence[Extent]) -> int:
    """Where the words end that open the sentence for all its values.

    That is "the yard" in "the yard is 40 m long and 20 m wide".
    As many words as stand before this value are taken to stand before the first one, and be its own.
    """
    opening = list(compress(range(min(peers)[0]), passage.is_content))
    own = sum(passage.is_content[left:first])
    return opening[-own] if 0 < own < len(opening) else min(peers)[0] if own == 0 else 0


def _setting(passage: Passage, first: int) -> Iterable[tuple[str, float]]:
    """The stems that hold a word from outside its sentence."""
    opens_with_pronoun = not passage.language.words("pronouns").isdisjoint(passage.keys[:2])
    yield from ((stem, 0.5 if opens_with_pronoun else 0.2) for stem in passage.before)
    yield from ((stem, 0.6) for stem in passage.topic)
    if isinstance(passage, Source):
        yield from ((stem, 0.6) for stem in passage.record)
    if "|" in passage.keys:
        yield from ((stem, 1.0) for stem in passage.column(first))
        label = passage.keys.index("|", 1) if "|" in passage.keys[1:] else 0
        yield from ((passage.stems[i], 0.9) for i in range(label) if passage.is_content[i] and i < first)


def surroundings(
    passage: Passage, own: Extent, peers: Sequence[Extent], marks: Iterable[str] = ()
) -> dict[str, float]:
    """The stems around something in a source. `marks` are traits of its own, such as its unit."""
    around = dict(_setting(passage, own[0]))
    joins = passage.language.name_by_syllable or (isinstance(passage, Source) and passage.is_field)
    for index, weight in _weights(passage, own, peers).items():
        for term in (passage.stems[index], *passage.pairs[index : index + joins]):
            if weight > around.get(term, 0):
                around[term] = weight
    return around | dict.fromkeys(marks, 1.0)


class Anchors:
    """The words around something in the response, ready to be compared with places in the sources."""

    def __init__(
        self, alignment: Alignment, own: Extent, peers: Sequence[Extent], marks: Iterable[str] = ()
    ) -> None:
        sentence, rarity = alignment.sentence, alignment.context.rarity
        scale = 0.6 if sentence.language.name_by_syllable else 1  # a syllable is half a word
        words: list[tuple[tuple[str, ...], float]] = []
        figures = words.copy()
        for index, weight in _weights(sentence, own, peers).items():
            anchor = alignment.forms(index), scale * weight * rarity(alignment.term(index))
            (figures if index in sentence.in_values else words).append(anchor)
        for stem, weight in sorted(dict(_setting(sentence, own[0])).items()):
            if stem not in sentence.content or "|" in sentence.keys:
                words.append(((stem,), scale * weight * rarity(stem)))
        self.plain = len(words)
        """How many of the anchors, from the first, are words rather than other values or marks."""
        self._anchors = [*words, *figures, *(((mark,), 0.4) for mark in marks)]

    def holds(self, around: dict[str, float]) -> list[float]:
        """How strongly each anchor holds to a place."""
        return [
            weight * (around.get(forms[0]) or max(map(around.get, forms, _ZEROS)))
            for forms, weight in self._anchors
        ]


def pull(rival: Sequence[float], match: Sequence[float]) -> Pull:
    """What speaks for the rival place and not for the matching one, and the other way round."""
    differences = [a - b for a, b in zip(rival, match, strict=True)]
    return Pull(sum(d for d in differences if d > 0), -sum(d for d in differences if d < 0))
