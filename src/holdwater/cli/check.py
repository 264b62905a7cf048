"""`holdwater check`."""

import json
import os
import sys
from collections import Counter

from holdwater.chain import ValidatorChain
from holdwater.cli.run import BAD_INPUT, FAILED, PASSED, complain, results
from holdwater.files.rows import Row
from holdwater.results import ValidationResult
from holdwater.views import as_text, printable


def check(path: str, chain: ValidatorChain, *, as_json: bool) -> int:
    colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    counts: Counter[int] = Counter()
    for row, result in results(path, chain):
        counts[BAD_INPUT if result is None else PASSED if result.passed else FAILED] += 1
        if result is None:
            complain(f"line {row.line}: {row.error}")
        if as_json:
            print(_as_json(row, result), flush=True)
        elif result is not None and result.findings:
            name = f" ({printable(str(row.fields['id']))})" if row.fields.get("id") is not None else ""
            print(f"line {row.line}{name}: {as_text(result, colour=colour)}\n", flush=True)
    if not as_json:
        bad = f", {counts[BAD_INPUT]:,} could not be checked" if counts[BAD_INPUT] else ""
        print(f"{counts[PASSED]:,} passed, {counts[FAILED]:,} failed{bad}")
    return max(status for status, count in counts.items() if count)


def _as_json(row: Row, result: ValidationResult | None) -> str:
    place = {"line": row.line, "id": row.fields.get("id")}
    return json.dumps(
        place | ({"passed": False, "error": row.error} if result is None else result.model_dump(mode="json"))
    )
