"""Listed synonyms and opposites. Words are terms here: one stem, or two stems joined."""

from collections.abc import Callable, Iterable, Set
from functools import cache

from holdwater._lang.phrases import listed


class Thesaurus(dict[str, list[tuple[Set[str], Set[str]]]]):
    """From each term to its senses: the terms that say the same, and those that say the contrary."""

    def __init__(self, lines: str, term_of: Callable[[str], str], more: Iterable[Set[str]]) -> None:
        """`lines` are in the format of `synonyms.toml`, and `more` are further groups of synonyms."""
        for group in more:
            self._add(group, frozenset(), are_synonyms=True)
        term_of = cache(term_of)
        for line in lines.splitlines():
            sides = [set(map(term_of, listed(side))) for side in line.replace("<>", "|").split("|")]
            terms = set.union(*sides)
            for side in sides:
                self._add(side, terms - side, are_synonyms="<>" not in line)

    def _add(self, terms: Set[str], contrary: Set[str], *, are_synonyms: bool) -> None:
        sense = terms if are_synonyms else frozenset(), contrary
        for term in terms:
            self.setdefault(term, []).append(sense)

    def synonyms(self, term: str) -> frozenset[str]:
        return frozenset[str]().union(*(same for same, _ in self.get(term, ()))) - {term}

    def opposites(self, term: str) -> frozenset[str]:
        return frozenset[str]().union(*(contrary for _, contrary in self.get(term, ())))
