"""The rows of a JSON Lines, JSON or CSV file."""

import re
from collections.abc import Iterator
from itertools import chain

from holdwater._errors import InputError
from holdwater._files.columns import Row, RowSchema
from holdwater._files.csv_rows import csv_rows
from holdwater._files.json_rows import is_json_row, json_lines, json_rows
from holdwater._files.lines import NOT_UTF8, read_lines, shown, unfenced

_FORMAT_WITHIN = 20
_OPENS_ARRAY = re.compile(r"\[\s*(?:\{.*[},])?")
_OPENS_JSON = re.compile(r"\{|\[(?!\w[^\]]*\]\s*\S)")  # not "[INFO] export"


def read_rows(path: str, layout: RowSchema) -> Iterator[Row]:
    """Every row, good or bad. The format is told from the content. JSON Lines and CSV are streamed."""
    rows = (row._replace(error=row.error or _fault(row, layout)) for row in _as_written(path, layout))
    # A field that no row has is one fault of the file, so such rows wait for one that is different.
    waiting: list[Row] = []
    lack = None
    for row in rows:
        lack = lack or layout.lack({layout.ours(name) for name in row.fields})
        if row.error != f"the row has {lack}":
            yield from chain(waiting, [row], rows)
            return
        small = {k: v for k, v in row.fields.items() if layout.ours(k) not in (None, *layout.required)}
        waiting.append(row._replace(fields=small))
    raise InputError(f"{shown(path)} has {lack or 'no rows'}")


def _as_written(path: str, layout: RowSchema) -> Iterator[Row]:
    lines = unfenced(read_lines(path))
    opening: list[str] = []
    filled: list[str] = []
    has_row = False
    for line in lines:
        opening.append(line)
        filled += filter(None, [line.strip()])
        has_row = has_row or is_json_row(line, layout)
        if len(filled) >= (2 if has_row else _FORMAT_WITHIN):
            break
    if not filled:
        raise InputError(f"{shown(path)} is empty")
    everything = chain(opening, lines)
    if (
        has_row and len(filled) > 1 and not _OPENS_ARRAY.fullmatch(filled[0])
    ):  # whatever stands before the first good row
        return json_lines(everything, layout)
    if _OPENS_JSON.match(filled[0]):
        is_by_line = len(filled) > 1 and (filled[0].endswith("}") or filled[1].startswith('{"'))
        if filled[0].startswith("[") or not is_by_line:
            return json_rows("".join(everything), layout)
    if any(line.startswith("{") for line in filled[:2]):
        return json_lines(everything, layout)
    return csv_rows(everything, shown(path), layout)


def _fault(row: Row, layout: RowSchema) -> str | None:
    try:
        found = layout.find(row.fields)
    except InputError as error:
        return str(error)
    if lack := layout.lack(found):
        return f"the row has {lack}"
    values = (row.fields[name] for names in found.values() for name in names)
    texts = (text for value in values for text in (value if isinstance(value, list) else [value]))
    if any(isinstance(text, str) and NOT_UTF8.search(text) for text in texts):
        return "the text is not UTF-8; save the file as UTF-8"
    return None
