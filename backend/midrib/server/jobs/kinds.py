"""What a kind of job declares, and all that an action can do with jobs of that kind."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable
from dataclasses import KW_ONLY, dataclass
from datetime import timedelta
from enum import IntEnum
from typing import Any, Generic, NamedTuple, TypeVar

from pydantic import BaseModel
from sqlalchemy import ColumnElement, Select, delete, func, insert, select
from sqlalchemy.orm import Session

from midrib.server.store.database import BaseTable, now
from midrib.server.store.prepared import Prepared
from midrib.server.store.tables import Job, Queue

LONGEST = timedelta(hours=6)
GATHERING = timedelta(seconds=1)


class Rank(IntEnum):
    """Workers take the lowest first, so that a person never waits behind a large import."""

    URGENT = 0
    NORMAL = 1
    BACKLOG = 2
    ISOLATED = 3  # in a process of its own, beside the jobs that come after it


class Subject(BaseModel, frozen=True):
    """The row that a job is about. A kind that needs to know more has a subclass as its payload."""

    id: int


class JobProgress(NamedTuple):
    done: int
    total: int


Payload = TypeVar("Payload", bound=Subject)

_INSERT = Prepared(insert(Job).inline())


@dataclass(frozen=True)
class JobKind(Generic[Payload]):
    """Making one declares it. Its name is stored in the table of jobs, so it never changes."""

    name: str
    payload: type[Payload]
    _: KW_ONLY
    # As "module:function". Only a worker imports it, since it may load the kernels or the models.
    handler: str
    about: type[BaseTable] | None = None  # the table of the payload's id, for `cancel_jobs_about`
    queue: Queue = "cpu"
    rank: Rank = Rank.NORMAL
    time_limit: timedelta = timedelta(hours=1)
    attempts: int = 3
    gathers: bool = False  # it waits a moment for more of its kind, which cost less in a batch
    on_failure: Callable[[Session, Payload, str], None] | None = None  # after the last attempt

    def __post_init__(self) -> None:
        if DECLARED_KINDS.setdefault(self.name, self) is not self:
            raise ValueError(f"Two kinds of job are named {self.name!r}.")

    def add(
        self,
        db: Session,
        payloads: Iterable[Payload],
        *,
        rank: Rank | None = None,
        total: int = 0,
        delay: timedelta = timedelta(),
    ) -> None:
        """Queues one job for each payload. `total` lets it show its size before it starts."""
        common = {
            "kind": self.name,
            "queue": self.queue,
            "rank": int(self.rank if rank is None else rank),
            "due_at": now() + delay + GATHERING * self.gathers,
            "total": total,
        }
        if rows := [common | _stored(payload) for payload in payloads]:
            _INSERT.run_each(db, rows)
            jobs_added(db)[self.queue] += len(rows)

    def cancel(self, db: Session, *subject_ids: int) -> None:
        """A job that is running stops when it next reports its progress."""
        db.execute(delete(Job).where(self.is_about(subject_ids)))

    def forget_failures(self, db: Session, subject_ids: Collection[int]) -> None:
        db.execute(delete(Job).where(self.is_about(subject_ids), Job.state == "failed"))

    def progress(self, db: Session, subject_id: int) -> JobProgress:
        """Summed over the subject's jobs that are queued or running."""
        sums = select(func.coalesce(func.sum(Job.done), 0), func.coalesce(func.sum(Job.total), 0))
        unfinished = sums.where(self.is_about([subject_id]), Job.state != "failed")
        return JobProgress(*db.execute(unfinished).one())

    def is_about(self, subject_ids: Collection[int]) -> ColumnElement[bool]:
        return (Job.kind == self.name) & Job.subject_id.in_(subject_ids)

    def payload_of(self, job: Job) -> Payload:
        return self.payload.model_validate({"id": job.subject_id, **(job.details or {})})


DECLARED_KINDS: dict[str, JobKind[Any]] = {}


def subjects(ids: Iterable[int]) -> list[Subject]:
    return [Subject(id=subject_id) for subject_id in ids]


def cancel_jobs_about(db: Session, table: type[BaseTable], ids: Select[int]) -> None:
    """Cancels the jobs of every kind that are about these rows."""
    names = [kind.name for kind in DECLARED_KINDS.values() if kind.about is table]
    db.execute(delete(Job).where(Job.kind.in_(names), Job.subject_id.in_(ids)))


def jobs_added(db: Session) -> Counter[str]:
    """How many jobs this transaction has added to each queue."""
    added: Counter[str] = db.info.setdefault("jobs", Counter())
    return added


def _stored(payload: Subject) -> dict[str, Any]:
    details = payload.model_dump(mode="json", exclude={"id"})
    return {"subject_id": payload.id, "details": details or None}
