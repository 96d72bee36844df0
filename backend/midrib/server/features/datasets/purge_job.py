"""The purge job deletes a dataset's rows, and then starts a sweep for its files."""

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from midrib.server.core.items import lifecycle
from midrib.server.core.items.deletion import delete_items, sweep_soon
from midrib.server.core.reports import delete_reports
from midrib.server.jobs.kinds import Subject, cancel_jobs_about
from midrib.server.jobs.run import JobRun
from midrib.server.store.tables import (
    BulkAcceptance,
    CounterChange,
    Curation,
    CurationChunk,
    Dataset,
    DatasetModel,
    DeletedWork,
    Evaluation,
    Illustration,
    Invite,
    Item,
    Member,
    Release,
    ReleaseToken,
    StudySession,
    Upload,
    UploadBatch,
)


def purge_dataset(job: JobRun[Subject]) -> None:
    dataset_id, done = job.payload.id, 0
    items = select(Item.id).filter_by(dataset_id=dataset_id)
    with job.site.write() as db:
        _cancel_jobs(db, dataset_id)
    with job.site.read() as db:
        total = db.scalar(items.with_only_columns(func.count(Item.id))) or 0
    while True:
        with job.writing() as db:
            if not (
                chunk := db.scalars(items.order_by(Item.id).limit(lifecycle.SMALL_CHUNK)).all()
            ):
                _delete_the_rest(db, dataset_id)
                return
            lifecycle.lock_items(db, chunk)
            delete_items(db, chunk)
        job.report(done := min(done + len(chunk), total), total)


def _cancel_jobs(db: Session, dataset_id: int) -> None:
    evaluations = select(Evaluation.id).join(Release).where(Release.dataset_id == dataset_id)
    cancel_jobs_about(db, Evaluation, evaluations)
    for table in (Upload, Release, Curation, BulkAcceptance):
        cancel_jobs_about(db, table, select(table.id).filter_by(dataset_id=dataset_id))
    cancel_jobs_about(db, Dataset, select(Dataset.id).filter_by(id=dataset_id))


def _delete_the_rest(db: Session, dataset_id: int) -> None:
    _cancel_jobs(db, dataset_id)
    delete_reports(db, dataset_id)
    for parent, children in (
        (Upload, [UploadBatch.upload_id]),
        (Release, [ReleaseToken.release_id, Evaluation.release_id]),
        (Curation, [CurationChunk.curation_id]),
        (BulkAcceptance, []),
        (Member, [StudySession.member_id]),
        *(
            (table, [])
            for table in (Invite, Illustration, CounterChange, DatasetModel, DeletedWork)
        ),
    ):
        in_dataset = parent.__table__.c.dataset_id == dataset_id
        for key in children:
            db.execute(delete(key.class_).where(key.in_(select(parent.id).where(in_dataset))))
        db.execute(delete(parent).where(in_dataset))
    db.execute(delete(Dataset).filter_by(id=dataset_id))
    sweep_soon(db)
