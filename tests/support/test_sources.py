import pandas as pd
import pytest

import holdwater as hw

FRAME = pd.DataFrame({"name": ["Ann", "Bob"], "age": [31, 45]})
RESULTS = "Results (in millions of USD)\n\n| | 2022 | 2023 |\n|---|---|---|\n| Revenue | 120 | 150 |\n| Costs | 18 | 12 |"
ORDERS = [
    {"id": "A-101", "customer": "Maria Lopez", "total": 158},
    {"id": "A-102", "customer": "Tom Reed", "total": 12.5},
]


def test_each_form_of_source_and_kind_of_fault(sources_case):
    result = hw.validate(sources_case["response"], sources_case["context"], question=sources_case["question"])
    assert result.passed is sources_case["supported"], str(result)


@pytest.mark.parametrize(
    "context",
    [
        FRAME,
        FRAME.iloc[1],
        FRAME.set_index("name"),
        FRAME.set_index("name")["age"],
        FRAME[["name", "age", "age"]],
    ],
    ids=["frame", "row", "indexed", "column", "repeated column"],
)
def test_pandas_objects_are_records(context):
    assert hw.validate("Bob's age is 45.", context)
    assert not hw.validate("Bob's age is 31.", context)


@pytest.mark.parametrize(
    ("context", "response", "corrected"),
    [
        (RESULTS, "Revenue was $120 million in 2023.", "Revenue was $150 million in 2023."),
        (ORDERS, "The total of A-101 is $185.00.", "The total of A-101 is $158.00."),
        (ORDERS, "A-102 belongs to Maria Lopez.", "A-102 belongs to Tom Reed."),
        ({"car": "Lyra", "miles": 58200}, "The Lyra has done 58,200 km.", "The Lyra has done 58,200 miles."),
        ("Phí giao hàng là 30.000đ.", "Phí giao hàng là 25.000đ.", "Phí giao hàng là 30.000đ."),
    ],
)
def test_expected_can_be_pasted_over_the_span(context, response, corrected):
    (finding,) = hw.validate(response, context).findings
    assert response[: finding.span.start] + finding.expected + response[finding.span.end :] == corrected


def test_metadata_backs_a_mention_of_itself_and_no_other_figure():
    document = hw.Document("Members get a discount.", metadata={"page": 14, "score": 0.15})
    assert hw.validate("Members get a discount (page 14).", document)
    assert not hw.validate("Members get a 15% discount.", document)


def test_a_superseded_document_backs_what_is_said_of_the_past():
    context = [hw.Document("The late fee is $15.", superseded=True), "The late fee is $20."]
    assert hw.validate("The late fee used to be $15.", context)
    assert not hw.validate("The late fee is $15.", context)


@pytest.mark.parametrize("blank", ["[Your Name]", "{{customer_name}}", "[số điện thoại]"])
def test_an_unfilled_placeholder_is_an_error(blank):
    assert "placeholder" in hw.validate(f"Please call {blank} today.", None).reasons


@pytest.mark.parametrize(
    "text",
    ["See [the guide](https://tern.example).", "Use `{{name}}` in the template.", "He said it [sic] twice."],
)
def test_brackets_that_are_no_placeholder_are_left_alone(text):
    assert "placeholder" not in hw.validate(text, None).reasons
