"""A LangChain runnable. Needs the `langchain` extra."""

from collections.abc import Mapping
from typing import Any

from holdwater._batch.rows import job_of
from holdwater._chain import Link
from holdwater._defaults import as_chain
from holdwater._extras import needs
from holdwater.answering._checking import Checking
from holdwater.integrations._endings import is_early

with needs("langchain"):
    from langchain_core.messages import BaseMessage
    from langchain_core.runnables import Runnable, RunnableLambda

__all__ = ["validator"]

# LangChain passes on each provider's own name for it.
_ENDINGS = ("finish_reason", "stop_reason", "stopReason", "done_reason", "status")


def validator(*, chain: "Link | None" = None) -> Runnable[Mapping[str, Any], dict[str, Any]]:
    """Adds `validation` to a mapping with `response`, `context` and `question`, or with `messages`."""
    checks = as_chain(chain)

    def validate(row: Mapping[str, Any]) -> dict[str, Any]:
        job = job_of(row)
        response, context, question = (str(v.text) if isinstance(v, BaseMessage) else v for v in job)
        last = row["messages"][-1] if isinstance(row.get("messages"), list) and row["messages"] else None
        reply = (
            last
            if isinstance(last, BaseMessage) and last.type == "ai" and response == last.text
            else job.response
        )
        if isinstance(response, str) and not response.strip():
            result = Checking(context, checks, question).incomplete("no_content")
        elif isinstance(reply, BaseMessage) and _is_unfinished(reply):
            result = Checking(context, checks, question).incomplete("cut_off")
        else:
            result = checks.run(response, context, question=question)
        return {**row, "validation": result}

    return RunnableLambda(validate, name="holdwater")


def _is_unfinished(message: BaseMessage) -> bool:
    reasons = map(message.response_metadata.get, _ENDINGS)
    return any(is_early(reason, str(message.text)) for reason in reasons) or bool(
        getattr(message, "tool_calls", None)
    )
