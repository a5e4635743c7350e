"""The server's Prometheus metrics. No label holds anything that a client chose."""

from typing import Any

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

SECONDS = (0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30)


class Metrics:
    def __init__(self) -> None:
        self.registry = CollectorRegistry()
        ProcessCollector(registry=self.registry)
        ours: dict[str, Any] = {"namespace": "evenhand", "registry": self.registry}
        self._requests = Histogram(
            "request_seconds", "Time to answer a request.", ["api", "status"], buckets=SECONDS, **ours
        )
        self._series: dict[tuple[str, int], Histogram] = {}
        self.batches = Histogram(
            "batch_comments", "Comments in a call of the model.", buckets=[2**n for n in range(11)], **ours
        )
        self.flagged = Counter("flagged_comments", "Texts that the model flagged.", **ours)
        self.queued = Gauge("queue_comments", "Comments waiting or in the model.", **ours)
        self.version = Gauge("model_version", "The version that is serving.", **ours)
        self.load_failures = Counter("model_load_failures", "Releases that failed to load.", **ours)

    def answered(self, api: str, status: int, seconds: float) -> None:
        # labels() takes a lock and checks its arguments, which costs more than the observation.
        series = self._series.get((api, status))
        if series is None:
            series = self._series[api, status] = self._requests.labels(api, status)
        series.observe(seconds)
