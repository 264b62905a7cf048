"""An `llm` for any OpenAI-compatible server, on the official client. Needs the `openai` extra."""

from __future__ import annotations

from collections.abc import AsyncIterator, Iterator
from typing import TYPE_CHECKING, Any

from holdwater._errors import InputError
from holdwater._extras import needs
from holdwater.answering import CutOffError

if TYPE_CHECKING:
    import openai
    from openai.types.chat import ChatCompletion, ChatCompletionChunk

__all__ = ["AsyncOpenAIModel", "OpenAIModel"]

_STOPPED_EARLY = ("length", "content_filter")


class OpenAIModel:
    """`options`, such as `temperature`, go to `chat.completions.create`."""

    def __init__(self, client: openai.OpenAI, model: str, **options: Any) -> None:
        self._client = client
        self._options: dict[str, Any] = _checked(client, "OpenAI", options) | {"model": model}
        self._streaming: dict[str, Any] = self._options | {"stream": True}

    def __call__(self, messages: list[Any]) -> str:
        return _text(self._client.chat.completions.create(messages=messages, **self._options))

    def chunks(self, messages: list[Any]) -> Iterator[str]:
        """The reply as it arrives, for `stream`. Closing it closes the connection."""
        with self._client.chat.completions.create(messages=messages, **self._streaming) as reply:
            for chunk in reply:
                yield from _delta(chunk)


class AsyncOpenAIModel:
    """The same, for `agenerate`."""

    def __init__(self, client: openai.AsyncOpenAI, model: str, **options: Any) -> None:
        self._client = client
        self._options: dict[str, Any] = _checked(client, "AsyncOpenAI", options) | {"model": model}
        self._streaming: dict[str, Any] = self._options | {"stream": True}

    async def __call__(self, messages: list[Any]) -> str:
        return _text(await self._client.chat.completions.create(messages=messages, **self._options))

    async def chunks(self, messages: list[Any]) -> AsyncIterator[str]:
        """The same, for `astream`."""
        async with await self._client.chat.completions.create(messages=messages, **self._streaming) as reply:
            async for chunk in reply:
                for text in _delta(chunk):
                    yield text


def _checked(client: object, kind: str, options: dict[str, Any]) -> dict[str, Any]:
    with needs("openai"):
        import openai

    # Wrappers that add tracing are welcome, so only the likely mix-ups are refused.
    other = openai.AsyncOpenAI if kind == "OpenAI" else openai.OpenAI
    if isinstance(client, other) or not hasattr(client, "chat"):
        raise InputError(f"client must be an openai.{kind}, not {type(client).__name__}")
    if options.get("stream"):
        raise InputError("stream must not be set: use chunks() with stream or astream")
    return options


def _text(completion: ChatCompletion) -> str:
    """The client does not validate replies, and some servers leave out the choices or the message."""
    choice = next(iter(completion.choices or ()), None)
    text = choice.message.content or "" if choice and choice.message else ""
    if choice and choice.finish_reason in _STOPPED_EARLY:
        raise CutOffError(text)
    return text


def _delta(chunk: ChatCompletionChunk) -> Iterator[str]:
    """A chunk may hold only a role, or the token counts."""
    for choice in (choice for choice in chunk.choices or () if not choice.index):
        if choice.delta and choice.delta.content:
            yield choice.delta.content
        if choice.finish_reason in _STOPPED_EARLY:
            raise CutOffError
