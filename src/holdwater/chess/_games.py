"""The coach's facts, from PGN or from Chess.com's JSON."""

from __future__ import annotations

import hashlib
import io
import json
import os
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from holdwater._errors import InputError
from holdwater._extras import needs
from holdwater._files.lines import NOT_UTF8, read_lines
from holdwater.chess._analysis import Analyst
from holdwater.grounding._facts import Fact

if TYPE_CHECKING:
    from chess.pgn import Game

# The reader takes a tag only at the very start of a line, and a new game only after an empty one.
_TAG_LINE = re.compile(r'^[ \t\ufeff\u00a0]*(\[\w+\s+".*"\])[ \t]*$', re.MULTILINE)
_GAME_START = re.compile(r'(?<!"\])\n(?=\[Event ")')
_BETWEEN_TAGS = re.compile(r'(?<="\])\n\s*\n(?=\[(?!Event )\w+ ")|(?<="\])\n\s*(?=\n\n)')
_WHOLE_DATE = re.compile(r"(\d{4})[./-](\d\d)[./-](\d\d)")
_STANDARD = ("standard", "chess", "from position")
_Path = os.PathLike[str]


def facts_from_pgn(
    pgn: str | _Path,
    player: str,
    *,
    stockfish: str | _Path | None = None,
    depth: int = 12,
    least_loss_cp: int = 100,
    per_game: int = 3,
) -> dict[str, list[Fact]]:
    """The player's games, and their worst `per_game` moves in each. `pgn` is PGN text or a `Path`.

    A game with `%eval` comments is read from those. Any other is analysed by Stockfish, to `depth`.
    """
    games = _games(_text(pgn, "pgn"))
    return _facts(games, player, Analyst(stockfish, _count(depth, "depth")), least_loss_cp, per_game)


def facts_from_chesscom(
    archive: Mapping[str, Any] | str | _Path,
    player: str,
    *,
    stockfish: str | _Path | None = None,
    depth: int = 12,
    least_loss_cp: int = 100,
    per_game: int = 3,
) -> dict[str, list[Fact]]:
    """The same for a reply of Chess.com's API, `{"games": [...]}`: parsed, as text or as a `Path`."""
    try:
        data = archive if isinstance(archive, Mapping) else json.loads(_text(archive, "archive"))
    except json.JSONDecodeError as error:
        raise InputError(f"archive is not valid JSON (pass a file as a Path): {error}") from None
    entries = data.get("games") if isinstance(data, Mapping) else data
    if not isinstance(entries, list) or not all(isinstance(entry, Mapping) for entry in entries):
        said = f": {data['message']}" if isinstance(data, Mapping) and "message" in data else ""
        raise InputError(f'archive must hold a list of games under "games"{said}')
    games = (game for number, entry in enumerate(entries, 1) for game in _archived(number, entry))
    return _facts(games, player, Analyst(stockfish, _count(depth, "depth")), least_loss_cp, per_game)


def _count(value: object, argument: str) -> int:
    if type(value) is not int or value < 1:
        raise InputError(f"{argument} must be a whole number from 1, not {value!r}")
    return value


def _text(given: object, argument: str) -> str:
    if isinstance(given, os.PathLike):
        # PGN's own encoding is Latin-1.
        given = NOT_UTF8.sub(lambda byte: chr(ord(byte[0]) - 0xDC00), "".join(read_lines(os.fspath(given))))
    if not isinstance(given, str):
        raise InputError(f"{argument} must be a string or a Path, not {type(given).__name__}")
    return re.sub(r"\r\n?", "\n", given).lstrip("\ufeff").rstrip("\x1a")


def _games(text: str) -> Iterator[Game]:
    with needs("chess"):
        import chess.pgn

    class Builder(chess.pgn.GameBuilder[chess.pgn.Game]):
        def handle_error(self, error: Exception) -> None:  # without the library's logging
            self.game.errors.append(error)

    text = _TAG_LINE.sub(r"\1", text)
    first = _TAG_LINE.search(text)
    if first is None:
        raise InputError('pgn holds no game with tags such as [White "..."]; pass a file as a Path')
    lines = io.StringIO(_GAME_START.sub("\n\n", _BETWEEN_TAGS.sub("\n", text[first.start() :])))
    while game := chess.pgn.read_game(lines, Visitor=Builder):
        yield game


def _archived(number: int, entry: Mapping[str, Any]) -> Iterator[Game]:
    if entry.get("rules", "chess") != "chess" or not entry.get("pgn"):
        _skip(number, f"it is {entry['rules']}" if entry.get("pgn") else "it has no moves")
        return
    for game in _games(_text(entry["pgn"], f"games[{number - 1}].pgn")):
        game.headers.setdefault("Link", entry.get("url") or "")
        yield game


def _skip(number: int, cause: str) -> None:
    warnings.warn(f"game {number} is left out: {cause}", stacklevel=4)


def _facts(
    games: Iterable[Game], player: str, analyst: Analyst, least_loss: int, per_game: int
) -> dict[str, list[Fact]]:
    if not isinstance(player, str):
        raise InputError(f"player must be a string, not {type(player).__name__}")
    _count(least_loss, "least_loss_cp"), _count(per_game, "per_game")
    summaries: dict[str, Fact] = {}
    positions: list[Fact] = []
    players: dict[str, None] = {}
    with analyst:
        for number, game in enumerate(games, 1):
            names = game.headers["Black"], game.headers["White"]
            players |= dict.fromkeys(names)
            if (colour := _colour(names, player)) is None:
                continue
            variant = game.headers.get("Variant", "Standard")
            if game.errors or variant.lower() not in _STANDARD:
                _skip(number, str(game.errors[0]) if game.errors else f"it is {variant}")
            elif (summary := _summary(game, names[not colour]))["id"] not in summaries:
                summaries[summary["id"]] = summary
                worst = sorted(analyst.mistakes(game, colour), key=lambda mistake: -mistake[0])[:per_game]
                positions += (
                    {"game_id": summary["id"], **fact} for loss, fact in worst if loss >= least_loss
                )
    if players and _colour(players, player) is None:
        raise InputError(
            f"no game was played by {player!r}; the players include {', '.join(list(players)[:6])}"
        )
    return {"games": list(summaries.values()), "positions": positions}


def _colour(names: Iterable[str], player: str) -> bool | None:
    """Of the names of Black and White, true for White."""
    return next(
        (bool(n) for n, name in enumerate(names) if name.casefold() == player.strip().casefold()), None
    )


def _summary(game: Game, opponent: str) -> Fact:
    tags = game.headers
    url = next((tags[name] for name in ("Link", "Site") if tags.get(name, "").startswith("http")), None)
    date = next(
        filter(None, (_WHOLE_DATE.fullmatch(tags.get(name, "")) for name in ("Date", "UTCDate"))), None
    )
    identity = url or " ".join([*tags.values(), *(move.uci() for move in game.mainline_moves())])
    fields = {
        "id": hashlib.sha256(f"{identity} {game.headers['Round']} {opponent}".encode()).hexdigest()[:16],
        "opponent": opponent,
        "date": date and "-".join(date.groups()),
        "url": url,
    }
    return {name: value for name, value in fields.items() if value is not None}
