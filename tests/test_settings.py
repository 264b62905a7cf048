from pathlib import Path

import pytest

import holdwater as hw

EXAMPLE = Path(__file__).parent.parent / "examples" / "env.example"


def test_the_example_file_lists_every_setting_at_its_default():
    lines = [line for line in EXAMPLE.read_text("utf-8").splitlines() if line and line[0] != "#"]
    environ = dict(line.split("=", 1) for line in lines)
    assert len(environ) == len(hw.Settings.model_fields)
    assert hw.Settings.from_env(environ) == hw.Settings()
    for name in environ:
        with pytest.raises(hw.InputError, match=name):
            hw.Settings.from_env({name: "?"})


def test_variables_as_people_write_them(monkeypatch):
    for name, value in {
        "ENABLE_STEP_LEVEL_VALIDATION": "False",
        "ENABLE_CONSISTENCY_CHECKS": "0",
        "STEP_VALIDATION_MIN_STEPS": " 3\r",
        "STEP_CONFIDENCE_THRESHOLD": '"0.7"',
        "STEP_VALIDATION_PARALLEL": "yes",
        "CONSISTENCY_CHECK_PARALLEL": "",
        "HOLDWATER_STRICTNESS": "STRICT",
        "HOLDWATER_SEVERITY": '{"unchecked": "off"}',
    }.items():
        monkeypatch.setenv(name, value)
    assert hw.Settings.from_env() == hw.Settings(
        enable_step_level_validation=False,
        enable_consistency_checks=False,
        step_validation_min_steps=3,
        step_confidence_threshold=0.7,
        step_validation_parallel=True,
        strictness="strict",
        severity={"unchecked": "off"},
    )


def test_a_mapping_as_a_reader_of_env_files_gives_it():
    environ = {
        "\ufeffHOLDWATER_STRICTNESS": "strict",
        "step_validation_min_steps ": 3,
        "HOLDWATER_THRESHOLD": None,
    }
    assert hw.Settings.from_env(environ) == hw.Settings(strictness="strict", step_validation_min_steps=3)


def test_the_environment_is_read_only_when_asked(monkeypatch):
    monkeypatch.setenv("ENABLE_CONSISTENCY_CHECKS", "false")
    assert hw.validate("The gate is open.", None, settings=hw.Settings()).consistency is not None


@pytest.mark.parametrize(
    ("name", "value", "allowed"),
    [
        ("ENABLE_CONSISTENCY_CHECKS", "maybe", "true or false"),
        ("STEP_VALIDATION_MIN_STEPS", "0", "a whole number from 1"),
        ("HOLDWATER_MAX_RESPONSE_CHARS", "200.000", "a whole number from 1, in digits only"),
        ("STEP_CONFIDENCE_THRESHOLD", "0,5", "a number from 0 to 1, such as 0.5"),
        ("STEP_CONFIDENCE_THRESHOLD", "1.5", "a number from 0 to 1"),
        ("STEP_CONFIDENCE_THRESHOLD", "nan", "a number from 0 to 1"),
        ("HOLDWATER_STRICTNESS", "harsh", "one of lenient, balanced, strict"),
        ("HOLDWATER_SEVERITY", "unchecked=off", "JSON"),
    ],
)
def test_a_bad_value_names_the_variable_and_what_is_allowed(name, value, allowed):
    with pytest.raises(hw.InputError, match=f"{name} must be {allowed}.*{value}"):
        hw.Settings.from_env({name: value})


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("HOLDWATER_STRICTNES", "HOLDWATER_STRICTNESS"),
        ("holdwater_citation", "HOLDWATER_CITATIONS"),
        ("HOLDWATER_ENABLE_CONSISTENCY_CHECKS", "ENABLE_CONSISTENCY_CHECKS"),
    ],
)
def test_a_misspelt_variable_is_not_ignored(name, meant):
    with pytest.raises(hw.InputError, match=f"did you mean {meant}"):
        hw.Settings.from_env({name: "off"})


def test_other_variables_with_the_prefix_are_left_to_the_application():
    environ = {"HOLDWATER_URL": "x", "HOLDWATER_LOG_LEVEL": "debug", "HOLDWATER_STRICTNES": ""}
    assert hw.Settings.from_env(environ) == hw.Settings()
