"""Prometheus metrics. No label comes from a request, so a client cannot make them grow."""

import os
from collections.abc import Sequence

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, generate_latest, multiprocess

from toolmend.core.event import Event
from toolmend.turn import Outcome
from toolmend.turn.http.headers import opinion_counts

SHARED_FOLDER = "PROMETHEUS_MULTIPROC_DIR"
"""Where several workers keep their counts, so that any of them can report the sum."""

_BUCKETS = (0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120, 300, 600)


class Metrics:
    def __init__(self) -> None:
        self._registry = registry = CollectorRegistry()
        self._requests = Counter("toolmend_requests", "Requests answered.", ["format", "status"], registry=registry)
        self._events = Counter("toolmend_events", "Records of the audit.", ["kind", "code"], registry=registry)
        self._seconds = Histogram("toolmend_request_seconds", "Time per request.", buckets=_BUCKETS, registry=registry)
        self.in_flight = Gauge(
            "toolmend_in_flight", "Requests under way.", registry=registry, multiprocess_mode="livesum"
        )
        self._opinions = Counter("toolmend_opinion_usage", "The second opinion's usage.", ["count"], registry=registry)

    def answered(self, form: str, status: int, seconds: float, outcomes: Sequence[Outcome]) -> None:
        self._requests.labels(form, status).inc()
        for name, count in opinion_counts(outcomes).items():
            self._opinions.labels(name).inc(max(count, 0))
        self._seconds.observe(seconds)

    def recorded(self, event: Event) -> None:
        self._events.labels(event.kind, event.code).inc()

    def page(self) -> bytes:
        if SHARED_FOLDER not in os.environ:
            return generate_latest(self._registry)
        registry = CollectorRegistry()
        multiprocess.MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
        return generate_latest(registry)
