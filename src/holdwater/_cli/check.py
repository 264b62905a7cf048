"""`holdwater check`."""

import json
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from holdwater._batch import RowResult, Summary
from holdwater._chain import ValidatorChain
from holdwater._cli.run import BAD_INPUT, FAILED, PASSED, complain, results
from holdwater._errors import InputError
from holdwater._files.columns import Row
from holdwater._files.lines import shown
from holdwater._results import ValidationResult
from holdwater._views import as_text, printable
from holdwater._views.html import PAGE_START, plain


def check(path: str, chain: ValidatorChain, *, as_json: bool, workers: int, html: str | None) -> int:
    colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    summary = Summary()
    with _page(html, path) as write:
        for row, result in results(path, chain, workers):
            name = f" ({printable(str(row.fields['id']))})" if row.fields.get("id") is not None else ""
            place = f"{row.place}{name}"
            summary._add(outcome := RowResult(place, result, row.error))
            if result is None:
                complain(f"{row.place}: {row.error}")
            if as_json:
                print(_as_json(row, result), flush=True)
            elif result is not None and result.findings:
                print(f"{place}: {as_text(result, colour=colour)}\n", flush=True)
            if html and (result is None or result.findings):
                write(f"<section><h3>{plain(place)}</h3>{outcome._repr_html_()}</section>\n")
        write(f'<section style="order:-1">{summary._repr_html_()}</section>\n')
    if not as_json:
        print(summary._headline)
    return BAD_INPUT if summary.not_checked else FAILED if summary.failed else PASSED


@contextmanager
def _page(path: str | None, source: str) -> Iterator[Callable[[str], object]]:
    """It is written row by row beside its place, and replaces an earlier page only once it is whole."""
    if path is None:
        yield len
        return
    page = Path(path)
    if page.is_dir() or (page.exists() and Path(source).exists() and page.samefile(source)):
        raise InputError(f"--html must name a file other than the input, not {shown(path)}")
    draft = page.with_name(f".{page.name}.{os.getpid()}")
    try:
        file = draft.open("w", encoding="utf-8")
    except OSError as error:
        raise InputError(f"cannot write {shown(path)}: {error.strerror}") from None
    try:
        with file:
            file.write(f'{PAGE_START}<main style="display:grid">\n')
            yield file.write
            file.write("</main></body></html>\n")
        draft.replace(page)
    finally:
        draft.unlink(missing_ok=True)


def _as_json(row: Row, result: ValidationResult | None) -> str:
    # Python reads and writes NaN and Infinity, which other programs refuse.
    row_id = json.loads(json.dumps(row.fields.get("id")), parse_constant=lambda _: None)
    place = {"line": row.line, "id": row_id}
    return json.dumps(
        place | ({"passed": False, "error": row.error} if result is None else result.model_dump(mode="json"))
    )
