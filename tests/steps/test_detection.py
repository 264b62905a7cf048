import unicodedata

import pytest

import holdwater as hw


def test_each_way_of_writing_steps(steps_case):
    response = steps_case["response"]
    steps = hw.detect_steps(response)
    assert [step.step_number for step in steps] == steps_case["numbers"]
    for step, words in zip(steps, steps_case["contains"], strict=True):
        assert words in step.content
        assert step.original_text == response[step.start_pos : step.end_pos]


@pytest.mark.parametrize("subject", ["Lumen", "HarbourBot", "Mây Trắng"])
@pytest.mark.parametrize("label", ["Bước {}:", "Step {}:", "{}."])
def test_indented_steps_with_citations(subject, label):
    lines = [f"{subject} reads RSS [1]", f"{subject} embeds the text [2]", f"{subject} saves it [3]"]
    response = "\n" + "".join(f"    {label.format(n)} {line}\n" for n, line in enumerate(lines, 1))
    steps = hw.StepDetector().detect_steps(response)
    assert [(step.step_number, step.content) for step in steps] == list(enumerate(lines, 1))


@pytest.mark.parametrize(
    "response",
    [
        "",
        "Step 1 is the hardest, and step 2 is easy.",
        "Đây là một bước 2 trong 1 rất tiện.",
        "Version 1.2 came out in 2024.\n3.5 million people use it.",
        "42. That is the answer.",
        "- Apples\n- Pears",
    ],
)
def test_what_only_looks_like_steps(response):
    assert hw.detect_steps(response) == []


def test_a_closing_paragraph_is_no_part_of_the_last_step():
    steps = hw.detect_steps("1. Open the vent.\n2. Light the fire.\n\nLet me know how it goes.")
    assert steps[-1].content == "Light the fire."


def test_offsets_index_decomposed_text():
    response = unicodedata.normalize("NFD", "Bước 1: Mở tệp.\nBước 2: Lưu lại.")
    assert [response[s.start_pos : s.end_pos] for s in hw.detect_steps(response)] == response.split("\n")


def test_how_many_steps_make_a_procedure():
    assert not hw.is_multi_step("Step 1: Wait.")
    assert hw.is_multi_step("Step 1: Wait.\nStep 2: Go.")
    assert not hw.StepDetector(hw.Settings(step_validation_min_steps=3)).is_multi_step("1. Wait.\n2. Go.")


def test_a_wrong_type_is_named():
    with pytest.raises(hw.InputError, match="response must be a string, not NoneType"):
        hw.detect_steps(None)
