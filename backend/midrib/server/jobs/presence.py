"""Records which workers are alive, what they can do, and whether they take jobs."""

import os
import socket
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import timedelta

from sqlalchemy import delete, or_, select
from sqlalchemy.exc import OperationalError
from sqlalchemy.orm import Session

from midrib.server.store.database import Database, now
from midrib.server.store.tables import Queue, Service, Worker
from midrib.timers import run_every

_DEAD_AFTER = timedelta(seconds=30)  # how long a worker may go without reporting


def live_workers(db: Session) -> Sequence[Worker]:
    alive = select(Worker).where(Worker.created_at > now() - _DEAD_AFTER)
    return db.scalars(alive.order_by(Worker.name)).all()


def live_services(db: Session) -> set[Service]:
    return {service for worker in live_workers(db) for service in worker.services}


def queue_has_worker(db: Session, queue: Queue) -> bool:
    """Whether some worker takes that queue's jobs."""
    service = "gpu" if queue == "gpu" else "cpu"
    return any(service in w.services and queue not in w.stalled for w in live_workers(db))


def workers_on_this_host(database: Database) -> list[Worker]:
    with database.read() as db:
        return [w for w in live_workers(db) if w.name.startswith(f"{socket.gethostname()}:")]


@contextmanager
def announce_worker(
    database: Database,
    services: list[Service],
    stalled_queues: Callable[[], list[Queue]] = list,
    seconds: float = _DEAD_AFTER.total_seconds(),
) -> Iterator[None]:
    """Records this worker as alive while the block runs.

    It reports four times in that many seconds, or more often if it would otherwise count as dead.
    """
    name = f"{socket.gethostname()}:{os.getpid()}"
    outdated = delete(Worker).where(Worker.name == name)

    def report() -> None:
        with database.write() as db:
            long_dead = Worker.created_at < now() - 10 * _DEAD_AFTER
            db.execute(delete(Worker).where(or_(Worker.name == name, long_dead)))
            db.add(Worker(name=name, services=services, stalled=stalled_queues()))

    report()
    try:
        with run_every(report, min(seconds, _DEAD_AFTER.total_seconds()) / 4):
            yield
    finally:
        with suppress(OperationalError), database.write() as db:
            db.execute(outdated)
