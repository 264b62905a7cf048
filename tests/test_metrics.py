import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest

import holdwater as hw

SOURCE = "Refunds take 5 days."
RESULTS = [
    hw.validate("Step 1: 2 + 2 = 4\nStep 2: 4 + 4 = 9\nStep 3: 9 + 1 = 10", None),
    hw.validate("Refunds take 5 days. Refunds take 9 days.", SOURCE),
    hw.validate(SOURCE, SOURCE),
    hw.validate(SOURCE, SOURCE, settings=hw.Settings(enable_consistency_checks=False)),
]


def recorded(results):
    metrics = hw.ValidationMetrics()
    for result in results:
        metrics.record(result)
    return metrics


def test_every_counter_and_rate():
    assert recorded(RESULTS).snapshot() == {
        "retries_total": 0,
        "fallbacks_total": 0,
        "validations_total": 4,
        "validations_passed": 2,
        "validations_failed": 2,
        "step_validations_total": 3,
        "step_validations_passed": 2,
        "step_validations_failed": 1,
        "low_confidence_steps_count": 1,
        "consistency_checks_total": 3,
        "contradictions_detected": 1,
        "kb_inconsistencies_detected": 1,
        "pass_rate": 1 / 2,
        "step_detection_rate": 1 / 4,
        "step_validation_pass_rate": 2 / 3,
        "low_confidence_steps_rate": 1 / 3,
        "average_steps_per_response": 3,
        "contradiction_detection_rate": 1 / 3,
    }


def test_rates_are_zero_before_any_result():
    assert set(hw.ValidationMetrics().snapshot().values()) == {0}


def test_counts_from_another_process_merge():
    elsewhere = pickle.loads(pickle.dumps(recorded(RESULTS[2:])))
    assert recorded(RESULTS[:2]).merge(elsewhere).snapshot() == recorded(RESULTS).snapshot()


def test_threads_lose_no_count():
    metrics = hw.ValidationMetrics()
    with ThreadPoolExecutor(16) as pool:
        list(pool.map(metrics.record, RESULTS * 2000))
    assert (metrics.validations_total, metrics.step_validations_total) == (8000, 6000)


def test_only_results_are_recorded():
    with pytest.raises(hw.InputError, match="not dict"):
        hw.ValidationMetrics().record({"passed": True})
