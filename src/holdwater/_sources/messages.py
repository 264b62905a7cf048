"""Chat messages in the shapes of the makers' SDKs, as dicts or objects. None of the SDKs is imported."""

from collections.abc import Iterator, Mapping
from dataclasses import is_dataclass
from typing import Any, Literal, NamedTuple, TypeAlias

from pydantic import BaseModel

Voice: TypeAlias = Literal["source", "tool", "system", "user", "assistant"]
_Fields: TypeAlias = dict[str, Any]

_VOICES: dict[str, Voice] = {
    **dict.fromkeys(("system", "developer", "system-prompt"), "system"),
    **dict.fromkeys(("user", "human", "user-prompt", "request"), "user"),
    **dict.fromkeys(("assistant", "model", "ai", "aimessagechunk", "response"), "assistant"),
    **dict.fromkeys(("tool", "function"), "tool"),
}
_BODIES = ("content", "parts", "toolcalls", "functioncall")
_CALLS = ("functioncall", "tooluse", "toolcall")
_RESULTS = ("functionresponse", "toolresult", "toolcallresult")
_CALL_KINDS = ("_call", "-call", "tool_use")
_RESULT_KINDS = ("_call_output", "tool_result", "tool-return")
_FAILED = ("error", "failed", "incomplete", "denied", "interrupted", "retried", "skipped")
_DEEPEST = 6


class Said(NamedTuple):
    """A file that is attached to a turn has the voice of a source."""

    voice: Voice
    text: str


class Called(NamedTuple):
    id: object
    name: str
    arguments: object


class Returned(NamedTuple):
    id: object
    name: str
    pieces: list[object]
    """Texts and records."""
    is_error: bool


Event: TypeAlias = Said | Called | Returned


def events_of(item: object) -> list[Event] | None:
    """What a message, or a call or result on its own, holds. `None` for anything else."""
    if isinstance(item, tuple) and len(item) == 2 and all(isinstance(part, str) for part in item):
        item = {"role": item[0], "content": item[1]}
    if isinstance(item, Mapping) and item.keys() == {"type", "data"} and _voice(item["type"]):
        item = item["data"]  # LangChain's stored form
    if isinstance(item, Mapping) and {"lc", "id", "kwargs"} <= item.keys():
        item = item["kwargs"]  # and its other one
    fields = _fields(item)
    voice = _voice(fields.get("role") or fields.get("kind") or fields.get("type"))
    is_own_kind = "role" in fields or ("parts" if "kind" in fields else "content") in fields
    if voice and is_own_kind and not fields.keys().isdisjoint(_BODIES):
        return list(_of_message(fields, voice))
    kind = _kind(fields)
    has_id = not fields.keys().isdisjoint(
        ("callid", "tooluseid", "toolcallid", "arguments", "input", "queries", "action")
    )
    if (kind.endswith(_CALL_KINDS + _RESULT_KINDS) and has_id) or (
        kind == "reasoning" and "summary" in fields
    ):
        return list(_of_part(fields, "assistant"))
    if isinstance(fields.get("content"), list) and not fields.keys().isdisjoint(
        ("iserror", "structuredcontent")
    ):
        return [_returned(fields)]  # MCP
    return [_called(fields)] if {"name", "arguments"} == fields.keys() - {"meta"} else None


def _fields(item: object) -> _Fields:
    """Those that are set, under one spelling for `tool_use_id`, `toolUseId` and `_role`."""
    if isinstance(item, BaseModel):
        item = dict(item)
    elif is_dataclass(item) and not isinstance(item, type):
        item = {name: getattr(item, name) for name in item.__dataclass_fields__}
    if not isinstance(item, Mapping) or len(item) > 40:
        return {}
    named = ((key, value) for key, value in item.items() if isinstance(key, str))
    return {
        key.replace("_", "").lower(): value for key, value in named if value is not None or key == "content"
    }


def _first(fields: _Fields, *names: str) -> Any:
    return next((fields[name] for name in names if fields.get(name) is not None), None)


def _voice(role: object) -> Voice | None:
    role = getattr(role, "value", role)
    return _VOICES.get(role.strip().lower()) if isinstance(role, str) else None


def _kind(fields: _Fields) -> str:
    kind = _first(fields, "type", "partkind")
    return kind if isinstance(kind, str) else ""


def _listed(body: object) -> list[Any]:
    return [] if body is None else list(body) if isinstance(body, list | tuple) else [body]


def _of_message(fields: _Fields, voice: Voice) -> Iterator[Event]:
    if isinstance(fields.get("instructions"), str):
        yield Said("system", fields["instructions"])
    parts = _listed(_first(fields, "content", "parts"))
    events = [event for part in parts for event in _of_part(part, voice)]
    if voice == "tool" and not any(isinstance(event, Returned) for event in events):
        yield _returned(fields)
        return
    yield from events
    # LangChain lists again the calls that a maker has put in the content.
    seen = [event.id for event in events if isinstance(event, Called)]
    listed = (
        *_listed(fields.get("toolcalls")),
        *_listed(fields.get("functioncall")),
        *_listed(fields.get("invalidtoolcalls")),
    )
    yield from (call for call in map(_called, map(_fields, listed)) if call.id not in seen)


def _of_part(part: object, voice: Voice) -> Iterator[Event]:
    fields = {"text": part} if isinstance(part, str) else _fields(part)
    kind = _kind(fields)
    if fields.get("thought") is True or "thinking" in kind or kind == "reasoning":
        return
    if inner := _first(fields, *_CALLS):
        yield _called(_fields(inner))
    elif inner := _first(fields, *_RESULTS):
        yield _returned(_fields(inner))
    elif kind.startswith("retry"):  # without a tool's name, it is a validator's feedback, and backs nothing
        yield from [_returned(fields | {"iserror": True})] * ("toolname" in fields)
    elif kind.endswith(_RESULT_KINDS) or "origin" in fields:
        yield _returned(fields)
    elif kind.endswith(_CALL_KINDS) or "toolname" in fields:
        yield _called(fields)
        is_run_by_the_server = not kind.endswith(("function_call", "tool_call")) and "status" in fields
        if is_run_by_the_server or not fields.keys().isdisjoint(("output", "error")):
            yield _returned(fields)
    elif kind in ("document", "search_result") or "document" in fields:
        yield from (
            Said("source", piece)
            for piece in _pieces(_first(fields, "content", "source", "document"))
            if isinstance(piece, str)
        )
    else:
        texts = _pieces(_first(fields, "text", "refusal", "content"))
        yield from (Said(_voice(kind) or voice, text) for text in texts if isinstance(text, str))


def _called(fields: _Fields) -> Called:
    own = _fields(_first(fields, "function", "custom")) or fields
    name = _first(own, "name", "toolname") or _kind(fields).removesuffix("_call")
    return Called(_id(fields), str(name), _first(own, "arguments", "input", "args", "queries", "action"))


def _id(fields: _Fields) -> object:
    found = _first(fields, "toolcallid", "tooluseid", "callid", "id")
    return found if isinstance(found, str | int) else None


def _returned(fields: _Fields) -> Returned:
    call = _fields(fields.get("origin")) or fields  # Haystack's result holds its call
    body = _first(fields, "structuredcontent", "content", "output", "response", "result", "results", "error")
    is_error = bool(_first(fields, "iserror", "error")) or _first(fields, "status", "outcome") in _FAILED
    if isinstance(body, Mapping) and len(body) == 1 and not {"output", "result"}.isdisjoint(body):
        (body,) = body.values()  # Gemini and MCP wrap what is no object
    return Returned(_id(call), str(_first(call, "name", "toolname") or ""), _pieces(body), is_error)


def _pieces(body: object, depth: int = 0) -> list[object]:
    """The texts and records in blocks of content. What is no block is a record itself."""
    if isinstance(body, list | tuple) and body and all(map(_is_block, body)) and depth < _DEEPEST:
        return [piece for block in body for piece in _pieces(block, depth + 1)]
    if isinstance(body, str) or not _is_block(body) or depth >= _DEEPEST:
        return [] if body is None else [body]
    fields = _fields(body)
    if "json" in fields:
        return [fields["json"]]
    inner = _first(fields, "text", "content", "resource", "source", *["data"] * (_kind(fields) == "text"))
    return _pieces(_fields(inner).get("text") if "resource" in fields else inner, depth + 1)


def _is_block(item: object) -> bool:
    fields = _fields(item)
    kinds = (
        "text",
        "input_text",
        "output_text",
        "json",
        "content",
        "image",
        "input_image",
        "image_url",
        "audio",
        "resource",
        "document",
        "search_result",
    )
    is_typed = _kind(fields) in kinds and fields.keys().isdisjoint(("id", "name", "url"))
    return (
        isinstance(item, str)
        or is_typed
        or fields.get("kind") in ("binary", "text-content")
        or (len(fields) == 1 and not fields.keys().isdisjoint(("text", "json", "image")))
    )
