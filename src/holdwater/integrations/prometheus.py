"""`ValidationMetrics` for Prometheus. Needs the `prometheus` extra."""

from collections.abc import Iterator

from holdwater._errors import InputError
from holdwater._extras import needs
from holdwater._metrics import ValidationMetrics

with needs("prometheus"):
    from prometheus_client.core import CounterMetricFamily, HistogramMetricFamily, Metric
    from prometheus_client.registry import Collector
    from prometheus_client.utils import floatToGoString

__all__ = ["MetricsCollector"]

# Rates are left to the queries, which can take them over any time.
_COUNTERS = {
    "validations_total": "Results recorded.",
    "validations_passed": "Results that passed.",
    "validations_failed": "Results that failed.",
    "step_validations_total": "Steps scored.",
    "step_validations_passed": "Steps that passed.",
    "step_validations_failed": "Steps that failed.",
    "low_confidence_steps_count": "Steps below the confidence threshold.",
    "consistency_checks_total": "Results checked for self-contradiction.",
    "contradictions_detected": "Pairs of claims in conflict.",
    "kb_inconsistencies_detected": "Claims that the sources contradict.",
    "retries_total": "Times that the model was asked again.",
    "fallbacks_total": "Fallbacks given in place of an answer.",
}


class MetricsCollector(Collector):
    """Register it with a prometheus_client registry. It reads the metrics at each scrape."""

    def __init__(self, metrics: ValidationMetrics) -> None:
        if not isinstance(metrics, ValidationMetrics):
            raise InputError(f"metrics must be a ValidationMetrics, not {type(metrics).__name__}")
        self._metrics = metrics

    def describe(self) -> Iterator[Metric]:
        """Without the names, a registry can neither refuse a second collector nor filter a scrape."""
        return self.collect()

    def collect(self) -> Iterator[Metric]:
        figures = self._metrics.snapshot()
        for name, meaning in _COUNTERS.items():
            yield CounterMetricFamily(f"holdwater_{name.removesuffix('_count')}", meaning, figures[name])
        findings = CounterMetricFamily("holdwater_findings", "Findings.", labels=("code", "severity"))
        for labels, count in sorted(self._metrics.findings.items()):
            findings.add_metric(labels, count)
        yield findings
        within, seconds = self._metrics._latency()
        buckets = [(floatToGoString(bound), count) for bound, count in within]  # type: ignore[no-untyped-call]
        yield HistogramMetricFamily("holdwater_latency_seconds", "Times recorded.", buckets, seconds)
