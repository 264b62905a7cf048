"""A grounding profile for a chess coach.

`COACH` needs only the core. The functions need the `chess` extra, which installs python-chess (GPL).
"""

from holdwater.chess._boards import to_html
from holdwater.chess._coach import COACH
from holdwater.chess._games import facts_from_chesscom, facts_from_pgn
from holdwater.chess._legality import check_facts

__all__ = ["COACH", "check_facts", "facts_from_chesscom", "facts_from_pgn", "to_html"]
