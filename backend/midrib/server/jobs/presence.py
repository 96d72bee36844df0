"""Which workers are alive, and what they can do."""

import os
import socket
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import timedelta

from sqlalchemy import delete, or_, select
from sqlalchemy.exc import OperationalError
from sqlalchemy.orm import Session

from midrib.server.store.database import Database, now
from midrib.server.store.tables import Service, Worker
from midrib.timers import repeating

_SILENCE = timedelta(seconds=30)  # after which a worker counts as dead


def live_workers(db: Session) -> Sequence[Worker]:
    alive = select(Worker).where(Worker.created_at > now() - _SILENCE)
    return db.scalars(alive.order_by(Worker.name)).all()


def live_services(db: Session) -> set[Service]:
    return {service for worker in live_workers(db) for service in worker.services}


def is_present_here(database: Database) -> bool:
    with database.read() as db:
        return any(own.name.startswith(f"{socket.gethostname()}:") for own in live_workers(db))


@contextmanager
def present(database: Database, services: list[Service]) -> Iterator[None]:
    name = f"{socket.gethostname()}:{os.getpid()}"
    outdated = delete(Worker).where(Worker.name == name)

    def report() -> None:
        with database.write() as db:
            long_dead = Worker.created_at < now() - 10 * _SILENCE
            db.execute(delete(Worker).where(or_(Worker.name == name, long_dead)))
            db.add(Worker(name=name, services=services))

    report()
    try:
        with repeating(report, _SILENCE.total_seconds() / 4):
            yield
    finally:
        with suppress(OperationalError), database.write() as db:
            db.execute(outdated)
