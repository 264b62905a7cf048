"""The limits on a text that a caller passes."""

from holdwater._errors import InputError
from holdwater._settings import Settings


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
