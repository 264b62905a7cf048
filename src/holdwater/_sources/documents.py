"""The objects in which callers pass documents, and the limits on them."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, is_dataclass, replace
from datetime import date, time
from decimal import Decimal
from enum import Enum
from typing import Any

from pydantic import BaseModel

from holdwater._errors import InputError
from holdwater._settings import Settings
from holdwater._text.arguments import checked_text


@dataclass(frozen=True)
class Document:
    """A source, with an `id` that the response may cite it by.

    Standing text backs the response like any source; with `citable=False` it is left out of the
    numbering that `[1]` and `[2]` refer to. `metadata` backs a mention of itself ("page 4") and no other
    figure. A `superseded` document backs statements about the past, and yields to a current one.
    """

    content: Any
    id: str | None = None
    citable: bool = True
    metadata: Mapping[str, Any] | None = None
    superseded: bool = False


def as_list(context: Any) -> Iterable[object] | None:
    """The documents of a list, an array, a Series or a result of Chroma; `None` for one document."""
    if isinstance(context, Mapping) and {"ids", "documents", "metadatas"} <= context.keys():
        ids, texts, metadata = (_unnested(context[key] or ()) for key in ("ids", "documents", "metadatas"))
        if len(texts) != len(ids):
            raise InputError('context is a Chroma result without documents; pass include=["documents"]')
        return (
            Document(t or "", i, metadata=m)
            for t, i, m in zip(texts, ids, metadata or [None] * len(ids), strict=True)
        )
    if _is_a_row(context):
        return None
    if getattr(context, "ndim", 0) and hasattr(context, "tolist"):
        context = context.tolist()
    if not isinstance(context, list | tuple) or _is_scored(context):
        return None
    is_one_query = len(context) == 1 and isinstance(context[0], list)  # Chroma's `result["documents"]`
    return context[0] if is_one_query and all(isinstance(text, str) for text in context[0]) else context


def _is_a_row(item: Any) -> bool:
    """Whether it is a Series with names for its index: one row of a DataFrame, and no column of texts."""
    is_series = getattr(item, "ndim", 0) == 1 and hasattr(item, "to_dict")
    return (
        is_series
        and not all(isinstance(value, str) for value in item)
        and item.index.inferred_type == "string"
    )


def _unnested(items: Iterable[Any]) -> list[Any]:
    return [inner for item in items for inner in (item if isinstance(item, list) else [item])]


def _is_scored(item: object) -> bool:
    """Whether it is a `(document, score)` pair, as vector stores return them."""
    is_pair = isinstance(item, tuple) and len(item) == 2 and not isinstance(item[0], int | float)
    return is_pair and hasattr(item[1], "is_integer") and not isinstance(item[1], int)  # type: ignore[index]


def as_text_document(given: Any, argument: str, settings: Settings) -> Document:
    """A document whose content is a string. A record becomes JSON text."""
    given = given[0] if _is_scored(given) else given
    document = given if isinstance(given, Document) else Document(given, _own_id(given))
    if not isinstance(document.id, str | int | None):
        raise InputError(f"{argument}.id must be a string, not {type(document.id).__name__}")
    content, own_metadata = _unwrapped(document.content, argument)
    metadata = own_metadata if document.metadata is None else document.metadata
    if not isinstance(metadata, Mapping | None):
        raise InputError(f"{argument}.metadata must be a mapping, not {type(metadata).__name__}")
    name = None if document.id is None else str(document.id)
    return replace(
        document,
        content=as_text(content, argument, settings),
        id=name and checked_text(name, f"{argument}.id", settings, "max_context_chars"),
        citable=bool(document.citable),
        metadata=_Plain(argument, settings).of(metadata) if metadata else None,
        superseded=bool(document.superseded),
    )


def as_text(content: object, argument: str, settings: Settings) -> str:
    if not isinstance(content, str):
        content = json.dumps(_Plain(argument, settings).of(content), ensure_ascii=False)
    return checked_text(content, argument, settings, "max_context_chars")


def _own_id(given: object) -> Any:
    if isinstance(given, Mapping):
        found = given.get("id")
    else:
        found = getattr(given, "node_id", None) or getattr(given, "id", None)
    return found if isinstance(found, str | int) else None


def _unwrapped(content: Any, argument: str) -> tuple[object, object]:
    """The text or record in a framework's document, and its metadata."""
    if isinstance(content, str | Mapping | list):
        return content, None
    if hasattr(content, "to_dict") and hasattr(content, "columns"):  # a DataFrame
        named = (
            content.reset_index(allow_duplicates=True)
            if any(content.index.names) or content.index.inferred_type == "string"
            else content
        )
        if named.columns.is_unique:
            return named.to_dict("records"), None
        return {"columns": list(map(str, named.columns)), "rows": named.to_numpy().tolist()}, None
    if _is_a_row(content) and isinstance(content.name, str):
        return {content.name: content.to_dict()}, None
    metadata = next(
        (m for name in ("metadata", "meta") if isinstance(m := getattr(content, name, 0), Mapping)), None
    )
    if callable(getattr(content, "get_content", None)):  # LlamaIndex
        return content.get_content(), metadata
    fields = _fields_of(content)
    for attribute in ("page_content", "text", "content"):
        # The other fields of a caller's own model are facts too: a review's rating, beside its text.
        is_all = fields is None or metadata is not None or fields.keys() <= {attribute, "id"}
        if is_all and isinstance(text := getattr(content, attribute, None), str):
            return text, metadata
    if fields is None:
        a_list = "a list of documents, " if argument == "context" else ""
        raise InputError(
            f"{argument} must be {a_list}a string, a mapping, a Document, a chat message "
            f"or an object with page_content or text, not {type(content).__name__}"
        )
    return fields, None


def _fields_of(item: Any) -> dict[str, Any] | None:
    if isinstance(item, type):
        return None
    if isinstance(item, BaseModel) or hasattr(item, "keys"):  # such as sqlite3.Row
        return dict(item)
    if hasattr(item, "_asdict"):
        return dict(item._asdict())
    return {name: getattr(item, name) for name in item.__dataclass_fields__} if is_dataclass(item) else None


class _Plain:
    """Turns a record into what JSON can hold, within the limits."""

    def __init__(self, argument: str, settings: Settings) -> None:
        self._argument, self._settings = argument, settings
        self._room = settings.max_context_chars

    def of(self, item: Any, depth: int = 1) -> Any:
        if not isinstance(item, str | int | float | Mapping | list | None):
            item = (
                item.tolist()
                if hasattr(item, "tolist") and not hasattr(item, "keys")
                else _fields_of(item) or item
            )
        is_nested = isinstance(item, Mapping | list | tuple | set | frozenset)
        # Shared parts can make a small structure stand for a huge one, so the size is counted as it grows.
        # Each item takes at least three characters, so a long list is refused before it is gone through.
        self._room -= 3 * len(item) if is_nested else len(item) if isinstance(item, str) else 0
        if self._room < 0:
            raise too_long(self._argument, self._settings)
        if not is_nested:
            return self._scalar(item)
        if depth > self._settings.max_json_depth:
            raise too_deep(self._argument, self._settings, " or refers to itself")
        if isinstance(item, Mapping):
            return {str(self._scalar(key)): self.of(value, depth + 1) for key, value in item.items()}
        parts = sorted(item, key=str) if isinstance(item, set | frozenset) else item
        return [self.of(part, depth + 1) for part in parts]

    def _scalar(self, item: object) -> object:
        if isinstance(item, Enum):
            item = item.value
        if isinstance(item, date | time):
            return item.isoformat()
        if isinstance(item, float | Decimal):
            return float(item) if item == item else None  # tables mark a missing value with NaN
        if isinstance(item, int) and item.bit_length() > 4096:
            raise InputError(f"{self._argument} holds a number with over a thousand digits")
        return item if isinstance(item, str | int | None) else str(item)


def too_deep(argument: str, settings: Settings, or_else: str = "") -> InputError:
    return InputError(
        f"{argument} is nested more than {settings.max_json_depth} deep (Settings.max_json_depth){or_else}"
    )


def too_long(argument: str, settings: Settings) -> InputError:
    limit = settings.max_context_chars
    return InputError(
        f"{argument} is longer than the limit of {limit:,} characters (Settings.max_context_chars)"
    )
