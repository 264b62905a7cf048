"""A document as passages: the sentences of prose, or the fields of a record."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from holdwater._lang import Language, load
from holdwater._lang.language import Unit
from holdwater._lazy import lazy
from holdwater._text.passage import Passage
from holdwater._text.prose import Piece, language_of, read_prose
from holdwater._text.records import Field, fields, is_json, key_words, offset_map
from holdwater._text.span import Span
from holdwater._text.values import Value, read_values
from holdwater._text.values.model import NUMBER, in_unit

_LONGEST_LABEL = 12
"""A string with more words than this is prose, not a name or a status."""
_MOST_LABELS = 40


class Place(NamedTuple):
    """Which document."""

    position: int
    number: int | None
    id: str | None
    text: str


class Source(Passage):
    """A passage of a document."""

    is_field = False
    position = 0
    """Among all the passages of the context."""
    record: frozenset[str] = frozenset()
    """For a part of a record: the words that tell its object from others, such as a sibling name."""

    def __init__(
        self,
        prose: str,
        span: Span,
        language: Language,
        place: Place,
        lead_in: Passage | None,
        previous: Passage | None = None,
    ) -> None:
        super().__init__(prose, span, language, lead_in, previous)
        self.place = place


class FieldSource(Source):
    """A short field, read as the sentence "key: value"."""

    is_field = True

    def __init__(self, field: Field, language: Language, place: Place, lead_in: Passage | None) -> None:
        self.name = field.path[-1] if field.path else ""
        self.label = _key(self.name)
        if field.flag is not None and self.label.language.words("flag_words").issuperset(self.label.keys):
            self.name = ".".join(field.path[-2:])  # "enabled" says nothing without "autopay"
            self.label = _key(self.name)
        text = field.text or ""
        super().__init__(f"{key_words(self.name)}: {text}", field.span, language, place, lead_in)
        self.start = len(self.label.keys) + 1
        """The index of the value's first word."""
        answer = " ".join(self.keys[self.start :])
        self.flag = (
            True
            if answer in language.words("yes")
            else False
            if answer in language.words("no")
            else field.flag
        )
        self.is_null = self.flag is None and (not answer or text.lower() in language.words("unknown"))
        self.units: tuple[Unit, ...] = ()
        """What a sibling such as `"currency": "EUR"` says of the numbers in its object."""
        self.scale = 0.0
        """The million of `"unit": "millions"` or `"revenue_millions"`, anywhere in the document."""

    @lazy
    def state(self) -> str | None:
        """For a status such as "in transit", which of the known states it is."""
        found = self.language.phrases("states").at(self.keys, self.start)
        return found[0] if found and found[1] == len(self.keys) else None

    @lazy
    def values(self) -> tuple[Value, ...]:
        return tuple(
            self._with_unit(v) if v.first >= self.start and v.kind == NUMBER else v for v in read_values(self)
        )

    def _with_unit(self, value: Value) -> Value:
        """Read `"weight_kg": 3` as three kilograms, and still as three of anything else."""
        named = [
            units
            for units, first, _ in self.label.language.units.find(self.label.keys)
            if first or len(self.label.keys) == 1
        ]
        units = named[0] if named and "per" not in self.label.keys else self.units
        numbers = value.readings[:1]
        if self.scale:
            numbers = (
                numbers[0],
                numbers[0]._replace(amount=numbers[0].amount * self.scale, step=numbers[0].step * self.scale),
            )
        readings = (
            *value.readings,
            *numbers[1:],
            *(in_unit(number, unit) for number in numbers[::-1] for unit in units),
        )
        return value._replace(readings=readings, numerals=tuple(number.amount for number in numbers))


@lru_cache(maxsize=4096)
def _key(name: str) -> Passage:
    words = key_words(name)
    return Passage(words, Span(0, 0), language_of(words))


def read_document(place: Place, max_depth: int) -> Iterator[Source]:
    """The passages of a document."""
    if is_json(place.text):
        return _read_record(place, max_depth)

    def source(piece: Piece) -> Source:
        span = piece.span
        return Source(span.of(place.text), span, piece.language, place, piece.lead_in, piece.previous)

    language = language_of(place.text)
    return read_prose(place.text, language, source, is_mixed=True, trust_ascii=language.code == "en")


def _read_record(place: Place, max_depth: int) -> Iterator[Source]:
    read: list[tuple[Field, Source]] = []
    labels: dict[int, set[str]] = defaultdict(set)
    units: dict[int, tuple[Unit, ...]] = {}
    scale = 0.0
    for field in fields(place.text, max_depth):
        text = field.text or ""
        if text.count(" ") >= _LONGEST_LABEL or "\n" in text:
            read += ((field, source) for source in _read_long_string(field, text, place))
            continue
        own = load("en") if text.isascii() else language_of(text.lower())
        source = FieldSource(field, own, place, _path(field.path[:-1]))
        read.append((field, source))
        scale = scale or _scale_named(source)
        if field.owners and source.flag is None and not source.is_null:
            owner = field.owners[-1]
            if len(labels[owner]) < _MOST_LABELS:
                labels[owner].update(
                    stem
                    for stem, kind in zip(
                        source.stems[source.start :], source.kinds[source.start :], strict=True
                    )
                    if kind in ("word", "code") and stem in source.content
                )
            if (
                (unit := own.units.at(source.keys, source.start))
                and unit[1] == len(source.keys)
                and len(text) > 1
            ):
                units[owner] = unit[0]
    records = {owner: frozenset(stems) for owner, stems in labels.items()}
    for field, passage in read:
        passage.record = next(
            (records[owner] for owner in reversed(field.owners) if records.get(owner)), frozenset()
        )
        if isinstance(passage, FieldSource):
            passage.scale = scale
            passage.units = next((units[owner] for owner in reversed(field.owners) if owner in units), ())
        yield passage


def _scale_named(field: FieldSource) -> float:
    scales = field.language.table("scales")
    named = (
        i
        for i, key in enumerate(field.keys)
        if len(key) > 2 and key in scales and field.kind(i - 1) != "number"
    )
    return 0 if scales.keys().isdisjoint(field.keys) else next((scales[field.keys[i]] for i in named), 0)


def _path(path: tuple[str, ...]) -> Passage | None:
    return _key(" ".join(path[-3:])) if path else None


def _read_long_string(field: Field, text: str, place: Place) -> Iterator[Source]:
    offset = offset_map(place.text, field)
    lead_in = _path(field.path)

    def source(piece: Piece) -> Source:
        span = Span(offset(piece.span.start), offset(piece.span.end))
        return Source(piece.span.of(text), span, piece.language, place, lead_in, piece.previous)

    return read_prose(text, language_of(text), source, is_mixed=False)
