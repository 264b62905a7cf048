import json

import pydantic
import pytest

import holdwater as hw

SOURCE = [hw.Document("Hello.", citable=False), hw.Document("Maps are free. Returns take 30 days.", id="faq")]


def test_a_finding_points_at_the_value_and_at_its_evidence():
    result = hw.validate("Sure! Returns take 60 days.", SOURCE)

    assert not result
    assert json.loads(result.model_dump_json())["findings"] == [
        {
            "code": "contradicts_source",
            "message": "says 60 days; source 1 says 30 days",
            "severity": "error",
            "span": {"start": 19, "end": 26},
            "evidence": [
                {
                    "document": 1,
                    "document_id": "faq",
                    "index": 1,
                    "span": {"start": 15, "end": 36},
                    "text": "Returns take 30 days.",
                }
            ],
            "path": None,
            "related": None,
            "given": None,
            "expected": "30 days",
            "kind": "quantity",
            "rule": "absent_figure",
        }
    ]
    assert [sentence.verdict for sentence in result.sentences] == ["unchecked", "contradicted"]


def test_confidence_is_high_for_a_backed_answer_and_low_for_a_wrong_one():
    right, wrong = (hw.validate(f"Returns take {n} days.", SOURCE).confidence_score for n in (30, 60))
    assert wrong < 0.3 < 0.9 < right


def test_a_result_is_frozen():
    with pytest.raises(pydantic.ValidationError):
        hw.validate("Hi", None).passed = False


def test_printing_marks_the_words_and_shows_the_source():
    assert str(hw.validate("Returns take 60 days.", SOURCE)).splitlines()[2:] == [
        "error contradicts_source: says 60 days; source 1 says 30 days",
        "    Returns take 60 days.",
        "                 ^^^^^^^",
        "    source 1 (faq): Returns take 30 days.",
    ]


def test_the_marker_lines_up_under_decomposed_letters():
    *_, words, marker, _ = str(
        hw.validate("Ve\u0301 na\u0300y gia\u0301 90 đồng.", "Vé này giá 30 đồng.")
    ).splitlines()
    assert marker.index("^") == words.index("90") - 3


def test_printing_never_passes_control_characters_to_the_terminal():
    shown = str(hw.validate("Returns \x1b[2J take 60 days\u202e\u200f.", "Returns take \x07 30 days."))
    assert not set(shown) & set("\x1b\x07\u202e\u200f")
    assert "\\x1b[2J" in shown
