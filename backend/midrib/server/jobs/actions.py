"""A job's way from queued to done or failed."""

from collections.abc import Collection
from datetime import timedelta

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from midrib.server.database import now
from midrib.server.items.tables import Item
from midrib.server.jobs.tables import Job
from midrib.server.releases.tables import Release
from midrib.server.site import Site
from midrib.server.uploads.tables import Upload

MAX_ATTEMPTS = 3
HOLD = timedelta(seconds=30)  # a running job's worker renews this well before it ends
_RETRY_DELAY = timedelta(seconds=2)


def waiting_jobs(site: Site, queues: Collection[str], limit: int) -> list[int]:
    waiting = select(Job.id).where(
        Job.state == "queued", Job.queue.in_(queues), Job.due_at <= now()
    )
    with site.read() as db:
        return list(db.scalars(waiting.order_by(Job.rank, Job.id).limit(limit)))


def claim(site: Site, job_id: int) -> Job | None:
    """None when another worker has it or has done it."""
    with site.write() as db:
        return db.scalar(
            update(Job)
            .where(Job.id == job_id, Job.state == "queued")
            .values(state="running", attempts=Job.attempts + 1, due_at=now() + HOLD)
            .returning(Job)
        )


def keep_holding(site: Site, job: Job) -> None:
    with site.write() as db:
        db.execute(update(Job).filter_by(id=job.id, state="running").values(due_at=now() + HOLD))


def finish(site: Site, job: Job) -> None:
    with site.write() as db:
        db.execute(delete(Job).filter_by(id=job.id))


def give_up_attempt(db: Session, job: Job, reason: str, *, retry: bool) -> None:
    """Queue the job again or, after its last attempt, show the reason on its subject."""
    retry = retry and job.attempts < MAX_ATTEMPTS
    still_ours = db.scalar(
        update(Job)
        .filter_by(id=job.id, state="running", attempts=job.attempts)
        .values(state="queued" if retry else "failed", due_at=now() + _RETRY_DELAY * job.attempts)
        .returning(Job.id)
    )
    if still_ours and not retry:
        subject = {"import": Upload, "release": Release}.get(job.kind, Item)
        db.execute(
            update(subject).filter_by(id=job.subject_id).values(state="failed", failure=reason)
        )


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
            site.broker.send([(job_id, queue) for job_id in waiting_jobs(site, [queue], 5000)])
