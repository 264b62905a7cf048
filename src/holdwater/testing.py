"""Help for your own tests."""

import copy
import threading
from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

__all__ = ["ScriptedModel"]

_Messages: TypeAlias = list[dict[str, Any]]
_Reply: TypeAlias = str | BaseException | Callable[[_Messages], str] | None


class ScriptedModel:
    """An `llm` that gives its replies in order. It raises an exception among them, and calls a function."""

    def __init__(self, replies: Iterable[_Reply] | _Reply, *more: _Reply) -> None:
        is_one = isinstance(replies, str) or not isinstance(replies, Iterable)
        self._replies: list[Any] = [*([replies] if is_one else replies), *more]  # type: ignore[misc]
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
        text: str | None = reply(messages) if callable(reply) else reply
        return text
