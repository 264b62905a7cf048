"""Help for your own tests."""

import copy
import threading
from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

from holdwater._chain import Link
from holdwater._defaults import as_chain
from holdwater._errors import InputError
from holdwater._results import Finding, ValidationResult
from holdwater._settings import Severity
from holdwater._views import marked_words

__all__ = ["ScriptedModel", "assert_finding", "assert_valid"]

_Messages: TypeAlias = list[dict[str, Any]]
_Reply: TypeAlias = str | BaseException | Callable[[_Messages], str] | None
_MISSING: Any = object()


def assert_valid(
    response: str | ValidationResult,
    context: object = _MISSING,
    *,
    question: str | None = None,
    chain: "Link | None" = None,
) -> ValidationResult:
    """Fail unless the response, or a result that you already have, passes."""
    __tracebackhide__ = True
    result = _result(response, context, question, chain)
    if not result.passed:
        raise AssertionError(str(result))
    return result


def assert_finding(
    response: str | ValidationResult,
    context: object = _MISSING,
    code: str | None = None,
    *,
    text: str | None = None,
    severity: Severity | None = None,
    question: str | None = None,
    chain: "Link | None" = None,
) -> Finding:
    """Fail unless a finding has this code, marks words that hold `text`, and has this severity.

    After a result, the second argument is the code.
    """
    __tracebackhide__ = True
    if isinstance(response, ValidationResult) and code is None and isinstance(context, str):
        context, code = _MISSING, context
    if not isinstance(code, str):
        raise InputError('code is required, as in assert_finding(response, context, "unsupported")')
    result = _result(response, context, question, chain)
    for finding in result.findings:
        is_there = text is None or text in marked_words(result, finding.span)
        if finding.code == code and severity in (None, finding.severity) and is_there:
            return finding
    wanted = " ".join(filter(None, (severity, code, "finding", text and f"on {text!r}")))
    raise AssertionError(f"no {wanted} in:\n{result}")


def _result(
    response: str | ValidationResult, context: object, question: str | None, chain: "Link | None"
) -> ValidationResult:
    if isinstance(response, ValidationResult):
        if context is not _MISSING or question is not None or chain is not None:
            raise InputError("a result has been checked already; give no context, question or chain with it")
        return response
    if not isinstance(response, str):
        raise InputError(f"response must be a string or a ValidationResult, not {type(response).__name__}")
    if context is _MISSING:
        raise InputError("context is required; give None to skip the check against sources")
    return as_chain(chain).run(response, context, question=question)


class ScriptedModel:
    """An `llm` that gives its replies in order. It raises an exception among them, and calls a function."""

    def __init__(self, replies: Iterable[_Reply]) -> None:
        if isinstance(replies, str) or not isinstance(replies, Iterable):
            raise InputError(f"replies must be a list, not {type(replies).__name__}")
        self._replies = list(replies)
        self._lock = threading.Lock()
        self.calls: list[_Messages] = []
        """The messages of each call so far."""

    def __call__(self, messages: _Messages) -> str | None:
        with self._lock:
            self.calls.append(copy.deepcopy(messages))
            count = len(self.calls)
        if count > len(self._replies):
            raise AssertionError(f"the model was called {count} times, but has {len(self._replies)} replies")
        reply = self._replies[count - 1]
        if isinstance(reply, BaseException):
            raise reply
        return reply(messages) if callable(reply) else reply
