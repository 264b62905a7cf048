"""What is worked out on first use, so that a program pays only for what it needs."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar, cast

import regex

T = TypeVar("T")


class lazy(Generic[T]):  # noqa: N801 (used like `property`)
    """`functools.cached_property` without the lock that Python 3.11 shares between all instances.

    Two threads may both compute the value. The functions are pure, so either result will do.
    """

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute = compute
        self._name = compute.__name__
        self.__doc__ = compute.__doc__

    def __get__(self, instance: object, owner: type | None = None) -> T:
        if instance is None:
            return self  # type: ignore[return-value]
        value = instance.__dict__[self._name] = self._compute(instance)
        return value


class _LazyPattern:
    def __init__(self, source: str, flags: int) -> None:
        self._source, self._flags = source, flags

    @lazy
    def _compiled(self) -> regex.Pattern[str]:
        return regex.compile(self._source, self._flags)

    def __getattr__(self, name: str) -> Any:
        method = self.__dict__[name] = getattr(self._compiled, name)
        return method


def lazy_pattern(source: str, flags: int = 0) -> regex.Pattern[str]:
    """`regex.compile`, which takes up to milliseconds, put off until a method is looked up."""
    return cast("regex.Pattern[str]", _LazyPattern(source, flags))
