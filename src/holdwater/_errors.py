"""The error for a bad argument."""


class InputError(ValueError):
    """An argument has the wrong type, or is past a limit. The message names which."""

    __module__ = "holdwater"  # where a traceback tells people to import it from


def checked_count(count: object, argument: str, least: int = 1) -> int:
    if type(count) is not int or count < least:
        raise InputError(f"{argument} must be a whole number from {least}, not {count!r}")
    return count
