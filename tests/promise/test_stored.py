"""What was stored in version 1 of each format must always open whole. Never edit the files in v1/."""

import json
from pathlib import Path

import pytest

import holdwater as hw
from holdwater.answering import Answer, PipelineAnswer
from holdwater.guard import Concept, KnownConcepts

V1 = Path(__file__).with_name("v1")
MODELS = {
    "results.jsonl": hw.ValidationResult,
    "answer.json": Answer,
    "pipeline_answer.json": PipelineAnswer,
    "settings.json": hw.Settings,
}
STORED = [
    pytest.param(model, line, id=f"{name}:{number}")
    for name, model in MODELS.items()
    for number, line in enumerate((V1 / name).read_text("utf-8").splitlines(), 1)
]


def only_fields_of(stored, loaded):
    """A later release may add fields."""
    if isinstance(stored, dict):
        return {name: only_fields_of(value, loaded[name]) for name, value in stored.items()}
    if isinstance(stored, list):
        return [only_fields_of(*pair) for pair in zip(stored, loaded, strict=True)]
    return loaded


@pytest.mark.parametrize(("model", "line"), STORED)
def test_nothing_is_lost(model, line):
    stored, loaded = json.loads(line), model.model_validate_json(line)
    assert only_fields_of(stored, loaded.model_dump(mode="json")) == stored
    assert model.model_validate(stored) == loaded


def test_a_stored_result_can_still_be_shown():
    result = hw.ValidationResult.model_validate_json(
        (V1 / "results.jsonl").read_text("utf-8").splitlines()[1]
    )
    assert "says 60 days; source 1 says 30 days" in str(result)
    assert "<mark" in result._repr_html_()


def test_a_line_of_the_commands_output_is_a_result():
    result = hw.ValidationResult.model_validate_json((V1 / "check.jsonl").read_text("utf-8"))
    assert (result.reasons, result.findings[0].expected) == (["contradicts_source"], "30 days")


def test_a_calibration_gives_settings():
    calibration = json.loads((V1 / "calibration.json").read_text("utf-8"))
    assert hw.Settings(threshold=calibration["threshold"]).threshold == calibration["threshold"]


@pytest.mark.parametrize("name", ["concepts.csv", "concepts.jsonl"])
def test_a_list_of_concepts(name):
    assert KnownConcepts.from_file(V1 / name).find("HP-1") == Concept(
        "Harrow Protocol", ("HP-1", "Giao thức Harrow"), "protocol", 2021, "For sorting, in the depot"
    )


def test_a_result_of_a_later_format_is_refused_by_name():
    with pytest.raises(ValueError, match="schema_version"):
        hw.ValidationResult.model_validate({"passed": True, "schema_version": 2})
