import json
import subprocess
import sys
from pathlib import Path

import pytest

import holdwater as hw
from holdwater.chess import check_facts, facts_from_chesscom, facts_from_pgn, to_html

EXAMPLES = Path(__file__).parents[2] / "examples"
START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR"
PGN = """[Event "Club night"]
[Site "https://example.org/games/7"]
[Date "2025.03.21"]
[White "Zoë"]
[Black "mai_tran"]

1. e4 { [%eval 0.3] } e5 { [%eval 0.3] } 2. Qh5 { [%eval -0.9,18] } (2. Nf3) 2... Nc6 { [%eval -0.9] }
3. Bc4 { [%eval -0.8] } Nf6 { [%eval #1] } (3... g6) 4. Qxf7# 1-0
"""


def summary(facts):
    return [[p.get(key) for key in ("move_number", "blunder_move_san", "engine_best_san", "eval_before_cp", "eval_after_cp", "mate_after")] for p in facts["positions"]]  # fmt: skip


def test_evaluations_are_from_the_movers_side_and_mates_stay_apart():
    black, white = facts_from_pgn(PGN, "MAI_TRAN"), facts_from_pgn(PGN, "Zoë")
    assert summary(black) == [[3, "Nf6", "g6", 80, None, -1]]
    assert summary(white) == [[2, "Qh5", "Nf3", 30, -90, None]]
    assert black["games"] == [
        {
            "id": black["positions"][0]["game_id"],
            "opponent": "Zoë",
            "date": "2025-03-21",
            "url": "https://example.org/games/7",
        }
    ]
    assert check_facts(black) == check_facts(white) == []


@pytest.mark.parametrize(
    "saved",
    [
        PGN.encode("utf-8-sig"),
        PGN.encode("utf-16"),
        PGN.encode("latin-1"),
        PGN.replace("\n", "\r\n").encode(),
        PGN.replace("\n", "\r").encode(),
        f"My games\n\n{PGN}{PGN}\n\n".encode(),
    ],
    ids=["bom", "utf-16", "latin-1", "crlf", "cr", "title and a repeated game"],
)
def test_a_file_as_people_save_it(tmp_path, saved):
    (tmp_path / "games.pgn").write_bytes(saved)
    assert facts_from_pgn(tmp_path / "games.pgn", "mai_tran") == facts_from_pgn(PGN, "mai_tran")


def test_a_chess_com_archive():
    archive = {
        "games": [
            {"pgn": PGN, "rules": "chess", "url": "https://example.org/live/9"},
            {"pgn": PGN, "rules": "bughouse"},
        ]
    }
    with pytest.warns(UserWarning, match="game 2 is left out: it is bughouse"):
        facts = facts_from_chesscom(json.dumps(archive), "mai_tran")
    assert [game["url"] for game in facts["games"]] == ["https://example.org/live/9"]
    assert summary(facts) == [[3, "Nf6", "g6", 80, None, -1]]


def test_a_game_with_an_illegal_move_is_left_out_with_a_warning():
    with pytest.warns(UserWarning, match="game 1 is left out: illegal san: 'Bc5'"):
        facts = facts_from_pgn(PGN.replace("Bc4", "Bc5") + PGN, "mai_tran")
    assert len(facts["games"]) == 1


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (
            lambda: facts_from_pgn(PGN, "nobody"),
            "no game was played by 'nobody'; the players include mai_tran, Zoë",
        ),
        (lambda: facts_from_pgn("games.pgn", "Zoë"), "pass a file as a Path"),
        (
            lambda: facts_from_pgn(EXAMPLES / "games.pgn", "mai_tran", stockfish="no-such-engine"),
            "'no-such-engine' was not found",
        ),
        (lambda: facts_from_chesscom({"code": 0, "message": "User not found"}, "Zoë"), "User not found"),
        (lambda: to_html("[BOARD:8/8]"), "does not hold a FEN"),
    ],
)
def test_bad_input_is_named(call, cause):
    with pytest.raises(hw.InputError, match=cause):
        call()


@pytest.mark.parametrize(
    ("position", "fields"),
    [
        ({"fen": f"{START} w KQkq -", "blunder_move_san": "f3?", "engine_best_san": "e2e4"}, []),
        (
            {"fen": START, "side_to_move": "b", "blunder_move_san": "Bxf3", "engine_best_san": "Nf6"},
            ["fen", "blunder_move_san"],
        ),
        (
            {"fen": f"{START} w KQkq - 0 1", "side_to_move": "b", "move_number": 7},
            ["side_to_move", "move_number"],
        ),
        ({"fen": f"{START} w KQkq -", "engine_best_san": "Nxf3"}, ["engine_best_san"]),
        ({"fen": "8/8/8/8/8/8/8/K7 w - -"}, ["fen"]),
        (
            {"fen": "banana", "game_id": "g9", "eval_after_cp": 5, "mate_after": 2},
            ["game_id", "eval_after_cp", "fen"],
        ),
    ],
)
def test_impossible_facts_are_reported(position, fields):
    assert [f.path for f in check_facts({"positions": [position]})] == [
        f"positions[0].{field}" for field in fields
    ]


def test_boards_are_drawn_and_all_else_stays_text():
    page = to_html(
        f'<script>alert(1)</script> https://example.org/a?b=1&c="onclick=x\n[BOARD:{START}]\n[board: {START} b]'
    )
    assert page.count("<svg") == 2
    assert "&lt;script&gt;" in page
    assert '<a href="https://example.org/a?b=1&amp;c">' in page


@pytest.mark.heavy
def test_the_example_goes_from_pgn_through_stockfish_to_a_page(tmp_path):
    command = [
        sys.executable,
        EXAMPLES / "chess_coach.py",
        EXAMPLES / "games.pgn",
        "mai_tran",
        tmp_path / "coach.html",
    ]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout.startswith("PASSED")
    page = (tmp_path / "coach.html").read_text("utf-8")
    assert page.count("<svg") == 2
    assert "on move 3 you played Nf6" in page
    assert "mate in 1 against you" in page
