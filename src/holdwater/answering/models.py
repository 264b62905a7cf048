"""Calling the caller's model. A conversation is written once, as a generator, and driven sync or async."""

import asyncio
import inspect
from collections.abc import Awaitable, Callable, Generator, Mapping
from typing import Any, NamedTuple, TypeAlias, TypeVar

from holdwater.errors import InputError

T = TypeVar("T")
Message: TypeAlias = dict[str, Any]
Model: TypeAlias = Callable[[list[Message]], str | None]
AnyModel: TypeAlias = Callable[[list[Message]], Awaitable[str | None] | str | None]


class CutOffError(Exception):
    """A model raises this when its reply stopped early, as at a token limit. The attempt then fails."""

    def __init__(self, text: str = "") -> None:
        super().__init__(text)
        self.text = text

    def __str__(self) -> str:
        return "the model's reply was cut off"


class Reply(NamedTuple):
    text: str
    is_cut_off: bool = False


Dialogue: TypeAlias = Generator[list[Message], Reply, T]
"""Yields what to ask the model, is sent its reply, and returns the outcome."""


def drive(dialogue: Dialogue[T], llm: Model) -> T:
    _check(llm)
    step = _advance(dialogue, None)
    while not isinstance(step, StopIteration):
        try:
            output = llm(step)
        except CutOffError as error:
            step = _advance(dialogue, Reply(error.text, is_cut_off=True))
            continue
        if inspect.isawaitable(output):
            getattr(output, "close", bool)()
            raise InputError("llm is async; await the async form of this call, such as agenerate")
        step = _advance(dialogue, _reply(output))
    outcome: T = step.value
    return outcome


async def adrive(dialogue: Dialogue[T], llm: AnyModel) -> T:
    """A model that is not async is called in a thread, so that it does not hold up the event loop."""
    _check(llm)
    is_async = inspect.iscoroutinefunction(llm) or inspect.iscoroutinefunction(type(llm).__call__)
    step = _advance(dialogue, None)
    while not isinstance(step, StopIteration):
        try:
            output = llm(step) if is_async else await asyncio.to_thread(_in_thread, llm, step)
            reply = _reply(await output if inspect.isawaitable(output) else output)
        except CutOffError as error:
            reply = Reply(error.text, is_cut_off=True)
        step = _advance(dialogue, reply)
    outcome: T = step.value
    return outcome


def _in_thread(llm: AnyModel, messages: list[Message]) -> Any:
    try:
        return llm(messages)
    except StopIteration as error:  # a future cannot hold this one, and would never finish
        raise RuntimeError("llm raised StopIteration") from error


def _advance(dialogue: Dialogue[T], reply: Reply | None) -> list[Message] | StopIteration:
    """The next messages, as a copy that the model may change; or the end."""
    try:
        return [dict(message) for message in (next(dialogue) if reply is None else dialogue.send(reply))]
    except StopIteration as end:
        return end


def _check(llm: object) -> None:
    if not callable(llm):
        raise InputError(f"llm must be a function from messages to a string, not {type(llm).__name__}")


def _reply(output: object) -> Reply:
    if not isinstance(output, str | None):
        raise InputError(f"llm must return a string, not {type(output).__name__}")
    return Reply(output or "")


def checked_messages(messages: object) -> list[Message]:
    if not isinstance(messages, list | tuple) or not messages:
        raise InputError('messages must be a list such as [{"role": "user", "content": "..."}]')
    for index, message in enumerate(messages):
        if not isinstance(message, Mapping) or "role" not in message:
            raise InputError(f"messages[{index}] must be a mapping with a role and content")
    return [dict(message) for message in messages]


def text_of(message: Message) -> str:
    """Its content; or, where that is a list of parts, their text."""
    content = message.get("content")
    parts = content if isinstance(content, list) else [{"text": content}]
    texts = (part.get("text") for part in parts if isinstance(part, Mapping))
    return "\n".join(text for text in texts if isinstance(text, str))
