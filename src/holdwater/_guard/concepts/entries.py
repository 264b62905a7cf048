"""A `Concept`, from a name, a mapping or a row of a file."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from holdwater._errors import InputError
from holdwater._files.columns import RowSchema
from holdwater._files.lines import shown
from holdwater._files.rows import read_rows

_LAYOUT = RowSchema(
    columns={
        "name": ("name", "title", "concept", "term"),
        "aliases": ("aliases", "alias", "synonyms"),
        "kind": ("kind", "type", "category"),
        "year": ("year",),
        "gloss": ("gloss", "description", "definition"),
    },
    required={"name": ""},
    lists=("aliases",),
)
_YEAR = re.compile(r"\s*(-?\d{1,4})(?:[.,]0+)?\s*").fullmatch


@dataclass(frozen=True)
class Concept:
    name: str
    aliases: tuple[str, ...] = ()
    kind: str = ""
    year: int | None = None
    """When it was signed, held, begun or published."""
    gloss: str = ""


def as_concept(item: object, place: str) -> Concept:
    fields = {"name": item} if isinstance(item, str) else vars(item) if isinstance(item, Concept) else item
    if not isinstance(fields, Mapping):
        raise InputError(f"{place} must be a name, a Concept or a mapping, not {type(item).__name__}")
    if not isinstance(item, str | Concept):
        fields = _LAYOUT.fields(fields)
    name, aliases, year = fields.get("name"), fields.get("aliases") or (), fields.get("year")
    if not isinstance(name, str) or not name.strip():
        raise InputError(f"{place}: name must be a string that is not empty, not {name!r}")
    aliases = re.split("[|;]", aliases) if isinstance(aliases, str) else aliases
    if not isinstance(aliases, list | tuple) or not all(isinstance(alias, str) for alias in aliases):
        raise InputError(f"{place}: aliases must be a list of strings, or one string with | between them")
    written = _YEAR(str(year))
    if written is None and year not in (None, ""):
        raise InputError(f"{place}: year must be a whole number such as 1944, not {year!r}")
    kind, gloss = (str(fields.get(key) or "").strip() for key in ("kind", "gloss"))
    names = tuple(filter(None, map(str.strip, aliases)))
    return Concept(name.strip(), names, kind, int(written[1]) if written else None, gloss)


def read_concepts(path: str) -> Iterator[Concept]:
    for row in read_rows(path, _LAYOUT):
        place = f"{shown(path)}, {row.place}"
        if row.error:
            raise InputError(f"{place}: {row.error}")
        yield as_concept(row.fields, place)
