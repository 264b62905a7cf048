"""Quantities, dates and times, as they are written."""

from holdwater._text.values.model import Reading, Value
from holdwater._text.values.reader import read_values
from holdwater._text.values.search import ValueSearch, search_keys

__all__ = ["Reading", "Value", "ValueSearch", "read_values", "search_keys"]
