"""A clause of the response beside the clause of a source that it most resembles."""

from collections.abc import Iterator

from holdwater._match.alignment import Alignment
from holdwater._sources import Source
from holdwater._text.clauses import Clause
from holdwater._text.passage import Passage


class Pairing:
    """`opposed` leads from words of the clause to their opposites in the passage."""

    def __init__(
        self, alignment: Alignment, clause: Clause, passage: Source, opposed: dict[int, int]
    ) -> None:
        self.alignment = alignment
        self.sentence = alignment.sentence
        self.clause = clause
        self.words = alignment.words_of(clause)
        self.passage = passage
        places = {
            i: positions(passage, term)
            for i in self.words
            if (term := alignment.aligned_term(i, passage.terms))
        }
        self.other = _likeliest_clause(passage, [*places.values(), *([place] for place in opposed.values())])
        self.aligned = {
            i: found[0] if len(found) == 1 else self._nearest(i, found) for i, found in places.items()
        }
        """From a word of the clause to the word of the passage that says the same."""

    def _nearest(self, index: int, places: list[int]) -> int:
        return max(
            places, key=lambda j: (self.other.holds(j), neighbours(self.sentence, index, self.passage, j))
        )

    def likeness(self, ignoring: int = -1) -> dict[str, float]:
        """Signals of how sure it is that the two clauses speak of the same thing."""
        alignment, sentence, passage = self.alignment, self.sentence, self.passage
        words = [i for i in self.words if i != ignoring]
        shared = {j for i, j in self.aligned.items() if self.other.holds(j) and i != ignoring}
        theirs = sum(passage.is_content[j] and j not in passage.in_values for j in range(*self.other))
        return {
            "in_clause": min(1, len(shared) / len(words)) if words else 0,
            "in_passage": sum(i in self.aligned for i in words) / len(words) if words else 0,
            "of_source": min(1, len(shared) / max(theirs - (ignoring >= 0), 1)),
            "shared": min(len(shared), 6) / 6,
            "of_sentence": alignment.share_in([i for i in alignment.words if i != ignoring], passage),
            "conditional": sentence.has("conditions", *self.clause) or passage.has("conditions", *self.other),
            "has_condition": sentence.has("conditions") or passage.has("conditions"),
            "syllabic": sentence.language.spaces_syllables,
            "best": passage is alignment.best(self.clause),
            "field": passage.is_fact,
        }

    def other_passages(self, least_share: float) -> Iterator[Source]:
        """The other good passages that hold at least this share of the clause's words."""
        others = (passage for passage in self.alignment.candidates[:4] if passage is not self.passage)
        return (passage for passage in others if self.alignment.share_in(self.words, passage) >= least_share)


def positions(passage: Passage, term: str) -> list[int]:
    terms = passage.stems if term in passage.stems else passage.pairs
    return (
        [terms.index(term)]
        if terms.count(term) == 1
        else [i for i, other in enumerate(terms) if other == term]
    )


def neighbours(sentence: Passage, index: int, passage: Passage, place: int) -> float:
    """How alike the words on either side of two places are."""
    before = sentence.stems[max(0, index - 3) : index][::-1], passage.stems[max(0, place - 4) : place]
    after = sentence.stems[index + 1 : index + 4], passage.stems[place + 1 : place + 5]
    return sum(
        (1 if stem in sentence.content else 0.4) / distance
        for own, other in (before, after)
        for distance, stem in enumerate(own, 1)
        if stem in other
    )


def _likeliest_clause(passage: Passage, places_of_words: list[list[int]]) -> Clause:
    votes = [0.0] * len(passage.clauses)
    for places in places_of_words:
        for place in places:
            votes[passage.clause_numbers[place]] += 1 / len(places) + 0.05 * (place in passage.denied)
    return passage.clauses[votes.index(max(votes))]
