"""The errors that holdwater raises."""


class InputError(ValueError):
    """An argument has the wrong type, or is past a limit. The message names which."""

    __module__ = "holdwater"  # where a traceback tells people to import it from
