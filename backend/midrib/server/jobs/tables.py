from datetime import datetime
from typing import Literal

from sqlalchemy import Index
from sqlalchemy.orm import Mapped, Session, mapped_column

from midrib.server.database import Choice, Table, now

QUEUES = ("cpu", "gpu", "interactive")
Kind = Literal["import", "axis", "integration", "release"]
# Local workers take the lowest first, so that no decision waits behind a large import.
_RANKS: dict[Kind, int] = {"integration": 0, "import": 1, "release": 1, "axis": 2}


class Job(Table):
    """A finished job's row is deleted. A failed one stays, to be retried."""

    __tablename__ = "jobs"
    __table_args__ = (Index(None, "state", "rank", "id"), {"sqlite_autoincrement": True})

    kind: Mapped[Kind] = mapped_column(Choice)
    subject_id: Mapped[int] = mapped_column(index=True)  # an upload, a release or an item
    queue: Mapped[str]
    rank: Mapped[int]
    state: Mapped[Literal["queued", "running", "failed"]] = mapped_column(Choice, default="queued")
    attempts: Mapped[int] = mapped_column(default=0)
    # Queued: not to start before this. Running: its worker counts as dead after this.
    due_at: Mapped[datetime] = mapped_column(default=now)


def add_job(db: Session, kind: Kind, subject_id: int) -> None:
    job = Job(kind=kind, subject_id=subject_id, queue="cpu", rank=_RANKS[kind])
    db.add(job)
    jobs_added(db).append(job)


def jobs_added(db: Session) -> list[Job]:
    added: list[Job] = db.info.setdefault("jobs", [])
    return added
