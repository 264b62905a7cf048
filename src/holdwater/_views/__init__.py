"""A result as people see it."""

from holdwater._views.terminal import as_text, marked_words, printable

__all__ = ["as_text", "marked_words", "printable"]
