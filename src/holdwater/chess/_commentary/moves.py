"""Moves and move numbers in a coach's text."""

import regex

from holdwater._text.span import Span, Spans
from holdwater._text.values.model import DAYS, NUMBER
from holdwater.chess import _vocabulary as words
from holdwater.chess._commentary.talk import Judged, Talk
from holdwater.chess._notation import same_move
from holdwater.grounding._visible import Settled

_SQUARE = r"[a-h][1-8]"
# Not the number of a list item, nor the end of a decimal.
_NUMBER = r"(?<!\d[.,])(?P<number>\d{1,3})(?:\.(?<!^ *\d+\.(?= ))|\.{3}|…| \.{3}) ?"
_MOVE = regex.compile(
    rf"(?<![\w/-])(?:{_NUMBER})?(?P<move>[O0]-[O0](?:-[O0])?|[KQRBNVHXTM][a-h]?[1-8]?[x-]?{_SQUARE}"
    rf"|(?:[a-h]x|{_SQUARE}x?){_SQUARE}(?:=?[QRBNqrbn])?|(?P<square>{_SQUARE}(?:-{_SQUARE})?)(?:=[QRBN])?)"
    r"(?![^\W_])",
    regex.MULTILINE,
)
_FIELDS = ("blunder_move_san", "engine_best_san")


def written_moves(talk: Talk) -> list[regex.Match[str]]:
    handles = Spans(span for record, _, span in talk.reading.labels if record.group == "games")
    return [match for match in _MOVE.finditer(talk.text) if not handles.overlap(Span(*match.span()))]


def move_numbers(talk: Talk) -> Judged:
    for match in written_moves(talk):
        if match["number"] and (not match["square"] or _role(talk, match) or " " not in match[0]):
            span = Span(*match.span("number"))
            if not (talk.has(words.MATE, span) or talk.has(words.DEPTH, span)):  # "mate in 2. Nc3 was better"
                yield from _move_number(talk, span, int(match["number"]))
    for sentence, value, span in talk.values():
        if not talk.has(words.MOVE_NUMBER, span) or talk.has(words.MATE, span):
            continue
        if value.kind == DAYS and sentence.language.spaces_syllables:  # "thứ tư" is the fourth, and Wednesday
            yield from _move_number(talk, span, int(value.amount).bit_length() + 1)
        elif value.is_bare and not (value.weak and value.kind == NUMBER):
            yield from _move_number(talk, span, value.amount)


def _move_number(talk: Talk, span: Span, number: float) -> Judged:
    meant = [position for position in talk.positions if position.values.get("move_number") == number]
    talk.anchor(span, meant)
    expected = next((position.values.get("move_number") for position in talk.positions), None)
    yield from talk.outcome(
        span, [f"{p.path}.move_number" for p in meant], talk.positions, "move_number", expected
    )


def moves(talk: Talk) -> Judged:
    for match in written_moves(talk):
        span, field = Span(*match.span("move")), _role(talk, match)
        if match["square"] and not field:  # "the pawn on e5"
            yield Settled(span)
            continue
        positions = talk.discussed(span) if field else talk.positions
        gives = [
            f"{position.path}.{name}"
            for position in positions
            for name in ([field] if field else _FIELDS)
            if isinstance(move := position.values.get(name), str)
            and same_move(match["move"], move, position.values)
        ]
        yield from talk.outcome(
            span, gives, positions, field, next((p.values.get(field) for p in positions), None)
        )


def _role(talk: Talk, match: regex.Match[str]) -> str:
    span = Span(*match.span("move"))
    return (
        "engine_best_san"
        if talk.has(words.BEST, span)
        else "blunder_move_san"
        if talk.has(words.PLAYED, span)
        else ""
    )
