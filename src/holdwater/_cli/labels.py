"""The results of a file's rows, each with what its labels say."""

import unicodedata
from collections.abc import Iterator
from typing import Any, NamedTuple

from holdwater._chain import ValidatorChain
from holdwater._cli.run import complain, results
from holdwater._errors import InputError
from holdwater._results import ValidationResult

_LABELS = dict.fromkeys(("true", "1", "1.0", "yes"), True) | dict.fromkeys(("false", "0", "0.0", "no"), False)


class Labelled(NamedTuple):
    result: ValidationResult
    is_faulty: bool
    spans: list[tuple[int, int]] | None
    """`None` for a faulty row whose faults were not marked."""
    task: str | None


def labelled_results(path: str, chain: ValidatorChain) -> Iterator[Labelled | None]:
    """`None` stands for a bad row, which has been reported."""
    for row, result in results(path, chain, labelled=True):
        try:
            if result is None:
                raise InputError(row.error)
            if broken := next((f for f in result.findings if f.code == "validator_error"), None):
                raise InputError(broken.message)
            yield Labelled(result, _label(row.fields), _spans(row.fields), _task(row.fields))
        except InputError as error:
            complain(f"{row.place}: {error}")
            yield None


def _label(fields: dict[str, Any]) -> bool:
    label = _LABELS.get(str(fields["label"]).strip().lower())
    if label is None:
        given = "empty" if fields["label"] is None else repr(fields["label"])
        raise InputError(f"label must be true (something is unsupported) or false, not {given}")
    return label


def _task(fields: dict[str, Any]) -> str | None:
    task = fields.get("task")
    return None if task is None else unicodedata.normalize("NFC", str(task).strip()) or None


def _spans(fields: dict[str, Any]) -> list[tuple[int, int]] | None:
    given = fields.get("spans")
    if not given:
        return None if _label(fields) else []
    try:
        spans = [
            (span["start"], span["end"]) if isinstance(span, dict) else (span[0], span[1]) for span in given
        ]
        offsets = range(len(fields["response"]) + 1)
        if all(start in offsets and end in offsets and start <= end for start, end in spans):
            return [(int(start), int(end)) for start, end in spans]
    except (TypeError, LookupError):
        pass
    raise InputError("spans must be a list of objects whose start and end are offsets into the response")
