"""Moves a job from queued to running, and on to done or failed.

A worker that claims a job has a hold on it, until the job's `due_at`. The worker keeps extending
the hold, so a running job whose hold has ended has lost its worker.
"""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Executable, Select, Update, bindparam, delete, select, update
from sqlalchemy.orm import Session

from midrib.server.jobs.kinds import GATHERING, JobKind, JobProgress, Rank
from midrib.server.store.database import Database, execute_core, inline_integer, now
from midrib.server.store.prepared import Prepared
from midrib.server.store.tables import Job, Queue

_RETRY_DELAY = timedelta(seconds=2)

_DUE = select(Job.id).where(
    Job.state == "queued", Job.queue == bindparam("wanted_queue"), Job.due_at <= bindparam("by")
)
_FIRST_DUE = (
    _DUE.where(Job.rank <= bindparam("last")).order_by(Job.rank, Job.id).limit(inline_integer(1))
)
_ANY_DUE = Prepared(_FIRST_DUE)
# A job that has been tried before runs alone, in case it made its batch fail.
_DUE_OF_KIND = (
    _DUE.where(Job.rank == bindparam("wanted_rank"), Job.kind == bindparam("wanted_kind"))
    .where(Job.attempts == 0)
    .order_by(Job.id)
    .limit(bindparam("most"))
)


def _claim_statement(wanted: Select[int]) -> Executable:
    """Marks the wanted jobs as running. It skips those that another worker is claiming."""
    # As a plain subquery, PostgreSQL could run it more than once and pass the limit.
    free = (
        wanted.with_for_update(skip_locked=True)
        .cte()
        .prefix_with("MATERIALIZED", dialect="postgresql")
    )
    jobs = {"state": "running", "attempts": Job.attempts + 1, "due_at": bindparam("held_until")}
    claimed = update(Job).where(Job.id.in_(select(free.c.id))).values(jobs)
    return claimed.returning(*Job.__table__.columns)


_CLAIM_FIRST, _CLAIM_BATCH = _claim_statement(_FIRST_DUE), _claim_statement(_DUE_OF_KIND)


def has_due_job(
    database: Database, queue: Queue, by: datetime, last_rank: Rank = Rank.ISOLATED
) -> bool:
    with database.autocommit_connection() as connection:
        return (
            _ANY_DUE.first(connection, wanted_queue=queue, by=by, last=int(last_rank)) is not None
        )


def isolated_job_may_resume(database: Database, queue: Queue, unless_held_until: datetime) -> bool:
    """Whether an isolated job waits for its next attempt, or may have lost its worker."""
    is_silent = (Job.state == "running") & (Job.due_at < unless_held_until)
    awaits_retry = (Job.state == "queued") & (Job.due_at > now())
    isolated = select(Job.id).filter_by(queue=queue, rank=int(Rank.ISOLATED))
    with database.read() as db:
        return db.scalar(isolated.where(is_silent | awaits_retry).limit(1)) is not None


def claim(
    database: Database, queue: Queue, by: datetime, hold: timedelta, last_rank: Rank = Rank.ISOLATED
) -> Job | None:
    """Claims the most urgent job that is due by that time, down to `last_rank`."""
    with database.write() as db:
        times = {"by": by, "held_until": now() + hold}
        row = execute_core(
            db, _CLAIM_FIRST, wanted_queue=queue, last=int(last_rank), **times
        ).first()
    return Job(**row._asdict()) if row else None


def claim_about(
    database: Database, kind: JobKind[Any], subject_id: int, hold: timedelta
) -> Job | None:
    """Claims a due job of that kind and subject, whatever else is queued before it."""
    statement = _claim_statement(_DUE.where(kind.is_about([subject_id])).limit(1))
    with database.write() as db:
        times = {"by": now(), "held_until": now() + hold}
        row = execute_core(db, statement, wanted_queue=kind.queue, **times).first()
    return Job(**row._asdict()) if row else None


def claim_batch(database: Database, first: Job, most: int, hold: timedelta) -> list[Job]:
    """Claims up to `most` further jobs of the same kind and rank as `first`."""
    if most == 0 or first.attempts > 1:
        return []
    same_kind = {"wanted_queue": first.queue, "wanted_rank": first.rank, "wanted_kind": first.kind}
    times = {"by": now() + GATHERING, "held_until": now() + hold}
    with database.write() as db:
        rows = execute_core(db, _CLAIM_BATCH, most=most, **same_kind, **times).all()
    return sorted((Job(**row._asdict()) for row in rows), key=lambda job: job.id)


def extend_hold(database: Database, jobs: Sequence[Job], hold: timedelta) -> None:
    running = update(Job).where(Job.id.in_([job.id for job in jobs]), Job.state == "running")
    with database.write() as db:
        db.execute(running.values(due_at=now() + hold))


def report_progress(database: Database, job: Job, progress: JobProgress) -> bool:
    """Stores the progress. Returns False if the job was cancelled or is no longer this worker's."""
    with database.write() as db:
        return (
            db.scalar(_update_this_attempt(job).values(progress._asdict()).returning(Job.id))
            is not None
        )


def finish(database: Database, jobs: Sequence[Job]) -> None:
    with database.write() as db:
        execute_core(db, delete(Job).where(Job.id.in_([job.id for job in jobs])))


def postpone(database: Database, job: Job) -> None:
    """Queues the job again after an outage. That costs it no attempt."""
    later = now() + 2 * _RETRY_DELAY
    with database.write() as db:
        db.execute(
            _update_this_attempt(job).values(
                state="queued", attempts=job.attempts - 1, due_at=later
            )
        )


def fail_attempt(db: Session, kind: JobKind[Any], job: Job, reason: str, *, retry: bool) -> None:
    """Queues the job again or, after its last attempt, calls its kind's `on_failure`."""
    retry = retry and job.attempts < kind.attempts
    outcome = {"state": "queued"} if retry else {"state": "failed", "failure": reason}
    ended = _update_this_attempt(job).values(**outcome, due_at=now() + _RETRY_DELAY * job.attempts)
    if db.scalar(ended.returning(Job.id)) and not retry and kind.on_failure:
        kind.on_failure(db, kind.payload_of(job), reason)


def abandoned_jobs(database: Database) -> Sequence[Job]:
    with database.read() as db:
        return db.scalars(select(Job).where(Job.state == "running", Job.due_at < now())).all()


def _update_this_attempt(job: Job) -> Update:
    return update(Job).filter_by(id=job.id, state="running", attempts=job.attempts)
