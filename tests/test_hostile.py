"""Inputs that are made to be costly. They are not timed here: benchmarks/scaling.py shows what they cost."""

import json
import subprocess
import sys

import pytest

import holdwater as hw
from holdwater.answering import stream
from holdwater.chess import COACH
from holdwater.grounding import validate_grounding
from holdwater.guard import detect_hallucination, scan_question

SOURCE = "Room 5 has 7 chairs."
PIECES = ["9", "1,", "[", "(", "{", "[1]", "[1-999999999]", "<think>", "`", "$", "*", "- ", "> ", "|", '"', "a", "word ", "\u0301", "9^", "Step 1: a\n", "[GROUNDING]\n{}\n"]  # fmt: skip


@pytest.mark.parametrize("piece", PIECES)
def test_thousands_of_anything_give_a_result(piece):
    text = piece * (6000 // len(piece))
    checked = stream([text[:1500]], SOURCE, on_fail="flag")
    list(checked)
    results = [
        hw.validate(text, SOURCE),
        hw.validate(SOURCE, text, question=text),
        validate_grounding(f"[RESPONSE]\n{text}\n[GROUNDING]\n{{}}", {}, COACH),
        detect_hallucination(text, SOURCE),
        checked.result,
    ]
    assert [result.reasons for result in results if "validator_error" in result.reasons] == []
    assert len(scan_question(text).unverified) < 100


def test_a_range_of_citations_is_not_spelled_out():
    result = hw.validate(f"{SOURCE} [1-999]", SOURCE)
    assert (result.sentences[0].cited, result.reasons) == ([1, 999], ["citation_unknown"])


def test_a_wrong_figure_is_found_after_hundreds_that_had_to_be_worked_out():
    sums = " ".join(f"Room {n} has {n % 7 + 2} chairs." for n in range(300))
    result = hw.validate(f"{sums} The lighthouse is 48 metres tall.", "The lighthouse is 41 metres tall.")
    assert result.findings[-1].expected == "41 metres"


def test_a_figure_is_found_in_a_line_that_is_crowded_with_them():
    source = "Weights: " + ", ".join(f"crate {chr(65 + n % 26)} {3 * n + 100} kg" for n in range(70))
    assert hw.validate("Crate R weighs 307 kg.", source).passed
    assert not hw.validate("Crate R weighs 9,999 kg.", source).passed


@pytest.mark.parametrize(
    "call",
    [
        lambda text: hw.validate("Hi.", {text: 1}),
        lambda text: hw.validate("Hi.", hw.Document("Hi.", id=text)),
        lambda text: hw.validate("Hi.", None, question=text),
        lambda text: list(stream([text], None)),
        lambda text: validate_grounding("Hi.", {"a": text}, COACH),
        hw.detect_steps,
        hw.extract_claims,
        scan_question,
    ],
)
def test_a_lone_surrogate_is_named(call):
    with pytest.raises(hw.InputError, match="surrogate"):
        call("a\ud800")


def test_a_surrogate_escaped_in_json_leaves_a_result_that_can_be_stored():
    result = hw.validate("The name is Ann.", json.dumps({"name": "Ann\ud800"}))
    assert hw.ValidationResult.model_validate_json(result.model_dump_json()) == result


@pytest.mark.heavy
@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory is Linux's")
def test_evidence_at_the_end_of_the_longest_context_is_found_within_2_gb():
    program = """
import resource, holdwater as hw
resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))
fact = " The lighthouse is 41 metres tall."
filler = " ".join(f"Shelf {n} holds paper and ink." for n in range(200_000))
context = hw.Context(filler[: 5_000_000 - len(fact) - 1] + "." + fact)
print(hw.validate(fact, context).passed, hw.validate(fact.replace("41", "48"), context).findings[0].expected)
"""
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (run.stdout, run.stderr) == ("True 41 metres\n", "")
