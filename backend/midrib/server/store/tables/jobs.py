"""The tables of jobs and workers."""

from datetime import datetime
from typing import Any, Literal

from sqlalchemy import Index
from sqlalchemy.orm import Mapped, mapped_column

from midrib.server.store.database import NEVER_REUSE_IDS, BaseTable, Keyword, NullableJson, now

# `export` has threads of its own, for all that a person waits for and that needs little geometry.
Queue = Literal["cpu", "gpu", "export"]
# What a worker offers. `cpu` includes the queue `export`, and the last two are calls, not jobs.
Service = Literal["cpu", "gpu", "previews", "clicks"]


class Job(BaseTable):
    """A finished or cancelled job's row is deleted. A failed one stays, to be retried."""

    __tablename__ = "jobs"
    __table_args__ = (Index(None, "state", "queue", "rank", "id"), NEVER_REUSE_IDS)

    kind: Mapped[str] = mapped_column(Keyword)
    subject_id: Mapped[int] = mapped_column(index=True)  # its payload's id
    details: Mapped[dict[str, Any] | None] = mapped_column(NullableJson)  # the rest of its payload
    queue: Mapped[Queue] = mapped_column(Keyword)
    rank: Mapped[int]
    state: Mapped[Literal["queued", "running", "failed"]] = mapped_column(Keyword, default="queued")
    attempts: Mapped[int] = mapped_column(default=0)
    # Queued: not to start before this. Running: its worker counts as dead after this.
    due_at: Mapped[datetime] = mapped_column(default=now)
    done: Mapped[int] = mapped_column(default=0)
    total: Mapped[int] = mapped_column(default=0)
    failure: Mapped[str | None]


class Worker(BaseTable):
    """A server or a `midrib worker` that runs workers. It writes its row anew while it lives."""

    __tablename__ = "workers"

    name: Mapped[str] = mapped_column(unique=True)
    services: Mapped[list[Service]] = mapped_column(NullableJson)
    # The queues from which it takes no jobs, though it should.
    stalled: Mapped[list[Queue]] = mapped_column(NullableJson, server_default="[]")
