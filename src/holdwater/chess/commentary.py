"""The moves, move numbers, evaluations and opponents in a coach's text, each judged in its role.

Without roles, "on move 12" would pass on the strength of an engine depth of 12.
"""

from collections.abc import Iterator
from typing import Any

import regex

from holdwater.chess import words
from holdwater.chess.notation import FIGURINES, placement, same_move
from holdwater.evidence.lexicon import look_up
from holdwater.grounding.records import Record
from holdwater.grounding.visible import Reading, Settled
from holdwater.grounding.visible.words import links_in
from holdwater.lang import load
from holdwater.results import Finding
from holdwater.text.markdown import blanked
from holdwater.text.response import Sentence
from holdwater.text.span import Span
from holdwater.text.tokens import Tokens
from holdwater.text.values import Value

_SQUARE = r"[a-h][1-8]"
_MOVE = regex.compile(
    r"(?<![\w/-])(?:(?P<number>\d{1,3})(?:\.(?<!^ *\d+\.(?= ))|\.{3}|…| \.{3}) ?)?"
    rf"(?P<move>[O0]-[O0](?:-[O0])?|[KQRBN][a-h]?[1-8]?[x-]?{_SQUARE}|(?:[a-h]x|{_SQUARE}x?){_SQUARE}(?:=?[QRBNqrbn])?"
    rf"|(?P<square>{_SQUARE}(?:-{_SQUARE})?)(?:=[QRBN])?)(?![^\W_])",
    regex.MULTILINE,
)
_MATE_SCORE = regex.compile(r"(?<![\w/])(?:M|#)[+-]?(?P<moves>\d{1,2})(?![\w.]?\d)")
_EVALS = ("eval_before_cp", "eval_after_cp")
_MATES = ("mate_before", "mate_after")
_Judged = Iterator[Finding | Settled]


class Commentary:
    FIELDS = tuple(f"positions.{field}" for field in ("move_number", *_EVALS, *_MATES))
    """Those that only this reading can find in the text."""

    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._positions = [record for record in reading.records if record.group == "positions"]
        links = links_in(Tokens(reading.text, reading.response.language))
        self._text = blanked(reading.text, (span for _, span in links)).translate(FIGURINES)
        self._anchors: list[tuple[int, list[Record]]] = [
            (
                tag.span.start,
                [p for p in self._positions if str(p.values.get("fen")).startswith(placement(tag.value))],
            )
            for tag in reading.tags
            if tag.value
        ]
        """Where a board or a move number shows which position is being discussed."""
        reading.read_by_profile.update(self.FIELDS)

    def read(self) -> _Judged:
        handles = [span for record, _, span in self._reading.labels if record.group == "games"]
        moves = [m for m in _MOVE.finditer(self._text) if not any(map(Span(*m.span()).overlaps, handles))]
        for match in moves:
            if match["number"] and (not match["square"] or self._field_of(match) or " " not in match[0]):
                yield from self._move_number(Span(*match.span("number")), int(match["number"]))
        for sentence, value, span in self._numbers():
            if words.MOVE_NUMBER.marks(self._text, span) and not words.MATE.marks(self._text, span):
                is_count = sentence.kinds[value.first] == "word" and value.weak and value.kind != "ordinal"
                yield from () if is_count else self._move_number(span, value.amount)
        self._anchors = sorted(
            (anchor for anchor in self._anchors if anchor[1]), key=lambda anchor: anchor[0]
        )
        for match in moves:
            yield from self._move(match)
        for match in _MATE_SCORE.finditer(self._text):
            if not self._reading.is_settled(span := Span(*match.span())):
                yield from self._mate(span, int(match["moves"]))
        for sentence, value, span in self._numbers():
            is_mate = words.MATE.marks(self._text, span)
            yield from self._mate(span, value.amount) if is_mate else self._evaluation(sentence, value, span)
        yield from self._sides()
        yield from self._opponents()

    def _numbers(self) -> Iterator[tuple[Sentence, Value, Span]]:
        for sentence in self._reading.response.sentences:
            for value in sentence.values:
                span = sentence.span_of(value.first, value.last)
                if (
                    value.is_bare
                    and not self._reading.is_settled(span)
                    and not self._reading.is_in_a_label(span)
                ):
                    yield sentence, value, span

    def _discussed(self, span: Span) -> list[Record]:
        """The positions that the nearest board or move number on either side shows."""
        before = [found for start, found in self._anchors if start < span.start][-1:]
        after = [found for start, found in self._anchors if start >= span.start][:1]
        return [position for found in before + after for position in found] or self._positions

    def _outcome(
        self, span: Span, gives: list[str], positions: list[Record], field: str, expected: Any
    ) -> _Judged:
        if gives:
            yield Settled(span, tuple(gives))
        elif len({position.path for position in positions}) == 1 and field:
            yield self._reading.false(span, f"{positions[0].path}.{field}", expected)
        else:
            yield self._reading.false(span)

    def _move_number(self, span: Span, number: float) -> _Judged:
        meant = [p for p in self._positions if p.values.get("move_number") == number]
        self._anchors.append((span.start, meant))
        expected = next((p.values.get("move_number") for p in self._positions), None)
        yield from self._outcome(
            span, [f"{p.path}.move_number" for p in meant], self._positions, "move_number", expected
        )

    def _field_of(self, match: regex.Match[str]) -> str:
        span = Span(*match.span("move"))
        if words.BEST.marks(self._text, span):
            return "engine_best_san"
        return "blunder_move_san" if words.PLAYED.marks(self._text, span) else ""

    def _move(self, match: regex.Match[str]) -> _Judged:
        span, field = Span(*match.span("move")), self._field_of(match)
        if match["square"] and not field:  # "the pawn on e5"
            yield Settled(span)
            return
        positions = self._discussed(span) if field else self._positions
        gives = [
            f"{p.path}.{name}"
            for p in positions
            for name in ([field] if field else ["blunder_move_san", "engine_best_san"])
            if isinstance(move := p.values.get(name), str) and same_move(match["move"], move, p.values)
        ]
        yield from self._outcome(
            span, gives, positions, field, next((p.values.get(field) for p in positions), None)
        )

    def _mate(self, span: Span, moves: float) -> _Judged:
        mates = ((f"{p.path}.{name}", p.values.get(name)) for p in self._discussed(span) for name in _MATES)
        gives = [path for path, mate in mates if isinstance(mate, int) and abs(mate) == abs(moves)]
        yield from self._outcome(span, gives, [], "", None)

    def _evaluation(self, sentence: Sentence, value: Value, span: Span) -> _Judged:
        text = self._text
        has_plus = text[span.start - 1 : span.start] == "+"
        in_pawns, in_centipawns = words.PAWNS.marks(text, span), words.CENTIPAWNS.marks(text, span)
        is_loss, is_decimal = words.LOSS.marks(text, span), 0 < value.readings[0].step < 1
        is_signed = has_plus or value.amount < 0
        cues = zip(_EVALS, (words.BEFORE, words.AFTER), strict=True)
        field = next((name for name, cue in cues if cue.marks(text, span)), "")
        is_spelled = sentence.kinds[value.last - 1] == "word"
        # "Your two pawns" are material, and "10 to 20 puzzles" no evaluations.
        if value.weak or not (
            is_signed or is_decimal or in_centipawns or (in_pawns and (is_loss or not is_spelled))
        ):
            return
        scales = (1,) if in_centipawns else (100,) if in_pawns or is_decimal else (100, 1)
        positions = self._discussed(span) if field else self._positions
        gives = [
            f"{position.path}.{name}"
            for position in positions
            for names, amount in _amounts(position, field, is_loss=is_loss and not has_plus)
            if any(
                _rounds_to(amount / scale, value, is_signed=is_signed and len(names) == 1) for scale in scales
            )
            for name in names
        ]
        true = next((p.values.get(field) for p in positions), None)
        expected = f"{true / 100:+.2f}" if isinstance(true, int | float) else None
        yield from self._outcome(Span(span.start - has_plus, span.end), gives, positions, field, expected)

    def _sides(self) -> _Judged:
        sides = {position.values.get("side_to_move") for position in self._positions if position.fact}
        for match in words.SIDE.finditer(self._text) if sides and None not in sides else ():
            side = "w" if match["w"] else "b"
            if side not in sides:
                yield self._reading.false(Span(*match.span(side)))

    def _opponents(self) -> _Judged:
        reading, english = self._reading, load("en")
        opponents = list(reading.fields("games.opponent"))
        for match in words.OPPONENT.finditer(self._text):
            name, span = match["name"], Span(*match.span("name"))
            is_word = (
                not name.isascii()
                or load("vi").pattern("syllable").fullmatch(name)
                or look_up(english, english.stem(name.lower())).is_ordinary
            )
            is_known = (
                name.lower() in english.words("function") or name.title() in words.NAMES or name[0].isdigit()
            )
            is_theirs = any(
                name.casefold() in regex.split(r"[\s,]+", str(true).casefold()) for _, _, true in opponents
            )
            if not (is_known or is_theirs or reading.is_settled(span)) and (match["sure"] or not is_word):
                yield reading.false(span, *(opponents[0][1:] if len(opponents) == 1 else ()))


def _amounts(position: Record, field: str, *, is_loss: bool) -> Iterator[tuple[tuple[str, ...], float]]:
    """The centipawns that a figure may stand for, each with the fields that it then gives."""
    for record in position.values, position.given:
        known = {name: record[name] for name in _EVALS if isinstance(record.get(name), int | float)}
        if field or not is_loss:
            yield from (((name,), amount) for name, amount in known.items() if field in ("", name))
        if len(known) == 2 and not field:
            yield _EVALS, known[_EVALS[0]] - known[_EVALS[1]]


def _rounds_to(true: float, written: Value, *, is_signed: bool) -> bool:
    """+2.29 may be written +2.3, "about 2" or "over 2"."""
    true, reading = true if is_signed else abs(true), written.readings[0]
    amount = reading.amount if is_signed else abs(reading.amount)
    if written.bound == "min" and amount < true < 1.5 * amount + 0.5:
        return True
    slack = max(reading.step / 2, 0.15 * abs(true) if written.bound in ("about", "max") else 0)
    return abs(true - amount) <= slack + 1e-9
