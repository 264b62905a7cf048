"""A LangChain runnable. Needs the `langchain` extra."""

from collections.abc import Mapping
from typing import Any

from holdwater._batch.rows import job_of
from holdwater._chain import Link
from holdwater._defaults import as_chain
from holdwater._extras import needs

with needs("langchain"):
    from langchain_core.messages import BaseMessage
    from langchain_core.runnables import Runnable, RunnableLambda

__all__ = ["validator"]


def validator(*, chain: "Link | None" = None) -> Runnable[Mapping[str, Any], dict[str, Any]]:
    """Adds `validation` to a mapping with `response` (or `answer`), `context` and `question`."""
    checks = as_chain(chain)

    def validate(row: Mapping[str, Any]) -> dict[str, Any]:
        response, context, question = (str(v.text) if isinstance(v, BaseMessage) else v for v in job_of(row))
        return {**row, "validation": checks.run(response, context, question=question)}

    return RunnableLambda(validate, name="holdwater")
