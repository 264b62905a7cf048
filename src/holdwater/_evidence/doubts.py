"""What a rule reports."""

from typing import NamedTuple

from holdwater._text.sources import Source


class Doubt(NamedTuple):
    """Words of a sentence, from `first` up to `last`, that a rule holds to be wrong.

    A certain doubt is a finding at every strictness. The others go to the scorer, which weighs
    their `signals`. A signal that is left out counts as zero.
    """

    kind: str
    first: int
    last: int
    is_certain: bool
    signals: dict[str, float]
    source: Source | None = None
    expected: str | None = None
    """What `source` says instead. Without it, the words are unsupported rather than contradicted."""
    message: str = "absent"

    def against(self, source: Source, first: int, last: int, message: str = "differs") -> "Doubt":
        """The same doubt, with the words of a source that say otherwise."""
        return self._replace(source=source, expected=source.spelling(first, last), message=message)
