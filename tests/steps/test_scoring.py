import threading

import pytest

import holdwater as hw

MANUAL = ["Drain the tank before any repair.", "Replace the filter with a grey cartridge."]
CITED = "Step 1: Drain the tank [1].\nStep 2: Replace the filter [2]."


def scores(response, context=MANUAL, **settings):
    steps = hw.validate(response, context, settings=hw.Settings(**settings)).step_validation.steps
    return [(step.confidence, step.passed, step.issues) for step in steps]


def test_a_cited_and_backed_step_has_full_confidence():
    assert scores(CITED) == [(1.0, True, [])] * 2


def test_a_step_needs_no_citation_where_none_cites():
    assert scores("1. Drain the tank.\n2. Replace the filter.") == [(0.8, True, [])] * 2


def test_a_missing_citation_costs_three_tenths():
    assert scores("1. Drain the tank [1].\n2. Replace the filter.")[1] == (0.5, True, ["citation_missing"])


def test_without_sources_overlap_counts_neither_way():
    assert scores(CITED, None) == [(0.6, True, [])] * 2


def test_an_error_caps_its_own_step_only():
    response = "Step 1: Drain the tank [1].\nStep 2: Replace the filter [7]."
    assert scores(response) == [(1.0, True, []), (0.2, False, ["citation_unknown"])]


def test_a_step_that_shares_no_words_with_the_sources():
    confidence, passed, issues = scores("1. Drain the tank.\n2. Phone your insurer about flood cover.")[1]
    assert (confidence <= 0.4, passed, "low_overlap" in issues) == (True, False, True)


def test_the_wrong_step_of_a_long_answer_is_named():
    lines = [f"Step {n}: {n} + {n} = {2 * n + (n == 7)}" for n in range(1, 11)]
    steps = hw.validate("\n".join(lines), None).step_validation
    assert (steps.total_steps, steps.is_multi_step, steps.low_confidence_steps) == (10, True, [7])
    assert steps.steps[6].issues == ["arithmetic"]


def test_steps_see_the_findings_of_later_links():
    def no_filters(response, context):
        start = response.text.index("filter")
        yield hw.Finding(code="filter", message="no filters", span=hw.Span(start, start + 6))

    steps = hw.default_chain().extend(no_filters).run(CITED, MANUAL).step_validation.steps
    assert [step.issues for step in steps] == [[], ["filter"]]


def test_the_threshold_fails_steps_but_not_the_response():
    result = hw.validate(CITED, None, settings=hw.Settings(step_confidence_threshold=0.7))
    assert result.passed
    assert result.step_validation.low_confidence_steps == [1, 2]


def test_too_few_steps_are_not_scored():
    assert hw.validate("Drain the tank.", MANUAL).step_validation is None
    assert (
        hw.validate(CITED, MANUAL, settings=hw.Settings(step_validation_min_steps=3)).step_validation is None
    )


def test_switching_steps_off_leaves_the_findings():
    response = f"{CITED}\nStep 3: Pay 2 × 6 = 13 euros [9]."
    off = hw.validate(response, MANUAL, settings=hw.Settings(enable_step_level_validation=False))
    assert off.step_validation is None
    assert off.findings == hw.validate(response, MANUAL).findings != []


def test_steps_checked_one_by_one():
    steps = hw.detect_steps("Step 1: Drain the tank [1].\nStep 2: Replace the filter [7].")
    good, bad = hw.validate_all_steps(steps, MANUAL, hw.default_chain())
    assert (good.step, good.confidence, good.passed) == (steps[0], 1.0, True)
    assert (bad.confidence, bad.passed, bad.validation_result.reasons) == (0.2, False, ["citation_unknown"])
    assert hw.validate_step(steps[1], MANUAL, hw.default_chain()) == bad


def test_a_validator_that_raises_fails_its_step():
    def broken(response, context):
        raise RuntimeError("no service")

    outcome = hw.validate_step(hw.detect_steps(CITED)[0], MANUAL, hw.ValidatorChain([broken]))
    assert (outcome.passed, outcome.issues) == (False, ["validator_error"])


def test_in_parallel_steps_wait_together_and_give_the_same_results():
    steps, both = hw.detect_steps(CITED), threading.Barrier(2, timeout=30)

    def waits(response, context):
        both.wait()

    validator = hw.StepValidator(hw.Settings(step_validation_parallel=True))
    together = validator.validate_all_steps(steps, MANUAL, hw.default_chain().extend(waits))
    assert together == hw.validate_all_steps(steps, MANUAL, hw.default_chain())


def test_a_string_is_no_step():
    with pytest.raises(hw.InputError, match="Step objects"):
        hw.validate_step("Drain the tank.", MANUAL, hw.default_chain())
