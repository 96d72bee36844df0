"""The purge job: a dataset's rows are deleted, and then its files are swept."""

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from midrib.server.core.items import lifecycle
from midrib.server.core.items.deletion import delete_items, sweep_soon
from midrib.server.core.items.suggestions import FIT
from midrib.server.core.reports import forget_reports
from midrib.server.features.curation.actions import CURATION
from midrib.server.features.imports.actions import IMPORT, PREVIEW
from midrib.server.features.releases.actions import RELEASE, RELEASE_CHECK
from midrib.server.features.releases.results.evaluations import BASELINE, EVALUATION
from midrib.server.jobs.kinds import Subject
from midrib.server.store.tables import (
    Curation,
    CurationChunk,
    Dataset,
    Effort,
    Evaluation,
    Illustration,
    Invite,
    Item,
    Job,
    Member,
    Release,
    ReleaseToken,
    Sitting,
    Tally,
    Upload,
    UploadBatch,
)
from midrib_workers.runner import Handler, Run


def purge_dataset(job: Run[Subject]) -> None:
    dataset_id, done = job.payload.id, 0
    items = select(Item.id).filter_by(dataset_id=dataset_id)
    with job.site.write() as db:
        _cancel_jobs(db, dataset_id)
    with job.site.read() as db:
        total = db.scalar(items.with_only_columns(func.count(Item.id))) or 0
    while True:
        with job.writing() as db:
            if not (
                chunk := db.scalars(items.order_by(Item.id).limit(lifecycle.BRIEF_CHUNK)).all()
            ):
                _delete_the_rest(db, dataset_id)
                return
            lifecycle.lock(db, chunk)
            delete_items(db, chunk)
        job.report(done := min(done + len(chunk), total), total)


def _cancel_jobs(db: Session, dataset_id: int) -> None:
    evaluations = select(Evaluation.id).join(Release).where(Release.dataset_id == dataset_id)
    for kinds, subject_ids in (
        ((IMPORT, PREVIEW), select(Upload.id).filter_by(dataset_id=dataset_id)),
        ((RELEASE, RELEASE_CHECK), select(Release.id).filter_by(dataset_id=dataset_id)),
        ((CURATION,), select(Curation.id).filter_by(dataset_id=dataset_id)),
        ((EVALUATION, BASELINE), evaluations),
        ((FIT, lifecycle.SETTLING), select(Dataset.id).filter_by(id=dataset_id)),
    ):
        is_alike = Job.kind.in_([kind.name for kind in kinds])
        db.execute(delete(Job).where(is_alike, Job.subject_id.in_(subject_ids)))


def _delete_the_rest(db: Session, dataset_id: int) -> None:
    _cancel_jobs(db, dataset_id)
    forget_reports(db, dataset_id)
    for parent, children in (
        (Upload, [UploadBatch.upload_id]),
        (Release, [ReleaseToken.release_id, Evaluation.release_id]),
        (Curation, [CurationChunk.curation_id]),
        (Member, [Sitting.member_id]),
        *((table, []) for table in (Invite, Illustration, Tally, Effort)),
    ):
        is_own = parent.__table__.c.dataset_id == dataset_id
        for key in children:
            db.execute(delete(key.class_).where(key.in_(select(parent.id).where(is_own))))
        db.execute(delete(parent).where(is_own))
    db.execute(delete(Dataset).filter_by(id=dataset_id))
    sweep_soon(db)


HANDLER = Handler(purge_dataset)
