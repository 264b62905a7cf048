"""The results of a file's rows, each with what its labels say."""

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
        task = row.fields.get("task")
        try:
            if result is None:
                raise InputError(row.error)
            if broken := next((f for f in result.findings if f.code == "validator_error"), None):
                raise InputError(broken.message)
            yield Labelled(
                result, _label(row.fields), _spans(row.fields), None if task is None else str(task)
            )
        except InputError as error:
            complain(f"line {row.line}: {error}")
            yield None


def _label(fields: dict[str, Any]) -> bool:
    label = _LABELS.get(str(fields.get("label")).strip().lower())
    if label is None:
        raise InputError(
            f"label must be true (something is unsupported) or false, not {fields.get('label')!r}"
        )
    return label


def _spans(fields: dict[str, Any]) -> list[tuple[int, int]] | None:
    given = fields.get("spans")
    if not given:
        return None if _label(fields) else []
    try:
        spans = [
            (span["start"], span["end"]) if isinstance(span, dict) else (span[0], span[1]) for span in given
        ]
        if all(
            isinstance(start, int) and isinstance(end, int) and 0 <= start <= end <= len(fields["response"])
            for start, end in spans
        ):
            return spans
    except (TypeError, LookupError):
        pass
    raise InputError("spans must be a list of objects whose start and end are offsets into the response")
