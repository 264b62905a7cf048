"""The sources of a response, indexed for search."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from math import log
from typing import Any

from holdwater._lang import Language, unaccented
from holdwater._lazy import lazy
from holdwater._settings import Settings, checked_settings
from holdwater._text.citations import Citation
from holdwater._text.documents import Document, as_text_document, too_deep, too_long
from holdwater._text.records import TooDeepError
from holdwater._text.sources import FieldSource, Place, Source, read_document
from holdwater._text.values import Value, ValueSearch

_MOST_POSTINGS = 600
"""A search reads no more than this, from the rarest word on, so its cost does not grow with the context."""
_COMMON = 200
"""A word in more passages than this only ranks those that rarer words have found."""
_NEAREST_VALUES = 24


class Index:
    """Documents, analysed and indexed once. `documents` is a list of them, one, or `None`."""

    def __init__(self, documents: object, *, settings: Settings | None = None) -> None:
        self._settings = settings = checked_settings(settings)
        self.given = documents is not None
        """False when the caller passed `None`."""
        self.documents = _checked(documents, settings)
        """Each with its content as a string. A mapping has become JSON text."""
        self.passages: list[Source] = []
        self.flags: list[FieldSource] = []
        """The true, false and null fields of records."""
        self.places: list[Place] = []
        self.citable: list[Place] = []
        self.postings: dict[str, list[int]] = defaultdict(list)
        self.terms: set[str] = set()
        """Every stem, and every pair of stems, that backs something."""
        for index, document in enumerate(self.documents):
            place = Place(
                index, len(self.citable) + 1 if document.citable else None, document.id, document.content
            )
            self.places.append(place)
            if document.citable:
                self.citable.append(place)
            try:
                for passage in read_document(place, settings.max_json_depth):
                    self._add(passage)
            except TooDeepError:
                raise too_deep(f"context[{index}]", settings) from None
        self.postings = dict(self.postings)
        self.numbers_by_id: dict[str, list[int]] = {}
        """The citable documents with each id. Chunks of one file often share theirs."""
        for number, place in enumerate(self.citable, 1):
            if place.id is not None:
                self.numbers_by_id.setdefault(place.id, []).append(number)

    def _add(self, passage: Source) -> None:
        if isinstance(passage, FieldSource) and (passage.is_null or passage.flag is not None):
            self.flags.append(passage)
            if passage.is_null:
                return
        passage.position = position = len(self.passages)
        self.passages.append(passage)
        self.terms.update(passage.stems, passage.pairs)
        if passage.lead_in is not None and passage.lead_in.span == (0, 0):  # the keys above a field
            self.terms.update(passage.lead_in.terms)
        postings = self.postings
        for stem in passage.content | passage.topic if passage.is_field else passage.content:
            postings[stem].append(position)

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuilt, (list(self.documents) if self.given else None, self._settings)

    def cited(self, citations: Iterable[Citation]) -> list[int]:
        """The document numbers that the markers name, in order, whether or not there are so many."""
        numbers: set[int] = set()
        for citation in citations:
            for written in citation.numbers:  # a number that is no position may still be an id
                is_position = 1 <= written <= len(self.citable)
                numbers.update([written] if is_position else self.numbers_by_id.get(str(written), [written]))
            for name in citation.ids:
                numbers.update(self.numbers_by_id.get(name, ()))
        return sorted(numbers)

    def rarity(self, stem: str) -> float:
        """From 1 for a stem in one passage or none, towards 0 for one that tells no passages apart."""
        return _rarity(len(self.postings.get(stem, ".")))

    def search(self, stems: Iterable[str], count: int) -> list[Source]:
        """The passages that share the most, and the rarest, of the stems; the best first."""
        scores: dict[int, float] = {}
        room = _MOST_POSTINGS
        for size, stem in sorted([(len(self.postings[stem]), stem) for stem in self.postings.keys() & stems]):
            weight = _rarity(size)
            if size <= min(room, _COMMON) or not scores:
                for position in self.postings[stem][:_MOST_POSTINGS]:
                    scores[position] = scores.get(position, 0) + weight
                room -= size
            else:
                for position in scores:
                    if stem in self.passages[position].content:
                        scores[position] += weight
        return [
            self.passages[position]
            for position in sorted(scores, key=scores.__getitem__, reverse=True)[:count]
        ]

    def around(self, passage: Source, reach: int) -> list[Source]:
        """A passage with its neighbours in the same document."""
        near = self.passages[max(0, passage.position - reach) : passage.position + reach + 1]
        return [other for other in near if other.place is passage.place]

    def values_like(self, value: Value) -> list[tuple[Source, Value]]:
        """The values of the sources that are numerically closest to this one, and so may agree with it."""
        spots, search = self._values
        return [spots[position] for position in search.like(value, _NEAREST_VALUES)]

    @lazy
    def _values(self) -> tuple[list[tuple[Source, Value]], ValueSearch]:
        spots = [(passage, value) for passage in self.passages for value in passage.values]
        return spots, ValueSearch([value for _, value in spots])

    @lazy
    def languages(self) -> frozenset[str]:
        """The languages that a fair share of the words is in. Keys and bare values belong to none."""
        words: Counter[str] = Counter()
        for passage in self.passages:
            if not passage.is_field or passage.language.code != "en":
                words[passage.language.code] += len(passage.keys)
        return frozenset(code for code, count in words.items() if count >= words.total() / 10) or frozenset(
            {"en"}
        )

    @lazy
    def mentioned(self) -> set[str]:
        """The terms, and the keys of null fields too."""
        return self.terms.union(self.flags_by_stem) if self.flags else self.terms

    @lazy
    def vocabularies(self) -> dict[int | None, set[str]]:
        """The terms of each citable document, by its number."""
        stems: dict[int | None, set[str]] = {place.number: set() for place in self.citable}
        for passage in self.passages:
            if passage.place.number:
                stems[passage.place.number].update(passage.content, passage.topic, passage.pairs)
        return stems

    @lazy
    def document_languages(self) -> dict[int | None, Language]:
        """The language in which each document's prose opens, by the document's number."""
        return {p.place.number: p.language for p in reversed(self.passages) if not p.is_field}

    @lazy
    def key_openings(self) -> Counter[str]:
        """How many different keys of true, false and null fields begin with each stem."""
        return Counter(stems[0] for stems in {field.label.stems for field in self.flags} if len(stems) > 1)

    @lazy
    def states(self) -> dict[str, FieldSource]:
        """The states, such as "delivered", that the fields of records give."""
        fields = (passage for passage in self.passages if isinstance(passage, FieldSource))
        return {field.state: field for field in fields if field.state}

    @lazy
    def acronyms(self) -> frozenset[str]:
        """The words that have a capital beyond their first letter."""
        capitalised = (p for p in self.passages if 2 in p.capitals)
        return frozenset(
            key for p in capitalised for key, n in zip(p.keys, p.capitals, strict=True) if n == 2
        )

    @lazy
    def unaccented_terms(self) -> frozenset[str]:
        return frozenset(map(unaccented, self.terms))

    @lazy
    def links(self) -> Sequence[str]:
        """Every URL and email address, sorted."""
        return sorted(passage.stems[i] for passage in self.passages for i in passage.of_kind("link"))

    @lazy
    def flags_by_stem(self) -> dict[str, list[FieldSource]]:
        """The true, false and null fields, under each stem and pair of their keys."""
        found = defaultdict(list)
        for field in self.flags:
            for term in field.label.content.union(field.label.pairs):
                found[term].append(field)
        return dict(found)


@lru_cache(maxsize=256)
def _rarity(passages: int) -> float:
    return 1 / (1 + log(passages))


def _rebuilt(documents: list[Document] | None, settings: Settings) -> Index:
    return Index(documents, settings=settings)


def _checked(documents: object, settings: Settings) -> tuple[Document, ...]:
    if documents is None:
        return ()
    if not isinstance(documents, list | tuple):
        return (as_text_document(documents, "context", settings),)
    checked, size = [], 0
    for index, given in enumerate(documents):
        checked.append(as_text_document(given, f"context[{index}]", settings))
        size += len(checked[-1].content)
        if size > settings.max_context_chars:
            raise too_long("context", settings)
    return tuple(checked)
