"""What a rule reports."""

from typing import NamedTuple

from holdwater._sources import Source


class Doubt(NamedTuple):
    """Words of a sentence, from `first` up to `end`, that a rule holds to be wrong.

    A certain doubt is a finding at every strictness. The others go to the scorer, which weighs
    their `signals`. A signal that is left out counts as zero.
    """

    kind: str
    """What is wrong: a "quantity", a "name", and so on."""
    first: int
    end: int
    is_certain: bool
    signals: dict[str, float]
    source: Source | None = None
    expected: str | None = None
    """What `source` says instead. Given only where subject and field are likely the same."""
    message: str = "absent"
    rule: str = ""
    """Filled in from the table of rules."""

    def against(self, source: Source, first: int, end: int, message: str = "differs") -> "Doubt":
        """The same doubt, with the words of a source that say otherwise."""
        return self._replace(source=source, expected=source.spelling(first, end), message=message)
