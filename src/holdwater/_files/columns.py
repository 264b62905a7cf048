"""Our own names for the columns of a row, whether it comes from a file, a mapping or a DataFrame."""

import re
from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from math import isnan
from typing import Any, NamedTuple

from holdwater._errors import InputError
from holdwater._files.cells import list_or_text

_BETWEEN_WORDS = re.compile(r"[\s_-]+")


def plain_name(name: object) -> str:
    """The same for `Actual Output`, `actual_output` and `actualOutput`."""
    return _BETWEEN_WORDS.sub("", str(name).lower())


@dataclass(frozen=True)
class RowSchema:
    """What rows hold."""

    columns: Mapping[str, tuple[str, ...]]
    """Each of our names, with those that are read as it, in order of preference."""
    required: Mapping[str, str]
    """Each with a hint for when it is missing. The first is the one that a header is known by."""
    lists: tuple[str, ...]
    """These may hold a list that was written out as text."""

    stand_in: tuple[str, tuple[str, ...]] | None = None
    """A field that makes some of the required ones needless."""

    @property
    def main(self) -> str:
        return next(iter(self.required))

    @cached_property
    def _known(self) -> dict[str, tuple[int, str]]:
        return {
            plain_name(name): (rank, ours)
            for ours, names in self.columns.items()
            for rank, name in enumerate(names)
        }

    def ours(self, name: object) -> str | None:
        return self._known.get(plain_name(name), (0, None))[1]

    def is_header(self, names: Iterable[object]) -> bool:
        found = set(map(self.ours, names))
        return self.main in found or self.main in self._excused(found)

    def _excused(self, ours: Container[str | None]) -> tuple[str, ...]:
        return self.stand_in[1] if self.stand_in and self.stand_in[0] in ours else ()

    def find(self, names: Iterable[object]) -> dict[str, list[Any]]:
        """Each of our names that is there, with the columns that are read as it, the preferred first."""
        given: dict[tuple[int, str], object] = {}
        for name in names:
            if known := self._known.get(plain_name(name)):
                if known in given:
                    raise InputError(f"two columns are named {str(name).strip()}")
                given[known] = name
        found: dict[str, list[Any]] = {}
        for (_, ours), name in sorted(given.items()):
            found.setdefault(ours, []).append(name)
        return found

    def lack(self, ours: Container[str | None]) -> str | None:
        """What to say of the first required field that is not among these."""
        absent = (
            f"no {name} field{hint}"
            for name, hint in self.required.items()
            if name not in ours and name not in self._excused(ours)
        )
        return next(absent, None)

    def fields(self, row: Mapping[Any, Any]) -> dict[str, Any]:
        """The values under our names. A missing one is `None`."""
        fields = {}
        for ours, names in self.find(row).items():
            # Beside an empty `response`, an `answer` is the reference answer and must not stand in for it.
            values = [_value(row[name]) for name in names[: 1 if ours == self.main else None]]
            value = next((value for value in values if value not in (None, "")), values[0])
            fields[ours] = list_or_text(value) if ours in self.lists and isinstance(value, str) else value
        return fields


def _value(cell: Any) -> Any:
    cell = cell.tolist() if hasattr(cell, "tolist") else cell  # Parquet gives arrays
    return None if (isinstance(cell, float) and isnan(cell)) or type(cell).__name__ == "NAType" else cell


class Row(NamedTuple):
    line: int
    fields: dict[str, Any]
    """Under the file's own names, which `RowSchema.fields` turns into ours."""
    error: str | None = None
    number: int | None = None
    """Its position from 1, where many rows may share a line."""

    @property
    def place(self) -> str:
        return f"line {self.line}" + (f", row {self.number}" if self.number else "")
