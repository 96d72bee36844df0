"""A job's way from queued to done or failed."""

from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy import ColumnElement, delete, select, update
from sqlalchemy.orm import Session

from midrib.server.database import now
from midrib.server.evaluations.tables import Evaluation
from midrib.server.items.tables import Item
from midrib.server.jobs.tables import Job, Queue
from midrib.server.releases.tables import Release
from midrib.server.site import Site
from midrib.server.tasks.tables import Task
from midrib.server.uploads.tables import Upload

MAX_ATTEMPTS = 3
_RETRY_DELAY = timedelta(seconds=2)
_SUBJECTS = {"import": Upload, "release": Release, "scoring": Task, "evaluation": Evaluation}


def waiting_jobs(
    site: Site, queue: Queue, limit: int, gather: timedelta = timedelta()
) -> list[int]:
    """Integration waits `gather` for more of its kind: a batch costs half as much an item."""
    waiting = select(Job.id).where(Job.state == "queued", Job.queue == queue, Job.due_at <= now())
    waiting = waiting.where((Job.kind != "integration") | (Job.created_at <= now() - gather))
    with site.read() as db:
        return list(db.scalars(waiting.order_by(Job.rank, Job.id).limit(limit)))


def claim(site: Site, job_id: int) -> Job | None:
    """None when another worker has it or has done it."""
    return next(iter(_claim(site, Job.id == job_id)), None)


def claim_more(site: Site, first: Job, count: int) -> list[Job]:
    """Others of its kind. One that has been tried before runs alone, in case it is at fault."""
    if count == 0 or first.attempts > 1:
        return []
    alike = select(Job.id).filter_by(
        state="queued", queue=first.queue, rank=first.rank, kind=first.kind, attempts=0
    )
    some = alike.order_by(Job.id).limit(count).with_for_update(skip_locked=True)
    return _claim(site, Job.id.in_(some))


def _claim(site: Site, which: ColumnElement[bool]) -> list[Job]:
    waiting = update(Job).where(which, Job.state == "queued")
    held_until = now() + site.settings.job_hold
    running = waiting.values(state="running", attempts=Job.attempts + 1, due_at=held_until)
    with site.write() as db:
        return list(db.scalars(running.returning(Job)))


def keep_holding(site: Site, held: Sequence[Job]) -> None:
    own = update(Job).where(Job.id.in_([job.id for job in held]), Job.state == "running")
    with site.write() as db:
        db.execute(own.values(due_at=now() + site.settings.job_hold))


def finish(site: Site, held: Sequence[Job]) -> None:
    with site.write() as db:
        db.execute(delete(Job).where(Job.id.in_([job.id for job in held])))


def postpone(site: Site, job: Job) -> None:
    """An outage is no fault of the job, so it costs no attempt."""
    own = update(Job).filter_by(id=job.id, state="running", attempts=job.attempts)
    later = now() + 2 * _RETRY_DELAY
    with site.write() as db:
        db.execute(own.values(state="queued", attempts=job.attempts - 1, due_at=later))


def give_up_attempt(db: Session, job: Job, reason: str, *, retry: bool) -> None:
    """Queue the job again or, after its last attempt, show the reason on its subject."""
    retry = retry and job.attempts < MAX_ATTEMPTS
    still_ours = db.scalar(
        update(Job)
        .filter_by(id=job.id, state="running", attempts=job.attempts)
        .values(state="queued" if retry else "failed", due_at=now() + _RETRY_DELAY * job.attempts)
        .returning(Job.id)
    )
    # Without its fit a dataset only keeps the suggestion that it has.
    if still_ours and not retry and job.kind != "learning":
        subject = _SUBJECTS.get(job.kind, Item)
        outcome = {"state": "failed", "failure": reason}
        if job.kind in ("proposals", "acceptance"):
            outcome = {"proposals_failure": reason}  # it can still be outlined by hand
        elif job.kind == "scoring":
            outcome = {"state": "open"}  # it is offered again, and answering it retries
        db.execute(update(subject).filter_by(id=job.subject_id).values(outcome))


def recover_dropped_jobs(site: Site) -> None:
    """Take back the jobs of dead workers, and send again those that the broker does not hold."""
    with site.read() as db:
        abandoned = db.scalars(select(Job).where(Job.state == "running", Job.due_at < now())).all()
    for job in abandoned:
        with site.write() as db:
            reason = "Its worker died each time that it tried. It may have run out of memory."
            give_up_attempt(db, job, reason, retry=True)
    if site.broker:
        with site.read() as db:
            queues = db.scalars(select(Job.queue).filter_by(state="queued").distinct()).all()
        for queue in filter(site.broker.is_empty, queues):
            site.broker.send([(job_id, queue) for job_id in waiting_jobs(site, queue, 5000)])
