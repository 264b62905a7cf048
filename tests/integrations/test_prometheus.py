import pytest
from prometheus_client import CollectorRegistry, generate_latest

import holdwater as hw
from holdwater.integrations.prometheus import MetricsCollector


def test_a_scrape_has_counts_and_latency_but_no_users_text():
    def own(response, context):
        yield from (hw.Finding(code=code, message=response.text) for code in ("promise", "saw_zanzibar"))

    metrics, registry = hw.ValidationMetrics(codes=["promise"]), CollectorRegistry()
    registry.register(MetricsCollector(metrics))
    result = hw.default_chain().extend(own).run("Zanzibar is 60 km away.", "Zanzibar is 30 km away.")
    metrics.record(result, seconds=0.05, retries=2, used_fallback=True)
    metrics.merge(metrics).record(result, seconds=99)

    def sample(name, **labels):
        return registry.get_sample_value(f"holdwater_{name}", labels)

    assert [
        sample("findings_total", code=code, severity="error")
        for code in ("contradicts_source", "promise", "other")
    ] == [3, 3, 3]
    assert [sample(name) for name in ("retries_total", "fallbacks_total", "latency_seconds_sum")] == [
        4,
        2,
        99.1,
    ]
    assert [sample("latency_seconds_bucket", le=bound) for bound in ("0.025", "0.05", "30.0", "+Inf")] == [
        0,
        2,
        2,
        3,
    ]
    assert b"anzibar" not in generate_latest(registry)


def test_a_registry_knows_the_names():
    registry = CollectorRegistry()
    registry.register(MetricsCollector(hw.ValidationMetrics()))
    assert b"retries_total 0" in generate_latest(registry.restricted_registry(["holdwater_retries_total"]))
    with pytest.raises(ValueError, match="Duplicated"):
        registry.register(MetricsCollector(hw.ValidationMetrics()))
