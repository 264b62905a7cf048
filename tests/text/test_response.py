import pytest

import holdwater as hw


def test_citation_markers_are_read_in_every_spelling(citations_case):
    result = hw.validate(citations_case["response"], None)
    assert (
        sorted({number for sentence in result.sentences for number in sentence.cited})
        == citations_case["cited"]
    )


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Lee met J. K. Smith at 5 p.m. Monday.", "It cost $3.50."],
        ["We close at 6 p.m.", "Parking is free."],
        ['He said "Stop."', "Then he left!"],
        ["It is open. [1]", "It is free [2]."],
        ["See `a. B` first.", "Use No. 5."],
        ["PGS. TS. Lan sống ở TP. Huế.", "Bà dạy toán."],
        ["你好。", "再见。"],
    ],
)
def test_splits_sentences(sentences):
    assert [sentence.text for sentence in hw.Response(" ".join(sentences)).sentences] == sentences


def test_reads_markdown_blocks_without_their_markers():
    text = "# Plans\n\nWe offer:\n- **Basic**\n  1) Cheap\n> Quoted and\nwrapped.\n\n| A | B |\n|---|---|\n| 1 | 2. Too |\n\n---"
    expected = [
        "Plans",
        "We offer:",
        "**Basic**",
        "Cheap",
        "Quoted and\nwrapped.",
        "| A | B |",
        "| 1 | 2. Too |",
    ]
    assert [sentence.text for sentence in hw.Response(text).sentences] == expected


@pytest.mark.parametrize(
    "text",
    [
        "<think>It costs $9.</think>Shown.",
        "It costs $9.</think>\nShown.",
        "Shown.\n<think>It costs $9.",
        "```py\nprice = 9\n```\nShown.",
        "Shown.\n~~~\nprice = 9",
        "        Shown.",
    ],
)
def test_think_blocks_and_fenced_code_are_not_prose(text):
    assert [sentence.text for sentence in hw.Response(text).sentences] == ["Shown."]


def test_a_think_tag_in_code_hides_nothing():
    assert len(hw.Response("Strip the `<think>` tag. Then send it.").sentences) == 2


@pytest.mark.parametrize(
    "text",
    [
        "Hi there! Great question.",
        "Would you like the $20 plan?",
        "## Top 3 options",
        "Here are the three steps:",
        "I'm sorry to hear that. Let me know if you need anything else!",
        "I couldn't find the 2024 fee in the documents, so please contact support.",
        "The provided passages do not mention parking.",
        "Dạ, em chào anh ạ! Cảm ơn anh đã liên hệ.",
        "Mình không tìm thấy thông tin này trong tài liệu.",
        "`rm -rf build`",
    ],
)
def test_what_states_nothing_needs_no_source(text):
    assert hw.validate(text, []).passed


@pytest.mark.parametrize(
    "text",
    [
        "Sorry, but the pool is heated.",
        "I couldn't find the fee, but the pool is heated.",
        "Feel free to call 555-123-4567.",
        "The plan costs $99 and includes:",
        "The policy does not cover floods.",
        "Thanks to the new roof, the hall stays dry.",
        "Mình không rõ giá, nhưng hồ bơi có nước nóng.",
    ],
)
def test_a_fact_beside_a_pleasantry_still_does(text):
    assert not hw.validate(text, []).passed
