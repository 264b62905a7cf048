"""From a PGN file, through Stockfish and a checked answer, to a page with boards.

    python examples/chess_coach.py examples/games.pgn mai_tran coach.html [--model NAME]

It needs the `chess` extra and Stockfish. With `--model` it also needs the `openai` extra, and the
client reads OPENAI_API_KEY and OPENAI_BASE_URL. Without, a template stands in for the model.
"""

import argparse
import json
from pathlib import Path
from typing import Any

from holdwater.answering import generate
from holdwater.chess import COACH, check_facts, facts_from_pgn, to_html
from holdwater.testing import ScriptedModel

PAGE = """<!doctype html>
<meta charset="utf-8"><title>Your coach</title>
<body style="max-width: 36em; margin: 2em auto; font: 16px/1.5 sans-serif">
{}
"""
FOLLOW_UP = "Shall we replay it together?"


def evaluation(position: dict[str, Any], when: str) -> str:
    mate = position.get(f"mate_{when}")
    if mate is None:
        return f"{position[f'eval_{when}_cp'] / 100:+.2f}"
    return f"mate in {abs(mate)} {'for' if mate > 0 else 'against'} you"


def template(facts: dict[str, Any]) -> str:
    """The worst move of each of the first two games."""
    paragraphs, games, positions = [], [], []
    for game in facts["games"]:
        position = next((p for p in facts["positions"] if p["game_id"] == game["id"]), None)
        if position and len(games) < 2:
            games.append(game)
            positions.append(position)
            better = position.get("engine_best_san")
            paragraphs += [
                f"Against {game['opponent']} ({game.get('date', 'undated')}), "
                f"on move {position['move_number']} you played {position['blunder_move_san']}:",
                f"[BOARD:{position['fen']}]",
                f"That went from {evaluation(position, 'before')} to {evaluation(position, 'after')}. "
                f"{f'The engine prefers {better}. ' if better else ''}{game.get('url', '')}",
            ]
    claims = [
        {"type": "blunder", "evidence_position_fen": p["fen"], "summary": "A costly move"} for p in positions
    ]
    grounding = {"games": games, "positions": positions, "claims": claims, "follow_up_question": FOLLOW_UP}
    return "\n\n".join(["[RESPONSE]", *paragraphs, FOLLOW_UP, "[GROUNDING]", json.dumps(grounding)])


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("pgn", type=Path)
    parser.add_argument("player")
    parser.add_argument("page", type=Path)
    parser.add_argument("--model")
    arguments = parser.parse_args()

    facts = facts_from_pgn(arguments.pgn, arguments.player)
    if faults := check_facts(facts):
        raise SystemExit("\n".join(fault.message for fault in faults))
    if arguments.model:
        from openai import OpenAI

        from holdwater.integrations.openai import OpenAIModel

        llm = OpenAIModel(OpenAI(), arguments.model)
    else:
        llm = ScriptedModel([template(facts)] * 3)
    messages = [
        {"role": "system", "content": COACH.prompt(facts)},
        {"role": "user", "content": "Where did I go wrong?"},
    ]
    answer = generate(llm, messages, context=facts, chain=COACH)
    for attempt in answer.attempts:
        print(attempt.result)
    arguments.page.write_text(PAGE.format(to_html(answer.response)), encoding="utf-8")


if __name__ == "__main__":
    main()
