"""Calling the caller's model. A conversation is written once, as a generator, and driven sync or async."""

import asyncio
import inspect
from collections.abc import Awaitable, Callable, Generator, Mapping
from typing import Any, NamedTuple, TypeAlias, TypeVar

from holdwater._errors import InputError
from holdwater._settings import Settings
from holdwater._sources.messages import events_of
from holdwater._text.arguments import checked_text
from holdwater._text.thoughts import without_thoughts

T = TypeVar("T")
Message: TypeAlias = dict[str, Any]
Model: TypeAlias = Callable[[list[Message]], str | None]
AnyModel: TypeAlias = Callable[[list[Message]], Awaitable[str | None] | str | None]


class CutOffError(Exception):
    """A model raises this when its reply stopped early, as at a token limit. The attempt then fails."""

    __module__ = "holdwater.answering"

    def __init__(self, text: str = "") -> None:
        super().__init__(text)
        self.text = text

    def __str__(self) -> str:
        return "the model's reply was cut off"


class Reply(NamedTuple):
    text: str
    is_cut_off: bool = False

    def usable(self, settings: Settings) -> str:
        """The text without think blocks; nothing if it is cut off or cannot be checked."""
        try:
            checked_text(self.text, "reply", settings)
        except InputError:
            return ""
        return "" if self.is_cut_off else without_thoughts(self.text)


class Call(NamedTuple):
    """A function of the caller's, which may be async."""

    name: str
    function: Callable[[Any], Any]
    argument: Any


Dialogue: TypeAlias = Generator[Call, Any, T]
"""Yields each call that it needs, is sent its outcome, and returns the result."""


def ask(llm: AnyModel, messages: list[Message]) -> Dialogue[Reply]:
    """The model gets a copy of the messages, which it may change."""
    output = yield Call("llm", llm, list(map(_copied, messages)))
    if isinstance(output, CutOffError):
        return Reply(output.text, is_cut_off=True)
    if not isinstance(output, str | None):
        raise InputError(f"llm must return a string, not {type(output).__name__}")
    return Reply(output or "")


def drive(dialogue: Dialogue[T]) -> T:
    call = _advance(dialogue, None)
    while isinstance(call, Call):
        try:
            output = call.function(call.argument)
        except CutOffError as error:
            output = error
        if inspect.isawaitable(output):
            getattr(output, "close", bool)()
            raise InputError(f"{call.name} is async; await the async form: agenerate or aanswer")
        call = _advance(dialogue, output)
    result: T = call.value
    return result


async def adrive(dialogue: Dialogue[T]) -> T:
    """The checks, and any function that is not async, run in a thread, to keep the event loop free."""
    call = await asyncio.to_thread(_advance, dialogue, None)
    while isinstance(call, Call):
        is_async = any(map(inspect.iscoroutinefunction, (call.function, type(call.function).__call__)))
        try:
            output = call.function(call.argument) if is_async else await asyncio.to_thread(_in_thread, call)
            output = await output if inspect.isawaitable(output) else output
        except CutOffError as error:
            output = error
        call = await asyncio.to_thread(_advance, dialogue, output)
    result: T = call.value
    return result


def _in_thread(call: Call) -> Any:
    try:
        return call.function(call.argument)
    except StopIteration as error:  # a future cannot hold this one, and would never finish
        raise RuntimeError(f"{call.name} raised StopIteration") from error


class _End(NamedTuple):
    value: Any


def _advance(dialogue: Dialogue[T], output: object) -> Call | _End:
    try:
        return dialogue.send(output)
    except StopIteration as end:
        return _End(end.value)


def checked_callable(function: T, argument: str) -> T:
    if not callable(function):
        raise InputError(f"{argument} must be a function, not {type(function).__name__}")
    return function


def checked_messages(messages: object) -> list[Message]:
    if not isinstance(messages, list | tuple) or not messages:
        raise InputError('messages must be a list such as [{"role": "user", "content": "..."}]')
    for index, message in enumerate(messages):
        if not (isinstance(message, Mapping) and "role" in message) and events_of(message) is None:
            raise InputError(
                f"messages[{index}] must be a mapping with a role and content, or an SDK's message"
            )
    return list(map(_copied, messages))


def _copied(message: Any) -> Any:
    return dict(message) if isinstance(message, Mapping) else message
