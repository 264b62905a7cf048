"""Documents in all their forms, settings, and the limits on both."""

import dataclasses
import datetime
import decimal
from types import MappingProxyType, SimpleNamespace

import pydantic
import pytest

import holdwater as hw

FACT = "The fee is 12 euros."


@dataclasses.dataclass
class Plain:
    fee_eur: int


class Model(pydantic.BaseModel):
    fee_eur: int


@pytest.mark.parametrize(
    "context",
    [
        FACT,
        [FACT],
        (FACT,),
        hw.Document(FACT),
        hw.Context([FACT]),
        SimpleNamespace(page_content=FACT),
        [SimpleNamespace(text=FACT)],
        {"fee_eur": 12},
        MappingProxyType({"fee_eur": decimal.Decimal("12.00"), "day": datetime.date(2024, 5, 1)}),
        '{"feeEur": 12}',
        [[{"fee": 12, "currency": "EUR"}]],
        Plain(12),
        Model(fee_eur=12),
    ],
    ids=repr,
)
def test_every_form_of_document_backs_the_right_fact_only(context):
    assert hw.validate(FACT, context).passed
    assert not hw.validate("The fee is 15 euros.", context).passed
    assert not hw.validate("The fee is 12 dollars.", context).passed


def test_no_context_checks_nothing_and_says_so():
    result = hw.validate(FACT, None)
    assert (result.passed, result.confidence_score, result.sentences[0].verdict) == (True, None, "unchecked")


@pytest.mark.parametrize("context", [[], "", ["  "], {}])
def test_an_empty_context_backs_no_fact_but_allows_an_abstention(context):
    assert hw.validate(FACT, context).reasons == ["unsupported"]
    assert hw.validate("Sorry, I couldn't find that in the documents.", context).passed


def test_context_cannot_be_left_out():
    with pytest.raises(TypeError):
        hw.validate(FACT)


def nested(depth):
    record = {"a": 1}
    for _ in range(depth - 1):
        record = {"a": record}
    return record


def circular():
    record = {}
    record["self"] = record
    return record


def doubling():
    part = ["x" * 1000]
    for _ in range(40):
        part = [part, part]
    return {"a": part}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"response": None}, "response must be a string, not NoneType"),
        ({"response": b"x"}, "response must be a string, not bytes"),
        ({"response": "x" * 200_001}, "response has 200,001 characters; the limit is 200,000"),
        ({"question": 3}, "question must be a string"),
        ({"context": 3}, "context must be a list of documents, a string"),
        ({"context": ["a", None]}, r"context\[1\] must be"),
        ({"context": ["x" * 3_000_000] * 2}, "context is longer than the limit of 5,000,000"),
        ({"context": nested(65)}, "nested more than 64 deep"),
        ({"context": "[" * 65 + "]" * 65}, "nested more than 64 deep"),
        ({"context": "[" * 50_000 + "]" * 50_000}, "nested more than 64 deep"),
        ({"context": circular()}, "refers to itself"),
        ({"context": doubling()}, "longer than the limit"),
        ({"settings": {"strictness": "strict"}}, "settings must be a Settings"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_names_the_argument_and_the_cause(arguments, cause):
    with pytest.raises(hw.InputError, match=cause):
        hw.validate(**{"response": "Hi", "context": None} | arguments)


def test_input_at_the_limit_is_accepted():
    assert hw.validate("Hi!", nested(64), settings=hw.Settings(max_response_chars=3)).passed


def test_evidence_at_the_end_of_a_long_context_is_found():
    filler = " ".join(f"Shelf {n} holds paper and ink." for n in range(3000))
    result = hw.validate("The lighthouse is 48 metres tall.", f"{filler} The lighthouse is 41 metres tall.")
    assert [f.expected for f in result.findings] == ["41 metres"]


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"strictness": "loose"}, "strictness.*'lenient'"),
        ({"strict": True}, "strict"),
        ({"severity": {"x": "fatal"}}, "severity.x"),
    ],
)
def test_a_bad_setting_is_named(values, cause):
    with pytest.raises(hw.InputError, match=cause):
        hw.Settings(**values)


def test_settings_cannot_be_changed_afterwards():
    overrides = {"unsupported": "off"}
    settings = hw.Settings(severity=overrides)
    overrides.clear()

    assert settings.severity == {"unsupported": "off"}
    assert hw.Settings.model_validate_json(settings.model_dump_json()) == settings
    with pytest.raises(TypeError):
        settings.severity["x"] = "off"
