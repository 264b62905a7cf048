"""The rows of a CSV file, with any delimiter, and with or without a title."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from math import nan
from typing import Any, NamedTuple

from holdwater._errors import InputError
from holdwater._files.cells import list_in
from holdwater._files.columns import Row, RowSchema, plain_name
from holdwater._files.lines import END_OF_FILE_MARK, FENCE

_DELIMITERS = ",;\t|"
_HEADER_WITHIN = 20
_NO_VALUE = ("NaN", "nan", "null", "NULL", "None", "<NA>", "N/A", "#N/A")
_BLANK_OR_RULE = re.compile(rf"[\s{END_OF_FILE_MARK}]*|[\s:]*---[\s:-]*")


class _Header(NamedTuple):
    line: int
    names: list[str]
    delimiter: str

    @property
    def named(self) -> list[str]:
        return list(filter(None, map(plain_name, self.names)))


def csv_rows(lines: Iterator[str], source: str, layout: RowSchema) -> Iterator[Row]:
    header, lines = _header(lines, source, layout)
    try:
        lack = layout.lack(layout.find(header.names))
    except InputError as error:
        raise InputError(f"{source}, line {header.line}: {error}") from None
    if lack:
        raise InputError(f"{source}, line {header.line}: the header has {lack}")
    reader = csv.reader(lines, delimiter=header.delimiter, skipinitialspace=True, strict=True)
    names = list(map(plain_name, header.names))
    while True:
        line = header.line + reader.line_num + 1
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            yield Row(line, {}, f"not valid CSV: {error}; check its quotation marks")
            continue
        if not _BLANK_OR_RULE.fullmatch("".join(cells)) and list(map(plain_name, cells)) != names:
            try:
                yield Row(line, _fields(cells, header, layout))
            except ValueError as error:
                yield Row(line, {}, str(error))


def _header(lines: Iterator[str], source: str, layout: RowSchema) -> tuple[_Header, Iterator[str]]:
    """With the lines under it. One name that we know may be only a title, so the search then goes on."""
    opening, doubtful = [], []
    for number, line in enumerate(islice(lines, _HEADER_WITHIN), 1):
        opening.append(line)
        for header in _readings(number, line, layout):
            known = set(filter(None, map(layout.ours, header.names)))
            if len(known) > 1 and not layout.lack(known):
                return header, lines
            doubtful.append(header)
    if not doubtful:
        raise InputError(
            f"{source} is not JSON, and has no CSV header with {' and '.join(layout.required)} "
            f"in its first {_HEADER_WITHIN} lines"
        )
    header = max(doubtful, key=lambda header: len(header.named))
    under = next((n for n, line in enumerate(opening, 1) if n > header.line and line.strip()), None)
    if any(other.line == under and other.named != header.named for other in doubtful):
        raise InputError(
            f"{source}: line {header.line} or line {under} could be the header; remove the title"
        )
    return header, chain(opening[header.line :], lines)


def _readings(number: int, line: str, layout: RowSchema) -> Iterator[_Header]:
    for delimiter in _DELIMITERS:
        with suppress(csv.Error):
            names = next(csv.reader([line.rstrip("\r\n")], delimiter=delimiter, skipinitialspace=True), [])
            if layout.is_header(names):
                yield _Header(number, names, delimiter)


def _fields(cells: list[str], header: _Header, layout: RowSchema) -> dict[str, Any]:
    if FENCE.fullmatch(cells[0]) and not any(cells[1:]):
        raise ValueError("this is a Markdown fence; remove it, and the text around the table")
    if any(cell.strip() for cell in cells[len(header.names) :]):
        raise ValueError(
            f"{len(cells)} cells under {len(header.names)} columns; "
            f"a cell with {header.delimiter!r} in it needs quotation marks"
        )
    if len(header.names) == 1 and re.search("[;\t]", cells[0].strip()):
        raise ValueError(f"this has several columns, but line {header.line}, read as the header, has one")
    return {
        name: _typed(cell, ours, layout)
        for name, cell in zip(header.names, cells, strict=False)
        if (ours := layout.ours(name))
    }


def _typed(cell: str, ours: str, layout: RowSchema) -> object:
    """The value that JSON would have had. "None" can be a real response, and "NaN" a real name."""
    text = cell.strip()
    if not text or (ours != layout.main and text in _NO_VALUE):
        return None if text == "null" else nan
    try:
        return list_in(cell) if ours in layout.lists else cell
    except ValueError as error:
        raise ValueError(f"{ours} {error}") from None
