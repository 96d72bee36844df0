"""The curation job plans an action on many items and applies it, or undoes it."""

from sqlalchemy.orm import Session, undefer

from midrib.server.features.curation import chunks
from midrib.server.features.curation.auto_split import plan_auto_split
from midrib.server.features.curation.coverage import missing_label_notes
from midrib.server.features.curation.label_csv import plan_from_csv
from midrib.server.features.curation.schemas import Deal
from midrib.server.features.curation.stored import (
    read_action,
)
from midrib.server.jobs.kinds import Subject
from midrib.server.jobs.run import JobRun
from midrib.server.store.tables import Curation, CurationChunk


def curate(job: JobRun[Subject]) -> None:
    with job.site.read() as db:
        as_read = db.get_one(Curation, job.payload.id, options=[undefer(Curation.selection)])
    if as_read.state == "running" and as_read.total is None:
        _plan(job, as_read)
    with job.site.read() as db:
        left = chunks.chunks_left(as_read).with_only_columns(CurationChunk.id)
        chunk_ids = db.scalars(left.order_by(CurationChunk.id)).all()
    was_slow_to_plan = as_read.total is None and isinstance(read_action(as_read), Deal)
    report = job.phase(0.9 * was_slow_to_plan, 1)
    for done, chunk_id in enumerate(chunk_ids):
        report(done, len(chunk_ids))
        with job.writing() as db:
            curation = _lock(db, as_read)
            if chunk := db.scalar(chunks.chunks_left(as_read).filter_by(id=chunk_id)):
                chunks.advance(db, curation, chunk)
    with job.site.read() as db:
        notes = missing_label_notes(db, as_read) if as_read.state == "running" else []
    with job.site.write() as db:
        if (curation := _lock(db, as_read)).state == "running":
            curation.notes = [*curation.notes, *notes]
        chunks.finish(db, curation)


def _plan(job: JobRun[Subject], as_read: Curation) -> None:
    site, action = job.site, read_action(as_read)
    if as_read.sheet:
        plan, notes = plan_from_csv(site, as_read.dataset_id, as_read.sheet)
    elif isinstance(action, Deal):
        plan, notes = plan_auto_split(job, as_read, action)
    else:
        with site.read() as db:
            plan, notes = chunks.uniform_plan(db, as_read), []
    with site.write() as db:
        if (curation := _lock(db, as_read)).total is None:
            chunks.store_plan(db, curation, plan)
            curation.notes = notes


def _lock(db: Session, as_read: Curation) -> Curation:
    return db.get_one(Curation, as_read.id, with_for_update={"key_share": True})
