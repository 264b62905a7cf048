"""A coach's answer as HTML, with its boards drawn."""

import html
import re

from holdwater._errors import InputError
from holdwater._extras import needs
from holdwater._settings import DEFAULTS
from holdwater._text.arguments import checked_text

_BOARD = re.compile(r"\\?\[ ?BOARD ?:([^\[\]\n]{0,500}?)\\?\]", re.IGNORECASE)
_LINK = re.compile(r"""(https?://[^\s<>"()\[\]]*[\w/])""")
_PARAGRAPH_BREAK = re.compile(r"\n\s*\n")


def to_html(response: str, *, size: int = 320) -> str:
    """A fragment in which each `[BOARD:fen]` is an SVG, seen from the side to move. All else stays text."""
    parts = _BOARD.split(checked_text(response, "response", DEFAULTS))
    return "\n".join(
        filter(None, (_board(part, size) if n % 2 else _text(part) for n, part in enumerate(parts)))
    )


def _board(fen: str, size: int) -> str:
    with needs("chess"):
        import chess.svg

    try:
        board = chess.Board(fen.strip())
    except ValueError as error:
        raise InputError(f"[BOARD:{fen[:100]}] does not hold a FEN: {str(error).partition(':')[0]}") from None
    return f"<figure>{chess.svg.board(board, orientation=board.turn, size=size)}</figure>"


def _text(text: str) -> str:
    paragraphs = (paragraph.strip() for paragraph in _PARAGRAPH_BREAK.split(text))
    return "\n".join(f"<p>{_linked(paragraph)}</p>" for paragraph in paragraphs if paragraph)


def _linked(text: str) -> str:
    parts = map(html.escape, _LINK.split(text))
    return "".join(
        f'<a href="{part}">{part}</a>' if n % 2 else part.replace("\n", "<br>")
        for n, part in enumerate(parts)
    )
