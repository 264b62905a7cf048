"""Importing a package that the core does not install."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def needs(extra: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        message = f"this needs the package {error.name!r}: pip install 'holdwater[{extra}]'"
        raise ModuleNotFoundError(message, name=error.name) from error
