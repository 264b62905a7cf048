"""Numbers, amounts, dates and times."""
