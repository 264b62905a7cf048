"""Places in a grounding. A name such as "games.id" stands for every path such as "games[0].id"."""

from collections.abc import Iterator
from typing import Any, get_args

from pydantic import BaseModel


def joined(parent: str, key: str | int) -> str:
    return f"{parent}[{key}]" if isinstance(key, int) else f"{parent}.{key}" if parent else key


def values_at(data: Any, name: str, path: str = "") -> Iterator[tuple[str, Any]]:
    """Each value under a name, with its path. Nulls are left out."""
    key, _, rest = name.partition(".")
    if isinstance(data, list):
        for index, item in enumerate(data):
            yield from values_at(item, name, joined(path, index))
    elif not name:
        yield from [(path, data)] if data is not None else ()
    elif isinstance(data, dict):
        yield from values_at(data.get(key), rest, joined(path, key))


def is_in_schema(annotation: Any, name: str) -> bool:
    if not name:
        return True
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        key, _, rest = name.partition(".")
        fields = annotation.model_fields.items()
        return any(
            (field.alias or own) == key and is_in_schema(field.annotation, rest) for own, field in fields
        )
    return any(is_in_schema(argument, name) for argument in get_args(annotation))
