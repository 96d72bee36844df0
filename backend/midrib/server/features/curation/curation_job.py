"""The curation job: it plans an action on many items and applies it, or undoes it."""

from sqlalchemy.orm import Session, undefer

from midrib.server.features.curation import chunks
from midrib.server.features.curation.auto_split import plan_deal
from midrib.server.features.curation.coverage import missing_label_notes
from midrib.server.features.curation.label_sheets import plan_sheet
from midrib.server.features.curation.schemas import Deal
from midrib.server.jobs.kinds import Subject
from midrib.server.jobs.run import JobRun
from midrib.server.store.tables import Curation, CurationChunk


def curate(job: JobRun[Subject]) -> None:
    with job.site.read() as db:
        seen = db.get_one(Curation, job.payload.id, options=[undefer(Curation.selection)])
    if seen.state == "running" and seen.total is None:
        _plan(job, seen)
    with job.site.read() as db:
        left = chunks.chunks_left(seen).with_only_columns(CurationChunk.id)
        chunk_ids = db.scalars(left.order_by(CurationChunk.id)).all()
    was_slow_to_plan = seen.total is None and isinstance(chunks.action_of(seen), Deal)
    report = job.phase(0.9 * was_slow_to_plan, 1)
    for done, chunk_id in enumerate(chunk_ids):
        report(done, len(chunk_ids))
        with job.writing() as db:
            curation = _lock(db, seen)
            if chunk := db.scalar(chunks.chunks_left(seen).filter_by(id=chunk_id)):
                chunks.advance(db, curation, chunk)
    with job.site.read() as db:
        notes = missing_label_notes(db, seen) if seen.state == "running" else []
    with job.site.write() as db:
        if (curation := _lock(db, seen)).state == "running":
            curation.notes = [*curation.notes, *notes]
        chunks.finish(db, curation)


def _plan(job: JobRun[Subject], seen: Curation) -> None:
    site, action = job.site, chunks.action_of(seen)
    if seen.sheet:
        plan, notes = plan_sheet(site, seen.dataset_id, seen.sheet)
    elif isinstance(action, Deal):
        plan, notes = plan_deal(job, seen, action)
    else:
        with site.read() as db:
            plan, notes = chunks.plain_plan(db, seen), []
    with site.write() as db:
        if (curation := _lock(db, seen)).total is None:
            chunks.store_plan(db, curation, plan)
            curation.notes = notes


def _lock(db: Session, seen: Curation) -> Curation:
    return db.get_one(Curation, seen.id, with_for_update={"key_share": True})
