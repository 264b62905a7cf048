"""Whether the facts are possible chess. Grounding only shows that an answer agrees with them."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from holdwater._extras import needs
from holdwater._results import Finding
from holdwater.grounding._facts import Fact, plain
from holdwater.grounding._paths import values_at
from holdwater.grounding._records import shown

if TYPE_CHECKING:
    import chess

_SIDES = {"w": "White", "b": "Black"}


def check_facts(facts: object) -> list[Finding]:
    """What is impossible or missing in each position, with the code `bad_fact`. Empty if all is well."""
    data = plain(facts)
    if not isinstance(data.get("positions"), list):
        return [Finding(code="bad_fact", message="the facts have no list named positions", path="positions")]
    games = [game for _, game in values_at(data, "games.id")]
    return [
        Finding(
            code="bad_fact",
            message=f"{path}.{field} is {shown(given)}: {cause}",
            path=f"{path}.{field}",
            given=given,
        )
        for path, position in values_at(data, "positions")
        for field, cause in _faults(position if isinstance(position, dict) else {}, games)
        for given in [position.get(field) if isinstance(position, dict) else None]
    ]


def _faults(position: Fact, games: list[Any]) -> Iterator[tuple[str, str]]:
    with needs("chess"):
        import chess

    if position.get("game_id") not in (None, *games):
        yield "game_id", "no game has this id"
    for when in ("before", "after"):
        if position.get(f"eval_{when}_cp") is not None and position.get(f"mate_{when}") is not None:
            yield f"eval_{when}_cp", f"mate_{when} is given too, and a mate is not centipawns"
    fields, side = str(position.get("fen") or "").split(), position.get("side_to_move")
    try:
        board = chess.Board(" ".join(fields))
    except ValueError as error:
        yield "fen", f"not a FEN ({str(error).partition(':')[0]})"
        return
    if len(fields) == 1:
        yield "fen", "the FEN has no side to move"
        board.turn = side != "b"
        board.castling_rights = chess.BB_CORNERS
        board.castling_rights = board.clean_castling_rights()
    elif side not in (None, fields[1]):
        yield "side_to_move", f"the FEN has {_SIDES[fields[1]]} to move"
    if len(fields) == 6 and position.get("move_number") not in (None, board.fullmove_number):
        yield "move_number", f"the FEN is at move {board.fullmove_number}"
    if not board.is_valid():
        faults = ", ".join(str(flag.name).lower().replace("_", " ") for flag in board.status())
        yield "fen", f"the position is impossible ({faults})"
    for field in ("blunder_move_san", "engine_best_san"):
        if position.get(field) is not None and (cause := _illegal(board, str(position[field]))):
            yield field, cause


def _illegal(board: chess.Board, spelling: str) -> str:
    with suppress(ValueError):
        if move := board.parse_uci(spelling):
            return ""
    try:
        move = board.parse_san(spelling.rstrip("!?"))
    except ValueError as error:
        return (
            "the move is ambiguous" if "ambiguous" in str(error) else "the move is illegal in this position"
        )
    if not move or ("x" in spelling and not board.is_capture(move)):
        return "the move is illegal in this position, as it captures nothing"
    return ""
