"""Quantities, dates and times, read and compared by value."""

from holdwater._text.values.comparing import agree, comparable
from holdwater._text.values.model import Reading, Value
from holdwater._text.values.reader import read_values
from holdwater._text.values.search import ValueSearch, search_keys

__all__ = ["Reading", "Value", "ValueSearch", "agree", "comparable", "read_values", "search_keys"]
