"""The rows of JSON Lines and JSON, in the shapes that pandas, RAGAS and DeepEval write."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from holdwater._files.columns import Row, RowSchema
from holdwater._files.lines import END_OF_FILE_MARK

_BETWEEN_ROWS = re.compile(r"[\s,]*")


def is_json_row(line: str, layout: RowSchema) -> bool:
    """Whether a line is one whole row of JSON Lines."""
    try:
        return line.startswith("{") and _is_row(json.loads(line), layout)
    except (ValueError, RecursionError):
        return False


def json_lines(lines: Iterable[str], layout: RowSchema) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        if text := line.strip().lstrip("\ufeff").removesuffix(",").strip(END_OF_FILE_MARK):
            try:
                item = json.loads(text)
            except (ValueError, RecursionError) as error:
                yield Row(number, {}, _not_json(error))
            else:
                yield from _rows(number, item, _wrapped(item, layout))


def json_rows(text: str, layout: RowSchema) -> Iterator[Row]:
    """An array of rows, rows spread over several lines each, or one object that holds a table."""
    decoder, text = json.JSONDecoder(), text.rstrip().removesuffix(END_OF_FILE_MARK).rstrip()
    is_array, is_one_line = text.lstrip().startswith("["), "\n" not in text
    position, counted, line, count = text.index("[") + 1 if is_array else 0, 0, 1, 0
    while (position := _BETWEEN_ROWS.match(text, position).end()) < len(text):  # type: ignore[union-attr]
        if is_array and text[position : position + 2] == "]":
            return
        line, counted, count = line + text.count("\n", counted, position), position, count + 1
        try:
            item, position = decoder.raw_decode(text, position)
        except (ValueError, RecursionError) as error:
            yield Row(
                getattr(error, "lineno", line), {}, f"{_not_json(error)}; nothing after it could be read"
            )
            return
        is_whole_file = not is_array and count == 1 and position == len(text)
        inner = _wrapped(item, layout) or (_table(item, layout) if is_whole_file else [])
        yield from _rows(line, item, inner, count if is_array and is_one_line else None)
    if is_array:
        yield Row(line, {}, "the JSON array is never closed; the file may have been cut off")


def _not_json(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"not valid JSON: {error.msg.removesuffix(' at')} at column {error.colno}"
    return (
        "the JSON is nested too deeply" if isinstance(error, RecursionError) else f"not valid JSON: {error}"
    )


def _rows(line: int, item: object, inner: list[Any], position: int | None = None) -> Iterator[Row]:
    """The rows inside an item, if it has any, or else the item itself."""
    for number, row in enumerate(inner, 1) if inner else [(position, item)]:
        if isinstance(row, dict):
            yield Row(line, row, None, number)
        else:
            yield Row(line, {}, f"a row must be a JSON object, not {type(row).__name__}", number)


def _wrapped(item: object, layout: RowSchema) -> list[Any]:
    """The rows of `{"data": [...]}`."""
    if not isinstance(item, dict) or layout.is_header(item):
        return []
    lists = [v for v in item.values() if isinstance(v, list) and v and _is_row(v[0], layout)]
    return lists[0] if len(lists) == 1 else []


def _table(item: dict[str, Any], layout: RowSchema) -> list[Any]:
    """The rows of pandas' orients `split`, `index` and `columns`, or of a list for each column."""
    match item:
        case {"columns": list(names), "data": list(rows)}:
            return [dict(zip(map(str, names), r, strict=False)) if isinstance(r, list) else r for r in rows]
    if not layout.is_header(item):
        return list(item.values()) if _is_row(next(iter(item.values()), None), layout) else []
    columns = {
        name: dict(enumerate(cells)) if isinstance(cells, list) else cells
        for name, cells in item.items()
        if layout.ours(name)
    }
    first = next(iter(columns.values()))
    if not all(isinstance(cells, dict) and cells.keys() == first.keys() for cells in columns.values()):
        return []
    return [{name: cells[key] for name, cells in columns.items()} for key in first]


def _is_row(item: object, layout: RowSchema) -> bool:
    return isinstance(item, dict) and layout.is_header(item)
