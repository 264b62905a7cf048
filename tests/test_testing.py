import pytest

import holdwater as hw
from holdwater.testing import ScriptedModel, assert_finding, assert_valid

POLICY, WRONG = "Returns take 30 days.", "Returns take 60 days."


def test_a_failure_shows_the_words_and_the_evidence():
    assert assert_valid(POLICY, POLICY).passed
    with pytest.raises(AssertionError) as failure:
        assert_valid(WRONG, POLICY)
    assert str(failure.value).endswith(f"    {WRONG}\n                 ^^^^^^^\n    source 1: {POLICY}")


def test_the_finding_is_returned():
    assert (
        assert_finding(WRONG, POLICY, "contradicts_source", text="60", severity="error").expected == "30 days"
    )
    assert assert_finding(hw.validate(WRONG, POLICY), "contradicts_source").expected == "30 days"


@pytest.mark.parametrize("wanted", [{"code": "arithmetic"}, {"text": "Returns"}, {"severity": "warning"}])
def test_another_finding_will_not_do(wanted):
    with pytest.raises(AssertionError, match=r"(?s)^no .*finding.* in:.*\^\^\^"):
        assert_finding(WRONG, POLICY, **{"code": "contradicts_source"} | wanted)


@pytest.mark.parametrize(
    "call",
    [
        lambda: assert_valid(WRONG),
        lambda: assert_valid(hw.validate(WRONG, None), POLICY),
        lambda: assert_finding(WRONG, POLICY),
        lambda: ScriptedModel(WRONG),
    ],
)
def test_a_mistaken_call_does_not_pass(call):
    with pytest.raises(hw.InputError):
        call()


def test_a_row_of_a_batch_is_named_as_the_mistake():
    (row,) = hw.validate_many([{"response": WRONG, "context": POLICY}])
    with pytest.raises(hw.InputError, match="or a ValidationResult, not RowResult"):
        assert_valid(row)
