"""The rows of a JSON Lines, JSON or CSV file, under our own column names."""

import ast
import csv
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import Any, NamedTuple

from holdwater._errors import InputError
from holdwater._files.lines import NOT_UTF8, read_lines, shown

_DELIMITERS = ",;\t|"
_HEADER_WITHIN = 20
_LONGEST_CELL = 2**30
_BETWEEN_ROWS = re.compile(r"[\s,]*")
_LIST = re.compile(r"""\[\s*(?:["'{[].*)?\]""", re.DOTALL)
_END_OF_FILE_MARK = "\x1a"


class Layout(NamedTuple):
    """What the rows of a file hold."""

    columns: Mapping[str, tuple[str, ...]]
    """Each of our names, with those that are read as it, in order of preference."""
    required: Mapping[str, str]
    """Each with a hint for when it is missing. The first is the one that a header is known by."""
    lists: tuple[str, ...]
    """In CSV, these may hold a list."""

    def is_header(self, names: Iterable[str]) -> bool:
        return any(_plain_name(name) in self.columns[next(iter(self.required))] for name in names)


class Row(NamedTuple):
    line: int
    fields: dict[str, Any]
    error: str | None = None


def read_rows(path: str, layout: Layout) -> Iterator[Row]:
    """Every row, good or bad. The format is told from the content. JSON Lines and CSV are streamed."""
    lines = read_lines(path)
    opening: list[str] = []
    while sum(bool(line.strip()) for line in opening) < 2 and (line := next(lines, None)) is not None:
        opening.append(line)
    first, second, *_ = [*filter(None, map(str.strip, opening)), "", ""]
    if not first:
        raise InputError(f"{shown(path)} is empty")
    everything = chain(opening, lines)
    if first.startswith("[") or (
        first.startswith("{") and not first.endswith("}") and not second.startswith('{"')
    ):
        return _json_rows("".join(everything), layout)
    if first.startswith("{") or second.startswith("{"):
        return _json_lines(everything, layout)
    return _csv_rows(everything, path, layout)


def _json_lines(lines: Iterable[str], layout: Layout) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        if text := line.strip().lstrip("\ufeff").removesuffix(",").strip(_END_OF_FILE_MARK):
            try:
                yield from _rows_in(number, json.loads(text), layout)
            except (ValueError, RecursionError) as error:
                yield Row(number, {}, _not_json(error))


def _json_rows(text: str, layout: Layout) -> Iterator[Row]:
    """An array of rows, or rows spread over several lines each."""
    decoder, text = json.JSONDecoder(), text.rstrip().removesuffix(_END_OF_FILE_MARK).rstrip()
    is_array = text.lstrip().startswith("[")
    position, counted, line = text.index("[") + 1 if is_array else 0, 0, 1
    while (position := _BETWEEN_ROWS.match(text, position).end()) < len(text):  # type: ignore[union-attr]
        if is_array and text[position : position + 2] == "]":
            return
        line, counted = line + text.count("\n", counted, position), position
        try:
            item, position = decoder.raw_decode(text, position)
        except (ValueError, RecursionError) as error:
            yield Row(
                getattr(error, "lineno", line), {}, f"{_not_json(error)}; nothing after it could be read"
            )
            return
        yield from _rows_in(line, item, layout)
    if is_array:
        yield Row(line, {}, "the JSON array is never closed; the file may have been cut off")


def _not_json(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"not valid JSON: {error.msg.removesuffix(' at')} at column {error.colno}"
    return (
        "the JSON is nested too deeply" if isinstance(error, RecursionError) else f"not valid JSON: {error}"
    )


def _rows_in(line: int, item: object, layout: Layout) -> Iterator[Row]:
    """One row; or, for `{"data": [...]}`, the rows that it wraps."""
    if not isinstance(item, dict):
        yield Row(line, {}, f"a row must be a JSON object, not {type(item).__name__}")
        return
    wrapped = [
        v
        for v in item.values()
        if isinstance(v, list) and v and isinstance(v[0], dict) and layout.is_header(v[0])
    ]
    if len(wrapped) == 1 and not layout.is_header(item):
        for inner in wrapped[0]:
            yield from _rows_in(line, inner, layout)
    else:
        yield _row(line, item, layout)


def _plain_name(name: str) -> str:
    return re.sub(r"[\s-]+", "_", name.strip().lower())


def _row(line: int, item: dict[str, Any], layout: Layout) -> Row:
    given = {_plain_name(name): value for name, value in item.items()}
    fields = {}
    for ours, names in layout.columns.items():
        present = [given[name] for name in names if name in given]
        if present:
            fields[ours] = next((value for value in present if value not in (None, "")), present[0])
    for required, hint in layout.required.items():
        if required not in fields:
            return Row(line, fields, f"the row has no {required} field{hint}")
    texts = (text for value in fields.values() for text in (value if isinstance(value, list) else [value]))
    if any(isinstance(text, str) and NOT_UTF8.search(text) for text in texts):
        return Row(line, fields, "the text is not UTF-8; save the file as UTF-8")
    return Row(line, fields)


def _csv_rows(lines: Iterator[str], path: str, layout: Layout) -> Iterator[Row]:
    csv.field_size_limit(_LONGEST_CELL)
    for skipped, line in enumerate(islice(lines, _HEADER_WITHIN), 1):
        for delimiter in _DELIMITERS:
            header = next(csv.reader([line.rstrip("\r\n")], delimiter=delimiter, skipinitialspace=True), [])
            if sum(bool(name.strip()) for name in header) >= _least_columns(
                line, layout
            ) and layout.is_header(header):
                return _csv_body(lines, header, delimiter, skipped, layout)
    raise InputError(
        f"{shown(path)} is not JSON, and has no CSV header with {' and '.join(layout.required)} "
        f"in its first {_HEADER_WITHIN} lines"
    )


def _least_columns(line: str, layout: Layout) -> int:
    return max(len(layout.required), 1 + any(delimiter in line for delimiter in _DELIMITERS))


def _csv_body(
    lines: Iterator[str], header: list[str], delimiter: str, skipped: int, layout: Layout
) -> Iterator[Row]:
    names = [_plain_name(name) for name in header]
    if twice := [
        name
        for name in names
        if names.count(name) > 1 and any(name in known for known in layout.columns.values())
    ]:
        raise InputError(f"line {skipped}: two columns are named {twice[0]}")
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    width = max(n for n, name in enumerate(names, 1) if name)
    while True:
        line = skipped + reader.line_num + 1
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            yield Row(line, {}, f"not valid CSV: {error}; check its quotation marks")
            continue
        if not "".join(cells).strip().strip(_END_OF_FILE_MARK) or list(map(_plain_name, cells)) == names:
            continue
        if any(cell.strip() for cell in cells[len(header) :]):
            yield Row(
                line,
                {},
                f"{len(cells)} cells under {width} columns; "
                f"a cell with {delimiter!r} in it needs quotation marks",
            )
        else:
            yield _from_cells(_row(line, dict(zip(header, cells, strict=False)), layout), layout)


def _from_cells(row: Row, layout: Layout) -> Row:
    """Give the cells the types that JSON would have had."""
    fields = {name: value for name, value in row.fields.items() if value.strip() or name in layout.required}
    for name in sorted(fields.keys() & layout.lists):
        try:
            fields[name] = _list_in(fields[name])
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return Row(
                row.line, fields, f"{name} looks like a list, but is neither valid JSON nor a Python list"
            )
    return row._replace(fields=fields)


def _list_in(cell: str) -> object:
    """A cell holds a list as JSON or as pandas writes it, or else one document. An empty one holds none."""
    text = cell.strip().replace("\u00a0", " ")
    if text in ("", "null"):
        return None if text else []
    if not _LIST.fullmatch(text):
        return cell
    try:
        return json.loads(text, strict=False)
    except ValueError:
        return ast.literal_eval(text)
