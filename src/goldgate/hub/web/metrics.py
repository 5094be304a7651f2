"""Prometheus metrics. Request counts are one replica's; the rest is read from the database when scraped."""

from collections.abc import Iterator

from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector, generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector
from sqlalchemy import func, select

from goldgate.hub.access.visitor import Visitor
from goldgate.hub.db.database import Database
from goldgate.hub.db.tables import alerts, deliveries, gate_checks, runs

_STORED = {
    "runs": ("Stored runs.", select(runs.c.project, func.count())),
    "results": ("Stored results.", select(runs.c.project, func.sum(runs.c.result_count))),
    "gate_checks": ("Recorded gate checks.", select(gate_checks.c.project, func.count())),
    "open_alerts": (
        "Alerts not yet resolved.",
        select(alerts.c.project, func.count()).where(alerts.c.resolved_at.is_(None)),
    ),
    "undelivered_alerts": (
        "Alert messages that are waiting or were given up.",
        select(alerts.c.project, func.count()).join(deliveries).where(deliveries.c.delivered_at.is_(None)),
    ),
}


class Metrics:
    def __init__(self, database: Database) -> None:
        self._database, self._registry = database, CollectorRegistry()
        ProcessCollector(registry=self._registry)
        self._requests = Counter(
            "goldgate_requests", "Requests answered.", ["method", "route", "status"], registry=self._registry
        )
        self._seconds = Histogram(
            "goldgate_request_seconds", "Time to answer.", ["route"], registry=self._registry
        )

    def observe(self, method: str, route: str, status: int, seconds: float) -> None:
        self._requests.labels(method, route, status).inc()
        self._seconds.labels(route).observe(seconds)

    def exposition(self, visitor: Visitor) -> str:
        return (generate_latest(self._registry) + generate_latest(_Stored(self._database, visitor))).decode()


class _Stored(Collector):
    """Names only the projects that the visitor may read."""

    def __init__(self, database: Database, visitor: Visitor) -> None:
        self._database, self._visitor = database, visitor

    def collect(self) -> Iterator[Metric]:
        for name, (meaning, query) in _STORED.items():
            family = GaugeMetricFamily(f"goldgate_{name}", meaning, labels=["project"])
            for project, count in self._database.rows(query.group_by("project")):
                if self._visitor.may("read", project):
                    family.add_metric([project], count)
            yield family
