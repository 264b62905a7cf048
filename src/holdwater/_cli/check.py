"""`holdwater check`."""

import json
import os
import sys

from holdwater._batch import RowResult, Summary
from holdwater._chain import ValidatorChain
from holdwater._cli.page import page
from holdwater._cli.run import BAD_INPUT, FAILED, PASSED, complain, results
from holdwater._files.columns import Row
from holdwater._results import ValidationResult
from holdwater._views import as_text, printable
from holdwater._views.html import plain


def check(path: str, chain: ValidatorChain, *, as_json: bool, workers: int, html: str | None) -> int:
    colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    summary = Summary()
    with page(html, path) as write:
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
    if crashed := summary.reasons["validator_error"]:
        complain(f"a check crashed on {crashed:,} of the rows; see their validator_error findings")
    return BAD_INPUT if summary.not_checked or crashed else FAILED if summary.failed else PASSED


def _as_json(row: Row, result: ValidationResult | None) -> str:
    # Python reads and writes NaN and Infinity, which other programs refuse.
    row_id = json.loads(json.dumps(row.fields.get("id")), parse_constant=lambda _: None)
    place = {"line": row.line, "id": row_id}
    return json.dumps(
        place | ({"passed": False, "error": row.error} if result is None else result.model_dump(mode="json"))
    )
