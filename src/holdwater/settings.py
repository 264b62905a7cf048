"""What a caller can configure."""

from collections.abc import Iterator, Mapping
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_serializer, field_validator

from holdwater.errors import InputError

Severity = Literal["error", "warning", "info"]
Strictness = Literal["lenient", "balanced", "strict"]
_Override = Literal["error", "warning", "info", "off"]


class _ReadOnly(Mapping[str, _Override]):
    """Unlike `MappingProxyType`, this can be pickled and hashed."""

    def __init__(self, items: Mapping[str, _Override]) -> None:
        self._items = dict(items)

    def __getitem__(self, key: str) -> _Override:
        return self._items[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items)

    def __hash__(self) -> int:
        return hash(frozenset(self._items.items()))

    def __repr__(self) -> str:
        return repr(self._items)


class Settings(BaseModel):
    """How strictly to judge, and how much input to accept. A bad value raises `InputError`."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    strictness: Strictness = "balanced"
    citations: Literal["auto", "required", "off"] = "auto"
    language: Literal["auto", "en", "vi"] = "auto"
    severity: Mapping[str, _Override] = Field(default_factory=lambda: _ReadOnly({}))
    max_response_chars: int = Field(default=200_000, gt=0)
    max_context_chars: int = Field(default=5_000_000, gt=0)
    max_json_depth: int = Field(default=64, gt=0, le=256)

    def __init__(self, **values: Any) -> None:
        try:
            super().__init__(**values)
        except ValidationError as error:
            causes = (
                f"{'.'.join(map(str, e['loc']))}: {e['msg']} (got {e['input']!r})" for e in error.errors()
            )
            raise InputError(f"bad settings: {'; '.join(causes)}") from None

    @field_validator("severity")
    @classmethod
    def _freeze(cls, severity: Mapping[str, _Override]) -> Mapping[str, _Override]:
        return _ReadOnly(severity)

    @field_serializer("severity")
    def _thaw(self, severity: Mapping[str, _Override]) -> dict[str, _Override]:
        return dict(severity)


DEFAULTS = Settings()


def checked_settings(settings: object) -> Settings:
    """The settings that a `settings=` argument stands for."""
    if settings is None:
        return DEFAULTS
    if not isinstance(settings, Settings):
        raise InputError(f"settings must be a Settings object, not {type(settings).__name__}")
    return settings
