from sqlalchemy import func, select, update
from sqlalchemy.orm import Session

from midrib.formats.names import check_name_encoding
from midrib.limits import MAX_FILES
from midrib.server.features.intake.schemas import UploadForm
from midrib.server.jobs.kinds import LONGEST, JobKind, Subject, subjects
from midrib.server.site import Site
from midrib.server.store.storage import StoredFiles
from midrib.server.store.tables import Upload, UploadBatch
from midrib.server.work.access import managed_dataset
from midrib.server.work.identity import Identity
from midrib.server.work.refusals import ConflictError, InvalidError


def managed_upload(db: Session, user: Identity, upload_id: int) -> Upload:
    upload = db.get(Upload, upload_id)
    managed_dataset(db, user, upload.dataset_id if upload else None)
    return db.get_one(Upload, upload_id)


def create_upload(site: Site, dataset_id: int, files: StoredFiles, form: UploadForm) -> Upload:
    check_name_encoding(form.zip_encoding)
    with site.write() as db:
        upload = Upload(dataset_id=dataset_id, options=form.model_dump(exclude={"more"}))
        db.add(upload)
        db.flush()
        _add_batch(db, upload, files, more=form.more)
    return upload


def add_files(site: Site, upload_id: int, files: StoredFiles, form: UploadForm) -> Upload:
    with site.write() as db:
        upload = db.get_one(Upload, upload_id, with_for_update={"key_share": True})
        if upload.state != "receiving":
            raise ConflictError("This upload is complete. Start another.")
        _add_batch(db, upload, files, more=form.more)
    return upload


def _add_batch(db: Session, upload: Upload, files: StoredFiles, *, more: bool) -> None:
    earlier = db.scalar(select(func.sum(UploadBatch.count)).filter_by(upload_id=upload.id)) or 0
    if earlier + len(files) > MAX_FILES:
        raise InvalidError(f"That goes over the limit of {MAX_FILES:,} files in an upload.")
    db.add(UploadBatch(upload_id=upload.id, count=len(files), files=files))
    if not more:
        upload.state = "running"
        IMPORT.add(db, subjects([upload.id]))


def _fail(db: Session, upload: Subject, reason: str) -> None:
    db.execute(update(Upload).filter_by(id=upload.id).values(state="failed", failure=reason))


IMPORT = JobKind("import", Subject, time_limit=LONGEST, on_failure=_fail)
