"""The moves, move numbers, evaluations and players in a coach's text, each judged in its role.

Without roles, "on move 12" would pass on the strength of an engine depth of 12.
"""

from holdwater.chess import _vocabulary as words
from holdwater.chess._commentary.evaluations import EVALS, MATES, evaluations
from holdwater.chess._commentary.moves import move_numbers, moves
from holdwater.chess._commentary.players import opponents, sides
from holdwater.chess._commentary.talk import Judged, Talk
from holdwater.grounding._visible import Settled, VisibleText

FIELDS = tuple(f"positions.{field}" for field in ("move_number", *EVALS, *MATES))
"""Those that only this reading can find in the text."""


def read_commentary(reading: VisibleText) -> Judged:
    reading.read_by_profile.update(FIELDS)
    talk = Talk(reading)
    # Move numbers come first, as they show which position the rest is about.
    for rule in (move_numbers, moves, evaluations, sides, opponents, _homework):
        yield from rule(talk)


def _homework(talk: Talk) -> Judged:
    """ "Solve 10 puzzles a day" states no fact."""
    for sentence, value, span in talk.values():
        if value.kind in ("number", "duration", "period") and words.HOMEWORK(words.plain(sentence.text)):
            yield Settled(span)
