"""Numbers, amounts, dates and times: absent from the sources, or said of the wrong thing."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice

from holdwater._evidence.alignment import Alignment
from holdwater._evidence.doubts import Doubt
from holdwater._evidence.rules.figures.absent import absent
from holdwater._evidence.rules.figures.figure import Figure, around
from holdwater._evidence.rules.figures.misplaced import misplaced
from holdwater._evidence.rules.figures.qualifiers import other_rate, takes_other_branch, turned_bound
from holdwater._text.response import Sentence
from holdwater._text.values import Value
from holdwater._text.values.model import CLOCK

_REACH = 12
"""A figure is read together with this many on either side."""
_LARGEST_LABEL = 20
_MOST_SEARCHED = 100
"""For so many figures that the sources lack, a derivation is looked for widely. It takes milliseconds."""


def figure_doubts(alignments: Sequence[Alignment]) -> Iterator[tuple[Alignment, Doubt]]:
    """The doubts about all the figures of a response."""
    remembered = lru_cache(maxsize=256)(around)
    figures = [
        Figure(alignment, value, remembered)
        for alignment in alignments
        if not _is_copied_data(alignment)
        for value in alignment.sentence.values
        if alignment.is_claimed(value.first) and not _is_label(alignment.sentence, value)
    ]
    searched = set(islice((figure for figure in figures if not figure.matches), _MOST_SEARCHED))
    in_other_branch = {figure.sentence for figure in figures if takes_other_branch(figure)}
    worked_out: set[Figure] = set()
    doubts: dict[Figure, Doubt | None] = {}
    for position, figure in enumerate(figures):
        others = _neighbours(figures, position)
        if figure.matches and figure.sentence in in_other_branch:
            doubts[figure] = other_rate(figure)
        elif figure.matches:
            doubts[figure] = turned_bound(figure) or other_rate(figure) or misplaced(figure, others)
        else:
            stated = [o.value for o in others if o.matches or o in worked_out]
            doubt = doubts[figure] = absent(figure, others, stated, widely=figure in searched)
            if doubt is None or not doubt.is_certain:
                worked_out.add(figure)
    # A total often comes before its parts, which have been worked out only now.
    derived = {figure for figure, doubt in doubts.items() if doubt and doubt.signals.get("derived")}
    for position, figure in enumerate(figures):
        if (doubt := doubts[figure]) and figure in searched and not doubt.signals.get("convincing"):
            parts = [
                o
                for o in figures[position + 1 : position + _REACH]
                if o in derived and o.value.amount < figure.value.amount
            ]
            if parts:
                others = _neighbours(figures, position)
                usable = worked_out.intersection(figures[max(0, position - _REACH) : position]).union(parts)
                stated = [o.value for o in others if o.matches or o in usable]
                doubt = absent(figure, others, stated, widely=True)
        if doubt:
            yield figure.alignment, doubt


def _neighbours(figures: list[Figure], position: int) -> list[Figure]:
    """The other figures, the nearest first."""
    near = range(max(0, position - _REACH), min(len(figures), position + _REACH))
    return [figures[n] for n in sorted(near, key=lambda n: abs(n - position))[1:]]


def _is_copied_data(alignment: Alignment) -> bool:
    """A long run of figures that a source has word for word need not be gone through."""
    sentence = alignment.sentence
    return sentence.is_crowded and any(passage.keys == sentence.keys for passage in alignment.candidates)


def _is_label(sentence: Sentence, value: Value) -> bool:
    """Whether a number only numbers or counts parts of the answer: "step 2", "(1)", "in 50 words:"."""
    words = sentence.language.words
    parts, before, after = words("numbered_parts"), sentence.key(value.first - 1), sentence.key(value.last)
    if not value.is_bare:
        return value.kind == CLOCK and before in parts  # "passage 2:1"
    if value.amount > _LARGEST_LABEL:
        return after in words("self_counts") and sentence.keys[-1] == ":"
    if after in (".", ")") and (before in ("", "(") or (before == ":" and value.amount == 1)):
        return True
    if before == "," or before in words("conjunctions"):  # "passages 1, 2 and 3"
        return not parts.isdisjoint(sentence.keys[max(0, value.first - 6) : value.first])
    return before in parts or after in parts
