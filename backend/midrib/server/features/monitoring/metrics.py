"""Gathers the Prometheus metrics. Requests are counted, and the rest is read from the database."""

import os
from collections.abc import Iterator
from typing import Any

from prometheus_client import CollectorRegistry, generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector
from sqlalchemy import func, select
from sqlalchemy.orm import InstrumentedAttribute, Session

from midrib.server.jobs.presence import live_workers
from midrib.server.store.tables import Item, Job
from midrib.server.web.monitoring import REQUEST_METRICS


def exposition(db: Session) -> bytes:
    registry = CollectorRegistry()
    registry.register(_Stored(db))
    if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
        MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    else:
        registry.register(REQUEST_METRICS)
    return generate_latest(registry)


class _Stored(Collector):
    def __init__(self, db: Session) -> None:
        self._db = db

    def collect(self) -> Iterator[Metric]:
        yield self._counts("midrib_jobs", "Unfinished jobs", Job.queue, Job.state)
        yield self._counts("midrib_items", "Items", Item.state)
        workers = live_workers(self._db)
        stalled = sum(bool(worker.stalled) for worker in workers)
        yield GaugeMetricFamily("midrib_workers", "Workers that take jobs", len(workers) - stalled)
        yield GaugeMetricFamily("midrib_workers_stalled", "Workers that take no jobs", stalled)

    def _counts(self, name: str, meaning: str, *by: InstrumentedAttribute[Any]) -> Metric:
        gauge = GaugeMetricFamily(name, meaning, labels=[column.key for column in by])
        for *labels, count in self._db.execute(select(*by, func.count()).group_by(*by)):
            gauge.add_metric(labels, count)
        return gauge
