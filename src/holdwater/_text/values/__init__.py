"""Quantities, dates and times, read and compared by value."""

from holdwater._text.values.comparing import agree, comparable, search_keys
from holdwater._text.values.model import Reading, Value
from holdwater._text.values.reader import read_values

__all__ = ["Reading", "Value", "agree", "comparable", "read_values", "search_keys"]
