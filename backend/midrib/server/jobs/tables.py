from collections.abc import Sequence
from datetime import datetime
from typing import Literal

from sqlalchemy import Index, insert
from sqlalchemy.orm import Mapped, Session, mapped_column

from midrib.server.database import Choice, Json, Table, now

TIME_LIMIT = 6 * 3600  # seconds

Queue = Literal["cpu", "gpu"]
# The last two are the questions of the queue `interactive`, which are not jobs.
Service = Literal[Queue, "previews", "clicks"]
Kind = Literal[
    "import",
    "proposals",
    "acceptance",
    "axis",
    "integration",
    "scoring",
    "release",
    "evaluation",
    "learning",
]
# Workers take the lowest first, so that nothing that a person waits for is behind a large import.
URGENT = 0
_RANKS: dict[Kind, int] = {
    "integration": URGENT,
    "scoring": URGENT,
    "learning": 1,
    "import": 1,
    "release": 1,
}
_BACKLOG = 2


class Job(Table):
    """A finished job's row is deleted. A failed one stays, to be retried."""

    __tablename__ = "jobs"
    __table_args__ = (Index(None, "state", "queue", "rank", "id"), {"sqlite_autoincrement": True})

    kind: Mapped[Kind] = mapped_column(Choice)
    subject_id: Mapped[int] = mapped_column(index=True)  # an item, or what the kind names
    queue: Mapped[Queue] = mapped_column(Choice)
    rank: Mapped[int]
    state: Mapped[Literal["queued", "running", "failed"]] = mapped_column(Choice, default="queued")
    attempts: Mapped[int] = mapped_column(default=0)
    # Queued: not to start before this. Running: its worker counts as dead after this.
    due_at: Mapped[datetime] = mapped_column(default=now)


class Worker(Table):
    """A server or a `midrib worker` that runs workers. It writes its row anew while it lives."""

    __tablename__ = "workers"

    name: Mapped[str] = mapped_column(unique=True)
    services: Mapped[list[Service]] = mapped_column(Json)


def add_job(db: Session, kind: Kind, subject_id: int, *, is_urgent: bool = False) -> None:
    rank = URGENT if is_urgent else _RANKS.get(kind, _BACKLOG)
    queue: Queue = "gpu" if kind == "proposals" else "cpu"
    job = Job(kind=kind, subject_id=subject_id, queue=queue, rank=rank)
    db.add(job)
    jobs_added(db).append(job)


def add_backlog(db: Session, kind: Kind, subject_ids: Sequence[int]) -> None:
    """Many jobs for the queue `cpu`. A worker that gets the first goes on to the others."""
    subject_ids = sorted(subject_ids)
    if subject_ids:
        add_job(db, kind, subject_ids[0])
    if rest := subject_ids[1:]:
        rows = [{"kind": kind, "subject_id": id_, "queue": "cpu", "rank": _BACKLOG} for id_ in rest]
        db.execute(insert(Job), rows)


def jobs_added(db: Session) -> list[Job]:
    added: list[Job] = db.info.setdefault("jobs", [])
    return added
