"""The coach's facts, from PGN or from Chess.com's JSON."""

from __future__ import annotations

import hashlib
import io
import json
import os
import re
import unicodedata
import warnings
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from holdwater._errors import InputError, checked_count
from holdwater._extras import needs
from holdwater._files.lines import NOT_UTF8, read_lines
from holdwater.chess._analysis import Analyst
from holdwater.grounding._facts import Fact

if TYPE_CHECKING:
    from chess.pgn import Game

# The reader wants exact tags, and ends a game at an empty line: it would drop the moves after one.
_TAG = re.compile(
    r'(?:^|(?<=["”]\])|(?=\[Event ))[^\S\n]*\[ *(\w+)[^\S\n]+["“](.*?)["”] *\]', re.MULTILINE | re.IGNORECASE
)
_TAG_NAMES = {name.lower(): name for name in ("FEN", "UTCDate")}
_GAME = re.compile(
    r"""^\[\w+\ ".*\n (?:[\[;%].*\n)*
        (?: \{[^{}]*\} | ;.* | [\s\S] )*?  # the moves; nothing in a comment ends them
        (?: (?:1-0|0-1|1/2-1/2|½-½|\s\*)$ (?!\s*\)) | (?=^\[\w+\ ") | \Z )""",
    re.MULTILINE | re.VERBOSE,
)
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
    return _facts(games, player, Analyst(stockfish, checked_count(depth, "depth")), least_loss_cp, per_game)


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
        hint = " (pass a file as a Path)" if isinstance(archive, str) else ""
        raise InputError(f"archive is not valid JSON{hint}: {error}") from None
    entries = data.get("games") if isinstance(data, Mapping) else data
    if not isinstance(entries, list) or not all(isinstance(entry, Mapping) for entry in entries):
        said = f": {data['message']}" if isinstance(data, Mapping) and "message" in data else ""
        raise InputError(f'archive must hold a list of games under "games"{said}')
    games = (game for number, entry in enumerate(entries, 1) for game in _archived(number, entry))
    return _facts(games, player, Analyst(stockfish, checked_count(depth, "depth")), least_loss_cp, per_game)


def _text(given: object, argument: str) -> str:
    if isinstance(given, os.PathLike):
        path = os.fspath(given)
        # PGN's own encoding is Latin-1, to which Windows adds letters.
        given = NOT_UTF8.sub(
            lambda byte: bytes([ord(byte[0]) - 0xDC00]).decode("cp1252", "replace"), "".join(read_lines(path))
        )
        if not given.strip():
            raise InputError(f"{path} is empty")
    if not isinstance(given, str):
        raise InputError(f"{argument} must be a string or a Path, not {type(given).__name__}")
    # Files that were joined keep their marks of start and end.
    return unicodedata.normalize("NFC", re.sub(r"\r\n?|[\ufeff\x1a]", "\n", given))


def _games(text: str) -> Iterator[Game]:
    with needs("chess"):
        import chess.pgn

    class Builder(chess.pgn.GameBuilder[chess.pgn.Game]):
        def handle_error(self, error: Exception) -> None:  # without the library's logging
            self.game.errors.append(error)

    lines = filter(None, map(str.strip, _TAG.sub(_tag_line, text).split("\n")))
    games = _GAME.findall("".join(f"{line}\n" for line in lines))
    if not games:
        raise InputError('pgn holds no game with tags such as [White "..."]; pass a file as a Path')
    yield from filter(None, (chess.pgn.read_game(io.StringIO(game), Visitor=Builder) for game in games))


def _tag_line(tag: re.Match[str]) -> str:
    return f'\n[{_TAG_NAMES.get(tag[1].lower(), tag[1].capitalize())} "{tag[2].strip()}"]\n'


def _archived(number: int, entry: Mapping[str, Any]) -> Iterator[Game | str]:
    """The game, or why it is left out."""
    rules = str(entry.get("rules") or "chess").strip().lower()
    if rules != "chess" or not entry.get("pgn"):
        yield f"it is {rules}" if entry.get("pgn") else "it has no moves"
        return
    for game in _games(_text(entry["pgn"], f"games[{number - 1}].pgn")):
        game.headers.setdefault("Link", entry.get("url") or "")
        yield game


def _fault(game: Game) -> str | None:
    if game.errors:
        return str(game.errors[0])
    if (variant := game.headers.get("Variant", "Standard")).lower() not in _STANDARD:
        return f"it is {variant}"
    return None if game.board().is_valid() else "its first position is impossible"  # Stockfish would crash


def _skip(number: int, cause: str) -> None:
    warnings.warn(f"game {number} is left out: {cause}", stacklevel=4)


def _facts(
    games: Iterable[Game | str], player: str, analyst: Analyst, least_loss: int, per_game: int
) -> dict[str, list[Fact]]:
    if not isinstance(player, str):
        raise InputError(f"player must be a string, not {type(player).__name__}")
    checked_count(least_loss, "least_loss_cp"), checked_count(per_game, "per_game")
    summaries: dict[str, Fact] = {}
    positions: list[Fact] = []
    players: dict[str, None] = {}
    with analyst:
        for number, game in enumerate(games, 1):
            if isinstance(game, str):
                _skip(number, game)
                continue
            names = game.headers["Black"], game.headers["White"]
            players |= dict.fromkeys(names)
            if (colour := _colour(names, player)) is None:
                continue
            if cause := _fault(game):
                _skip(number, cause)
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
    wanted = unicodedata.normalize("NFC", player).strip().casefold()
    return next((bool(n) for n, name in enumerate(names) if name.casefold() == wanted), None)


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
