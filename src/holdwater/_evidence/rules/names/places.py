"""How alike the places of two names are."""

from holdwater._evidence.alignment import Alignment
from holdwater._evidence.attachment import Anchors, Extent, surroundings
from holdwater._text.passage import Passage
from holdwater._text.sources import Source


class Place:
    """Where a name stands in the response."""

    def __init__(self, alignment: Alignment, name: Extent) -> None:
        self._alignment = alignment
        self._name = name
        self._anchors = Anchors(alignment, name, (), _sides(alignment.sentence, name))

    def holds(self, passage: Source, other: Extent) -> list[float]:
        """How strongly each word around the name holds to a name in the sources."""
        return self._anchors.holds(surroundings(passage, other, (), _sides(passage, other)))

    def wording(self, passage: Source) -> float:
        """The share of the other words in the name's clause that a passage holds too."""
        alignment, own = self._alignment, range(*self._name)
        in_clause = [i for i in alignment.words_of(alignment.sentence.clause_at(own[0])) if i not in own]
        return alignment.share_in(in_clause or [i for i in alignment.words if i not in own], passage)


def same_sides(sentence: Passage, name: Extent, passage: Passage, other: Extent) -> int:
    """On how many sides two names have the same neighbour."""
    return len(set(_sides(sentence, name)).intersection(_sides(passage, other)))


def _sides(passage: Passage, name: Extent) -> list[str]:
    """The words on either side, function words too: "by Anna" is not "to Anna"."""
    first, last = name
    before = first - 1 - (passage.key(first - 1) in passage.language.words("not_names"))  # past "Mr" or "chị"
    after = passage.stems[last] if last < len(passage.stems) else "."
    return [f"<{passage.key(before)} _>", f"<_ {after}>"]
