"""The arguments of a check, from a mapping or a row of a DataFrame."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from math import isnan
from typing import Any, NamedTuple

from holdwater._errors import InputError

# Our name, and those of RAGAS, DeepEval and common exports, in order of preference.
COLUMNS = {
    "response": ("response", "actual_output", "answer", "output"),
    "context": ("retrieved_contexts", "retrieval_context", "context", "contexts", "documents", "sources"),
    "question": ("question", "user_input", "input", "query"),
}


class Job(NamedTuple):
    response: Any
    context: Any
    question: Any


def jobs(rows: Any) -> Iterator[tuple[Hashable, Job | str]]:
    """Each row's index with its job, or with the reason why it has none."""
    indexed: Iterable[tuple[Hashable, object]]
    if hasattr(rows, "itertuples"):
        for name in ("response", "context"):
            _column(name, rows.columns, "the DataFrame")
        indexed = (
            (row[0], dict(zip(rows.columns, row[1:], strict=True))) for row in rows.itertuples(name=None)
        )
    elif isinstance(rows, Iterable) and not isinstance(rows, str | bytes | Mapping):
        indexed = enumerate(rows)
    else:
        raise InputError(f"rows must be a DataFrame or an iterable of mappings, not {type(rows).__name__}")
    return ((index, _job_or_reason(row)) for index, row in indexed)


def job_of(row: object) -> Job:
    if not isinstance(row, Mapping):
        raise InputError(f"a row must be a mapping with response and context, not {type(row).__name__}")
    response, context = (row[_column(name, row, "the row")] for name in ("response", "context"))
    if _is_blank(response) or _is_blank(context):  # a lost context must not pass for None
        raise InputError(f"{'response' if _is_blank(response) else 'context'} is missing (NaN)")
    question = next((row[name] for name in COLUMNS["question"] if name in row), None)
    context = context.tolist() if hasattr(context, "tolist") else context  # Parquet gives arrays
    return Job(response, context, None if _is_blank(question) else question)


def _job_or_reason(row: object) -> Job | str:
    try:
        return job_of(row)
    except InputError as error:
        return str(error)


def _column(name: str, names: Any, owner: str) -> str:
    found = next((column for column in COLUMNS[name] if column in names), None)
    if found is None:
        hint = "; give None to skip the check against sources" if name == "context" else ""
        raise InputError(f"{owner} has no {name!r}{hint}")
    return found


def _is_blank(cell: object) -> bool:
    return (isinstance(cell, float) and isnan(cell)) or type(cell).__name__ == "NAType"
