"""A player's worst moves in a game, from its `%eval` comments or from Stockfish."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any, NamedTuple

from holdwater._errors import InputError
from holdwater.grounding._facts import Fact

if TYPE_CHECKING:
    from chess import Board, Move
    from chess.engine import PovScore, Score, SimpleEngine
    from chess.pgn import ChildNode, Game, GameNode

_DEBIAN_GAMES = "/usr/games"
_DECIDED = 1000
"""Beyond this many centipawns, or at a mate, more changes nothing: +30 to +15 is no mistake."""


class _Opinion(NamedTuple):
    score: PovScore
    best: Move | None
    engine: str | None
    depth: int | None


class Analyst(ExitStack):
    """Starts Stockfish when a game first needs it, and stops it on exit."""

    def __init__(self, stockfish: str | os.PathLike[str] | None, depth: int) -> None:
        super().__init__()
        self._name, self._depth = os.fspath(stockfish or "stockfish"), depth
        self._engine: SimpleEngine | None = None

    def mistakes(self, game: Game, colour: bool) -> Iterator[tuple[int, Fact]]:
        """The player's moves that the engine would not have made, each with the centipawns lost."""
        has_comments = any(node.eval() is not None for node in game.mainline())
        board = game.board()
        for node in game.mainline():
            opinion = self._commented if has_comments else self._analysed
            before = opinion(node.parent, board) if board.turn == colour and node.move else None
            board.push(node.move)
            after = opinion(node, board) if before and before.best != node.move else None
            if before and after:
                scores = before.score.pov(colour), after.score.pov(colour)
                yield _capped(scores[0]) - _capped(scores[1]), _position(node, before, *scores)

    def _commented(self, node: GameNode, board: Board) -> _Opinion | None:
        """Annotators give the better move as a side line. They do not score a finished game."""
        from chess.engine import Cp, PovScore

        score = PovScore(Cp(0), board.turn) if board.is_stalemate() else node.eval()
        best = node.variations[1].move if len(node.variations) > 1 else None
        return (
            None
            if score is None
            else _Opinion(score, best, node.game().headers.get("Annotator"), node.eval_depth())
        )

    def _analysed(self, node: GameNode, board: Board) -> _Opinion:
        from chess.engine import EngineError, Limit

        try:
            engine = self._started()
            # A new `game` clears the engine's memory, so a game's facts do not depend on earlier games.
            found = engine.analyse(board, Limit(depth=self._depth), game=node.game())
            if "score" not in found:
                raise EngineError("it gave no score")
            name = engine.id.get("name")
        except (EngineError, OSError) as error:
            cause = "it did not answer" if isinstance(error, TimeoutError) else error
            raise InputError(f"{self._name!r} does not work as a UCI chess engine: {cause}") from error
        return _Opinion(found["score"], next(iter(found.get("pv", ())), None), name, self._depth)

    def _started(self) -> SimpleEngine:
        from chess.engine import SimpleEngine

        if self._engine is None:
            folders = os.pathsep.join([os.environ.get("PATH", os.defpath), _DEBIAN_GAMES])
            program = shutil.which(self._name, path=folders)
            if program is None:
                raise InputError(
                    f"a game has no %eval comments, and {self._name!r} was not found; "
                    "install Stockfish or pass stockfish="
                )
            self._engine = self.enter_context(SimpleEngine.popen_uci(program))
        return self._engine


def _capped(score: Score) -> int:
    return max(-_DECIDED, min(_DECIDED, score.score(mate_score=100 * _DECIDED)))


def _position(node: ChildNode, opinion: _Opinion, before: Score, after: Score) -> Fact:
    board = node.parent.board()
    fields: dict[str, Any] = {
        "fen": board.fen(),
        "side_to_move": "w" if board.turn else "b",
        "move_number": board.fullmove_number,
        "eval_before_cp": before.score(),
        "mate_before": before.mate(),
        "eval_after_cp": after.score(),
        "mate_after": after.mate(),
        "blunder_move_san": board.san(node.move),
        "engine_best_san": board.san(opinion.best) if opinion.best else None,
        "engine_id": opinion.engine,
        "depth": opinion.depth,
    }
    return {name: value for name, value in fields.items() if value is not None}
