"""The forms in which callers pass a document, and the limits on them."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, is_dataclass
from datetime import date, time
from decimal import Decimal
from enum import Enum
from typing import Any

from pydantic import BaseModel

from holdwater._errors import InputError
from holdwater._settings import Settings


@dataclass(frozen=True)
class Document:
    """A source, with an `id` that the response may cite it by.

    Chat history, a system prompt and other standing text back the response like any source. With
    `citable=False` they are left out of the numbering that `[1]` and `[2]` refer to.
    """

    content: Any
    id: str | None = None
    citable: bool = True


def checked_text(text: object, argument: str, settings: Settings, setting: str = "max_response_chars") -> str:
    """The argument as a string within the limit that `setting` names, or `InputError`."""
    limit = getattr(settings, setting)
    if not isinstance(text, str):
        raise InputError(f"{argument} must be a string, not {type(text).__name__}")
    if len(text) > limit:
        raise InputError(
            f"{argument} has {len(text):,} characters; the limit is {limit:,} (Settings.{setting})"
        )
    if not text.isascii():
        try:
            text.encode()
        except UnicodeEncodeError as error:
            raise InputError(
                f"{argument} is not valid Unicode: a lone surrogate at offset {error.start}"
            ) from None
    return str.__str__(text)


def as_text_document(given: object, argument: str, settings: Settings) -> Document:
    """A document whose content is a string. A record becomes JSON text."""
    if not isinstance(given, Document):
        own_id = given.get("id") if isinstance(given, Mapping) else getattr(given, "id", None)
        given = Document(given, own_id if isinstance(own_id, str | int) else None)  # type: ignore[arg-type]
    if not isinstance(given.id, str | int | None):
        raise InputError(f"{argument}.id must be a string, not {type(given.id).__name__}")
    text = checked_text(_text_of(given.content, argument, settings), argument, settings, "max_context_chars")
    given_id = (
        None
        if given.id is None
        else checked_text(str(given.id), f"{argument}.id", settings, "max_context_chars")
    )
    return Document(text, given_id, bool(given.citable))


def _text_of(content: object, argument: str, settings: Settings) -> str:
    if isinstance(content, str):
        return content
    if not isinstance(content, Mapping | list):
        for attribute in ("page_content", "text"):
            if isinstance(text := getattr(content, attribute, None), str):
                return text
        if not isinstance(content, BaseModel) and not (
            is_dataclass(content) and not isinstance(content, type)
        ):
            a_list = "a list of documents, " if argument == "context" else ""
            raise InputError(
                f"{argument} must be {a_list}a string, a mapping, a Document "
                "or an object with page_content or text, "
                f"not {type(content).__name__}"
            )
    return json.dumps(_Plain(argument, settings).of(content, 1), ensure_ascii=False)


class _Plain:
    """Turns a record into what JSON can hold, within the limits."""

    def __init__(self, argument: str, settings: Settings) -> None:
        self._argument = argument
        self._settings = settings
        self._room = settings.max_context_chars

    def of(self, item: object, depth: int) -> object:
        # Shared parts can make a small structure stand for a huge one, so the size is counted as it grows.
        self._room -= len(item) if isinstance(item, str) else 1
        if self._room < 0:
            raise too_long(self._argument, self._settings)
        is_row = hasattr(item, "keys") and not isinstance(item, Mapping | type)  # such as sqlite3.Row
        if isinstance(item, BaseModel) or is_row:
            item = dict(item)  # type: ignore[call-overload]
        elif is_dataclass(item) and not isinstance(item, type):
            item = {name: getattr(item, name) for name in item.__dataclass_fields__}
        if not isinstance(item, Mapping | list | tuple | set | frozenset):
            return self._scalar(item)
        if depth > self._settings.max_json_depth:
            raise too_deep(self._argument, self._settings, " or refers to itself")
        if isinstance(item, Mapping):
            return {str(self._scalar(key)): self.of(value, depth + 1) for key, value in item.items()}
        return [
            self.of(part, depth + 1)
            for part in (sorted(item, key=str) if isinstance(item, set | frozenset) else item)
        ]

    def _scalar(self, item: object) -> object:
        if isinstance(item, Enum):
            item = item.value
        if isinstance(item, date | time):
            return item.isoformat()
        if hasattr(item, "tolist"):  # NumPy
            item = item.tolist()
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
