"""An `llm` for any OpenAI-compatible server, on the official client. Needs the `openai` extra."""

from __future__ import annotations

from collections.abc import AsyncIterator, Iterator
from typing import TYPE_CHECKING, Any

from holdwater._errors import InputError
from holdwater._extras import needs
from holdwater.answering import CutOffError
from holdwater.integrations._endings import ends_a_sentence, is_early

if TYPE_CHECKING:
    import openai
    from openai.types.chat import ChatCompletion, ChatCompletionChunk

__all__ = ["AsyncOpenAIModel", "OpenAIModel"]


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
        deltas = _Deltas()
        with self._client.chat.completions.create(messages=messages, **self._streaming) as reply:
            for chunk in reply:
                yield from deltas.of(chunk)
        deltas.end()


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
        deltas = _Deltas()
        async with await self._client.chat.completions.create(messages=messages, **self._streaming) as reply:
            async for chunk in reply:
                for text in deltas.of(chunk):
                    yield text
        deltas.end()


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
    from openai import OpenAIError

    # With the status 200, the client hands over a web page as a string, and an error as a completion.
    if not hasattr(completion, "choices"):
        raise OpenAIError(f"the reply is not a chat completion; check base_url: {completion!r:.200}")
    if error := getattr(completion, "error", None):
        raise OpenAIError(f"the server replied with an error: {error}")
    choice = next(iter(completion.choices or ()), None)
    if choice is None:
        return ""
    text = _content(choice.message)
    if _is_unfinished(choice.message, choice.finish_reason, text):
        raise CutOffError(text)
    return text


class _Deltas:
    """The client ends a stream that broke off as quietly as a whole one, and some servers give no reason.

    Without a finish reason, a reply is whole if it stops at the end of a sentence.
    """

    _is_finished = False
    _tail = ""

    def of(self, chunk: ChatCompletionChunk) -> Iterator[str]:
        """A chunk may hold only a role, or the token counts."""
        for choice in (choice for choice in chunk.choices or () if not choice.index):
            if text := _content(choice.delta):
                self._tail = (self._tail + text).rstrip()[-40:]
                yield text
            if _is_unfinished(choice.delta, choice.finish_reason, self._tail):
                raise CutOffError
            self._is_finished |= bool(choice.finish_reason)

    def end(self) -> None:
        if not (self._is_finished or ends_a_sentence(self._tail)):
            raise CutOffError


def _content(message: object) -> str:
    """A refusal has a field of its own. Some servers give a list of parts, with the thoughts among them."""
    content = getattr(message, "content", None) or getattr(message, "refusal", None) or ""
    if isinstance(content, list):
        return "".join(part.get("text") or "" for part in content if part.get("type") == "text")
    return content


def _is_unfinished(message: object, reason: str | None, text: str) -> bool:
    """A forced tool call ends with "stop"."""
    return is_early(reason, text) or bool(getattr(message, "tool_calls", None))
