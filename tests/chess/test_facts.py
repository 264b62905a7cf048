import json
import re
import subprocess
import sys
import unicodedata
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
ENGINE = """#!/bin/sh
while read command rest; do
    case $command in uci) echo uciok;; isready) echo readyok;; go) {};; esac
done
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


@pytest.mark.parametrize(
    "changed",
    [
        pytest.param(lambda pgn: re.sub(r"\[\w+ ", lambda tag: tag[0].lower(), pgn), id="small tags"),
        pytest.param(lambda pgn: re.sub(r"\[\w+ ", lambda tag: tag[0].upper(), pgn), id="capital tags"),
        pytest.param(lambda pgn: re.sub(r'\[(\w+) "(.*)"\]', r"  [ \1 “\2 ” ]", pgn), id="typed tags"),
        pytest.param(lambda pgn: pgn.replace('"]\n[', '"] ['), id="tags on one line"),
        pytest.param(lambda pgn: pgn.replace("\n[White", "\n; a note\n[White"), id="a note among tags"),
        pytest.param(lambda pgn: pgn.replace("\n", "\n\n"), id="double spacing"),
        pytest.param(lambda pgn: pgn.replace("\n", "\r\r\n"), id="crlf twice"),
        pytest.param(lambda pgn: re.sub(r"\[Event.*\n", "", pgn).replace("\n\n", "\n"), id="no gaps"),
        pytest.param(lambda pgn: pgn.replace("[Event", "Next, with e4 again\n[Event"), id="titles"),
        pytest.param(lambda pgn: pgn.replace("\n[Event", "[Event"), id="joined files"),
        pytest.param(lambda pgn: pgn.replace("\n[Event", "\ufeff[Event"), id="joined files with boms"),
        pytest.param(
            lambda pgn: pgn.replace("3. Bc4", '{ as in 1-0\n\n[Site "Hue"] } 3. Bc4'), id="a comment"
        ),
        pytest.param(lambda pgn: unicodedata.normalize("NFD", pgn), id="nfd"),
    ],
)
def test_games_as_people_lay_them_out(changed):
    pgn = PGN + PGN.replace("games/7", "games/8")
    facts = facts_from_pgn(changed(pgn), "mai_tran")
    assert facts == facts_from_pgn(pgn, "mai_tran")
    assert summary(facts) == [[3, "Nf6", "g6", 80, None, -1]] * 2


def test_a_name_saved_by_windows_is_found_however_it_is_typed(tmp_path):
    (tmp_path / "games.pgn").write_bytes(PGN.replace("Zoë", "Šimek").encode("cp1252"))
    assert facts_from_pgn(tmp_path / "games.pgn", "S\u030cimek")["games"]


@pytest.mark.parametrize("read", [facts_from_pgn, facts_from_chesscom])
def test_an_empty_file_is_named(tmp_path, read):
    (tmp_path / "games").touch()
    with pytest.raises(hw.InputError, match="games is empty"):
        read(tmp_path / "games", "mai_tran")


def test_a_warning_gives_the_games_place_in_the_archive():
    games = [{"pgn": ""}, {"pgn": PGN.replace("Bc4", "Bc5")}, {"pgn": PGN, "rules": "Chess "}]
    with pytest.warns(UserWarning) as warned:
        assert len(facts_from_chesscom({"games": games}, "mai_tran")["games"]) == 1
    assert [(str(w.message)[:6], w.filename) for w in warned] == [("game 1", __file__), ("game 2", __file__)]


def test_a_game_from_an_impossible_position_is_left_out():
    with pytest.warns(UserWarning, match="first position is impossible"):
        assert not facts_from_pgn('[White "a"]\n[fen "8/8/8/8/8/8/P7/K7 w - - 0 1"]\n1. a3 *', "a")["games"]


def test_a_null_move_is_no_mistake():
    assert summary(facts_from_pgn(PGN.replace("Nf6", "--"), "mai_tran")) == []


@pytest.mark.skipif(sys.platform == "win32", reason="the programs are shell scripts")
@pytest.mark.parametrize(
    ("program", "cause"),
    [
        ("Not a program.", "format error"),
        ("#!/bin/sh\nread line; exit 3", "exit code: 3"),
        (ENGINE.format("exit 9"), "exit code: 9"),
        (ENGINE.format("echo bestmove e2e4"), "it gave no score"),
    ],
    ids=["text", "no engine", "dies", "no score"],
)
def test_a_broken_engine_is_named(tmp_path, program, cause):
    (tmp_path / "fish").write_text(program)
    (tmp_path / "fish").chmod(0o755)
    with pytest.raises(hw.InputError, match=f"fish' does not work as a UCI chess engine: .*{cause}"):
        facts_from_pgn(EXAMPLES / "games.pgn", "mai_tran", stockfish=tmp_path / "fish")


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


@pytest.mark.parametrize("facts", [{}, {"position": [{"fen": "banana"}]}, {"positions": None}])
def test_facts_without_positions_are_not_called_sound(facts):
    assert [(f.code, f.path) for f in check_facts(facts)] == [("bad_fact", "positions")]
    assert check_facts({"positions": []}) == []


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
