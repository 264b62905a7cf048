"""An `llm` for any OpenAI-compatible server, on the official client. Needs the `openai` extra."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from holdwater.answering import CutOffError
from holdwater.errors import InputError
from holdwater.extras import needs

if TYPE_CHECKING:
    import openai
    from openai.types.chat import ChatCompletion

__all__ = ["AsyncOpenAIModel", "OpenAIModel"]

_STOPPED_EARLY = ("length", "content_filter")


class OpenAIModel:
    """`options`, such as `temperature`, go to `chat.completions.create`."""

    def __init__(self, client: openai.OpenAI, model: str, **options: Any) -> None:
        self._client = client
        self._options: dict[str, Any] = _checked(client, "OpenAI", options) | {"model": model}

    def __call__(self, messages: list[Any]) -> str:
        return _text(self._client.chat.completions.create(messages=messages, **self._options))


class AsyncOpenAIModel:
    """The same, for `agenerate`."""

    def __init__(self, client: openai.AsyncOpenAI, model: str, **options: Any) -> None:
        self._client = client
        self._options: dict[str, Any] = _checked(client, "AsyncOpenAI", options) | {"model": model}

    async def __call__(self, messages: list[Any]) -> str:
        return _text(await self._client.chat.completions.create(messages=messages, **self._options))


def _checked(client: object, kind: str, options: dict[str, Any]) -> dict[str, Any]:
    with needs("openai"):
        import openai

    # Wrappers that add tracing are welcome, so only the likely mix-ups are refused.
    other = openai.AsyncOpenAI if kind == "OpenAI" else openai.OpenAI
    if isinstance(client, other) or not hasattr(client, "chat"):
        raise InputError(f"client must be an openai.{kind}, not {type(client).__name__}")
    if options.get("stream"):
        raise InputError("stream must not be set: a reply is checked whole")
    return options


def _text(completion: ChatCompletion) -> str:
    """The client does not validate replies, and some servers leave out the choices or the message."""
    choice = next(iter(completion.choices or ()), None)
    text = choice.message.content or "" if choice and choice.message else ""
    if choice and choice.finish_reason in _STOPPED_EARLY:
        raise CutOffError(text)
    return text
